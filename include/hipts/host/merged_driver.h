// CUDA's driver API, for a file that may use both spellings.
#pragma once

#include "generated/merged_driver.h"

// HIP on NVIDIA's platform converts with these.
#define hipCUDAErrorTohipError(status) (status)
#define hipCUResultTohipError(status) ((hipError_t)(status))
#define hipErrorToCudaError(status) (status)
#define hipMemcpyKindToCudaMemcpyKind(kind) (kind)

#ifdef __cplusplus
#define cuCtxCreate_v2 cuCtxCreate
#define cuStreamGetCaptureInfo_v2 cuStreamGetCaptureInfo
#endif
