// The math functions whose results are exact: exponents, remainders and neighbours.
#pragma once

#include "real.h"

namespace __hipts {
namespace math {

template <class Real>
__HIPTS_ANYWHERE Real frexp(Real x, int* exponent) {
  const Split<Real> parts = split(fabs(x), 0.5);
  *exponent = isFiniteAndNonZero(x) ? parts.exponent : 0;
  return isFiniteAndNonZero(x) ? copysign(parts.significand, x) : x;
}

template <class Real>
__HIPTS_ANYWHERE Real ldexp(Real x, long exponent) {
  constexpr int limit = Format<Real>::bias * 3 / 2;
  int own;
  const Real significand = math::frexp(x, &own);
  return scaled(significand, clamp<int>(own + clamp<long>(exponent, -2 * limit, 2 * limit), -limit, limit));
}

template <class Real>
__HIPTS_ANYWHERE int ilogb(Real x) {
  return isFiniteAndNonZero(x) ? split(fabs(x), 1).exponent : fabs(x) == infinity ? INT_MAX : INT_MIN;
}

template <class Real>
__HIPTS_ANYWHERE Real logb(Real x) {
  return isFiniteAndNonZero(x) ? math::ilogb(x) : x == 0 ? -infinity : fabs(x);
}

template <class Real>
__HIPTS_ANYWHERE Real modf(Real x, Real* whole) {
  *whole = trunc(x);
  return copysign(fabs(x) == infinity ? 0 : x - trunc(x), x);
}

// Adding a whole half would round the number just below it up.
template <class Real>
__HIPTS_ANYWHERE Real round(Real x) {
  return trunc(x + copysign(fromBits(bitsOf(Real(0.5)) - 1), x));
}

template <class Real>
__HIPTS_ANYWHERE Real fdim(Real x, Real y) {
  return x <= y ? 0 : x - y;
}

template <class Real>
__HIPTS_ANYWHERE Real nextafter(Real x, Real toward) {
  if (x != x || toward != toward) return x + toward;
  if (x == toward) return toward;
#ifdef __HIPTS_FLUSHES_SUBNORMALS
  if (x == 0 && sizeof x == 4) return copysign(Format<Real>::smallestNormal, toward);
#endif
  if (x == 0) return copysign(fromBits(Bits<Real>{1}), toward);
  return fromBits((x < toward) == (x > 0) ? bitsOf(x) + 1 : bitsOf(x) - 1);
}

// Exact while the quotient is small enough to be at most one too high.
template <class Real>
__HIPTS_ANYWHERE Real shortRemainder(Real x, Real y) {
  const Real rest = fma(-trunc(x / y), y, x);
  return x < y ? x : rest < 0 ? rest + y : rest;
}

template <class Real>
__HIPTS_ANYWHERE Real fmod(Real x, Real y) {
  Real rest = fabs(x), divisor = fabs(y);
  if (!(rest < infinity && divisor > 0)) return notANumber;
  while (rest >= divisor * Format<Real>::firstIntegral) {
    const int exponent = split(rest, 1).exponent - Format<Real>::fractionBits + 1;
    rest = shortRemainder(rest, scaled(split(divisor, 1).significand, exponent));
  }
  return copysign(shortRemainder(rest, divisor), x);
}

// Gives the quotient's low three bits, with its sign.
template <class Real>
__HIPTS_ANYWHERE Real remquo(Real x, Real y, int* quotient) {
  const Real divisor = fabs(y);
  Real rest = math::fmod(fabs(x), 8 * divisor);
  int low = 0;
  for (int bit = 4; bit > 0; bit /= 2) {
    if (rest >= bit * divisor) rest -= bit * divisor, low += bit;
  }
  if (rest > divisor - rest || (rest == divisor - rest && (low & 1))) rest -= divisor, low++;
  *quotient = signbit(x) == signbit(y) ? low & 7 : -(low & 7);
  return signbit(x) ? -rest : rest;
}

template <class Real>
__HIPTS_ANYWHERE Real remainder(Real x, Real y) {
  int quotient;
  return math::remquo(x, y, &quotient);
}

}  // namespace math
}  // namespace __hipts
