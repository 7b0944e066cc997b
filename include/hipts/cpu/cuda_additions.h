// What nvcc gives a CUDA file besides the device language that it shares with HIP: host versions of the math functions
// for floats, and the older spellings of rounding and barriers. All are templates, which give way to a program's own.
#pragma once

#include <math.h>

#include "../runtime.h"

namespace __hipts {
// Keeps an integer argument to the function for doubles.
template <class Real, class Result = float>
using IfFloat = typename EnableIf<IsSame<Real, float>::value, Result>::type;
}  // namespace __hipts

#define __HIPTS_FLOAT_ON_HOST(name)            \
  template <class Real>                        \
  inline __hipts::IfFloat<Real> name(Real x) { \
    return name##f(x);                         \
  }
#define __HIPTS_ORDER_ON_HOST(name)                       \
  template <class Real>                                   \
  inline __hipts::IfFloat<Real> name(int order, Real x) { \
    return name##f(order, x);                             \
  }
// clang-format off
__HIPTS_FLOAT_ON_HOST(rsqrt) __HIPTS_FLOAT_ON_HOST(rcbrt) __HIPTS_FLOAT_ON_HOST(exp10)
__HIPTS_FLOAT_ON_HOST(sinpi) __HIPTS_FLOAT_ON_HOST(cospi)
__HIPTS_FLOAT_ON_HOST(erfcx) __HIPTS_FLOAT_ON_HOST(erfinv) __HIPTS_FLOAT_ON_HOST(erfcinv)
__HIPTS_FLOAT_ON_HOST(normcdf) __HIPTS_FLOAT_ON_HOST(normcdfinv)
__HIPTS_FLOAT_ON_HOST(j0) __HIPTS_FLOAT_ON_HOST(j1) __HIPTS_FLOAT_ON_HOST(y0) __HIPTS_FLOAT_ON_HOST(y1)
__HIPTS_ORDER_ON_HOST(jn) __HIPTS_ORDER_ON_HOST(yn)

template <int = 0>
inline void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
// clang-format on

// `stem` with the suffix of a rounding mode that is given as an argument.
#define __HIPTS_IN_MODE(stem, ...)                    \
  (mode == cudaRoundZero     ? stem##_rz(__VA_ARGS__) \
   : mode == cudaRoundPosInf ? stem##_ru(__VA_ARGS__) \
   : mode == cudaRoundMinInf ? stem##_rd(__VA_ARGS__) \
                             : stem##_rn(__VA_ARGS__))
#define __HIPTS_CONVERSION_IN_MODE(To, name, From, usual) \
  __HIPTS_FALLBACK To name(From x, cudaRoundMode mode = usual) { return __HIPTS_IN_MODE(__##name, x); }
#define __HIPTS_ARITHMETIC_IN_MODE(name)                                                    \
  __HIPTS_FALLBACK double name(double a, double b, cudaRoundMode mode = cudaRoundNearest) { \
    return __HIPTS_IN_MODE(__##name, a, b);                                                 \
  }
// clang-format off
__HIPTS_CONVERSION_IN_MODE(int, double2int, double, cudaRoundZero)
__HIPTS_CONVERSION_IN_MODE(unsigned, double2uint, double, cudaRoundZero)
__HIPTS_CONVERSION_IN_MODE(long long, double2ll, double, cudaRoundZero)
__HIPTS_CONVERSION_IN_MODE(unsigned long long, double2ull, double, cudaRoundZero)
__HIPTS_CONVERSION_IN_MODE(double, ll2double, long long, cudaRoundNearest)
__HIPTS_CONVERSION_IN_MODE(double, ull2double, unsigned long long, cudaRoundNearest)
__HIPTS_ARITHMETIC_IN_MODE(dadd) __HIPTS_ARITHMETIC_IN_MODE(dsub) __HIPTS_ARITHMETIC_IN_MODE(dmul)
__HIPTS_FALLBACK double fma(double a, double b, double c, cudaRoundMode mode) { return __HIPTS_IN_MODE(__fma, a, b, c); }
// clang-format on
__HIPTS_FALLBACK double int2double(int x, cudaRoundMode = cudaRoundNearest) { return x; }
__HIPTS_FALLBACK double uint2double(unsigned x, cudaRoundMode = cudaRoundNearest) { return x; }
__HIPTS_FALLBACK double float2double(float x, cudaRoundMode = cudaRoundNearest) { return x; }

__HIPTS_FALLBACK int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
__HIPTS_FALLBACK bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
__HIPTS_FALLBACK bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }

// With no clusters, all shared memory is the block's own.
__HIPTS_FALLBACK unsigned __isCtaShared(const void* pointer) { return __isShared(pointer); }
// The property is a hint for the GPU's cache.
__HIPTS_FALLBACK void* __nv_associate_access_property(const void* pointer, unsigned long long) {
  return const_cast<void*>(pointer);
}
