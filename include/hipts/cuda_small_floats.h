// CUDA's floats of 8, 6 and 4 bits.
#pragma once

#include "runtime.h"

#if defined(__HIPTS_VENDORS_API)
#include <cuda_runtime_api.h>
#elif !defined(__HIPTS_MERGED_API) && !defined(HIPTS_NVIDIA)
enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };
#endif

#ifdef __cplusplus
#include "library/small_float_api.h"

#define __CUDA_FP8_TYPES_EXIST__
#define __CUDA_FP6_TYPES_EXIST__
#define __CUDA_FP4_TYPES_EXIST__

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum __nv_fp6_interpretation_t { __NV_E2M3, __NV_E3M2 };
enum __nv_fp4_interpretation_t { __NV_E2M1 };

namespace __hipts {
template <class Real>
__HIPTS_ANYWHERE unsigned encodeAs(Real x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) {
  return format == __NV_E4M3 ? E4M3::encode(x, saturation) : E5M2::encode(x, saturation);
}
template <class Real>
__HIPTS_ANYWHERE unsigned encodeAs(Real x, __nv_fp6_interpretation_t format, cudaRoundMode mode) {
  const bool truncates = mode == cudaRoundZero;
  return format == __NV_E2M3 ? E2M3::encode(x, true, truncates) : E3M2::encode(x, true, truncates);
}
template <class Real>
__HIPTS_ANYWHERE unsigned encodeAs(Real x, __nv_fp4_interpretation_t, cudaRoundMode mode) {
  return E2M1::encode(x, true, mode == cudaRoundZero);
}
template <class Real>
__HIPTS_ANYWHERE unsigned encodeScale(Real x, __nv_saturation_t saturation, cudaRoundMode mode) {
  return E8M0::encode(x, saturation, mode != cudaRoundPosInf);
}
__HIPTS_ANYWHERE float decodeAs(unsigned code, __nv_fp8_interpretation_t format) {
  return format == __NV_E4M3 ? E4M3::toFloat(code) : E5M2::toFloat(code);
}
__HIPTS_ANYWHERE float decodeAs(unsigned code, __nv_fp6_interpretation_t format) {
  return format == __NV_E2M3 ? E2M3::toFloat(code) : E3M2::toFloat(code);
}
__HIPTS_ANYWHERE float decodeAs(unsigned code, __nv_fp4_interpretation_t) { return E2M1::toFloat(code); }
}  // namespace __hipts

// clang-format off
__HIPTS_SMALL_STORAGE(__nv_fp8, unsigned short, unsigned)
__HIPTS_SMALL_STORAGE(__nv_fp6, unsigned short, unsigned)
__HIPTS_SMALL_STORAGE(__nv_fp4, unsigned char, unsigned short)

__HIPTS_SMALL_CONVERSIONS(__nv, fp8, 8, __hipts::encodeAs, __hipts::decodeAs, __nv_saturation_t, __nv_fp8_interpretation_t)
__HIPTS_SMALL_CONVERSIONS(__nv, fp6, 8, __hipts::encodeAs, __hipts::decodeAs, __nv_fp6_interpretation_t, cudaRoundMode)
__HIPTS_SMALL_CONVERSIONS(__nv, fp4, 4, __hipts::encodeAs, __hipts::decodeAs, __nv_fp4_interpretation_t, cudaRoundMode)

#define __HIPTS_SCALE_ENCODER(...) \
  __HIPTS_SMALL_ENCODER(__nv, e8m0, 8, __hipts::encodeScale, __nv_saturation_t, cudaRoundMode, __VA_ARGS__)
__HIPTS_SCALE_ENCODER(float, float, float2, float2)
__HIPTS_SCALE_ENCODER(double, double, double2, double2)
__HIPTS_SCALE_ENCODER(bfloat16raw, __nv_bfloat16_raw, bfloat162raw, __nv_bfloat162_raw)

__HIPTS_SMALL_FLOATS(__nv_fp8, _e4m3, __hipts::E4M3, explicit)
__HIPTS_SMALL_FLOATS(__nv_fp8, _e5m2, __hipts::E5M2, explicit)
__HIPTS_SMALL_FLOATS(__nv_fp8, _e8m0, __hipts::E8M0, explicit)
__HIPTS_SMALL_FLOATS(__nv_fp6, _e2m3, __hipts::E2M3, explicit)
__HIPTS_SMALL_FLOATS(__nv_fp6, _e3m2, __hipts::E3M2, explicit)
__HIPTS_SMALL_FLOATS(__nv_fp4, _e2m1, __hipts::E2M1, explicit)

__HIPTS_ANYWHERE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t x) {
  return __float2bfloat16(__hipts::E8M0::toFloat(x));
}
__HIPTS_ANYWHERE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t x) {
  return __float22bfloat162_rn(__hipts::decodePair<__hipts::E8M0>(x));
}
// clang-format on
#endif
