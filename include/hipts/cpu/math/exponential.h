// Exponentials, logarithms, powers and the hyperbolic functions.
#pragma once

#include "wide.h"

namespace __hipts {
namespace math {

// (e^r - 1 - r) / r^2 for |r| <= ln 2 / 2.
__HIPTS_ANYWHERE float expTail(float r) {
  return polynomial(r, 0.00139402109f, 0.0083659105f, 0.0416664071f, 0.166665494f, 0.5f);
}
__HIPTS_ANYWHERE double expTail(double r) {
  const double rest =
      longPolynomial(r, 2.0923241040117785e-09, 2.5108171820391373e-08, 2.75572474182607e-07, 2.7557246862780675e-06,
                     2.4801587353758107e-05, 0.00019841269883278507, 0.0013888888888871419, 0.008333333333322866,
                     0.041666666666666685, 0.16666666666666674);
  return fma(rest, r, 0.5);
}

// An exponential as power * 2^n. Where `n` is far out of range or NaN, `power` may be anything.
template <class Real>
struct Unscaled {
  static constexpr int bias = Format<Real>::bias, normalLimit = bias - 2;
  Real power;
  Nearest<Real> n;

  // For |n| below `normalLimit`.
  __HIPTS_ANYWHERE Real normal() const {
    return fromBits(bitsOf(power) + (Bits<Real>(n.integer) << Format<Real>::fractionBits));
  }
  __HIPTS_ANYWHERE Real general() const {
    const Real inRange = scaled(power, n.integer);
    return n.value > bias * 3 / 2 ? infinity : n.value < -bias * 3 / 2 ? 0 : inRange;
  }
  __HIPTS_ANYWHERE Real value() const {
    Real result = normal();
    if (__builtin_expect(!(fabs(n.value) < normalLimit), false)) result = general();
    return result;
  }
};

// e^r * 2^n
template <class Real>
__HIPTS_ANYWHERE Unscaled<Real> unscaledExp(Real r, Nearest<Real> n) {
  return {fma(fma(expTail(r), r, Real(1)), r, Real(1)), n};
}

// Where x.high is out of range, x.low may be anything.
template <class Real>
__HIPTS_ANYWHERE Unscaled<Real> unscaledExp(Wide<Real> x) {
  const Nearest<Real> n = nearestToProduct(x.high, log2OfE<Real>().high);
  return unscaledExp(fma(n.value, -ln2<Real>().high, x.high) + fma(n.value, -ln2<Real>().low, x.low), n);
}

// e^x * 2^exponent
template <class Real>
__HIPTS_ANYWHERE Real wideExp(Wide<Real> x, int exponent = 0) {
  Unscaled<Real> power = unscaledExp(x);
  if (exponent != 0) power.n = {power.n.value + exponent, Signed<Real>(Bits<Real>(power.n.integer) + exponent)};
  return power.value();
}

template <class Real>
__HIPTS_ANYWHERE Real exp(Real x) {
  const Nearest<Real> n = nearestToProduct(x, log2OfE<Real>().high);
  return unscaledExp(fma(n.value, -ln2<Real>().low, fma(n.value, -ln2<Real>().high, x)), n).value();
}

template <class Real>
__HIPTS_ANYWHERE Real exp2(Real x) {
  const Nearest<Real> n = nearestToProduct(x, 1);
  return unscaledExp((x - n.value) * ln2<Real>().high, n).value();
}

template <class Real>
__HIPTS_ANYWHERE Real exp10(Real x) {
  return wideExp(ln10<Real>() * x);
}

// e^x - 1 for |x| <= 64.
template <class Real>
__HIPTS_ANYWHERE Wide<Real> wideExpm1(Real x) {
  const Nearest<Real> n = nearestToProduct(x, log2OfE<Real>().high);
  const Wide<Real> r = orderedSum(fma(n.value, -ln2<Real>().high, x), n.value * -ln2<Real>().low);
  const Real scale = twoToThe<Real>(n.integer);
  const Real tail = fma(r.high, fma(r.high, expTail(r.high), r.low), r.low);
  return exactSum(scale, -1) + Wide<Real>{scale * r.high, scale * tail};
}

template <class Real>
__HIPTS_ANYWHERE Real expm1(Real x) {
  if (x > 64) return math::exp(x);
  return copysign(wideExpm1(clamp(x, -64, 64)).high, x);
}

// (2 atanh(s) - 2s - 2s^3/3) / s^5 in terms of s^2, for |s| <= 3 - 2 sqrt 2.
__HIPTS_ANYWHERE float atanhTail(float square) { return polynomial(square, 0.232258871f, 0.285556942f, 0.400000632f); }
__HIPTS_ANYWHERE double atanhTail(double square) {
  const double rest = longPolynomial(square, 0.13164640631677862, 0.13260453110151535, 0.15386590036276948,
                                     0.1818178829011734, 0.22222222470985534, 0.2857142857040312);
  return fma(rest, square, 0.4000000000000154);
}

// ln(1 + f) - f for 1 + f in [sqrt 1/2, sqrt 2].
__HIPTS_ANYWHERE float logTail(float f) {
  return f * f *
         polynomial(f, -0.0783880502f, 0.129888043f, -0.131938681f, 0.141655698f, -0.166134462f, 0.200029418f,
                    -0.250014067f, 0.333333075f, -0.499999911f);
}
__HIPTS_ANYWHERE double logTail(double f) {
  const double s = f / (2 + f), square = s * s, halfSquare = 0.5 * f * f;
  return fma(s, fma(square, fma(square, atanhTail(square), 2.0 / 3), halfSquare), -halfSquare);
}

// x = (1 + f) * 2^octaves. Where x has no finite logarithm, `octaves` is that logarithm, and the rest is zero.
template <class Real>
struct LogParts {
  Real f, octaves, finiteOctaves;
};

__HIPTS_ANYWHERE LogParts<float> logPartsOfNormal(float x) {
  const Split<float> parts = splitNormal(x, sqrtHalf<float>().high);
  return {parts.significand - 1, float(parts.exponent), float(parts.exponent)};
}

// AVX2 has no arithmetic shift or conversion of 64-bit integers, so the exponent is put in the low bits of 2^52.
__HIPTS_ANYWHERE LogParts<double> logPartsOfNormal(double x) {
  constexpr double least = sqrtHalf<double>().high;
  const uint64_t bits = bitsOf(x) + (bitsOf(1.0) - bitsOf(least)), fraction = bits & ((uint64_t(1) << 52) - 1);
  const double octaves = fromBits(bits >> 52 | bitsOf(0x1p52)) - (0x1p52 + Format<double>::bias);
  return {fromBits(fraction + bitsOf(least)) - 1, octaves, octaves};
}

template <class Real>
__HIPTS_ANYWHERE LogParts<Real> logParts(Real x) {
  constexpr Real least = Format<Real>::smallestNormal;
  LogParts<Real> parts = logPartsOfNormal(x);
  if (__builtin_expect(bitsOf(x) - bitsOf(least) >= bitsOf(Real(infinity)) - bitsOf(least), false)) {
    parts = logPartsOfNormal(x * Format<Real>::firstIntegral);
    parts.finiteOctaves = parts.octaves -= Format<Real>::fractionBits;
    if (!(x > 0 && x < least)) parts = {0, x == 0 ? -infinity : x < 0 ? notANumber : x, 0};
  }
  return parts;
}

// ln(x) + small
template <class Real>
__HIPTS_ANYWHERE Real logPlus(Real x, Real small) {
  const LogParts<Real> parts = logParts(x);
  // As a float, ln 2 happens to be nearly exact.
  if (sizeof x == 8) small = fma(parts.finiteOctaves, ln2<Real>().low, small);
  return fma(parts.octaves, ln2<Real>().high, parts.f + (logTail(parts.f) + small));
}

template <class Real>
__HIPTS_ANYWHERE Real log(Real x) {
  return logPlus(x, -Real(0));
}

template <class Real>
__HIPTS_ANYWHERE Real log1p(Real x) {
  const Wide<Real> sum = exactSum(x, 1);
  return x == 0 || x == infinity ? x : logPlus(sum.high, x == -1 ? 0 : sum.low / sum.high);
}

template <class Real>
__HIPTS_ANYWHERE Real log2(Real x) {
  const LogParts<Real> parts = logParts(x);
  return parts.octaves +
         fma(parts.f, log2OfE<Real>().high, fma(logTail(parts.f), log2OfE<Real>().high, parts.f * log2OfE<Real>().low));
}

template <class Real>
__HIPTS_ANYWHERE Real log10(Real x) {
  const LogParts<Real> parts = logParts(x);
  constexpr Wide<Real> ofTwo = log10Of2<Real>(), ofE = log10OfE<Real>();
  const Real small = fma(logTail(parts.f), ofE.high, fma(parts.f, ofE.low, parts.finiteOctaves * ofTwo.low));
  return fma(parts.octaves, ofTwo.high, fma(parts.f, ofE.high, small));
}

// As octaves * ln 2 + 2s + s^3 * factor, where s = f / (f + 2), with some ten bits more than the format holds.
// The high part is the plain sum, and the low part gathers the rounding error of each step. It may exceed the last
// place.
template <class Real>
__HIPTS_ANYWHERE Wide<Real> wideLog(Real x) {
  // The first part of ln 2 is so short that its product with any exponent is exact.
  constexpr Real ln2Head = sizeof x == 4 ? 0x1.62e4p-1 : 0x1.62e42fefa38p-1;
  constexpr Real ln2Rest = ln2<double>().high - ln2Head + ln2<double>().low;
  const LogParts<Real> parts = logParts(x);
  const Real f = parts.f, s = f / (f + 2), whole = parts.octaves * ln2Head, head = fma(s, Real(2), whole);
  // 2 / (f + 2) is 1 - s, and the slope of atanh is close to 1 + s^2.
  const Real remainder = fma(-s, f, fma(s, Real(-2), f)), twiceSLow = fma(-s, remainder, remainder);
  const Wide<Real> square = exactProduct(s, s);
  Real low = fma(twiceSLow, 1 + square.high, fma(parts.octaves, ln2Rest, fma(s, Real(2), whole - head)));
  const Wide<Real> cube = square * s;
  const Real tail = atanhTail(square.high), factor = fma(square.high, tail, twoThirds<Real>().high);
  const Real high = fma(cube.high, factor, head);
  low += fma(cube.high, factor, head - high);
  const Real factorLow = fma(square.high, tail, twoThirds<Real>().high - factor) + twoThirds<Real>().low;
  return {high, fma(cube.high, factorLow, fma(cube.low, factor, low))};
}

template <class Real>
__HIPTS_ANYWHERE Real pow(Real x, Real y) {
  const Unscaled<Real> power = unscaledExp(wideLog(fabs(x)) * y);
  Real result = power.normal();
  // One comparison finds a result out of the normal range, a NaN, and a negative base.
  if (__builtin_expect(!(fabs(power.n.value) < copysign(Real(power.normalLimit), x)), false)) {
    result = power.general();
    const bool whole = y == rint(y), odd = whole & (y / 2 != rint(y / 2));
    result = odd & signbit(x) ? -result : result;
    result = !whole & (x < 0) & (x > -infinity) ? notANumber : result;
    result = (x == 1) | (y == 0) | ((x == -1) & (fabs(y) == infinity)) ? 1 : result;
  }
  // The exponent is usually a constant, and then one side is left out.
  const Real square = x * x;
  return y == 2 ? square : result;
}

template <class Real>
__HIPTS_ANYWHERE Real sinh(Real x) {
  if (fabs(x) > 32) return copysign(wideExp<Real>({fabs(x), 0}, -1), x);
  const Wide<Real> grown = wideExpm1(fabs(x));
  return copysign((grown.high + (grown.low + grown.high / (grown.high + 1))) / 2, x);
}

template <class Real>
__HIPTS_ANYWHERE Real cosh(Real x) {
  if (fabs(x) > 32) return wideExp<Real>({fabs(x), 0}, -1);
  const Wide<Real> power = wideExpm1(fabs(x)) + Wide<Real>{1, 0};
  const Real reciprocal = 1 / power.high;
  return (power.high + fma(power.low, fma(-reciprocal, reciprocal, Real(1)), reciprocal)) / 2;
}

__HIPTS_ANYWHERE float tanh(float x) {
  // (tanh(x) - x) / x^3 in terms of x^2, for |x| <= 0.625.
  const float square = x * x, small = fma(square * polynomial(square, -0.00576555822f, 0.0206993483f, -0.0537607074f,
                                                              0.133317381f, -0.333332956f),
                                          x, x);
  return copysign(fabs(x) < 0.625f ? small : 1 - 2 / (math::exp(2 * fabs(x)) + 1), x);
}

template <class Real>
__HIPTS_ANYWHERE Real tanh(Real x) {
  const Wide<Real> grown = wideExpm1(clamp(2 * fabs(x), 0, 64));
  return copysign((grown / (grown + Wide<Real>{2, 0})).rounded(), x);
}

template <class Real>
__HIPTS_ANYWHERE Real asinh(Real x) {
  const Real size = fabs(x);
  const bool huge = size > Format<Real>::firstIntegral;
  const Real excess = huge ? size : fma(size, size / (1 + sqrt(fma(size, size, Real(1)))), size);
  return copysign(math::log1p(excess) + (huge ? ln2<Real>().high : 0), x);
}

template <class Real>
__HIPTS_ANYWHERE Real acosh(Real x) {
  const Real over = x - 1;
  const bool huge = x > Format<Real>::firstIntegral;
  const Real excess = huge ? over : over + sqrt(fma(over, over, 2 * over));
  return x < 1 ? notANumber : math::log1p(excess) + (huge ? ln2<Real>().high : 0);
}

template <class Real>
__HIPTS_ANYWHERE Real atanh(Real x) {
  const Real size = fabs(x);
  return copysign(math::log1p(size < Real(0.5) ? 2 * fma(size, size / (1 - size), size) : 2 * size / (1 - size)) / 2,
                  x);
}

}  // namespace math
}  // namespace __hipts
