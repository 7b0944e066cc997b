// HIP's own device functions, for a file that hipts's `nvcc` compiles and that includes <hip/hip_runtime.h>.
#pragma once

#include "../hip_shorthands.h"

using __hipts::__all, __hipts::__any, __hipts::__ballot, __hipts::__lane_id, __hipts::abort, __hipts::wall_clock64;
using __hipts::__shfl, __hipts::__shfl_down, __hipts::__shfl_up, __hipts::__shfl_xor;
using __hipts::safeAtomicAdd, __hipts::safeAtomicMax, __hipts::safeAtomicMin;
using __hipts::unsafeAtomicAdd, __hipts::unsafeAtomicMax, __hipts::unsafeAtomicMin;
