// CUDA's runtime API.
#pragma once

#include "../runtime.h"

#ifdef __HIPTS_VENDORS_API
#include "generated/cuda_runtime.h"

#include "cuda_12_runtime.h"
#include "cuda_additions.h"
#include "launch.h"
#endif
