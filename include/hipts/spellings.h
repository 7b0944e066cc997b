// Decides which names the vendors' headers give a file.
//
// A kernel that is compiled on its own gets the device language in both spellings, and no host API. A file of a whole
// program gets the host API too: as the vendor declares it, or with HIPTS_BOTH_SPELLINGS, which `hipts run` defines,
// with HIP's and CUDA's names for one set of types.
#pragma once

#if defined(HIPTS_PROGRAM) || !(defined(__HIP__) || defined(__CUDA__) || defined(__CUDACC__) || defined(__CUDACC_RTC__))
#ifdef HIPTS_BOTH_SPELLINGS
#define __HIPTS_MERGED_API 1
#elif !defined(HIPTS_NVIDIA) && !defined(HIPTS_AMD)
#define __HIPTS_VENDORS_API 1
#endif
#endif

// The version of CUDA whose API hipts follows.
#define __HIPTS_CUDA_VERSION 13000
