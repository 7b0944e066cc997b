// HIP's floats of 8, 6 and 4 bits, with the rules of AMD's headers. Those of 6 and 4 bits always round to nearest.
#pragma once

#ifdef __cplusplus
#include "library/small_float_api.h"

// Both kinds of 8-bit format work on every device.
#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 1

enum hipRoundMode { hipRoundNearest, hipRoundZero, hipRoundPosInf, hipRoundMinInf };
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
enum __hip_fp6_interpretation_t { __HIP_E3M2, __HIP_E2M3 };
enum __hip_fp4_interpretation_t { __HIP_E2M1 };

namespace __hipts {
using AmdE4M3 = AmdRules<E4M3>;
using AmdE5M2 = AmdRules<E5M2>;
using E4M3Fnuz = AmdRules<SmallFormat<4, 3, Specials::unsignedZero>>;
using E5M2Fnuz = AmdRules<SmallFormat<5, 2, Specials::unsignedZero>>;

template <class Real>
__HIPTS_ANYWHERE unsigned encodeAs(Real x, __hip_saturation_t saturation, __hip_fp8_interpretation_t format) {
  if (format == __HIP_E4M3) return AmdE4M3::encode(x, saturation);
  if (format == __HIP_E5M2) return AmdE5M2::encode(x, saturation);
  return format == __HIP_E4M3_FNUZ ? E4M3Fnuz::encode(x, saturation) : E5M2Fnuz::encode(x, saturation);
}
template <class Real>
__HIPTS_ANYWHERE unsigned encodeAs(Real x, __hip_fp6_interpretation_t format, hipRoundMode) {
  return format == __HIP_E2M3 ? E2M3::encode(x, true) : E3M2::encode(x, true);
}
template <class Real>
__HIPTS_ANYWHERE unsigned encodeAs(Real x, __hip_fp4_interpretation_t, hipRoundMode) {
  return E2M1::encode(x, true);
}
__HIPTS_ANYWHERE float decodeAs(unsigned code, __hip_fp8_interpretation_t format) {
  if (format == __HIP_E4M3) return E4M3::toFloat(code);
  if (format == __HIP_E5M2) return E5M2::toFloat(code);
  return format == __HIP_E4M3_FNUZ ? E4M3Fnuz::toFloat(code) : E5M2Fnuz::toFloat(code);
}
__HIPTS_ANYWHERE float decodeAs(unsigned code, __hip_fp6_interpretation_t format) {
  return format == __HIP_E2M3 ? E2M3::toFloat(code) : E3M2::toFloat(code);
}
__HIPTS_ANYWHERE float decodeAs(unsigned code, __hip_fp4_interpretation_t) { return E2M1::toFloat(code); }
}  // namespace __hipts

// clang-format off
__HIPTS_SMALL_STORAGE(__hip_fp8, unsigned short, unsigned)
__HIPTS_SMALL_STORAGE(__hip_fp6, unsigned short, unsigned)
__HIPTS_SMALL_STORAGE(__hip_fp4, unsigned char, unsigned short)

__HIPTS_SMALL_CONVERSIONS(__hip, fp8, 8, __hipts::encodeAs, __hipts::decodeAs, __hip_saturation_t, __hip_fp8_interpretation_t)
__HIPTS_SMALL_CONVERSIONS(__hip, fp6, 8, __hipts::encodeAs, __hipts::decodeAs, __hip_fp6_interpretation_t, hipRoundMode)
__HIPTS_SMALL_CONVERSIONS(__hip, fp4, 4, __hipts::encodeAs, __hipts::decodeAs, __hip_fp4_interpretation_t, hipRoundMode)

__HIPTS_SMALL_FLOATS(__hip_fp8, _e4m3, __hipts::AmdE4M3, )
__HIPTS_SMALL_FLOATS(__hip_fp8, _e5m2, __hipts::AmdE5M2, )
__HIPTS_SMALL_FLOATS(__hip_fp8, _e4m3_fnuz, __hipts::E4M3Fnuz, )
__HIPTS_SMALL_FLOATS(__hip_fp8, _e5m2_fnuz, __hipts::E5M2Fnuz, )
__HIPTS_SMALL_FLOATS(__hip_fp6, _e2m3, __hipts::E2M3, )
__HIPTS_SMALL_FLOATS(__hip_fp6, _e3m2, __hipts::E3M2, )
__HIPTS_SMALL_FLOATS(__hip_fp4, _e2m1, __hipts::E2M1, )
// clang-format on
#endif
