// Directed rounding, as a correction of the nearest value. The processor's rounding mode never changes.
#pragma once

#include "../base.h"

namespace __hipts {

// Named as the intrinsics' suffixes are: to nearest, towards zero, down and up.
enum class Rounding { rn, rz, rd, ru };

// 1 or -1 if the result lies a step further from zero or nearer to it than the nearest value, or else 0.
// `excess` has the sign of the exact value less the nearest.
template <class Number>
__HIPTS_ANYWHERE int correction(Rounding mode, bool negative, Number excess) {
  const bool outwards = negative ? excess < 0 : excess > 0, inwards = negative ? excess > 0 : excess < 0;
  if (mode == Rounding::rn) return 0;
  return mode == (negative ? Rounding::rd : Rounding::ru) ? int(outwards) : -int(inwards);
}

template <class Real, class Number>
__HIPTS_ANYWHERE Real corrected(Rounding mode, Real nearest, Number excess) {
  using Bits = typename Select<sizeof(Real) == 4, int, long long>::type;
  const Bits bits = bitCast<Bits>(nearest);
  return bitCast<Real>(bits + correction(mode, bits < 0, excess));
}

template <class Real>
__HIPTS_ANYWHERE Real toReal(Rounding mode, double x) {
  return corrected(mode, Real(x), x - Real(x));
}

// The sign of x - nearest.
template <class Integer, class Real>
__HIPTS_ANYWHERE int excessOfInteger(Integer x, Real nearest) {
  const bool pastRange = nearest >= Real(1ull << (8 * sizeof x - 1)) * (Integer(-1) > 0 ? 2 : 1);
  return pastRange ? -1 : (x > Integer(nearest)) - (x < Integer(nearest));
}

template <class Real, class Integer>
__HIPTS_ANYWHERE Real toReal(Rounding mode, Integer x) {
  return corrected(mode, Real(x), excessOfInteger(x, Real(x)));
}

}  // namespace __hipts
