// The functions that only HIP builds in. On AMD, each gives way to hiprtc's own.
#pragma once

#include "../base.h"

__HIPTS_BEGIN_EXTENSIONS
// Shift counts wrap, as in HIP, also for a field that runs past the top of the word.
#define __HIPTS_BIT_FIELDS(Word, size)                                                                \
  __HIPTS_FALLBACK Word __bitextract_u##size(Word word, unsigned offset, unsigned width) {            \
    return width % size == 0 ? 0 : word << (size - offset - width) % size >> (size - width) % size;   \
  }                                                                                                   \
  __HIPTS_FALLBACK Word __bitinsert_u##size(Word word, Word field, unsigned offset, unsigned width) { \
    const Word mask = ((Word{1} << width % size) - 1) << offset % size;                               \
    return (word & ~mask) | (field << offset % size & mask);                                          \
  }
__HIPTS_BIT_FIELDS(unsigned, 32)
__HIPTS_BIT_FIELDS(uint64_t, 64)

__HIPTS_FALLBACK unsigned __lastbit_u32_u64(uint64_t word) { return __ffsll(static_cast<long long>(word)) - 1; }

// The place of the `offset`th set bit counting from `base`, downwards if `offset` is negative; or -1.
__HIPTS_FALLBACK int __fns64(uint64_t mask, unsigned base, int offset) {
  if (offset == 0) return base < 64 && (mask >> base & 1) ? int(base) : -1;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned place = base; place < 64; place += step) {
    if ((mask >> place & 1) && (offset -= step) == 0) return place;
  }
  return -1;
}
__HIPTS_FALLBACK int __fns32(uint64_t mask, unsigned base, int offset) { return __fns64(unsigned(mask), base, offset); }

#define __HIPTS_ATOMIC_SYNONYM(name, plain)                                  \
  template <class Value>                                                     \
  __HIPTS_DEVICE Value name(Value* address, __hipts::Exactly<Value> value) { \
    return plain(address, value);                                            \
  }
__HIPTS_ATOMIC_SYNONYM(atomicAddNoRet, atomicAdd)
__HIPTS_ATOMIC_SYNONYM(safeAtomicAdd, atomicAdd)
__HIPTS_ATOMIC_SYNONYM(safeAtomicMin, atomicMin)
__HIPTS_ATOMIC_SYNONYM(safeAtomicMax, atomicMax)
__HIPTS_ATOMIC_SYNONYM(unsafeAtomicAdd, atomicAdd)
__HIPTS_ATOMIC_SYNONYM(unsafeAtomicMin, atomicMin)
__HIPTS_ATOMIC_SYNONYM(unsafeAtomicMax, atomicMax)
__HIPTS_END_EXTENSIONS

// CUDA has this one too.
__HIPTS_FALLBACK unsigned __fns(unsigned mask, unsigned base, int offset) {
  return __HIPTS_EXTENSION(__fns32)(mask, base, offset);
}
