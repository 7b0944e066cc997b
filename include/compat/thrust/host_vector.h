#if !defined(HIPTS_CPU) && __has_include_next(<thrust/host_vector.h>)
#include_next <thrust/host_vector.h>
#else
#error "hipts does not support Thrust"
#endif
