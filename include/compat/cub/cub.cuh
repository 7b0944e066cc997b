#if !defined(HIPTS_CPU) && __has_include_next(<cub/cub.cuh>)
#include_next <cub/cub.cuh>
#else
#error "hipts does not support CUB"
#endif
