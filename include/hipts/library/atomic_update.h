// Any atomic operation, as a loop around compare-and-swap.
#pragma once

#include "../base.h"
#include "words.h"

namespace __hipts {

// Returns the value that was replaced.
template <class Value, class Update>
__HIPTS_DEVICE Value updateAtomically(Value* address, Update update) {
  using Word = typename WordOfSize<sizeof(Value)>::type;
  Word* const word = reinterpret_cast<Word*>(address);
  Word expected, found = *static_cast<volatile Word*>(word);
  do {
    expected = found;
    found = atomicCAS(word, expected, bitCast<Word, Value>(update(bitCast<Value>(expected))));
  } while (found != expected);
  return bitCast<Value>(found);
}

}  // namespace __hipts

#define __HIPTS_ATOMIC_ADD_BY_UPDATE(Type)                                            \
  __HIPTS_FALLBACK Type atomicAdd(Type* address, Type value) {                        \
    return __hipts::updateAtomically(address, [=](Type old) { return old + value; }); \
  }
