#if !defined(HIPTS_CPU) && __has_include_next(<hiprand/hiprand.h>)
#include_next <hiprand/hiprand.h>
#else
#error "hipts does not support hipRAND"
#endif
