// Converts to an integer as a GPU does.
#pragma once

#include "../base.h"

namespace __hipts {

// Truncates and saturates, and gives 0 for NaN.
template <class Integer, class Real>
__HIPTS_ANYWHERE Integer toInteger(Real x) {
  constexpr bool isSigned = !(Integer(-1) > 0);
  constexpr Integer most = ~0ull >> (64 - 8 * sizeof(Integer) + isSigned), least = Integer(~most);
  return x >= Real(most) ? most : x > Real(least) ? Integer(x) : x != x ? 0 : least;
}

// As on a GPU, NaN becomes the integer with only its top bit set if either type has 64 bits, and otherwise 0.
template <class Integer, class Real>
__HIPTS_ANYWHERE Integer wholeToInteger(Real x) {
  constexpr bool zeroForNan = sizeof(Integer) <= 4 && sizeof x == 4;
  return !zeroForNan && x != x ? Integer(1ull << (8 * sizeof(Integer) - 1)) : toInteger<Integer>(x);
}

}  // namespace __hipts
