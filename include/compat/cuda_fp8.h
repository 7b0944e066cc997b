#if !defined(HIPTS_CPU) && __has_include_next(<cuda_fp8.h>)
#include_next <cuda_fp8.h>
#else
#error "hipts does not support 8-bit floating point"
#endif
