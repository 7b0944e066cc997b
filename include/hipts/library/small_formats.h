// The floating-point formats of 8, 6 and 4 bits, as operations on their codes. A code is a number's bits.
//
// Every format has `bits`, `toFloat(code)` and `encode(number, saturates)`. They work on the bits of floats, so they
// give the same results on every device and on the host, whether or not subnormal numbers are flushed.
#pragma once

#include "float16.h"

namespace __hipts {

// What a format has besides finite numbers.
enum class Specials {
  none,
  // Infinities and NaNs, which have the greatest exponent.
  ieee,
  // One NaN of each sign, whose other bits are all set.
  nanOnly,
  // One NaN, in the place of -0. The bias is one greater. AMD calls these formats FNUZ.
  unsignedZero,
};

constexpr unsigned floatInfinity = 0x7f800000, floatNan = 0x7fffffff;

template <int ExponentBits, int FractionBits, Specials Kind>
struct SmallFormat {
  static constexpr int bits = 1 + ExponentBits + FractionBits, dropped = 23 - FractionBits;
  static constexpr unsigned bias = (1 << (ExponentBits - 1)) - (Kind != Specials::unsignedZero);
  static constexpr unsigned sign = 1 << (bits - 1), allOnes = sign - 1;
  static constexpr unsigned largest =
      allOnes - (Kind == Specials::ieee ? 1 << FractionBits : Kind == Specials::nanOnly);
  // With no NaN of its own, a format gives its largest number instead.
  static constexpr unsigned nan = Kind == Specials::unsignedZero ? sign : allOnes;

  static __HIPTS_ANYWHERE float toFloat(unsigned code) {
    const unsigned size = code & allOnes, isNegative = code >> (bits - 1) & 1;
    if (Kind == Specials::unsignedZero && size == 0 && isNegative) return bitCast<float>(floatNan);
    if (size > largest + (Kind == Specials::ieee)) return bitCast<float>(floatNan);
    const float subnormal = float(size) * bitCast<float>((128 - bias - FractionBits) << 23);
    const unsigned normal = size > largest ? floatInfinity : (size << dropped) + ((127 - bias) << 23);
    return bitCast<float>((size >> FractionBits ? normal : bitCast<unsigned>(subnormal)) | isNegative << 31);
  }

  // By NVIDIA's rules: a number is rounded before it is found too large, and infinity saturates like any other.
  static __HIPTS_ANYWHERE unsigned encode(float x, bool saturates, bool truncates = false) {
    if (x != x) return nan;
    const unsigned size = rounded(bitCast<unsigned>(x) & floatNan, truncates);
    return withSignOf(x, size <= largest ? size : saturates || Kind == Specials::none ? largest : largest + 1);
  }

  // Only from a double does a NaN keep its sign, and what fits of its payload.
  static __HIPTS_ANYWHERE unsigned encode(double x, bool saturates, bool truncates = false) {
    if (x == x || Kind == Specials::none) return encode(oddFloat(x), saturates, truncates);
    const unsigned long long source = bitCast<unsigned long long>(x);
    return unsigned(source >> 63) * sign | (nan - (Kind == Specials::ieee && !(source >> 50 & 1)));
  }

  static __HIPTS_ANYWHERE unsigned withSignOf(float x, unsigned size) {
    const bool hasSign = Kind != Specials::unsignedZero || size != 0;
    return hasSign ? size | (bitCast<unsigned>(x) >> 31) * sign : size;
  }

  // The code for a float's magnitude, as if the exponent had no upper limit. Ties go to even.
  static __HIPTS_ANYWHERE unsigned rounded(unsigned magnitude, bool truncates) {
    const int exponent = int(magnitude >> 23) - 127 + int(bias);
    // A subnormal result loses a bit for each step that its exponent is too small, until nothing is left.
    const int shift = exponent > 0 ? dropped : dropped + 1 - exponent < 31 ? dropped + 1 - exponent : 31;
    const unsigned exact = (magnitude & 0x7fffff) | unsigned(exponent > 0 ? exponent : 1) << 23;
    return (truncates ? exact : exact + (1u << (shift - 1)) - 1 + (exact >> shift & 1)) >> shift;
  }
};

using E4M3 = SmallFormat<4, 3, Specials::nanOnly>;
using E5M2 = SmallFormat<5, 2, Specials::ieee>;
using E2M3 = SmallFormat<2, 3, Specials::none>;
using E3M2 = SmallFormat<3, 2, Specials::none>;
using E2M1 = SmallFormat<2, 1, Specials::none>;

// AMD's rules for 8 bits: whatever is above the largest number overflows, and only a finite number saturates.
template <class Format>
struct AmdRules : Format {
  template <class Real>
  static __HIPTS_ANYWHERE unsigned encode(Real number, bool saturates) {
    const float x = oddFloat(number);
    const unsigned magnitude = bitCast<unsigned>(x) & floatNan;
    if (x != x) return Format::withSignOf(x, Format::nan);
    if (magnitude <= bitCast<unsigned>(Format::toFloat(Format::largest))) return Format::encode(x, false);
    return Format::withSignOf(x, Format::largest + (!saturates || magnitude == floatInfinity));
  }
};

// A power of two with no sign and no zero, by which a block of small floats is scaled.
struct E8M0 {
  static constexpr int bits = 8;
  static constexpr unsigned nan = 0xff, least = 0x400000;

  static __HIPTS_ANYWHERE float toFloat(unsigned code) {
    return bitCast<float>((code & nan) == nan ? floatNan : (code & nan) == 0 ? least : (code & nan) << 23);
  }

  // It rounds the magnitude up, unless it truncates.
  template <class Real>
  static __HIPTS_ANYWHERE unsigned encode(Real x, bool saturates, bool truncates = false) {
    const unsigned magnitude = bitCast<unsigned>(oddFloat(x)) & floatNan;
    if (magnitude > floatInfinity) return nan;
    const unsigned code = (truncates || magnitude <= least ? magnitude : magnitude + 0x7fffff) >> 23;
    return code - (saturates && code == nan);
  }
};

// Several codes are packed with the first lowest. One of 6 bits takes a whole byte.
template <class Format>
constexpr int packedBits = Format::bits == 4 ? 4 : 8;

}  // namespace __hipts
