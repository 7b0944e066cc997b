// The math functions on the CPU, under their public names. math/ holds the algorithms: inline code with no calls,
// which the vectoriser widens, within the error bounds that CUDA documents.
#pragma once

// Only then may the C++ library's constexpr overloads, included later, stand beside these.
#pragma clang system_header

#include "../library/exact_begin.h"

#include "../library/flushed.h"
#include "../library/to_integer.h"
#include "math/bessel.h"
#include "math/error_function.h"
#include "math/exact.h"
#include "math/exponential.h"
#include "math/gamma.h"
#include "math/roots.h"
#include "math/trigonometric.h"

namespace __hipts {
// As in <cmath>, arguments that are integers or of mixed types are computed in double.
template <class... Arguments>
using IfPromoted = typename EnableIf<(__is_arithmetic(Arguments) && ...), double>::type;

__HIPTS_DEVICE float fastPower(float x, float y) { return math::exp2(y * math::log2(x)); }
__HIPTS_DEVICE float fastTangent(float x) {
  const math::SineAndCosine<float> both = math::fastSincos(x);
  return both.sine / both.cosine;
}

// As under nvcc, the option for fast math turns these into the intrinsics, for floats.
#ifdef HIPTS_FAST_MATH
__HIPTS_DEVICE math::SineAndCosine<float> sineAndCosine(float x) { return math::fastSincos(x); }
__HIPTS_DEVICE float tangent(float x) { return fastTangent(x); }
__HIPTS_DEVICE float power(float x, float y) { return fastPower(x, y); }
#endif
template <class Real>
__HIPTS_DEVICE math::SineAndCosine<Real> sineAndCosine(Real x) {
  return math::sincos(x);
}
template <class Real>
__HIPTS_DEVICE Real tangent(Real x) {
  return math::tan(x);
}
template <class Real>
__HIPTS_DEVICE Real power(Real x, Real y) {
  return math::pow(x, y);
}
}  // namespace __hipts

// Each of these defines namef for float, and name for float, double and promoted arguments, as `value`.
#define __HIPTS_MATH_1(name, value)                                                                \
  __HIPTS_DEVICE float name##f(float x) { return x = __HIPTS_FLUSHED(x), __HIPTS_FLUSHED(value); } \
  __HIPTS_DEVICE float name(float x) { return name##f(x); }                                        \
  __HIPTS_DEVICE double name(double x) { return value; }                                           \
  template <class Number>                                                                          \
  __HIPTS_DEVICE __hipts::IfPromoted<Number> name(Number x) {                                      \
    return name(double(x));                                                                        \
  }
#define __HIPTS_MATH_2(name, value)                                                \
  __HIPTS_DEVICE float name##f(float x, float y) {                                 \
    return x = __HIPTS_FLUSHED(x), y = __HIPTS_FLUSHED(y), __HIPTS_FLUSHED(value); \
  }                                                                                \
  __HIPTS_OVERLOADS_2(name, value)
#define __HIPTS_OVERLOADS_2(name, value)                                      \
  __HIPTS_DEVICE float name(float x, float y) { return name##f(x, y); }       \
  __HIPTS_DEVICE double name(double x, double y) { return value; }            \
  template <class First, class Second>                                        \
  __HIPTS_DEVICE __hipts::IfPromoted<First, Second> name(First x, Second y) { \
    return name(double(x), double(y));                                        \
  }

// The functions of the C library also go into std.
#define __HIPTS_IN_STD(name) \
  namespace std {            \
  using ::name;              \
  using ::name##f;           \
  }
#define __HIPTS_C_MATH_1(name) __HIPTS_MATH_1(name, __hipts::math::name(x)) __HIPTS_IN_STD(name)
#define __HIPTS_C_MATH_2(name) __HIPTS_MATH_2(name, __hipts::math::name(x, y)) __HIPTS_IN_STD(name)

// CUDA's own functions serve host code too, unless the C library or the program has one of that name.
#define __HIPTS_CUDA_MATH_1(name, value) \
  __HIPTS_MATH_1(name, value)            \
  template <int = 0>                     \
  inline float name##f(float x) {        \
    return value;                        \
  }                                      \
  template <int = 0>                     \
  inline double name(double x) {         \
    return value;                        \
  }

