// HIP's host API.
#pragma once

#include "../hip_version.h"
#include "../runtime.h"

#ifdef __HIPTS_VENDORS_API
#if defined(__HIP_PLATFORM_NVIDIA__) || defined(__HIPTS_LAUNCHES_AS_CUDA)
#error "HIP's headers on NVIDIA's platform need -DHIPTS_BOTH_SPELLINGS. Or build this file with hipcc"
#endif
#include "generated/hip.h"

#include "hip_additions.h"
#include "launch.h"
#endif

#ifdef __HIPTS_MERGED_API
#ifdef __HIPTS_FILE_USES_HIP
__attribute__((constructor(101))) static void __hiptsLaunchAsHip(void) { __HIPTS_FILE_USES_HIP = true; }
#endif
// On that platform, HIP's headers bring all of CUDA's with them.
#ifdef __HIP_PLATFORM_NVIDIA__
#include "cuda_driver.h"
#endif
#endif
