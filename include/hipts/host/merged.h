// The host API of a file that may use both spellings: HIP, CUDA's runtime API and the run-time compilers, with one type
// for each set of twins.
#pragma once

#include "generated/merged.h"

#include "cuda_12_runtime.h"
#include "cuda_additions.h"
#include "hip_additions.h"
#include "launch.h"

// HIP returns this status, and has no name for it.
#define hipErrorNotPermitted cudaErrorNotPermitted

// CUDA 13 has dropped these, which HIP still has.
#define cudaLaunchParams hipLaunchParams
#define cudaLaunchCooperativeKernelMultiDevice hipLaunchCooperativeKernelMultiDevice
#define cudaCooperativeLaunchMultiDeviceNoPreSync hipCooperativeLaunchMultiDeviceNoPreSync
#define cudaCooperativeLaunchMultiDeviceNoPostSync hipCooperativeLaunchMultiDeviceNoPostSync
#define cudaDevAttrCooperativeMultiDeviceLaunch hipDeviceAttributeCooperativeMultiDeviceLaunch

#ifdef __cplusplus
extern "C++" {
// What a translator makes of a call in the newer form.
inline hipError_t hipGraphExecUpdate(hipGraphExec_t _exec, hipGraph_t _graph, cudaGraphExecUpdateResultInfo* _info) {
  return cudaGraphExecUpdate(_exec, _graph, _info);
}
}
#endif
