// The atomic functions on the CPU, where every scope is the whole machine. As on a GPU, they order nothing else.
#pragma once

#include "../base.h"

namespace __hipts {

template <class Value>
__HIPTS_DEVICE Value compareAndSwap(Value* address, Value expected, Value desired) {
  __atomic_compare_exchange(address, &expected, &desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class Value>
__HIPTS_DEVICE Value exchange(Value* address, Value value) {
  Value old;
  __atomic_exchange(address, &value, &old, __ATOMIC_RELAXED);
  return old;
}

// Has a `type` for the numbers that atomics take, which leaves the names free for a program's own overloads.
template <class Value>
struct AtomicNumber : EnableIf<__is_arithmetic(Value), Value> {};

}  // namespace __hipts

#define __HIPTS_IN_EVERY_SCOPE(define, name, ...) \
  define(name, __VA_ARGS__) define(name##_block, __VA_ARGS__) define(name##_system, __VA_ARGS__)

__HIPTS_BEGIN_EXTENSIONS
#define __HIPTS_ATOMIC(name, result)                                                             \
  template <class Value>                                                                         \
  __HIPTS_DEVICE Value name(Value* address, typename __hipts::AtomicNumber<Value>::type value) { \
    return result;                                                                               \
  }
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC, atomicAdd, __atomic_fetch_add(address, value, __ATOMIC_RELAXED))
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC, atomicSub, __atomic_fetch_sub(address, value, __ATOMIC_RELAXED))
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC, atomicMin, __atomic_fetch_min(address, value, __ATOMIC_RELAXED))
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC, atomicMax, __atomic_fetch_max(address, value, __ATOMIC_RELAXED))
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC, atomicAnd, __atomic_fetch_and(address, value, __ATOMIC_RELAXED))
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC, atomicOr, __atomic_fetch_or(address, value, __ATOMIC_RELAXED))
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC, atomicXor, __atomic_fetch_xor(address, value, __ATOMIC_RELAXED))
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC, atomicExch, __hipts::exchange(address, value))

#define __HIPTS_ATOMIC_CAS(name, unused)                                                          \
  template <class Value>                                                                          \
  __HIPTS_DEVICE Value name(Value* address, typename __hipts::AtomicNumber<Value>::type expected, \
                            __hipts::Exactly<Value> desired) {                                    \
    return __hipts::compareAndSwap(address, expected, desired);                                   \
  }
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC_CAS, atomicCAS, )
__HIPTS_END_EXTENSIONS

#include "../library/atomic_update.h"

#define __HIPTS_ATOMIC_COUNTER(name, next)                                         \
  __HIPTS_FALLBACK unsigned name(unsigned* address, unsigned limit) {              \
    return __hipts::updateAtomically(address, [=](unsigned old) { return next; }); \
  }
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC_COUNTER, atomicInc, old >= limit ? 0 : old + 1)
__HIPTS_IN_EVERY_SCOPE(__HIPTS_ATOMIC_COUNTER, atomicDec, old == 0 || old > limit ? limit : old - 1)
