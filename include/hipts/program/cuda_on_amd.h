// CUDA for hipcc: its names as macros for HIP's, and the device functions that HIP lacks.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif

#define HIPTS_AMD 1
#define __HIPTS_VENDOR_PROGRAM 1
#include "../version.h"

#ifdef __HIP__
#include "../device.h"
#endif

// It is written from the table of names for each build.
#include <hipts_names.h>
