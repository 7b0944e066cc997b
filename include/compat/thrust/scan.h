#if !defined(HIPTS_CPU) && __has_include_next(<thrust/scan.h>)
#include_next <thrust/scan.h>
#else
#error "hipts does not support Thrust"
#endif
