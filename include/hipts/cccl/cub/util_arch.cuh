// Every part of CUB includes this header, in every version.
#pragma once

#include <hipts/cccl/environment.h>

#if defined(HIPTS_CPU) && defined(__HIPTS_KERNEL_LANGUAGE)
#if HIPTS_WARP_SIZE != 32
#error \
    "Thrust, CUB and hipCUB need warps of 32 lanes. Leave out --warp-size 64, or build for an architecture such as gfx1100"
#endif

#include <cub/version.cuh>
#endif

#if defined(HIPTS_CPU) && defined(__HIPTS_KERNEL_LANGUAGE) && CUB_VERSION < 200000
// Version 1 includes these only for nvcc, and then uses them anyway.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// It also names this function of CUDA 11 in a branch that is never taken.
template <int = 0>
__host__ __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance() {
  return cudaErrorNotSupported;
}
#endif

#include_next <cub/util_arch.cuh>
