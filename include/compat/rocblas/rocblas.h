#if !defined(HIPTS_CPU) && __has_include_next(<rocblas/rocblas.h>)
#include_next <rocblas/rocblas.h>
#else
#error "hipts does not support rocBLAS"
#endif
