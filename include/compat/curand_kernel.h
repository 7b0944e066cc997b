#if !defined(HIPTS_CPU) && __has_include_next(<curand_kernel.h>)
#include_next <curand_kernel.h>
#else
#error "hipts does not support cuRAND"
#endif
