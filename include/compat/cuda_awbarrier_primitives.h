#if defined(HIPTS_CPU)
#include <hipts/cpu/barrier_objects.h>
#elif __has_include_next(<cuda_awbarrier_primitives.h>)
#include_next <cuda_awbarrier_primitives.h>
#else
#error "<cuda_awbarrier_primitives.h> needs the CUDA Toolkit's headers on a GPU"
#endif
