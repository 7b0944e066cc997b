// What HIP's host API has in its headers alone.
#pragma once

#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#ifdef __HIP_PLATFORM_NVIDIA__
#define HIP_SYMBOL(variable) ((const void*)&(variable))
#else
#define HIP_SYMBOL(variable) variable
#endif
#define HIPRT_CB
#define HIP_KERNEL_NAME(...) __VA_ARGS__

#define __HIPTS_API(name) hip##name
#define __HIPTS_MAKE(name) make_hip##name
#define __HIPTS_CACHE_PREFERENCE hipFuncCache_t
#define __HIPTS_COOPERATIVE_BYTES unsigned
#include "additions.h"

#ifdef __cplusplus
// A C header may include this one inside `extern "C"`.
extern "C++" {
template <class _Type>
hipError_t hipHostMalloc(_Type** _result, size_t _bytes, unsigned _flags = 0) {
  return hipHostMalloc((void**)_result, _bytes, _flags);
}

// HIP 6 takes this, and HIP 7 a pointer to an unsigned number.
template <int = 0>
hipError_t hipCtxGetApiVersion(hipCtx_t _context, int* _version) {
  return hipCtxGetApiVersion(_context, (unsigned*)_version);
}

#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  __HIPTS_LAUNCH((kernel), grid, block, sharedBytes, stream, __VA_ARGS__)
#define __HIPTS_LAUNCH(kernel, grid, block, sharedBytes, stream, ...)  \
  do {                                                                 \
    kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__); \
  } while (0)

// The arguments are converted to the types of the kernel's parameters, as in a call.
template <class... _Parameters>
hipError_t hipExtLaunchKernelGGL(void (*_kernel)(_Parameters...), dim3 _grid, dim3 _block, uint32_t _shared,
                                 hipStream_t _stream, hipEvent_t _start, hipEvent_t _stop, uint32_t _flags,
                                 __hipts::Exactly<_Parameters>... _values) {
  void* _arguments[] = {(void*)__HIPTS_ADDRESS(_values)..., 0};
  return hipExtLaunchKernel((const void*)_kernel, _grid, _block, _arguments, _shared, _stream, _start, _stop, _flags);
}
}
#endif
