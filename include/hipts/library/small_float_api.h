// Macros that declare either vendor's classes and conversions for the formats of small_formats.h.
#pragma once

#include "../bfloat16.h"
#include "small_formats.h"
#include "words.h"

namespace __hipts {

// Each source as a float or a double that rounds to any small format as the source itself would.
template <class Number>
__HIPTS_ANYWHERE float asReal(Number x) {
  return oddFloat(+x);
}
__HIPTS_ANYWHERE double asReal(double x) { return x; }
__HIPTS_ANYWHERE float asReal(__half_raw x) { return __half2float(__half(x)); }
__HIPTS_ANYWHERE float asReal(__nv_bfloat16_raw x) { return __bfloat162float(x); }
__HIPTS_ANYWHERE float2 asReals(float2 x) { return x; }
__HIPTS_ANYWHERE double2 asReals(double2 x) { return x; }
__HIPTS_ANYWHERE float2 asReals(__half2_raw x) { return __half22float2(__half2(x)); }
__HIPTS_ANYWHERE float2 asReals(__nv_bfloat162_raw x) { return __bfloat1622float2(x); }

// The classes round to nearest, and saturate.
template <class Format, class Real>
__HIPTS_ANYWHERE unsigned encodePair(Real x, Real y) {
  return Format::encode(x, true) | Format::encode(y, true) << packedBits<Format>;
}
template <class Format, class Real>
__HIPTS_ANYWHERE unsigned encodeFour(Real x, Real y, Real z, Real w) {
  return encodePair<Format>(x, y) | encodePair<Format>(z, w) << 2 * packedBits<Format>;
}
template <class Format>
__HIPTS_ANYWHERE unsigned encodeFour(float2 low, float2 high) {
  return encodeFour<Format>(low.x, low.y, high.x, high.y);
}
template <class Format>
__HIPTS_ANYWHERE float2 decodePair(unsigned codes) {
  return make_float2(Format::toFloat(codes), Format::toFloat(codes >> packedBits<Format>));
}

// Names a type only for the integers other than `bool`.
template <class Type, class = decltype(Type() % 2)>
using IfInteger = typename EnableIf<!__is_class(Type) && !IsSame<Type, bool>::value>::type;

}  // namespace __hipts

// The classes of one, two and four numbers. `how` is `explicit`, or empty where conversions to and from floats are not.
#define __HIPTS_SMALL_FLOATS(prefix, suffix, Format, how)                                                          \
  struct prefix##suffix {                                                                                          \
    prefix##_storage_t __x;                                                                                        \
    prefix##suffix() = default;                                                                                    \
    template <class Number, class = __hipts::IfNumber<Number>>                                                     \
    how __HIPTS_ANYWHERE prefix##suffix(Number x) : __x(Format::encode(__hipts::asReal(x), true)) {}               \
    how __HIPTS_ANYWHERE prefix##suffix(__half x) : prefix##suffix(__half2float(x)) {}                             \
    how __HIPTS_ANYWHERE prefix##suffix(__nv_bfloat16 x) : prefix##suffix(__bfloat162float(x)) {}                  \
    how __HIPTS_ANYWHERE operator float() const { return Format::toFloat(__x); }                                   \
    how __HIPTS_ANYWHERE operator __half() const { return __float2half(float(*this)); }                            \
    how __HIPTS_ANYWHERE operator __nv_bfloat16() const { return __float2bfloat16(float(*this)); }                 \
    explicit __HIPTS_ANYWHERE operator double() const { return float(*this); }                                     \
    explicit __HIPTS_ANYWHERE operator bool() const { return __hipts::bitCast<unsigned>(float(*this)) << 1 != 0; } \
    template <class Integer, class = __hipts::IfInteger<Integer>>                                                  \
    explicit __HIPTS_ANYWHERE operator Integer() const {                                                           \
      return __hipts::wholeToInteger<Integer>(float(*this));                                                       \
    }                                                                                                              \
  };                                                                                                               \
  struct prefix##x2##suffix {                                                                                      \
    prefix##x2_storage_t __x;                                                                                      \
    prefix##x2##suffix() = default;                                                                                \
    how __HIPTS_ANYWHERE prefix##x2##suffix(float2 x) : __x(__hipts::encodePair<Format>(x.x, x.y)) {}              \
    how __HIPTS_ANYWHERE prefix##x2##suffix(double2 x) : __x(__hipts::encodePair<Format>(x.x, x.y)) {}             \
    how __HIPTS_ANYWHERE prefix##x2##suffix(__half2 x) : prefix##x2##suffix(__half22float2(x)) {}                  \
    how __HIPTS_ANYWHERE prefix##x2##suffix(__nv_bfloat162 x) : prefix##x2##suffix(__bfloat1622float2(x)) {}       \
    how __HIPTS_ANYWHERE operator float2() const { return __hipts::decodePair<Format>(__x); }                      \
    how __HIPTS_ANYWHERE operator __half2() const { return __float22half2_rn(__hipts::decodePair<Format>(__x)); }  \
    how __HIPTS_ANYWHERE operator __nv_bfloat162() const {                                                         \
      return __float22bfloat162_rn(__hipts::decodePair<Format>(__x));                                              \
    }                                                                                                              \
  };                                                                                                               \
  struct prefix##x4##suffix {                                                                                      \
    prefix##x4_storage_t __x;                                                                                      \
    prefix##x4##suffix() = default;                                                                                \
    template <class Four, class = decltype(Four::w)>                                                               \
    how __HIPTS_ANYWHERE prefix##x4##suffix(Four x) : __x(__hipts::encodeFour<Format>(x.x, x.y, x.z, x.w)) {}      \
    how __HIPTS_ANYWHERE prefix##x4##suffix(__half2 low, __half2 high)                                             \
        : __x(__hipts::encodeFour<Format>(__half22float2(low), __half22float2(high))) {}                           \
    how __HIPTS_ANYWHERE prefix##x4##suffix(__nv_bfloat162 low, __nv_bfloat162 high)                               \
        : __x(__hipts::encodeFour<Format>(__bfloat1622float2(low), __bfloat1622float2(high))) {}                   \
    how __HIPTS_ANYWHERE operator float4() const {                                                                 \
      const float2 low = __hipts::decodePair<Format>(__x);                                                         \
      const float2 high = __hipts::decodePair<Format>(__x >> 2 * __hipts::packedBits<Format>);                     \
      return make_float4(low.x, low.y, high.x, high.y);                                                            \
    }                                                                                                              \
  };