// clang-format off
__HIPTS_C_MATH_1(fabs)
__HIPTS_C_MATH_1(sqrt)
__HIPTS_C_MATH_1(floor)
__HIPTS_C_MATH_1(trunc)
__HIPTS_C_MATH_1(rint)
__HIPTS_C_MATH_1(logb)
__HIPTS_C_MATH_1(exp)
__HIPTS_C_MATH_1(exp2)
__HIPTS_C_MATH_1(expm1)
__HIPTS_C_MATH_1(log)
__HIPTS_C_MATH_1(log2)
__HIPTS_C_MATH_1(log10)
__HIPTS_C_MATH_1(log1p)
__HIPTS_C_MATH_1(cbrt)
__HIPTS_C_MATH_1(sinh)
__HIPTS_C_MATH_1(cosh)
__HIPTS_C_MATH_1(tanh)
__HIPTS_C_MATH_1(asinh)
__HIPTS_C_MATH_1(acosh)
__HIPTS_C_MATH_1(atanh)
__HIPTS_C_MATH_1(asin)
__HIPTS_C_MATH_1(acos)
__HIPTS_C_MATH_1(atan)
__HIPTS_C_MATH_1(erf)
__HIPTS_C_MATH_1(erfc)
__HIPTS_C_MATH_1(lgamma)
__HIPTS_C_MATH_1(tgamma)
__HIPTS_C_MATH_2(fdim)
__HIPTS_C_MATH_2(nextafter)
__HIPTS_C_MATH_2(fmod)
__HIPTS_C_MATH_2(remainder)
__HIPTS_C_MATH_2(atan2)

__HIPTS_MATH_1(ceil, __builtin_elementwise_ceil(x))
__HIPTS_IN_STD(ceil)
__HIPTS_MATH_1(round, __hipts::math::round(x))
__HIPTS_IN_STD(round)
__HIPTS_MATH_1(nearbyint, rint(x))
__HIPTS_IN_STD(nearbyint)
__HIPTS_MATH_1(sin, __hipts::sineAndCosine(x).sine)
__HIPTS_IN_STD(sin)
__HIPTS_MATH_1(cos, __hipts::sineAndCosine(x).cosine)
__HIPTS_IN_STD(cos)
__HIPTS_MATH_1(tan, __hipts::tangent(x))
__HIPTS_IN_STD(tan)
__HIPTS_MATH_2(pow, __hipts::power(x, y))
__HIPTS_IN_STD(pow)
// This only moves a bit, so it flushes nothing.
__HIPTS_DEVICE float copysignf(float x, float y) { return __hipts::math::copysign(x, y); }
__HIPTS_OVERLOADS_2(copysign, __hipts::math::copysign(x, y))
__HIPTS_IN_STD(copysign)
__HIPTS_MATH_2(fmin, min(x, y))
__HIPTS_IN_STD(fmin)
__HIPTS_MATH_2(fmax, max(x, y))
__HIPTS_IN_STD(fmax)
__HIPTS_MATH_2(hypot, __hipts::math::lengthOf<false>(x, y))
__HIPTS_IN_STD(hypot)
__HIPTS_MATH_2(rhypot, __hipts::math::lengthOf<true>(x, y))

__HIPTS_MATH_1(exp10, __hipts::math::exp10(x))
__HIPTS_MATH_1(j0, __hipts::math::jn(0, x))
__HIPTS_MATH_1(j1, __hipts::math::jn(1, x))
__HIPTS_MATH_1(y0, __hipts::math::yn(0, x))
__HIPTS_MATH_1(y1, __hipts::math::yn(1, x))
__HIPTS_MATH_1(cyl_bessel_i0, __hipts::math::modifiedBessel(0, x))
__HIPTS_MATH_1(cyl_bessel_i1, __hipts::math::modifiedBessel(1, x))

__HIPTS_CUDA_MATH_1(rsqrt, __hipts::math::rsqrt(x))
__HIPTS_CUDA_MATH_1(rcbrt, __hipts::math::rcbrt(x))
__HIPTS_CUDA_MATH_1(erfcx, __hipts::math::erfcx(x))
__HIPTS_CUDA_MATH_1(erfinv, __hipts::math::erfinv(x))
__HIPTS_CUDA_MATH_1(erfcinv, __hipts::math::erfcinv(x))
__HIPTS_CUDA_MATH_1(normcdf, __hipts::math::normcdf(x))
__HIPTS_CUDA_MATH_1(normcdfinv, __hipts::math::normcdfinv(x))
__HIPTS_CUDA_MATH_1(sinpi, __hipts::math::sincospi(x).sine)
__HIPTS_CUDA_MATH_1(cospi, __hipts::math::sincospi(x).cosine)
// clang-format on

