// From here to as_before.h, the macros are those of clang when it compiles CUDA.
//
// CCCL supports both nvcc and clang, with workarounds for each. A program must see its own vendor's macros, but the
// compiler is clang, and the few headers of CCCL that ask have to know that.
#if defined(HIPTS_CPU) && defined(__HIPTS_KERNEL_LANGUAGE)
#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA__")
#undef __NVCC__
#undef __CUDA__
#define __CUDA__ 1
#endif
