// A thread's place in its grid, barriers, clocks and the warp primitives, on the CPU.
#pragma once

#include "intrinsics.h"
#include "vector_types.h"

#define __HIPTS_AXIS(axis, index, read)                               \
  static __HIPTS_DEVICE unsigned get_##axis() { return read(index); } \
  __declspec(property(get = get_##axis)) unsigned axis;

#define __HIPTS_COORDINATES(name, read)                                                \
  struct __hipts_##name {                                                              \
    __HIPTS_AXIS(x, 0, read)                                                           \
    __HIPTS_AXIS(y, 1, read)                                                           \
    __HIPTS_AXIS(z, 2, read)                                                           \
    __HIPTS_DEVICE operator uint3() const { return uint3{read(0), read(1), read(2)}; } \
    __HIPTS_DEVICE operator dim3() const { return dim3(read(0), read(1), read(2)); }   \
  };                                                                                   \
  static constexpr __hipts_##name name{};

__HIPTS_COORDINATES(threadIdx, __hipts_thread_index)
__HIPTS_COORDINATES(blockIdx, __hipts_block_index)
__HIPTS_COORDINATES(blockDim, __hipts_block_size)
__HIPTS_COORDINATES(gridDim, __hipts_grid_size)

static constexpr int warpSize = HIPTS_WARP_SIZE;

__HIPTS_DEVICE unsigned __lane_id() { return __hipts_lane(); }

// The name is taken by a built-in of NVIDIA's.
#define __syncthreads __hipts_syncthreads
__HIPTS_DEVICE void __syncthreads() { __hipts_barrier(); }
__HIPTS_DEVICE int __syncthreads_count(int predicate) { return __hipts_barrier_count(predicate); }
__HIPTS_DEVICE int __syncthreads_and(int predicate) { return __hipts_barrier_count(!predicate) == 0; }
__HIPTS_DEVICE int __syncthreads_or(int predicate) { return __hipts_barrier_count(predicate) != 0; }

[[noreturn]] __HIPTS_DEVICE void __trap() { __builtin_trap(); }
[[noreturn]] __HIPTS_DEVICE void __brkpt() { __builtin_trap(); }
[[noreturn]] __HIPTS_DEVICE void abort() { __builtin_trap(); }

// Every clock counts nanoseconds.
__HIPTS_DEVICE long long clock64() { return __hipts_nanoseconds(); }
__HIPTS_DEVICE long long wall_clock64() { return clock64(); }
__HIPTS_DEVICE long long __clock64() { return clock64(); }
__HIPTS_DEVICE long long __clock() { return clock64(); }
typedef long clock_t;
__HIPTS_DEVICE clock_t clock() { return clock64(); }

// The hardware may sleep for no time at all, so letting others run is enough.
__HIPTS_DEVICE void __nanosleep(unsigned) { __hipts_sleep(); }

namespace __hipts {
__HIPTS_DEVICE LaneMask activeLanes() { return __hipts_active_mask(); }
__HIPTS_DEVICE LaneMask convergedLanes() { return __hipts_converged_mask(); }
__HIPTS_DEVICE void syncLanes(LaneMask lanes) { __hipts_sync_warp(lanes); }
__HIPTS_DEVICE LaneMask ballot(LaneMask lanes, bool predicate) { return __hipts_ballot(lanes, predicate); }
__HIPTS_DEVICE unsigned shuffleWord(LaneMask lanes, unsigned word, unsigned source) {
  return __hipts_shuffle(lanes, word, source);
}
}  // namespace __hipts