// The types that hold one, two and four codes.
#define __HIPTS_SMALL_STORAGE(prefix, Two, Four) \
  typedef unsigned char prefix##_storage_t;      \
  typedef Two prefix##x2_storage_t;              \
  typedef Four prefix##x4_storage_t;

// The functions `vendor_cvt_SOURCE_to_name`, for one number and for two, whose other parameters are `first` and
// `second`. `encode` takes a number and those, and `width` is what a code takes up in a pair.
#define __HIPTS_SMALL_ENCODER(vendor, name, width, encode, First, Second, one, One, two, Two)        \
  __HIPTS_ANYWHERE unsigned char vendor##_cvt_##one##_to_##name(One x, First first, Second second) { \
    return encode(__hipts::asReal(x), first, second);                                                \
  }                                                                                                  \
  __HIPTS_ANYWHERE typename __hipts::WordOfSize<width / 4>::type vendor##_cvt_##two##_to_##name##x2( \
      Two x, First first, Second second) {                                                           \
    const auto pair = __hipts::asReals(x);                                                           \
    return encode(pair.x, first, second) | encode(pair.y, first, second) << width;                   \
  }

// Those from every source, and the ones back to halves. `decode` takes a code and an interpretation.
#define __HIPTS_SMALL_CONVERSIONS(vendor, name, width, encode, decode, First, Second)                             \
  __HIPTS_SMALL_ENCODER(vendor, name, width, encode, First, Second, float, float, float2, float2)                 \
  __HIPTS_SMALL_ENCODER(vendor, name, width, encode, First, Second, double, double, double2, double2)             \
  __HIPTS_SMALL_ENCODER(vendor, name, width, encode, First, Second, halfraw, __half_raw, halfraw2, __half2_raw)   \
  __HIPTS_SMALL_ENCODER(vendor, name, width, encode, First, Second, bfloat16raw, __nv_bfloat16_raw, bfloat16raw2, \
                        __nv_bfloat162_raw)                                                                       \
  __HIPTS_ANYWHERE __half_raw vendor##_cvt_##name##_to_halfraw(unsigned char x,                                   \
                                                               vendor##_##name##_interpretation_t format) {       \
    return __float2half(decode(x, format));                                                                       \
  }                                                                                                               \
  __HIPTS_ANYWHERE __half2_raw vendor##_cvt_##name##x2_to_halfraw2(vendor##_##name##x2_storage_t x,               \
                                                                   vendor##_##name##_interpretation_t format) {   \
    return __floats2half2_rn(decode(x, format), decode(x >> width, format));                                      \
  }
