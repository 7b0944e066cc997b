// The version of HIP whose API hipts follows, and the platform that programs take themselves to be on.
#pragma once

#include "base.h"
#include "spellings.h"

#ifndef HIP_VERSION_MAJOR
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 3
#define HIP_VERSION_PATCH 0
#define HIP_VERSION_GITHASH ""
#define HIP_VERSION_BUILD_ID 0
#define HIP_VERSION_BUILD_NAME ""
#endif
#ifndef HIP_VERSION
#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)
#endif

// Programs choose their warp size by platform, so the CPU takes the one that matches its own. But on NVIDIA's platform
// they also use CUDA's names, so a file that has only HIP's is on AMD's.
#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#if defined(HIPTS_AMD) || HIPTS_WARP_SIZE == 64 || defined(__HIPTS_VENDORS_API)
#define __HIP_PLATFORM_AMD__ 1
#else
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#endif
