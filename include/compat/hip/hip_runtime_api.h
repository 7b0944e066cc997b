#pragma once

#include <hipts/runtime.h>

// On that platform, HIP's headers bring all of CUDA's with them.
#if defined(HIPTS_PROGRAM) && defined(__HIP_PLATFORM_NVIDIA__)
#include <hipts/host/driver.h>
#endif
