#pragma once

#include <hipts/runtime.h>

#ifdef HIPTS_PROGRAM
__attribute__((constructor(101))) static void __hiptsChooseRules(void) { __hiptsFollowHip(); }
#endif

// On that platform, HIP's headers bring all of CUDA's with them.
#if defined(HIPTS_PROGRAM) && defined(__HIP_PLATFORM_NVIDIA__)
#include <hipts/host/driver.h>
#endif
