#if !defined(HIPTS_CPU) && __has_include_next(<thrust/execution_policy.h>)
#include_next <thrust/execution_policy.h>
#else
#error "hipts does not support Thrust"
#endif
