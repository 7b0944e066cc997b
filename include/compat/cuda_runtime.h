#pragma once

#include <hipts/host/cuda_runtime.h>

#if defined(__cplusplus) && defined(__HIPTS_VENDORS_API)
extern "C++" {
#include <utility>
}
#endif
