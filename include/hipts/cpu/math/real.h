// Floating-point formats, and the operations on them that are exact or a single instruction.
//
// The functions in this folder compute the usual case for every argument, and then let a branch with no `else` replace
// the result for rare ones. In vector code that costs one test, where the usual side of an `if` and `else` needs a
// mask.
#pragma once

#include "../../base.h"

namespace __hipts {
namespace math {

template <class Real>
struct Format;

template <>
struct Format<float> {
  using Bits = uint32_t;
  using Signed = int32_t;
  static constexpr int fractionBits = 23, bias = 127;
  static constexpr float smallestNormal = 0x1p-126f, firstIntegral = 0x1p23f;
};

template <>
struct Format<double> {
  using Bits = uint64_t;
  using Signed = int64_t;
  static constexpr int fractionBits = 52, bias = 1023;
  static constexpr double smallestNormal = 0x1p-1022, firstIntegral = 0x1p52;
};

template <class Real>
using Bits = typename Format<Real>::Bits;
template <class Real>
using Signed = typename Format<Real>::Signed;

constexpr float infinity = __builtin_huge_valf(), notANumber = __builtin_nanf("");

#define __HIPTS_INSTRUCTIONS(Real, suffix)                                                          \
  __HIPTS_ANYWHERE Bits<Real> bitsOf(Real x) { return __builtin_bit_cast(Bits<Real>, x); }          \
  __HIPTS_ANYWHERE Real fromBits(Bits<Real> bits) { return __builtin_bit_cast(Real, bits); }        \
  __HIPTS_ANYWHERE Real fabs(Real x) { return __builtin_fabs##suffix(x); }                          \
  __HIPTS_ANYWHERE Real sqrt(Real x) { return __builtin_sqrt##suffix(x); }                          \
  __HIPTS_ANYWHERE Real floor(Real x) { return __builtin_floor##suffix(x); }                        \
  __HIPTS_ANYWHERE Real trunc(Real x) { return __builtin_trunc##suffix(x); }                        \
  __HIPTS_ANYWHERE Real rint(Real x) { return __builtin_rint##suffix(x); }                          \
  __HIPTS_ANYWHERE Real copysign(Real x, Real sign) { return __builtin_copysign##suffix(x, sign); } \
  __HIPTS_ANYWHERE Real fma(Real a, Real b, Real c) { return __builtin_fma##suffix(a, b, c); }
__HIPTS_INSTRUCTIONS(float, f)
__HIPTS_INSTRUCTIONS(double, )

// Coefficients run from the highest power down. Each set is the minimax fit, by Remez's exchange, of the function
// and interval that its comment names.
template <class Real, class... Rest>
__HIPTS_ANYWHERE Real polynomial(Real x, Real highest, Rest... rest) {
  return ((highest = fma(highest, x, rest)), ...);
}

// The same in two chains of multiply-adds that run side by side, for a polynomial so long that its latency matters.
// It takes an even number of coefficients, and rounds a little worse.
template <class Real>
__HIPTS_ANYWHERE Real longPolynomial(Real x, Real odd, Real even) {
  return fma(odd, x, even);
}
template <class Real, class... Rest>
__HIPTS_ANYWHERE Real longPolynomial(Real x, Real odd, Real even, Real nextOdd, Real nextEven, Rest... rest) {
  return longPolynomial(x, fma(odd, x * x, nextOdd), fma(even, x * x, nextEven), rest...);
}

template <class Real>
__HIPTS_ANYWHERE bool signbit(Real x) {
  return Signed<Real>(bitsOf(x)) < 0;
}

template <class Real>
__HIPTS_ANYWHERE bool isFiniteAndNonZero(Real x) {
  return (fabs(x) < infinity) & (x != 0);
}

// NaN passes through.
template <class Real>
__HIPTS_ANYWHERE Real clamp(Real x, Exactly<Real> low, Exactly<Real> high) {
  x = x < low ? low : x;
  return x > high ? high : x;
}

// For an exponent in the normal range.
template <class Real>
__HIPTS_ANYWHERE Real twoToThe(Signed<Real> exponent) {
  return fromBits((Bits<Real>(exponent) + Format<Real>::bias) << Format<Real>::fractionBits);
}

// x * 2^exponent for x near 1, through to overflow and underflow.
template <class Real>
__HIPTS_ANYWHERE Real scaled(Real x, Signed<Real> exponent) {
  return x * twoToThe<Real>(exponent >> 1) * twoToThe<Real>(exponent - (exponent >> 1));
}

template <class Real>
struct Nearest {
  Real value;
  Signed<Real> integer;
};

// The integer nearest to a * b, which must be below firstIntegral / 2. The addition leaves it in the low bits.
template <class Real>
__HIPTS_ANYWHERE Nearest<Real> nearestToProduct(Real a, Exactly<Real> b) {
  constexpr Real shifter = Real(1.5) * Format<Real>::firstIntegral;
  const Real sum = fma(a, b, shifter);
  return {sum - shifter, Signed<Real>(bitsOf(sum) - bitsOf(shifter))};
}

template <class Real>
struct Split {
  Real significand;
  int exponent;
};

// Writes a positive normal x with a significand in [least, 2 * least).
template <class Real>
__HIPTS_ANYWHERE Split<Real> splitNormal(Real x, Exactly<Real> least) {
  const Signed<Real> exponent = Signed<Real>(bitsOf(x) - bitsOf(least)) >> Format<Real>::fractionBits;
  return {fromBits(bitsOf(x) - (Bits<Real>(exponent) << Format<Real>::fractionBits)), int(exponent)};
}

// Takes a subnormal x too.
template <class Real>
__HIPTS_ANYWHERE Split<Real> split(Real x, Exactly<Real> least) {
  const bool subnormal = x < Format<Real>::smallestNormal;
  const Split<Real> parts = splitNormal(subnormal ? x * Format<Real>::firstIntegral : x, least);
  return {parts.significand, parts.exponent - (subnormal ? Format<Real>::fractionBits : 0)};
}

}  // namespace math
}  // namespace __hipts
