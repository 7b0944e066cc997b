// What CCCL expects to have been declared before its first line.
//
// This folder comes first on the include path, so the files in its subfolders wrap those of the same names in whichever
// CCCL is in use, even a project's own copy. Some of them include this one, so that every version gets it.
#pragma once

// CCCL takes a header that exists for one that is complete. No profiler hears NVTX here, and hipts has little of it.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX 1
#endif

#if defined(HIPTS_CPU) && defined(__HIPTS_KERNEL_LANGUAGE)
#ifndef __CUDACC__
#error "Under hipcc, a project's own copy of CCCL must be named by HIPTS_CCCL, and not by -I"
#endif

#include <cuda_runtime.h>

// A kernel that is compiled on its own has no host API, which even CUB's collectives name.
#ifndef HIPTS_PROGRAM
#define __HIPTS_MERGED_API 1
#include <hipts/host/merged.h>
#endif

#ifndef CUDA_VERSION
#define CUDA_VERSION __HIPTS_CUDA_VERSION
#endif
#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ 800
#endif

// With relocatable code, an algorithm that a kernel calls would launch kernels of its own. Now its thread runs it.
#ifndef CUB_DISABLE_CDP
#define CUB_DISABLE_CDP 1
#endif
#ifndef CCCL_DISABLE_CDP
#define CCCL_DISABLE_CDP 1
#endif
#endif
