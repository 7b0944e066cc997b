#if !defined(HIPTS_CPU) && __has_include_next(<curand.h>)
#include_next <curand.h>
#else
#error "hipts does not support cuRAND"
#endif
