#if !defined(HIPTS_CPU) && __has_include_next(<thrust/reduce.h>)
#include_next <thrust/reduce.h>
#else
#error "hipts does not support Thrust"
#endif
