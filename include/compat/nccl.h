#if !defined(HIPTS_CPU) && __has_include_next(<nccl.h>)
#include_next <nccl.h>
#else
#error "hipts does not support NCCL"
#endif
