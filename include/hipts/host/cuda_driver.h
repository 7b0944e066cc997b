// CUDA's driver API. As NVIDIA declares it, it brings nothing of the runtime API or of the device language.
#pragma once

#include "../spellings.h"

#ifdef __HIPTS_VENDORS_API
#include "generated/cuda_driver.h"
#define CUDA_VERSION __HIPTS_CUDA_VERSION
#else
#include "../runtime.h"
#endif

#ifdef __HIPTS_MERGED_API
#include "merged_driver.h"
#endif

#if defined(__HIPTS_VENDORS_API) || defined(__HIPTS_MERGED_API)
#include <stdlib.h>

#include "cuda_12_driver.h"

#define __cuda_cuda_h__
#define CUDAAPI
#define CUDA_CB

#ifdef __HIPTS_PER_THREAD
// What a look-up finds uses the default stream of the file that asks, unless the flags name one.
static __inline__ CUresult cuGetProcAddress_v2_ptsz(const char* _name, void** _function, int _version,
                                                    cuuint64_t _flags,
                                                    CUdriverProcAddressQueryResult* _found __HIPTS_DEFAULT(0)) {
  if (_flags == CU_GET_PROC_ADDRESS_DEFAULT) _flags = CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM;
  return cuGetProcAddress_v2(_name, _function, _version, _flags, _found);
}
#define cuGetProcAddress_v2 cuGetProcAddress_v2_ptsz
#endif
#endif
