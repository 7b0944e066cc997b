#if !defined(HIPTS_CPU) && __has_include_next(<cublas.h>)
#include_next <cublas.h>
#else
#error "hipts does not support cuBLAS"
#endif
