// Numbers held as the sum of two, for the steps that need twice the precision.
#pragma once

#include "real.h"

namespace __hipts {
namespace math {

template <class Real>
struct Wide {
  Real high, low;

  static constexpr __HIPTS_ANYWHERE Wide constant(double high, double low) {
    return {Real(high), Real(high - Real(high) + low)};
  }
  __HIPTS_ANYWHERE Real rounded() const { return high + low; }
  __HIPTS_ANYWHERE Wide operator-() const { return {-high, -low}; }
};

#define __HIPTS_WIDE_CONSTANT(name, high, low)   \
  template <class Real>                          \
  constexpr __HIPTS_ANYWHERE Wide<Real> name() { \
    return Wide<Real>::constant(high, low);      \
  }
__HIPTS_WIDE_CONSTANT(pi, 3.141592653589793, 1.2246467991473532e-16)
__HIPTS_WIDE_CONSTANT(ln2, 0.6931471805599453, 2.3190468138462996e-17)
__HIPTS_WIDE_CONSTANT(ln10, 2.302585092994046, -2.1707562233822494e-16)
__HIPTS_WIDE_CONSTANT(log2OfE, 1.4426950408889634, 2.0355273740931033e-17)
__HIPTS_WIDE_CONSTANT(log10OfE, 0.4342944819032518, 1.098319650216765e-17)
__HIPTS_WIDE_CONSTANT(log10Of2, 0.3010299956639812, -2.8037281277851704e-18)
__HIPTS_WIDE_CONSTANT(twoThirds, 0.6666666666666666, 3.700743415417188e-17)
__HIPTS_WIDE_CONSTANT(sqrtHalf, 0.7071067811865476, -4.833646656726457e-17)

template <class Real>
__HIPTS_ANYWHERE Wide<Real> exactProduct(Real a, Exactly<Real> b) {
  const Real product = a * b;
  return {product, fma(a, b, -product)};
}

template <class Real>
__HIPTS_ANYWHERE Wide<Real> exactSum(Real a, Exactly<Real> b) {
  const Real sum = a + b, bPart = sum - a;
  return {sum, (a - (sum - bPart)) + (b - bPart)};
}

// `larger` may also be zero.
template <class Real>
__HIPTS_ANYWHERE Wide<Real> orderedSum(Real larger, Exactly<Real> smaller) {
  const Real sum = larger + smaller;
  return {sum, smaller - (sum - larger)};
}

template <class Real>
__HIPTS_ANYWHERE Wide<Real> operator+(Wide<Real> a, Wide<Real> b) {
  const Wide<Real> sum = exactSum(a.high, b.high);
  return orderedSum(sum.high, sum.low + (a.low + b.low));
}

template <class Real>
__HIPTS_ANYWHERE Wide<Real> operator*(Wide<Real> a, Wide<Real> b) {
  const Wide<Real> product = exactProduct(a.high, b.high);
  return {product.high, fma(a.low, b.high, fma(a.high, b.low, product.low))};
}

template <class Real>
__HIPTS_ANYWHERE Wide<Real> operator*(Wide<Real> a, Exactly<Real> b) {
  const Wide<Real> product = exactProduct(a.high, b);
  return {product.high, fma(a.low, b, product.low)};
}

template <class Real>
__HIPTS_ANYWHERE Wide<Real> operator/(Wide<Real> a, Wide<Real> b) {
  const Real quotient = a.high / b.high;
  return {quotient, fma(-quotient, b.low, fma(-quotient, b.high, a.high) + a.low) / b.high};
}

}  // namespace math
}  // namespace __hipts
