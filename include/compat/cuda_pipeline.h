#if defined(HIPTS_CPU)
#include <hipts/cpu/barrier_objects.h>
#elif __has_include_next(<cuda_pipeline.h>)
#include_next <cuda_pipeline.h>
#else
#error "<cuda_pipeline.h> needs the CUDA Toolkit's headers on a GPU"
#endif
