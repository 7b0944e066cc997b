// The C library's <stdio.h>. Under nvcc it is also what declares printf for device code.
#pragma GCC system_header

#include_next <stdio.h>

#ifdef __HIPTS_ONLY_CUDA
using __hipts::printf;
#endif
