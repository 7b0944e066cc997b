// As in <cmath>, arguments that are integers or of mixed types are computed in double. NVRTC lacks these overloads.
#pragma once

#include "../base.h"

#define __HIPTS_PROMOTING_1(name)                                                        \
  template <class Number, class = typename __hipts::EnableIf<!__is_class(Number)>::type> \
  __HIPTS_DEVICE double name(Number x) {                                                 \
    return name(double(x));                                                              \
  }
#define __HIPTS_PROMOTING_2(name)                                                                \
  template <class First, class Second,                                                           \
            class = typename __hipts::EnableIf<!__is_class(First) && !__is_class(Second)>::type> \
  __HIPTS_DEVICE double name(First x, Second y) {                                                \
    return name(double(x), double(y));                                                           \
  }

__HIPTS_PROMOTING_1(acos)
__HIPTS_PROMOTING_1(acosh)
__HIPTS_PROMOTING_1(asin)
__HIPTS_PROMOTING_1(asinh)
__HIPTS_PROMOTING_1(atan)
__HIPTS_PROMOTING_1(atanh)
__HIPTS_PROMOTING_1(cbrt)
__HIPTS_PROMOTING_1(ceil)
__HIPTS_PROMOTING_1(cos)
__HIPTS_PROMOTING_1(cosh)
__HIPTS_PROMOTING_1(erf)
__HIPTS_PROMOTING_1(erfc)
__HIPTS_PROMOTING_1(exp)
__HIPTS_PROMOTING_1(exp2)
__HIPTS_PROMOTING_1(expm1)
__HIPTS_PROMOTING_1(fabs)
__HIPTS_PROMOTING_1(floor)
__HIPTS_PROMOTING_1(lgamma)
__HIPTS_PROMOTING_1(log)
__HIPTS_PROMOTING_1(log10)
__HIPTS_PROMOTING_1(log1p)
__HIPTS_PROMOTING_1(log2)
__HIPTS_PROMOTING_1(logb)
__HIPTS_PROMOTING_1(nearbyint)
__HIPTS_PROMOTING_1(rint)
__HIPTS_PROMOTING_1(round)
__HIPTS_PROMOTING_1(sin)
__HIPTS_PROMOTING_1(sinh)
__HIPTS_PROMOTING_1(sqrt)
__HIPTS_PROMOTING_1(tan)
__HIPTS_PROMOTING_1(tanh)
__HIPTS_PROMOTING_1(tgamma)
__HIPTS_PROMOTING_1(trunc)
__HIPTS_PROMOTING_2(atan2)
__HIPTS_PROMOTING_2(copysign)
__HIPTS_PROMOTING_2(fdim)
__HIPTS_PROMOTING_2(fmax)
__HIPTS_PROMOTING_2(fmin)
__HIPTS_PROMOTING_2(fmod)
__HIPTS_PROMOTING_2(hypot)
__HIPTS_PROMOTING_2(nextafter)
__HIPTS_PROMOTING_2(pow)
__HIPTS_PROMOTING_2(remainder)

template <class First, class Second, class Third, class = typename __hipts::EnableIf<!__is_class(First)>::type>
__HIPTS_DEVICE double fma(First a, Second b, Third c) {
  return fma(double(a), double(b), double(c));
}
