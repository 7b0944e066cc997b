// Bessel functions, computed in double for both formats: by power series in wide numbers, which outlast the
// cancellation, and for large arguments by Hankel's expansion.
#pragma once

#include "exponential.h"
#include "trigonometric.h"

namespace __hipts {
namespace math {

constexpr double besselSeriesLimit = 20;

// The sums of t(k) = (sign x^2 / 4)^k / (k! (k + order)!), and of t(k) (H(k) + H(k + order)) with harmonic numbers H.
struct BesselSeries {
  Wide<double> plain, harmonic;
};

template <int = 0>
__HIPTS_ANYWHERE BesselSeries besselSeries(int order, double x, double sign) {
  using Number = Wide<double>;
  const Number step = exactProduct(sign * x / 4, x);
  Number term = {1, 0}, weight = {double(order), 0};
  BesselSeries sums = {term, weight};
  for (double k = 1; fabs(term.high) > 0x1p-100; k++) {
    const Number divisor = {k * (k + order), 0};
    term = term * step / divisor;
    weight = weight + Number{2 * k + order, 0} / divisor;
    sums = {sums.plain + term, sums.harmonic + term * weight};
  }
  return sums;
}

// The terms of Hankel's expansion after the first, summed by their index modulo 4.
struct HankelSums {
  double byIndex[4];
};

template <int = 0>
__HIPTS_ANYWHERE HankelSums hankelSums(int order, double x) {
  HankelSums sums = {};
  double term = 1;
#pragma nounroll
  for (int first = 1; first < 36; first += 4) {
#pragma unroll
    for (int offset = 0; offset < 4; offset++) {
      const int k = first + offset;
      term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8.0 * k) / x;
      sums.byIndex[(offset + 1) % 4] += term;
    }
  }
  return sums;
}

// J or Y of order 0 or 1, for x >= 0.
template <bool SecondKind>
__HIPTS_ANYWHERE double lowOrderBessel(int order, double x) {
  using Number = Wide<double>;
  if (x < besselSeriesLimit) {
    const BesselSeries sums = besselSeries(order, x, -1);
    const double power = order ? x / 2 : 1;
    if (!SecondKind) return (sums.plain * power).rounded();
    if (order ? x < 0x1p-100 : x == 0) return -M_2_PI / x;
    const Number eulerLessLn2 = {-0.11593151565841245, -3.7780767526472776e-19};
    const Number regular = (sums.plain * (wideLog(x) + eulerLessLn2) * 2 + -sums.harmonic) * power;
    return ((order ? regular + Number{-2, 0} / Number{x, 0} : regular) / pi<double>()).rounded();
  }
  if (x == infinity) return 0;
  const HankelSums sums = hankelSums(order, x);
  const double p = 1 + (sums.byIndex[0] - sums.byIndex[2]), q = sums.byIndex[1] - sums.byIndex[3];
  // The phase is x less an eighth of a turn, less a quarter for each of order 1 and the second kind.
  const SineAndCosine<double> phase = math::sincos(x).turned(-(order + SecondKind));
  return (p * (phase.cosine + phase.sine) - q * (phase.sine - phase.cosine)) * (M_2_SQRTPI / 2) / sqrt(x);
}

// Recurrence upwards, which is stable for Y, and for J while the order is below x.
template <bool SecondKind>
__HIPTS_ANYWHERE double besselByRecurrence(int order, double x) {
  double previous = 0, current = 0;
#pragma nounroll
  for (int k = 0; k <= order && fabs(current) < infinity; k++) {
    const double next = k < 2 ? lowOrderBessel<SecondKind>(k, x) : fma(2 * (k - 1) / x, current, -previous);
    previous = current;
    current = next;
  }
  return current;
}

// Miller's method: recurrence downwards from far above, normalised by J0 + 2 J2 + 2 J4 + ... = 1.
template <int = 0>
__HIPTS_ANYWHERE double besselByDescent(int order, double x) {
  if (x < 0x1p-700) return 0;
  double above = 0, current = 1, sum = 0, wanted = 0;
  for (long k = order + 20 + long(sqrt(60.0 * order)); k > 0; k--) {
    if (k == order) wanted = current;
    if (k % 2 == 0) sum += 2 * current;
    const double below = fma(2 * k / x, current, -above), scale = fabs(below) > 0x1p200 ? 1 / fabs(below) : 1;
    above = current * scale, current = below * scale, sum *= scale, wanted *= scale;
  }
  return wanted / (sum + current);
}

template <class Real>
__HIPTS_ANYWHERE Real jn(int order, Real x) {
  if (order < 0) return notANumber;
  const double size = fabs(x);
  const double value =
      order < 2 || !(size <= order) ? besselByRecurrence<false>(order, size) : besselByDescent(order, size);
  return order % 2 && signbit(x) ? -value : value;
}

template <class Real>
__HIPTS_ANYWHERE Real yn(int order, Real x) {
  return order < 0 || x < 0 ? notANumber : besselByRecurrence<true>(order, fabs(x));
}

// The modified function I of order 0 or 1.
template <class Real>
__HIPTS_ANYWHERE Real modifiedBessel(int order, Real x) {
  const double size = clamp<double>(fabs(x), 0, 800);
  if (size < besselSeriesLimit) return besselSeries(order, size, 1).plain.high * (order ? x / 2.0 : 1);
  const HankelSums sums = hankelSums(order, size);
  const double series = 1 + (sums.byIndex[0] + sums.byIndex[2] - sums.byIndex[3] - sums.byIndex[1]);
  // The exponential alone would overflow before the result does.
  const double value = wideExp<double>({size, 0}, -16) * (series / sqrt(2 * M_PI * size)) * 0x1p16;
  return order && x < 0 ? -value : value;
}

}  // namespace math
}  // namespace __hipts
