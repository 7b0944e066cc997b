// What the declarations of the host API need before them, in C and in C++.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "../spellings.h"
#include "cuda_12.h"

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

// In this file the null stream means each thread's own. Macros then rename the functions that use it.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) || defined(HIP_API_PER_THREAD_DEFAULT_STREAM)
#define __HIPTS_PER_THREAD 1
#endif
