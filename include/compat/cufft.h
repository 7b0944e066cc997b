#if !defined(HIPTS_CPU) && __has_include_next(<cufft.h>)
#include_next <cufft.h>
#else
#error "hipts does not support cuFFT"
#endif
