#if !defined(HIPTS_CPU) && __has_include_next(<thrust/sort.h>)
#include_next <thrust/sort.h>
#else
#error "hipts does not support Thrust"
#endif
