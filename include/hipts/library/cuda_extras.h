// The functions that only CUDA builds in, for the CPU and AMD.
#pragma once

#include "loads.h"
#include "rounding.h"
#include "simd.h"

__HIPTS_FALLBACK void __prof_trigger(int) {}
