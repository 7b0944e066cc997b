// CUDA's fused minima and maxima (the DPX functions), on one 32-bit number or two of 16 bits. Host code has them too.
// `_relu` raises a negative result to zero.
#pragma once

#include "../base.h"

namespace __hipts {

// A word as one or two numbers of the type `Part`.
template <class Part, bool TakesGreater>
struct Extreme {
  static constexpr bool isPair = sizeof(Part) == 2;

  static __HIPTS_ANYWHERE bool firstWins(Part a, Part b) { return TakesGreater ? a >= b : a <= b; }

  static __HIPTS_ANYWHERE unsigned of(unsigned a, unsigned b) {
    const unsigned low = firstWins(a, b) ? a : b, high = firstWins(a >> 16, b >> 16) ? a : b;
    return isPair ? (high & 0xffff0000) | (low & 0xffff) : low;
  }

  static __HIPTS_ANYWHERE unsigned sum(unsigned a, unsigned b) {
    return isPair ? ((a & 0xffff0000) + (b & 0xffff0000)) | ((a + b) & 0xffff) : a + b;
  }
};

}  // namespace __hipts

#define __HIPTS_EXTREME_FUNCTION \
  template <int = 0>             \
  __HIPTS_ANYWHERE

#define __HIPTS_EXTREMES(name, isMax, kind, Word, Part)                                    \
  __HIPTS_EXTREME_FUNCTION Word __vi##name##3_##kind(Word a, Word b, Word c) {             \
    return __hipts::Extreme<Part, isMax>::of(__hipts::Extreme<Part, isMax>::of(a, b), c);  \
  }                                                                                        \
  __HIPTS_EXTREME_FUNCTION Word __viadd##name##_##kind(Word a, Word b, Word c) {           \
    return __hipts::Extreme<Part, isMax>::of(__hipts::Extreme<Part, isMax>::sum(a, b), c); \
  }

#define __HIPTS_RECTIFIED_EXTREMES(name, isMax, kind, Word, Part)                        \
  __HIPTS_EXTREME_FUNCTION Word __vi##name##_##kind##_relu(Word a, Word b) {             \
    return __hipts::Extreme<Part, true>::of(__hipts::Extreme<Part, isMax>::of(a, b), 0); \
  }                                                                                      \
  __HIPTS_EXTREME_FUNCTION Word __vi##name##3_##kind##_relu(Word a, Word b, Word c) {    \
    return __hipts::Extreme<Part, true>::of(__vi##name##3_##kind(a, b, c), 0);           \
  }                                                                                      \
  __HIPTS_EXTREME_FUNCTION Word __viadd##name##_##kind##_relu(Word a, Word b, Word c) {  \
    return __hipts::Extreme<Part, true>::of(__viadd##name##_##kind(a, b, c), 0);         \
  }

// These also say whether each part of the result came from `a`.
#define __HIPTS_TELLING_EXTREMES(name, isMax, sign, Word, Half)                                                 \
  __HIPTS_EXTREME_FUNCTION Word __vib##name##_##sign##32(Word a, Word b, bool* tookFirst) {                     \
    return (*tookFirst = __hipts::Extreme<Word, isMax>::firstWins(a, b)) ? a : b;                               \
  }                                                                                                             \
  __HIPTS_EXTREME_FUNCTION unsigned __vib##name##_##sign##16x2(unsigned a, unsigned b, bool* high, bool* low) { \
    *high = __hipts::Extreme<Half, isMax>::firstWins(a >> 16, b >> 16);                                         \
    *low = __hipts::Extreme<Half, isMax>::firstWins(a, b);                                                      \
    return __hipts::Extreme<Half, isMax>::of(a, b);                                                             \
  }

#define __HIPTS_ALL_EXTREMES(name, isMax)                         \
  __HIPTS_EXTREMES(name, isMax, s32, int, int)                    \
  __HIPTS_EXTREMES(name, isMax, u32, unsigned, unsigned)          \
  __HIPTS_EXTREMES(name, isMax, s16x2, unsigned, short)           \
  __HIPTS_EXTREMES(name, isMax, u16x2, unsigned, unsigned short)  \
  __HIPTS_RECTIFIED_EXTREMES(name, isMax, s32, int, int)          \
  __HIPTS_RECTIFIED_EXTREMES(name, isMax, s16x2, unsigned, short) \
  __HIPTS_TELLING_EXTREMES(name, isMax, s, int, short)            \
  __HIPTS_TELLING_EXTREMES(name, isMax, u, unsigned, unsigned short)
__HIPTS_ALL_EXTREMES(max, true)
__HIPTS_ALL_EXTREMES(min, false)
