// Arithmetic and conversions in each rounding mode, for the CPU and AMD.
#pragma once

#include "directed.h"
#include "flushed.h"
#include "to_integer.h"

#include "exact_begin.h"

namespace __hipts {

struct SumAndError {
  double sum, error;
  __HIPTS_DEVICE SumAndError(double a, double b) : sum(a + b), error((a - (sum - (sum - a))) + (b - (sum - a))) {}
};

// Has the sign of a * b + c - nearest, where `nearest` is that sum rounded, or zero. 0 or NaN if an input is infinite.
template <int = 0>
__HIPTS_DEVICE double excessOver(double nearest, double a, double b, double c) {
  if (!isfinite(a) || !isfinite(b) || !isfinite(c) || a == 0 || b == 0) return 0;
  if (isinf(nearest)) return -nearest;
  // Scales the larger term to about 1. Of a far smaller one only the sign matters, so it is kept from vanishing.
  int aExponent, bExponent, cExponent;
  a = frexp(a, &aExponent), b = frexp(b, &bExponent), c = frexp(c, &cExponent);
  const int scale = c == 0 ? aExponent + bExponent : max(aExponent + bExponent, cExponent);
  a = ldexp(a, max(aExponent + bExponent - scale, -300)), c = ldexp(c, max(cExponent - scale, -300));
  const SumAndError low(c, fma(a, b, -(a * b))), high(a * b, low.sum);
  return high.sum - ldexp(nearest, -scale) + high.error + low.error;
}

// Unlike fma, these keep subnormals under -ftz=true.
__HIPTS_DEVICE float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
__HIPTS_DEVICE double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }

template <Rounding Mode, class Real>
__HIPTS_DEVICE Real directedFma(Real a, Real b, Real c) {
  const Real nearest = fused(a, b, c);
  if (Mode == Rounding::rn) return nearest;
  const double excess = excessOver(nearest, a, b, c);
  // Rounding down, terms that cancel exactly give -0.
  return Mode == Rounding::rd && nearest == 0 && excess == 0 ? -fused(-a, b, -c) : corrected(Mode, nearest, excess);
}

template <Rounding Mode, class Real>
__HIPTS_DEVICE Real directedSum(Real a, Real b) {
  return Mode == Rounding::rn ? a + b : directedFma<Mode>(a, Real(1), b);
}

template <Rounding Mode, class Real>
__HIPTS_DEVICE Real directedProduct(Real a, Real b) {
  return Mode == Rounding::rn ? a * b : corrected(Mode, a * b, excessOver(a * b, a, b, 0));
}

template <Rounding Mode, class Real>
__HIPTS_DEVICE Real directedQuotient(Real a, Real b) {
  const Real nearest = a / b;
  if (Mode == Rounding::rn || !isfinite(a) || !isfinite(b) || b == 0) return nearest;
  const double rest = nearest == 0 ? a : excessOver(0, -nearest, b, a);
  return corrected(Mode, nearest, isinf(nearest) ? -nearest : b < 0 ? -rest : rest);
}

template <Rounding Mode, class Real>
__HIPTS_DEVICE Real directedRoot(Real x) {
  const Real nearest = sqrt(x);
  return Mode == Rounding::rn ? nearest : corrected(Mode, nearest, excessOver(0, -nearest, nearest, x));
}

}  // namespace __hipts

#define __HIPTS_ROUNDED(function, mode, ...) __HIPTS_FLUSHED(__hipts::function<__hipts::Rounding::mode>(__VA_ARGS__))
#define __HIPTS_DIRECTED_ARITHMETIC(mode, Real, letter, fmaName)                                           \
  __HIPTS_FALLBACK Real __##letter##add_##mode(Real a, Real b) {                                           \
    return __HIPTS_ROUNDED(directedSum, mode, __HIPTS_FLUSHED(a), __HIPTS_FLUSHED(b));                     \
  }                                                                                                        \
  __HIPTS_FALLBACK Real __##letter##sub_##mode(Real a, Real b) { return __##letter##add_##mode(a, -b); }   \
  __HIPTS_FALLBACK Real __##letter##mul_##mode(Real a, Real b) {                                           \
    return __HIPTS_ROUNDED(directedProduct, mode, __HIPTS_FLUSHED(a), __HIPTS_FLUSHED(b));                 \
  }                                                                                                        \
  __HIPTS_FALLBACK Real __##letter##div_##mode(Real a, Real b) {                                           \
    return __HIPTS_ROUNDED(directedQuotient, mode, __HIPTS_FLUSHED(a), __HIPTS_FLUSHED(b));                \
  }                                                                                                        \
  __HIPTS_FALLBACK Real __##letter##rcp_##mode(Real x) { return __##letter##div_##mode(1, x); }            \
  __HIPTS_FALLBACK Real __##letter##sqrt_##mode(Real x) {                                                  \
    return __HIPTS_ROUNDED(directedRoot, mode, __HIPTS_FLUSHED(x));                                        \
  }                                                                                                        \
  __HIPTS_FALLBACK Real fmaName##mode(Real a, Real b, Real c) {                                            \
    return __HIPTS_ROUNDED(directedFma, mode, __HIPTS_FLUSHED(a), __HIPTS_FLUSHED(b), __HIPTS_FLUSHED(c)); \
  }

#define __HIPTS_DIRECTED_CONVERSIONS(mode, toWhole, Real, Integer, name)                                               \
  __HIPTS_FALLBACK Integer __##Real##2##name##_##mode(Real x) { return __hipts::wholeToInteger<Integer>(toWhole(x)); } \
  __HIPTS_FALLBACK Real __##name##2##Real##_##mode(Integer x) {                                                        \
    return __hipts::toReal<Real>(__hipts::Rounding::mode, x);                                                          \
  }

#define __HIPTS_DIRECTED_FOR(mode, toWhole, Real)                   \
  __HIPTS_DIRECTED_CONVERSIONS(mode, toWhole, Real, int, int)       \
  __HIPTS_DIRECTED_CONVERSIONS(mode, toWhole, Real, unsigned, uint) \
  __HIPTS_DIRECTED_CONVERSIONS(mode, toWhole, Real, long long, ll)  \
  __HIPTS_DIRECTED_CONVERSIONS(mode, toWhole, Real, unsigned long long, ull)

#define __HIPTS_DIRECTED(mode, toWhole)                                         \
  __HIPTS_DIRECTED_ARITHMETIC(mode, float, f, __fmaf_)                          \
  __HIPTS_DIRECTED_ARITHMETIC(mode, double, d, __fma_)                          \
  __HIPTS_DIRECTED_FOR(mode, toWhole, float)                                    \
  __HIPTS_DIRECTED_FOR(mode, toWhole, double)                                   \
  __HIPTS_FALLBACK float __fmaf_ieee_##mode(float a, float b, float c) {        \
    return __hipts::directedFma<__hipts::Rounding::mode>(a, b, c);              \
  }                                                                             \
  __HIPTS_FALLBACK float __double2float_##mode(double x) {                      \
    return __HIPTS_FLUSHED(__hipts::toReal<float>(__hipts::Rounding::mode, x)); \
  }
__HIPTS_DIRECTED(rn, rint)
__HIPTS_DIRECTED(rz, trunc)
__HIPTS_DIRECTED(rd, floor)
__HIPTS_DIRECTED(ru, ceil)

__HIPTS_FALLBACK float __frsqrt_rn(float x) { return 1 / sqrt(double(x)); }

#include "exact_end.h"
