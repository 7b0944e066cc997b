#if !defined(HIPTS_CPU) && __has_include_next(<hiprand/hiprand_kernel.h>)
#include_next <hiprand/hiprand_kernel.h>
#else
#error "hipts does not support hipRAND"
#endif
