#if !defined(HIPTS_CPU) && __has_include_next(<cublas_v2.h>)
#include_next <cublas_v2.h>
#else
#error "hipts does not support cuBLAS"
#endif
