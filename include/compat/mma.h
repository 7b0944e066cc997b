#if !defined(HIPTS_CPU) && __has_include_next(<mma.h>)
#include_next <mma.h>
#else
#error "hipts does not support WMMA (tensor cores)"
#endif
