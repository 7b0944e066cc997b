// Cube roots, and the lengths of vectors, which neither overflow nor underflow on the way.
#pragma once

#include "exponential.h"

namespace __hipts {
namespace math {

template <class Real>
__HIPTS_ANYWHERE Real rsqrt(Real x) {
  return 1 / sqrt(x);
}

template <bool Reciprocal, class Real>
__HIPTS_ANYWHERE Real cubeRoot(Real x) {
  const Split<Real> parts = split(fabs(x), 1);
  const int third = parts.exponent / 3;
  const Real reduced = parts.significand * twoToThe<Real>(parts.exponent - 3 * third);
  Real root = math::exp(math::log(reduced) * (Real(Reciprocal ? -1 : 1) / 3));
  // One step of Newton's method, from an exact residual.
  const Wide<Real> cube = exactProduct(root, root) * root, product = cube * reduced;
  const Real excess = Reciprocal ? product.high - 1 + product.low : (cube.high - reduced + cube.low) / reduced;
  root = fma(root, excess * (Real(-1) / 3), root) * twoToThe<Real>(Reciprocal ? -third : third);
  return isFiniteAndNonZero(x) ? copysign(root, x) : Reciprocal ? 1 / x : x;
}

template <class Real>
__HIPTS_ANYWHERE Real cbrt(Real x) {
  return cubeRoot<false>(x);
}

template <class Real>
__HIPTS_ANYWHERE Real rcbrt(Real x) {
  return cubeRoot<true>(x);
}

// An infinite element makes the length infinite, even beside a NaN.
template <bool Reciprocal, class Real>
__HIPTS_ANYWHERE Real length(int count, const Real* elements) {
  Real largest = 0;
  for (int i = 0; i < count; i++) largest = fabs(elements[i]) > largest ? fabs(elements[i]) : largest;
  const int exponent = clamp<int>(split(largest, 1).exponent, 1 - Format<Real>::bias, Format<Real>::bias - 1);
  const Real scale = twoToThe<Real>(-exponent);
  Wide<Real> sum = {0, 0};
  for (int i = 0; i < count; i++) sum = sum + exactProduct(elements[i] * scale, elements[i] * scale);
  if (largest == infinity) return Reciprocal ? 0 : infinity;
  if (sum.high == 0) return Reciprocal ? infinity : 0;
  if (!Reciprocal) return sqrt(sum.high) * twoToThe<Real>(exponent);
  const Real estimate = 1 / sqrt(sum.high);
  const Wide<Real> unit = sum * estimate * estimate;
  return fma(estimate / 2, 1 - unit.high - unit.low, estimate) * scale;
}

template <bool Reciprocal, class Real, class... Rest>
__HIPTS_ANYWHERE Real lengthOf(Real first, Rest... rest) {
  const Real elements[] = {first, rest...};
  return length<Reciprocal>(1 + sizeof...(rest), elements);
}

}  // namespace math
}  // namespace __hipts
