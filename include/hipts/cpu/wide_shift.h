// `a << WideShift() << b` is `a << b`, but defined for any `b`: a shift by the width or more moves every bit out.
// src/compiler/clang/wide-shifts.ts writes this in the place of a shift that clang would fold into an undefined value.
#pragma once

#include "../base.h"

namespace __hipts {

struct WideShift {};

template <class Integer>
struct Shifted {
  static constexpr unsigned width = 8 * sizeof(Integer);
  Integer value;

  constexpr __HIPTS_ANYWHERE Integer operator<<(unsigned long long count) const {
    return count < width ? value << count : 0;
  }
  constexpr __HIPTS_ANYWHERE Integer operator>>(unsigned long long count) const {
    return count < width ? value >> count : value >> (width - 1) >> 1;
  }
};

template <class Value>
constexpr __HIPTS_ANYWHERE auto operator<<(Value value, WideShift) -> Shifted<decltype(+value)> {
  return {+value};
}
template <class Value>
constexpr __HIPTS_ANYWHERE auto operator>>(Value value, WideShift) -> Shifted<decltype(+value)> {
  return {+value};
}

}  // namespace __hipts
