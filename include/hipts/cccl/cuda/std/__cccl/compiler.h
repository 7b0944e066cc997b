// Tells CCCL which compiler reads it, while it reads the header that finds that out.
//
// This folder comes first on the include path, so that its files wrap those of whichever CCCL is in use, even a
// project's own copy. CCCL supports both nvcc and clang, with workarounds for each. Programs must see nvcc's macros,
// but the compiler is clang, and CCCL has to know that.
#pragma once

#if defined(HIPTS_CPU) && defined(__HIPTS_KERNEL_LANGUAGE)
#include <hipts/cccl/environment.h>

#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA__")
#undef __NVCC__
#undef __CUDA__
#define __CUDA__ 1
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__CUDA__")
#pragma pop_macro("__NVCC__")
#else
#include_next <cuda/std/__cccl/compiler.h>
#endif
