// CUDA's `__nv_atomic_*` built-ins, on the CPU. An access is seen by the whole machine, whatever its scope.
#pragma once

#include "../base.h"

// The orders have the values of clang's own.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __HIPTS_SCOPED_ATOMIC(Result, name, ...) \
  template <class Value>                         \
  __HIPTS_DEVICE Result __nv_atomic_##name(Value* address, __VA_ARGS__, int = __NV_THREAD_SCOPE_SYSTEM)

namespace __hipts {
// An address may be const or volatile, and it alone decides the type.
template <class Value>
struct Unqualified : EnableIf<true, __remove_cv(Value)> {};
template <class Value>
using AtomicValue = typename Unqualified<Value>::type;
}  // namespace __hipts

__HIPTS_SCOPED_ATOMIC(void, load, __hipts::AtomicValue<Value>* result, int order) {
  __atomic_load(address, result, order);
}
__HIPTS_SCOPED_ATOMIC(__hipts::AtomicValue<Value>, load_n, int order) {
  __hipts::AtomicValue<Value> result;
  return __atomic_load(address, &result, order), result;
}
__HIPTS_SCOPED_ATOMIC(void, store, __hipts::AtomicValue<Value>* value, int order) {
  __atomic_store(address, value, order);
}
__HIPTS_SCOPED_ATOMIC(void, store_n, __hipts::AtomicValue<Value> value, int order) {
  __atomic_store(address, &value, order);
}
__HIPTS_SCOPED_ATOMIC(void, exchange, __hipts::AtomicValue<Value>* value, __hipts::AtomicValue<Value>* old, int order) {
  __atomic_exchange(address, value, old, order);
}
__HIPTS_SCOPED_ATOMIC(__hipts::AtomicValue<Value>, exchange_n, __hipts::AtomicValue<Value> value, int order) {
  __hipts::AtomicValue<Value> old;
  return __atomic_exchange(address, &value, &old, order), old;
}
// As on a GPU, a weak swap never fails without cause.
__HIPTS_SCOPED_ATOMIC(bool, compare_exchange, __hipts::AtomicValue<Value>* expected,
                      __hipts::AtomicValue<Value>* desired, bool, int success, int failure) {
  return __atomic_compare_exchange(address, expected, desired, false, success, failure);
}
__HIPTS_SCOPED_ATOMIC(bool, compare_exchange_n, __hipts::AtomicValue<Value>* expected,
                      __hipts::AtomicValue<Value> desired, bool, int success, int failure) {
  return __atomic_compare_exchange(address, expected, &desired, false, success, failure);
}

#define __HIPTS_SCOPED_UPDATE(name)                                                                                \
  __HIPTS_SCOPED_ATOMIC(__hipts::AtomicValue<Value>, fetch_##name, __hipts::AtomicValue<Value> value, int order) { \
    return __atomic_fetch_##name(address, value, order);                                                           \
  }                                                                                                                \
  __HIPTS_SCOPED_ATOMIC(void, name, __hipts::AtomicValue<Value> value, int order) {                                \
    __atomic_fetch_##name(address, value, order);                                                                  \
  }
__HIPTS_SCOPED_UPDATE(add)
__HIPTS_SCOPED_UPDATE(sub)
__HIPTS_SCOPED_UPDATE(and)
__HIPTS_SCOPED_UPDATE(or)
__HIPTS_SCOPED_UPDATE(xor)
__HIPTS_SCOPED_UPDATE(min)
__HIPTS_SCOPED_UPDATE(max)

__HIPTS_FALLBACK void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  // A block runs on one thread, so only the compiler could reorder its accesses.
  if (scope <= __NV_THREAD_SCOPE_BLOCK) return __atomic_signal_fence(order);
  __atomic_thread_fence(order);
}
