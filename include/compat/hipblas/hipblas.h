#if !defined(HIPTS_CPU) && __has_include_next(<hipblas/hipblas.h>)
#include_next <hipblas/hipblas.h>
#else
#error "hipts does not support hipBLAS"
#endif
