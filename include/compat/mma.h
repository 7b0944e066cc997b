#if defined(HIPTS_CPU)
#include <hipts/cpu/wmma.h>
#elif __has_include_next(<mma.h>)
#include_next <mma.h>
#else
#error "<mma.h> needs the CUDA Toolkit's headers on a GPU"
#endif
