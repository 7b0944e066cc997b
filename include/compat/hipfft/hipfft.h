#if !defined(HIPTS_CPU) && __has_include_next(<hipfft/hipfft.h>)
#include_next <hipfft/hipfft.h>
#else
#error "hipts does not support hipFFT"
#endif
