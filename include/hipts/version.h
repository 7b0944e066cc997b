// The versions of both HIP and CUDA, for a file that has both spellings.
#pragma once

#include "hip_version.h"

#ifndef CUDART_VERSION
#ifdef HIPTS_NVIDIA
#define CUDART_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#else
#define CUDART_VERSION __HIPTS_CUDA_VERSION
#endif
#endif
#ifndef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#endif
