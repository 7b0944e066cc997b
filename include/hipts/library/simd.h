// CUDA's SIMD-in-a-word functions, on two 16-bit or four 8-bit parts, for the CPU and AMD.
#pragma once

#include "../base.h"

namespace __hipts {

template <int Width, bool IsSigned>
struct WordParts {
  static constexpr int count = 32 / Width, ones = (1 << Width) - 1;
  static constexpr int least = IsSigned ? -(1 << (Width - 1)) : 0, most = least + ones;

  static __HIPTS_DEVICE int at(unsigned word, int index) {
    const unsigned top = word << (32 - Width * (index + 1));
    return IsSigned ? int(top) >> (32 - Width) : top >> (32 - Width);
  }

  template <bool Saturate, class Operation>
  static __HIPTS_DEVICE unsigned zip(unsigned a, unsigned b, Operation apply) {
    unsigned word = 0;
#pragma unroll
    for (int i = 0; i < count; i++) {
      const int part = apply(at(a, i), at(b, i));
      word |= unsigned((!Saturate ? part : part < least ? least : part > most ? most : part) & ones) << Width * i;
    }
    return word;
  }

  template <class Operation>
  static __HIPTS_DEVICE unsigned sum(unsigned a, unsigned b, Operation apply) {
    unsigned total = 0;
#pragma unroll
    for (int i = 0; i < count; i++) total += apply(at(a, i), at(b, i));
    return total;
  }
};

// One function object for each operation, rather than a lambda for each name, is much quicker to parse.
#define __HIPTS_PART_OPERATION(Name, value)                             \
  struct Name {                                                         \
    __HIPTS_DEVICE int operator()(int p, int q) const { return value; } \
  };
__HIPTS_PART_OPERATION(PartSum, p + q)
__HIPTS_PART_OPERATION(PartDifference, p - q)
__HIPTS_PART_OPERATION(PartDistance, p > q ? p - q : q - p)
__HIPTS_PART_OPERATION(PartProduct, p* q)
__HIPTS_PART_OPERATION(PartMean, (p + q + (p + q >= 0)) >> 1)
__HIPTS_PART_OPERATION(PartLowMean, (p + q) >> 1)
__HIPTS_PART_OPERATION(PartLeast, p < q ? p : q)
__HIPTS_PART_OPERATION(PartMost, p > q ? p : q)
__HIPTS_PART_OPERATION(PartEqual, p == q)
__HIPTS_PART_OPERATION(PartUnequal, p != q)
__HIPTS_PART_OPERATION(PartLess, p < q)
__HIPTS_PART_OPERATION(PartAtMost, p <= q)
__HIPTS_PART_OPERATION(PartGreater, p > q)
__HIPTS_PART_OPERATION(PartAtLeast, p >= q)

}  // namespace __hipts

#define __HIPTS_PARTWISE(name, isSigned, method, Operation)                      \
  __HIPTS_FALLBACK unsigned name##2(unsigned a, unsigned b) {                    \
    return __hipts::WordParts<16, isSigned>::method(a, b, __hipts::Operation()); \
  }                                                                              \
  __HIPTS_FALLBACK unsigned name##4(unsigned a, unsigned b) {                    \
    return __hipts::WordParts<8, isSigned>::method(a, b, __hipts::Operation());  \
  }
