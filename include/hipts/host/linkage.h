// What the declarations of the host API need before them, in C and in C++.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "../spellings.h"

#ifdef __cplusplus
#define __HIPTS_BEGIN_API \
  extern "C" {            \
  _Pragma("GCC visibility push(default)")
#define __HIPTS_END_API         \
  _Pragma("GCC visibility pop") \
  }
#define __HIPTS_DEFAULT(value) = value
#else
#define __HIPTS_BEGIN_API _Pragma("GCC visibility push(default)")
#define __HIPTS_END_API _Pragma("GCC visibility pop")
#define __HIPTS_DEFAULT(value)
#endif

// Makes a declared function's symbol its name, once macros have been applied to that, followed by a suffix.
#define __HIPTS_SYMBOL(name, suffix) __HIPTS_SYMBOL_OF(name, suffix)
#define __HIPTS_SYMBOL_OF(name, suffix) __asm__(#name #suffix)

// Marks what CUDA 12 had and CUDA 13 has dropped. Many projects still use it, and run on GPUs, so it is accepted.
// hipts's `nvcc` warns of it, but a host compiler does not, since `-Werror` would fail a build that CUDA 12 passes.
#define __HIPTS_DROPPED "CUDA 13 has dropped this, so on a GPU it needs CUDA 12"
#if defined(HIPTS_ONLY_CUDA_13)
#define __HIPTS_CUDA_12 __attribute__((unavailable(__HIPTS_DROPPED)))
#elif defined(__CUDACC__) && defined(__HIPTS_VENDORS_API)
#define __HIPTS_CUDA_12 __attribute__((deprecated(__HIPTS_DROPPED)))
#else
#define __HIPTS_CUDA_12
#endif

// In this file the null stream means each thread's own. Macros then rename the functions that use it.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define __HIPTS_PER_THREAD 1
#endif