// The functions of other shapes, which exist under each of the three spellings.
#define __HIPTS_MATH_SHAPES(Real, f)                                                                                 \
  __HIPTS_DEVICE Real fma##f(Real a, Real b, Real c) { return __builtin_elementwise_fma(a, b, c); }                  \
  __HIPTS_DEVICE Real frexp##f(Real x, int* exponent) { return __hipts::math::frexp(__HIPTS_FLUSHED(x), exponent); } \
  __HIPTS_DEVICE Real scalbln##f(Real x, long exponent) {                                                            \
    return __HIPTS_FLUSHED(__hipts::math::ldexp(__HIPTS_FLUSHED(x), exponent));                                      \
  }                                                                                                                  \
  __HIPTS_DEVICE Real ldexp##f(Real x, int exponent) { return scalbln##f(x, exponent); }                             \
  __HIPTS_DEVICE Real scalbn##f(Real x, int exponent) { return scalbln##f(x, exponent); }                            \
  __HIPTS_DEVICE int ilogb##f(Real x) { return __hipts::math::ilogb(__HIPTS_FLUSHED(x)); }                           \
  __HIPTS_DEVICE Real modf##f(Real x, Real* whole) { return __hipts::math::modf(__HIPTS_FLUSHED(x), whole); }        \
  __HIPTS_DEVICE Real remquo##f(Real x, Real y, int* quotient) { return __hipts::math::remquo(x, y, quotient); }     \
  __HIPTS_DEVICE long lrint##f(Real x) { return __hipts::wholeToInteger<long>(rint(x)); }                            \
  __HIPTS_DEVICE long lround##f(Real x) { return __hipts::wholeToInteger<long>(round(x)); }                          \
  __HIPTS_DEVICE long long llrint##f(Real x) { return lrint##f(x); }                                                 \
  __HIPTS_DEVICE long long llround##f(Real x) { return lround##f(x); }                                               \
  __HIPTS_DEVICE Real jn##f(int order, Real x) { return __hipts::math::jn(order, x); }                               \
  __HIPTS_DEVICE Real yn##f(int order, Real x) { return __hipts::math::yn(order, x); }                               \
  __HIPTS_DEVICE void sincos##f(Real x, Real* sine, Real* cosine) {                                                  \
    __hipts::sineAndCosine(__HIPTS_FLUSHED(x)).store(sine, cosine);                                                  \
  }                                                                                                                  \
  __HIPTS_DEVICE void sincospi##f(Real x, Real* sine, Real* cosine) { __hipts::math::sincospi(x).store(sine, cosine); }
__HIPTS_MATH_SHAPES(float, f)
__HIPTS_MATH_SHAPES(float, )
__HIPTS_MATH_SHAPES(double, )

template <int = 0>
inline void sincospi(double x, double* sine, double* cosine) {
  __hipts::math::sincospi(x).store(sine, cosine);
}
template <int = 0>
inline void sincospi(float x, float* sine, float* cosine) {
  __hipts::math::sincospi(x).store(sine, cosine);
}
template <int = 0>
inline void sincospif(float x, float* sine, float* cosine) {
  __hipts::math::sincospi(x).store(sine, cosine);
}

#define __HIPTS_LENGTHS(Real, f, name, reciprocal)                                                                   \
  __HIPTS_FALLBACK Real name##3d##f(Real x, Real y, Real z) { return __hipts::math::lengthOf<reciprocal>(x, y, z); } \
  __HIPTS_FALLBACK Real name##4d##f(Real x, Real y, Real z, Real w) {                                                \
    return __hipts::math::lengthOf<reciprocal>(x, y, z, w);                                                          \
  }                                                                                                                  \
  __HIPTS_FALLBACK Real name##f(int count, const Real* elements) {                                                   \
    return __hipts::math::length<reciprocal>(count, elements);                                                       \
  }
__HIPTS_LENGTHS(float, f, norm, false)
__HIPTS_LENGTHS(float, f, rnorm, true)
__HIPTS_LENGTHS(double, , norm, false)
__HIPTS_LENGTHS(double, , rnorm, true)

template <class First, class Second, class Third>
__HIPTS_DEVICE __hipts::IfPromoted<First, Second, Third> fma(First a, Second b, Third c) {
  return fma(double(a), double(b), double(c));
}

__HIPTS_DEVICE float pow(float x, int y) { return __HIPTS_FLUSHED(__hipts::math::pow(__HIPTS_FLUSHED(x), float(y))); }
__HIPTS_BEGIN_EXTENSIONS
__HIPTS_DEVICE float powif(float x, int y) { return ::pow(x, y); }
__HIPTS_DEVICE double powi(double x, int y) { return ::pow(x, y); }
__HIPTS_END_EXTENSIONS
__HIPTS_DEVICE float fdividef(float x, float y) { return x / y; }
__HIPTS_DEVICE double fdivide(double x, double y) { return x / y; }
__HIPTS_DEVICE float nanf(const char*) { return __hipts::math::notANumber; }
__HIPTS_DEVICE double nan(const char*) { return __hipts::math::notANumber; }

#define __HIPTS_CLASSIFIERS(Real)                                                    \
  __HIPTS_DEVICE bool isnan(Real x) { return x != x; }                               \
  __HIPTS_DEVICE bool isinf(Real x) { return fabs(x) == __hipts::math::infinity; }   \
  __HIPTS_DEVICE bool isfinite(Real x) { return fabs(x) < __hipts::math::infinity; } \
  __HIPTS_DEVICE bool signbit(Real x) { return __hipts::math::signbit(x); }          \
  __HIPTS_DEVICE Real abs(Real x) { return fabs(x); }
