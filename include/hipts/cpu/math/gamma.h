// The gamma function and its logarithm, computed in double for both formats.
#pragma once

#include "exponential.h"
#include "trigonometric.h"

namespace __hipts {
namespace math {

template <class Real>
__HIPTS_ANYWHERE Wide<Real> wideLog(Wide<Real> x) {
  return wideLog(x.high) + Wide<Real>{x.low / x.high, 0};
}

// ln |gamma(x)| for a finite x that is no pole: Stirling's series from 10 up, and recurrence or reflection below.
template <int = 0>
__HIPTS_ANYWHERE Wide<double> wideLogGamma(double x) {
  using Number = Wide<double>;
  const bool reflected = x < -0.5;
  Number z = {reflected ? -x : x + 1, reflected ? 0 : exactSum(x, 1).low}, skipped = {1, 0};
  for (; z.high < 10; z = z + Number{1, 0}) skipped = skipped * z;
  const double inverse = 1 / z.high;
  const double series = polynomial(inverse * inverse, 1.0 / 156, -691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260,
                                   -1.0 / 360, 1.0 / 12);
  const Number halfLogTwoPi = {0.9189385332046728, -3.8782941580672414e-17};
  const Number stirling =
      (z + Number{-0.5, 0}) * (wideLog(z) + Number{-1, 0}) + halfLogTwoPi + exactSum(series * inverse, -0.5);
  const Number shifted = stirling + -wideLog(skipped);
  const Number divisor = reflected ? exactProduct(-x, fabs(math::sincospi(x).sine)) / pi<double>() : Number{fabs(x), 0};
  return (reflected ? -shifted : shifted) + -wideLog(divisor);
}

template <class Real>
__HIPTS_ANYWHERE Real lgamma(Real argument) {
  const double x = argument;
  if (x <= 0 && x == rint(x)) return infinity;
  if (!(x < 0x1p64)) return x * (math::log(x) - 1);
  // Around the zeros at 1 and 2, where the general method cancels: lgamma(2 + t) / t for |t| <= 1/4.
  const double t = x - rint(x);
  if (x > 0.5 && x < 2.5 && fabs(t) <= 0.25) {
    return fma(
        t,
        polynomial(t, 3.401633767293602e-06, 8.724987499379106e-06, 3.771369051408821e-06, -1.1807620709002921e-05,
                   2.056764478348428e-05, -4.472233619975795e-05, 9.945440269151448e-05, -0.00022316345570815163,
                   0.0005096696112465427, -0.0011927537213419356, 0.002890510329493522, -0.00738555103065767,
                   0.020580808427792585, -0.06735230105319034, 0.3224670334241132, 0.42278433509846713),
        x < 1.5 ? -math::log1p(t) : 0);
  }
  return wideLogGamma(x).high;
}

template <class Real>
__HIPTS_ANYWHERE Real tgamma(Real argument) {
  const double x = argument;
  if (x == 0) return 1 / x;
  if (x < 0 && x == rint(x)) return notANumber;
  if (!(x < 172)) return x * infinity;
  // Factorials are exact while the format can hold them.
  if (x == rint(x) && x < 24) {
    double factorial = 1;
    for (double factor = 2; factor < x; factor++) factorial *= factor;
    return factorial;
  }
  const bool negative = x < 0 && floor(x / 2) * 2 != floor(x);
  return wideExp(wideLogGamma(x)) * (negative ? -1 : 1);
}

}  // namespace math
}  // namespace __hipts
