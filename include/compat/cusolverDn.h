#if !defined(HIPTS_CPU) && __has_include_next(<cusolverDn.h>)
#include_next <cusolverDn.h>
#else
#error "hipts does not support cuSOLVER"
#endif
