// What NVRTC lacks of HIP's device language.
#pragma once

#include "../base.h"
#include "../library/vector_operators.h"

// NVRTC declares these for old architectures only to refuse them.
#define __ballot __hipts_active_ballot
#define __any __hipts_active_any
#define __all __hipts_active_all

__HIPTS_DEVICE unsigned __lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

__HIPTS_DEVICE long long __clock() { return clock64(); }
__HIPTS_DEVICE long long __clock64() { return clock64(); }
__HIPTS_DEVICE long long wall_clock64() {
  long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

__HIPTS_FALLBACK void abort() { __trap(); }

namespace __hipts {
__HIPTS_DEVICE unsigned shuffleWord(LaneMask lanes, unsigned word, unsigned source) {
  return __shfl_sync(lanes, word, source);
}
}  // namespace __hipts

#include "../library/warp.h"
