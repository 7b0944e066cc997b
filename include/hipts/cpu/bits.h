// The integer functions and reinterpreting casts that both GPU vendors build in, on the CPU.
#pragma once

#include "../base.h"
#include "../library/flushed.h"

__HIPTS_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__HIPTS_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__HIPTS_DEVICE int __clz(int x) { return __builtin_clzg(static_cast<unsigned>(x), 32); }
__HIPTS_DEVICE int __clzll(long long x) { return __builtin_clzg(static_cast<unsigned long long>(x), 64); }
__HIPTS_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__HIPTS_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__HIPTS_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__HIPTS_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

__HIPTS_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__HIPTS_DEVICE int __mul24(int a, int b) { return unsigned(int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8); }
__HIPTS_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return uint64_t{a} * b >> 32; }
__HIPTS_DEVICE int __mulhi(int a, int b) { return int64_t{a} * b >> 32; }

// In 32-bit halves, which vector units can multiply.
__HIPTS_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  const uint64_t aLow = uint32_t(a), aHigh = a >> 32, bLow = uint32_t(b), bHigh = b >> 32;
  const uint64_t middle = aHigh * bLow + (aLow * bLow >> 32);
  return aHigh * bHigh + (middle >> 32) + ((aLow * bHigh + uint32_t(middle)) >> 32);
}
__HIPTS_DEVICE long long __mul64hi(long long a, long long b) {
  return __umul64hi(a, b) - (a < 0 ? b : 0) - (b < 0 ? a : 0);
}

__HIPTS_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__HIPTS_DEVICE int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__HIPTS_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__HIPTS_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }
__HIPTS_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
__HIPTS_DEVICE unsigned __sad(int a, int b, unsigned sum) { return sum + (a > b ? unsigned(a) - b : unsigned(b) - a); }

__HIPTS_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const auto pick = [=](int place) {
    const unsigned index = selector >> 4 * place;
    return ((index & 4 ? high : low) >> 8 * (index & 3) & 0xff) << 8 * place;
  };
  return pick(0) | pick(1) | pick(2) | pick(3);
}

__HIPTS_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return high << (shift & 31) | low >> 1 >> (~shift & 31);
}
__HIPTS_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return low >> (shift & 31) | high << 1 << (~shift & 31);
}
__HIPTS_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift >= 32 ? low : __funnelshift_l(low, high, shift);
}
__HIPTS_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift >= 32 ? high : __funnelshift_r(low, high, shift);
}

__HIPTS_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__HIPTS_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__HIPTS_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__HIPTS_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__HIPTS_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__HIPTS_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__HIPTS_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__HIPTS_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
__HIPTS_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double(uint64_t(high) << 32 | unsigned(low));
}

// As under nvcc, min and max serve host code too, and mixed arguments follow C's conversions.
#define __HIPTS_MIN_MAX(prefix, Result, Left, Right)                                             \
  __HIPTS_ANYWHERE Result prefix##min(Left a, Right b) { return __hipts::lesser<Result>(a, b); } \
  __HIPTS_ANYWHERE Result prefix##max(Left a, Right b) { return __hipts::greater<Result>(a, b); }
#define __HIPTS_MIN_MAX_PAIR(Narrow, Wide)  \
  __HIPTS_MIN_MAX(, Narrow, Narrow, Narrow) \
  __HIPTS_MIN_MAX(, Wide, Wide, Wide) __HIPTS_MIN_MAX(, Wide, Narrow, Wide) __HIPTS_MIN_MAX(, Wide, Wide, Narrow)

namespace __hipts {
template <class Number>
__HIPTS_ANYWHERE Number lesser(Number a, Number b) {
  return b < a ? b : a;
}
template <class Number>
__HIPTS_ANYWHERE Number greater(Number a, Number b) {
  return b > a ? b : a;
}
template <>
__HIPTS_ANYWHERE float lesser(float a, float b) {
  return __HIPTS_FLUSHED(__builtin_fminf(a, b));
}
template <>
__HIPTS_ANYWHERE float greater(float a, float b) {
  return __HIPTS_FLUSHED(__builtin_fmaxf(a, b));
}
template <>
__HIPTS_ANYWHERE double lesser(double a, double b) {
  return __builtin_fmin(a, b);
}
template <>
__HIPTS_ANYWHERE double greater(double a, double b) {
  return __builtin_fmax(a, b);
}
}  // namespace __hipts

__HIPTS_MIN_MAX_PAIR(int, unsigned)
__HIPTS_MIN_MAX_PAIR(long, unsigned long)
__HIPTS_MIN_MAX_PAIR(long long, unsigned long long)
__HIPTS_MIN_MAX_PAIR(float, double)
__HIPTS_MIN_MAX(u, unsigned, unsigned, unsigned)
__HIPTS_MIN_MAX(ll, long long, long long, long long)
__HIPTS_MIN_MAX(ull, unsigned long long, unsigned long long, unsigned long long)
