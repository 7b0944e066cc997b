// What CCCL expects that clang has declared before the first line of a CUDA file.
#pragma once

#include <cuda_runtime.h>

#ifndef CUDA_VERSION
#define CUDA_VERSION __HIPTS_CUDA_VERSION
#endif
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ 800
#endif

// CCCL takes a header that exists for one that is complete. No profiler hears NVTX here, and hipts has little of it.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX 1
#endif
#ifndef CCCL_DISABLE_NVFP8_SUPPORT
#define CCCL_DISABLE_NVFP8_SUPPORT 1
#endif
