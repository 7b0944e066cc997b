#if !defined(HIPTS_CPU) && __has_include_next(<thrust/device_vector.h>)
#include_next <thrust/device_vector.h>
#else
#error "hipts does not support Thrust"
#endif