#define __HIPTS_BOTH_SIGNS(name, method, Operation) \
  __HIPTS_PARTWISE(name##s, true, method, Operation) __HIPTS_PARTWISE(name##u, false, method, Operation)

__HIPTS_PARTWISE(__vadd, false, zip<false>, PartSum)
__HIPTS_PARTWISE(__vaddss, true, zip<true>, PartSum)
__HIPTS_PARTWISE(__vaddus, false, zip<true>, PartSum)
__HIPTS_PARTWISE(__vsub, false, zip<false>, PartDifference)
__HIPTS_PARTWISE(__vsubss, true, zip<true>, PartDifference)
__HIPTS_PARTWISE(__vsubus, false, zip<true>, PartDifference)
__HIPTS_PARTWISE(__vhaddu, false, zip<false>, PartLowMean)
__HIPTS_BOTH_SIGNS(__vavg, zip<false>, PartMean)
__HIPTS_BOTH_SIGNS(__vmin, zip<false>, PartLeast)
__HIPTS_BOTH_SIGNS(__vmax, zip<false>, PartMost)
__HIPTS_BOTH_SIGNS(__vabsdiff, zip<false>, PartDistance)
__HIPTS_BOTH_SIGNS(__vsad, sum, PartDistance)

// `set` gives 1 in each part where the relation holds, and `cmp` all ones.
#define __HIPTS_RELATION(name, isSigned, Operation)                                                            \
  __HIPTS_PARTWISE(__vset##name, isSigned, zip<false>, Operation)                                              \
  __HIPTS_FALLBACK unsigned __vcmp##name##2(unsigned a, unsigned b) { return __vset##name##2(a, b) * 0xffff; } \
  __HIPTS_FALLBACK unsigned __vcmp##name##4(unsigned a, unsigned b) { return __vset##name##4(a, b) * 0xff; }
#define __HIPTS_ORDER(name, Operation) \
  __HIPTS_RELATION(name##s, true, Operation) __HIPTS_RELATION(name##u, false, Operation)
__HIPTS_RELATION(eq, false, PartEqual)
__HIPTS_RELATION(ne, false, PartUnequal)
__HIPTS_ORDER(lt, PartLess)
__HIPTS_ORDER(le, PartAtMost)
__HIPTS_ORDER(gt, PartGreater)
__HIPTS_ORDER(ge, PartAtLeast)

#define __HIPTS_SIGN_CHANGES(count)                                                        \
  __HIPTS_FALLBACK unsigned __vneg##count(unsigned a) { return __vsub##count(0, a); }      \
  __HIPTS_FALLBACK unsigned __vnegss##count(unsigned a) { return __vsubss##count(0, a); }  \
  __HIPTS_FALLBACK unsigned __vabs##count(unsigned a) { return __vabsdiffs##count(0, a); } \
  __HIPTS_FALLBACK unsigned __vabsss##count(unsigned a) { return __vmaxs##count(a, __vnegss##count(a)); }
__HIPTS_SIGN_CHANGES(2)
__HIPTS_SIGN_CHANGES(4)

// `Word` and the vectors take the same form, signed or unsigned.
#define __HIPTS_DOT_PRODUCTS(Word, Shorts, Bytes, isSigned)                                        \
  __HIPTS_FALLBACK Word __dp4a(Word a, Word b, Word sum) {                                         \
    return __hipts::WordParts<8, isSigned>::sum(a, b, __hipts::PartProduct()) + sum;               \
  }                                                                                                \
  __HIPTS_FALLBACK Word __dp2a_lo(Word a, Word b, Word sum) {                                      \
    using Left = __hipts::WordParts<16, isSigned>;                                                 \
    using Right = __hipts::WordParts<8, isSigned>;                                                 \
    return unsigned(Left::at(a, 0) * Right::at(b, 0) + Left::at(a, 1) * Right::at(b, 1)) + sum;    \
  }                                                                                                \
  __HIPTS_FALLBACK Word __dp2a_hi(Word a, Word b, Word sum) { return __dp2a_lo(a, b >> 16, sum); } \
  __HIPTS_PACKED_DOT_PRODUCT(__dp4a, Word, Bytes, Bytes)                                           \
  __HIPTS_PACKED_DOT_PRODUCT(__dp2a_lo, Word, Shorts, Bytes)                                       \
  __HIPTS_PACKED_DOT_PRODUCT(__dp2a_hi, Word, Shorts, Bytes)
#define __HIPTS_PACKED_DOT_PRODUCT(name, Word, Left, Right)                 \
  __HIPTS_FALLBACK Word name(Left a, Right b, Word sum) {                   \
    return name(__hipts::bitCast<Word>(a), __hipts::bitCast<Word>(b), sum); \
  }
__HIPTS_DOT_PRODUCTS(int, short2, char4, true)
__HIPTS_DOT_PRODUCTS(unsigned, ushort2, uchar4, false)
