// Cooperative groups, the same on every device.
#pragma once

#include "device.h"

// hiprtc builds in a namespace of this name, which lacks reductions, scans and much else.
#ifdef HIPTS_AMD
#define cooperative_groups __hipts_cooperative_groups
#endif

#ifdef __HIPTS_KERNEL_LANGUAGE
#include "groups/algorithms.h"
#endif
