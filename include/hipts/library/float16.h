// The two 16-bit floating-point formats, as operations on their bits.
#pragma once

#include "../device.h"
#include "directed.h"
#include "to_integer.h"

namespace __hipts {

constexpr unsigned short float16Nan = 0x7fff, float16Sign = 0x8000;

// Names a type only for the built-in numbers and plain enums. It tries no operator, since g++ would then consider those
// of the 16-bit floats, whose constructors ask this again.
__HIPTS_ANYWHERE void takeNumber(double) {}
template <class Type>
using IfNumber = decltype(takeNumber(typename EnableIf<!__is_class(Type), Type>::type()));

// Has a `type` for the integers of 8 and 16 bits.
template <class Type>
struct NarrowInteger
    : EnableIf<IsSame<Type, char>::value || IsSame<Type, signed char>::value || IsSame<Type, unsigned char>::value ||
               IsSame<Type, short>::value || IsSame<Type, unsigned short>::value> {};

struct HalfFormat {
  static constexpr unsigned short one = 0x3c00, infinity = 0x7c00;

  static __HIPTS_ANYWHERE float toFloat(unsigned short bits) {
#if defined(HIPTS_NVIDIA)
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
#elif defined(__HIPTS_DEVICE_PASS)
    return bitCast<_Float16>(bits);
#else
    const unsigned size = bits & ~float16Sign;
    const float x =
        size >= infinity ? bitCast<float>(size << 13 | 0x7f800000) : bitCast<float>(size << 13) * exponentGap();
    return bits & float16Sign ? -x : x;
#endif
  }

  static __HIPTS_ANYWHERE unsigned short nearest(float x) {
#if defined(HIPTS_NVIDIA)
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
#elif defined(__HIPTS_DEVICE_PASS)
    return x != x ? float16Nan : bitCast<unsigned short>(_Float16(x));
#else
    const unsigned size = bitCast<unsigned>(x) & 0x7fffffff, sign = bitCast<unsigned>(x) >> 16 & float16Sign;
    if (size > 0x7f800000) return float16Nan;
    if (size >= bitCast<unsigned>(65520.0f)) return sign | infinity;
    // Added to a half, a subnormal number is rounded at the right place.
    if (size < 113u << 23) return sign | (bitCast<unsigned>(bitCast<float>(size) + 0.5f) - bitCast<unsigned>(0.5f));
    return sign | (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13;
#endif
  }

  // 2^112, the difference between the two formats' biases.
  static __HIPTS_ANYWHERE float exponentGap() { return bitCast<float>((127u + 112) << 23); }
};

struct BrainFormat {
  static constexpr unsigned short one = 0x3f80, infinity = 0x7f80;

  static __HIPTS_ANYWHERE float toFloat(unsigned short bits) { return bitCast<float>(unsigned{bits} << 16); }

  static __HIPTS_ANYWHERE unsigned short nearest(float x) {
#if defined(HIPTS_NVIDIA) && __CUDA_ARCH__ >= 800
    unsigned short bits;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
#else
    const unsigned bits = bitCast<unsigned>(x);
    return x != x ? float16Nan : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
  }
};

// Of the floats on either side of an inexact value, the odd one, which can be rounded again without harm.
template <class Number>
__HIPTS_ANYWHERE float oddFloat(float nearest, Number excess) {
  const bool inexact = excess < 0 || excess > 0;
  return bitCast<float>(bitCast<unsigned>(corrected(Rounding::rz, nearest, excess)) | inexact);
}

__HIPTS_ANYWHERE float oddFloat(float x) { return x; }
__HIPTS_ANYWHERE float oddFloat(double x) { return oddFloat(float(x), x - float(x)); }
template <class Integer>
__HIPTS_ANYWHERE float oddFloat(Integer x) {
  return oddFloat(float(x), excessOfInteger(x, float(x)));
}

template <class Format, class Number>
__HIPTS_ANYWHERE unsigned short toFloat16(Rounding mode, Number number) {
  const float x = oddFloat(+number);
  const unsigned short bits = Format::nearest(x);
  return bits + correction(mode, bits & float16Sign, (x > Format::toFloat(bits)) - (x < Format::toFloat(bits)));
}

// A float is wide enough for a sum or a product to be rounded twice, but not for a fused one.
template <class Format>
struct Float16Arithmetic {
  using Bits = unsigned short;
  static __HIPTS_ANYWHERE Bits add(Bits a, Bits b) { return Format::nearest(Format::toFloat(a) + Format::toFloat(b)); }
  static __HIPTS_ANYWHERE Bits multiply(Bits a, Bits b) {
    return Format::nearest(Format::toFloat(a) * Format::toFloat(b));
  }
  static __HIPTS_ANYWHERE Bits fuse(Bits a, Bits b, Bits c) {
    const double product = double(Format::toFloat(a)) * Format::toFloat(b), addend = Format::toFloat(c);
    const double sum = product + addend, error = (product - (sum - (sum - product))) + (addend - (sum - product));
    return Format::nearest(oddFloat(float(sum), sum - float(sum) + error));
  }

  static __HIPTS_ANYWHERE unsigned addPairs(unsigned a, unsigned b) {
    return add(a, b) | unsigned{add(a >> 16, b >> 16)} << 16;
  }
  static __HIPTS_ANYWHERE unsigned multiplyPairs(unsigned a, unsigned b) {
    return multiply(a, b) | unsigned{multiply(a >> 16, b >> 16)} << 16;
  }
  static __HIPTS_ANYWHERE unsigned fusePairs(unsigned a, unsigned b, unsigned c) {
    return fuse(a, b, c) | unsigned{fuse(a >> 16, b >> 16, c >> 16)} << 16;
  }
};

#ifdef HIPTS_NVIDIA
// The hardware has one unit for all three, so a sum is a * 1 + b and a product a * b - 0.
#define __HIPTS_NATIVE_OPERATIONS(Bits, suffix, instruction, constraint, one, negativeZero)                \
  static __HIPTS_DEVICE Bits fuse##suffix(Bits a, Bits b, Bits c) {                                        \
    asm(instruction " %0, %1, %2, %3;" : "=" constraint(c) : constraint(a), constraint(b), constraint(c)); \
    return c;                                                                                              \
  }                                                                                                        \
  static __HIPTS_DEVICE Bits add##suffix(Bits a, Bits b) { return fuse##suffix(a, one, b); }               \
  static __HIPTS_DEVICE Bits multiply##suffix(Bits a, Bits b) { return fuse##suffix(a, b, negativeZero); }
#define __HIPTS_NATIVE_ARITHMETIC(Format, type)                                                               \
  template <>                                                                                                 \
  struct Float16Arithmetic<Format> {                                                                          \
    __HIPTS_NATIVE_OPERATIONS(unsigned short, , "fma.rn." type, "h", Format::one, float16Sign)                \
    __HIPTS_NATIVE_OPERATIONS(unsigned, Pairs, "fma.rn." type "x2", "r", Format::one * 0x10001u, 0x80008000u) \
  };
__HIPTS_NATIVE_ARITHMETIC(HalfFormat, "f16")
#if __CUDA_ARCH__ >= 800
__HIPTS_NATIVE_ARITHMETIC(BrainFormat, "bf16")
#endif
#endif

}  // namespace __hipts
