#pragma once

#include <cuda.h>

#if defined(__HIPTS_VENDORS_API) || defined(__HIPTS_MERGED_API)
#include <hipts/host/generated/cuda_typedefs.h>
#endif
