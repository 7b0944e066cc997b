// __nv_bfloat16 and __nv_bfloat162, which HIP calls __hip_bfloat16 and __hip_bfloat162.
#pragma once

#include "half.h"

#ifdef __cplusplus
#define __HIPTS_ONE __nv_bfloat16
#define __HIPTS_TWO __nv_bfloat162
#define __HIPTS_ONE_RAW __nv_bfloat16_raw
#define __HIPTS_TWO_RAW __nv_bfloat162_raw
#define __HIPTS_FORMAT __hipts::BrainFormat
#define __HIPTS_NAME(before, after) before##bfloat16##after
#include "library/float16_api.h"

typedef __nv_bfloat16 nv_bfloat16, __hip_bfloat16;
typedef __nv_bfloat162 nv_bfloat162, __hip_bfloat162;
typedef __nv_bfloat16_raw __hip_bfloat16_raw;
typedef __nv_bfloat162_raw __hip_bfloat162_raw;

__HIPTS_ANYWHERE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#ifndef HIPRT_ONE_BF16
#define HIPRT_ZERO_BF16 CUDART_ZERO_BF16
#define HIPRT_NEG_ZERO_BF16 CUDART_NEG_ZERO_BF16
#define HIPRT_ONE_BF16 CUDART_ONE_BF16
#define HIPRT_MIN_DENORM_BF16 CUDART_MIN_DENORM_BF16
#define HIPRT_MAX_NORMAL_BF16 CUDART_MAX_NORMAL_BF16
#define HIPRT_INF_BF16 CUDART_INF_BF16
#define HIPRT_NAN_BF16 CUDART_NAN_BF16
#endif

#ifdef __HIPTS_KERNEL_LANGUAGE
#include "library/atomic_update.h"
__HIPTS_ATOMIC_ADD_BY_UPDATE(__nv_bfloat16)
__HIPTS_ATOMIC_ADD_BY_UPDATE(__nv_bfloat162)
#endif
#endif
