// The math functions on the CPU.
#pragma once
#pragma clang system_header

#define __HIPTS_MATH_1(name)                                               \
  __HIPTS_DEVICE float name##f(float x) { return __builtin_##name##f(x); } \
  __HIPTS_DEVICE float name(float x) { return __builtin_##name##f(x); }    \
  __HIPTS_DEVICE double name(double x) { return __builtin_##name(x); }
__HIPTS_MATH_1(sqrt)
__HIPTS_MATH_1(fabs)
__HIPTS_MATH_1(floor)
__HIPTS_MATH_1(ceil)
__HIPTS_MATH_1(rint) __HIPTS_MATH_1(exp) __HIPTS_MATH_1(log) __HIPTS_MATH_1(sin) __HIPTS_MATH_1(cos) __HIPTS_DEVICE
    float rsqrtf(float x) {
  return 1 / sqrtf(x);
}
__HIPTS_DEVICE float fminf(float a, float b) { return min(a, b); }
__HIPTS_DEVICE float fmaxf(float a, float b) { return max(a, b); }
__HIPTS_DEVICE float fmaf(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
__HIPTS_DEVICE int abs(int x) { return __builtin_abs(x); }
