#if !defined(HIPTS_CPU) && __has_include_next(<cudnn.h>)
#include_next <cudnn.h>
#else
#error "hipts does not support cuDNN"
#endif
