// Undoes as_clang.h.
#if defined(HIPTS_CPU) && defined(__HIPTS_KERNEL_LANGUAGE)
#pragma pop_macro("__CUDA__")
#pragma pop_macro("__NVCC__")
#endif
