#if !defined(HIPTS_CPU) && __has_include_next(<thrust/device_ptr.h>)
#include_next <thrust/device_ptr.h>
#else
#error "hipts does not support Thrust"
#endif
