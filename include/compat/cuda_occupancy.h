#pragma once

#include <cuda_runtime.h>

#if defined(__HIPTS_VENDORS_API) || defined(__HIPTS_MERGED_API)
#include <hipts/host/occupancy_calculator.h>
#endif
