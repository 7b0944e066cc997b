// A thread's place in its grid, barriers, clocks and the warp primitives, on the CPU.
#pragma once

#include "intrinsics.h"
#include "vector_types.h"

// Nothing defines these: the pass `lower-coordinates` of src/simt gives each thread its values. The host's pass does
// not take them for device variables, since it would then drop the value of a program's own warpSize.
#ifdef __HIPTS_DEVICE_PASS
#define __HIPTS_BUILT_IN extern const __attribute__((device))
#else
#define __HIPTS_BUILT_IN extern const
#endif
__HIPTS_BUILT_IN uint3 threadIdx, blockIdx;
__HIPTS_BUILT_IN dim3 blockDim, gridDim;

// Under nvcc, warpSize is no constant expression, and a program may supply its definition.
#if defined(__HIPTS_ONLY_CUDA) || defined(__HIPTS_DECLARES_WARP_SIZE)
__HIPTS_BUILT_IN int warpSize;
#else
static constexpr int warpSize = HIPTS_WARP_SIZE;
#endif

// The name is taken by a built-in of NVIDIA's.
#define __syncthreads __hipts_syncthreads
__HIPTS_DEVICE void __syncthreads() { __hipts_barrier(); }
__HIPTS_DEVICE int __syncthreads_count(int predicate) { return __hipts_barrier_count(predicate); }
__HIPTS_DEVICE int __syncthreads_and(int predicate) { return __hipts_barrier_count(!predicate) == 0; }
__HIPTS_DEVICE int __syncthreads_or(int predicate) { return __hipts_barrier_count(predicate) != 0; }
__HIPTS_DEVICE void __barrier_sync(unsigned number) { __hipts_named_barrier(number, 0, true, false); }
__HIPTS_DEVICE void __barrier_sync_count(unsigned number, unsigned threads) {
  __hipts_named_barrier(number, threads, true, false);
}

[[noreturn]] __HIPTS_DEVICE void __trap() { __builtin_trap(); }
[[noreturn]] __HIPTS_DEVICE void __brkpt() { __builtin_trap(); }

// Every clock counts nanoseconds.
__HIPTS_DEVICE long long clock64() { return __hipts_nanoseconds(); }
typedef long clock_t;
__HIPTS_DEVICE clock_t clock() { return clock64(); }

// The hardware may sleep for no time at all, so letting others run is enough.
__HIPTS_DEVICE void __nanosleep(unsigned) { __hipts_sleep(); }

__HIPTS_BEGIN_EXTENSIONS
__HIPTS_DEVICE unsigned __lane_id() { return __hipts_lane(); }
[[noreturn]] __HIPTS_DEVICE void abort() { __builtin_trap(); }
__HIPTS_DEVICE long long wall_clock64() { return clock64(); }
__HIPTS_DEVICE long long __clock64() { return clock64(); }
__HIPTS_DEVICE long long __clock() { return clock64(); }
__HIPTS_END_EXTENSIONS

namespace __hipts {
__HIPTS_DEVICE LaneMask activeLanes() { return __hipts_active_mask(); }
__HIPTS_DEVICE LaneMask convergedLanes() { return __hipts_converged_mask(); }
__HIPTS_DEVICE void syncLanes(LaneMask lanes) { __hipts_sync_warp(lanes); }
__HIPTS_DEVICE LaneMask ballot(LaneMask lanes, bool predicate) { return __hipts_ballot(lanes, predicate); }
__HIPTS_DEVICE unsigned shuffleWord(LaneMask lanes, unsigned word, unsigned source) {
  return __hipts_shuffle(lanes, word, source);
}
}  // namespace __hipts
