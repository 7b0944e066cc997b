// hip_bfloat16, HIP's older type for the format of __hip_bfloat16. Its bits are public, and it has no intrinsics.
#pragma once

#include "bfloat16.h"

// AMD's own compilers have it built in.
#if defined(__cplusplus) && !defined(HIPTS_AMD)
struct hip_bfloat16 {
  enum truncate_t { truncate };

  unsigned short data;

  hip_bfloat16() = default;
  __HIPTS_ANYWHERE explicit hip_bfloat16(float _value) : data(__hipts::BrainFormat::nearest(_value)) {}
  __HIPTS_ANYWHERE explicit hip_bfloat16(float _value, truncate_t)
      : data(_value == _value ? __hipts::bitCast<unsigned>(_value) >> 16 : __hipts::float16Nan) {}
  __HIPTS_ANYWHERE operator float() const { return __hipts::BrainFormat::toFloat(data); }
  __HIPTS_ANYWHERE hip_bfloat16& operator=(const float& _value) { return *this = hip_bfloat16(_value); }

  static __HIPTS_ANYWHERE hip_bfloat16 round_to_bfloat16(float _value) { return hip_bfloat16(_value); }
  static __HIPTS_ANYWHERE hip_bfloat16 round_to_bfloat16(float _value, truncate_t) {
    return hip_bfloat16(_value, truncate);
  }
};

#define __HIPTS_BRAIN_OPERATOR(op)                                              \
  __HIPTS_ANYWHERE hip_bfloat16 operator op(hip_bfloat16 _a, hip_bfloat16 _b) { \
    return hip_bfloat16(float(_a) op float(_b));                                \
  }                                                                             \
  __HIPTS_ANYWHERE hip_bfloat16& operator op##=(hip_bfloat16 & _a, hip_bfloat16 _b) { return _a = _a op _b; }
__HIPTS_BRAIN_OPERATOR(+)
__HIPTS_BRAIN_OPERATOR(-)
__HIPTS_BRAIN_OPERATOR(*)
__HIPTS_BRAIN_OPERATOR(/)
#undef __HIPTS_BRAIN_OPERATOR

// Comparisons need no operators, since both sides convert to float.
__HIPTS_ANYWHERE hip_bfloat16 operator+(hip_bfloat16 _a) { return _a; }
__HIPTS_ANYWHERE hip_bfloat16 operator-(hip_bfloat16 _a) { return hip_bfloat16(-float(_a)); }
__HIPTS_ANYWHERE hip_bfloat16& operator++(hip_bfloat16& _a) { return _a += hip_bfloat16(1); }
__HIPTS_ANYWHERE hip_bfloat16& operator--(hip_bfloat16& _a) { return _a -= hip_bfloat16(1); }
__HIPTS_ANYWHERE hip_bfloat16 operator++(hip_bfloat16& _a, int) {
  const hip_bfloat16 _before = _a;
  return ++_a, _before;
}
__HIPTS_ANYWHERE hip_bfloat16 operator--(hip_bfloat16& _a, int) {
  const hip_bfloat16 _before = _a;
  return --_a, _before;
}

namespace std {
__HIPTS_ANYWHERE bool isinf(hip_bfloat16 _a) { return (_a.data & 0x7fff) == __hipts::BrainFormat::infinity; }
__HIPTS_ANYWHERE bool isnan(hip_bfloat16 _a) { return (_a.data & 0x7fff) > __hipts::BrainFormat::infinity; }
__HIPTS_ANYWHERE bool iszero(hip_bfloat16 _a) { return (_a.data & 0x7fff) == 0; }
}  // namespace std
#endif
