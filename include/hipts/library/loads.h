// Loads and stores with cache hints, for the types and devices that have no instruction for them.
#pragma once

#include "../base.h"
#include "words.h"

__HIPTS_BEGIN_EXTENSIONS
#define __HIPTS_HINTED_LOAD(name, value)            \
  template <class Value>                            \
  __HIPTS_DEVICE Value name(const Value* address) { \
    return value;                                   \
  }
__HIPTS_HINTED_LOAD(__ldg, *address)
__HIPTS_HINTED_LOAD(__ldca, *address)
__HIPTS_HINTED_LOAD(__ldcs, *address)
__HIPTS_HINTED_LOAD(__ldlu, *address)

#define __HIPTS_HINTED_STORE(name, statement)                               \
  template <class Value>                                                    \
  __HIPTS_DEVICE void name(Value* address, __hipts::Exactly<Value> value) { \
    statement;                                                              \
  }
__HIPTS_HINTED_STORE(__stwb, *address = value)
__HIPTS_HINTED_STORE(__stcs, *address = value)
__HIPTS_END_EXTENSIONS

namespace __hipts {

// A value as the widest words that its alignment allows, so that a vector such as float4 is one word.
template <class Value>
struct InWords {
  static constexpr int wordBytes = alignof(Value) < widestWordBytes ? alignof(Value) : widestWordBytes;
  static constexpr int count = sizeof(Value) / wordBytes;
  using Word = typename WordOfSize<wordBytes>::type;
  Word words[count];

  static __HIPTS_DEVICE Value loadVolatile(const Value* address) {
    InWords loaded;
    for (int at = 0; at < count; at++) loaded.words[at] = reinterpret_cast<const volatile Word*>(address)[at];
    return bitCast<Value>(loaded);
  }

  static __HIPTS_DEVICE void storeVolatile(Value* address, Value value) {
    const InWords stored = bitCast<InWords>(value);
    for (int at = 0; at < count; at++) reinterpret_cast<volatile Word*>(address)[at] = stored.words[at];
  }
};

}  // namespace __hipts

__HIPTS_BEGIN_EXTENSIONS
// These go past a multiprocessor's own cache, so blocks use them to publish values and to poll for them.
__HIPTS_HINTED_LOAD(__ldcg, __hipts::InWords<Value>::loadVolatile(address))
__HIPTS_HINTED_LOAD(__ldcv, __hipts::InWords<Value>::loadVolatile(address))
__HIPTS_HINTED_STORE(__stcg, __hipts::InWords<Value>::storeVolatile(address, value))
__HIPTS_HINTED_STORE(__stwt, __hipts::InWords<Value>::storeVolatile(address, value))
__HIPTS_END_EXTENSIONS
