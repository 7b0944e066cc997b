// Gives Thrust's system for CUDA the names that rocThrust has for it.
//
// A file of HIP has this folder on its include path, after the project's own folders and before CCCL's.
#pragma once

#include_next <thrust/detail/config.h>

#define THRUST_DEVICE_SYSTEM_HIP THRUST_DEVICE_SYSTEM_CUDA

THRUST_NAMESPACE_BEGIN
namespace cuda {}
namespace hip = cuda;
namespace system {
namespace cuda {}
namespace hip = cuda;
}  // namespace system
THRUST_NAMESPACE_END
