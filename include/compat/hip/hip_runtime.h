#pragma once

#include "hip_runtime_api.h"
#include <hipts/hip_macros.h>

#ifdef __HIPTS_ONLY_CUDA
#include <hipts/cpu/hip_extensions.h>
#endif
