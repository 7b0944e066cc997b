// What a CUDA file starts with.
#include <cuda_runtime.h>

#include "prelude.h"

#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

// Portable code takes these to mean an AMD GPU. <hip/hip_runtime.h> brings back those that hipcc defines on any.
#undef __HIP__
#undef __HIPCC__
#undef __HIP_DEVICE_COMPILE__