__HIPTS_CLASSIFIERS(float)
__HIPTS_CLASSIFIERS(double)
__HIPTS_DEVICE int __isnanf(float x) { return isnan(x); }
__HIPTS_DEVICE int __isnan(double x) { return isnan(x); }
__HIPTS_DEVICE int __isinff(float x) { return isinf(x); }
__HIPTS_DEVICE int __isinf(double x) { return isinf(x); }
__HIPTS_DEVICE int __finitef(float x) { return isfinite(x); }
__HIPTS_DEVICE int __finite(double x) { return isfinite(x); }
__HIPTS_DEVICE int __signbitf(float x) { return signbit(x); }
__HIPTS_DEVICE int __signbit(double x) { return signbit(x); }

__HIPTS_DEVICE int abs(int x) { return x < 0 ? -unsigned(x) : x; }
__HIPTS_DEVICE long abs(long x) { return x < 0 ? -ulong(x) : x; }
__HIPTS_DEVICE long long abs(long long x) { return abs(long(x)); }
__HIPTS_DEVICE long labs(long x) { return abs(x); }
__HIPTS_DEVICE long long llabs(long long x) { return abs(x); }

// clang-format off
__HIPTS_IN_STD(fma) __HIPTS_IN_STD(frexp) __HIPTS_IN_STD(ldexp) __HIPTS_IN_STD(scalbn) __HIPTS_IN_STD(scalbln)
__HIPTS_IN_STD(ilogb) __HIPTS_IN_STD(modf) __HIPTS_IN_STD(remquo) __HIPTS_IN_STD(nan)
__HIPTS_IN_STD(lrint) __HIPTS_IN_STD(lround) __HIPTS_IN_STD(llrint) __HIPTS_IN_STD(llround)
    // clang-format on
    namespace std {
  using ::abs, ::labs, ::llabs, ::isnan, ::isinf, ::isfinite, ::signbit;
}

// The fast intrinsics. Where the full function has no slow path, they are the full function.
__HIPTS_DEVICE float __expf(float x) { return expf(x); }
__HIPTS_DEVICE float __exp10f(float x) { return exp10f(x); }
__HIPTS_DEVICE float __logf(float x) { return logf(x); }
__HIPTS_DEVICE float __log2f(float x) { return log2f(x); }
__HIPTS_DEVICE float __log10f(float x) { return log10f(x); }
__HIPTS_DEVICE float __tanhf(float x) { return tanhf(x); }
__HIPTS_DEVICE float __powf(float x, float y) {
  return __HIPTS_FLUSHED(__hipts::fastPower(__HIPTS_FLUSHED(x), __HIPTS_FLUSHED(y)));
}
// A GPU multiplies by the divisor's reciprocal, and takes that as zero where it is subnormal.
__HIPTS_DEVICE float __fdividef(float x, float y) {
  return x / (fabsf(y) > 0x1p126f ? y * __hipts::math::infinity : y);
}
__HIPTS_DEVICE void __sincosf(float x, float* sine, float* cosine) {
  __hipts::math::fastSincos(__HIPTS_FLUSHED(x)).store(sine, cosine);
}
__HIPTS_DEVICE float __sinf(float x) { return __hipts::math::fastSincos(__HIPTS_FLUSHED(x)).sine; }
__HIPTS_DEVICE float __cosf(float x) { return __hipts::math::fastSincos(x).cosine; }
__HIPTS_DEVICE float __tanf(float x) { return __hipts::fastTangent(__HIPTS_FLUSHED(x)); }
__HIPTS_DEVICE float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

// What clang calls for complex products that came out as NaN, and for all complex quotients.
#define __HIPTS_COMPLEX_SUPPORT(Real, multiply, divide)                                 \
  extern "C" __device__ inline _Complex Real multiply(Real a, Real b, Real c, Real d) { \
    return {a * c - b * d, a * d + b * c};                                              \
  }                                                                                     \
  extern "C" __device__ inline _Complex Real divide(Real a, Real b, Real c, Real d) {   \
    const Real scale = fmax(fabs(c), fabs(d));                                          \
    if (scale == 0) return {a / c, b / c};                                              \
    c /= scale, d /= scale;                                                             \
    const Real divisor = scale * (c * c + d * d);                                       \
    return {(a * c + b * d) / divisor, (b * c - a * d) / divisor};                      \
  }
#ifdef __HIPTS_DEVICE_PASS
__HIPTS_COMPLEX_SUPPORT(float, __mulsc3, __divsc3)
__HIPTS_COMPLEX_SUPPORT(double, __muldc3, __divdc3)
#endif

#include "../library/exact_end.h"
