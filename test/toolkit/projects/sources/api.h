// Lets the same sources be CUDA or HIP.
#pragma once

#if defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
#define API(name) hip##name
#else
#include <cuda_runtime.h>
#define API(name) cuda##name
#endif

__device__ int triple(int value);
void tripleAll(int* values, int count);
