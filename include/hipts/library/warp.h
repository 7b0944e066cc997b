// HIP's warp functions, which act on whichever lanes are active, for the CPU and NVIDIA.
#pragma once

#include "lanes.h"

#ifdef HIPTS_NVIDIA
namespace __hipts {
__HIPTS_DEVICE LaneMask convergedLanes() { return __activemask(); }
}  // namespace __hipts
#endif

__HIPTS_BEGIN_EXTENSIONS
#define __HIPTS_ACTIVE_SHUFFLE(name, Selector)                                             \
  template <class Value>                                                                   \
  __HIPTS_DEVICE Value name(Value value, Selector selector, int width = HIPTS_WARP_SIZE) { \
    return name##_sync(__hipts::convergedLanes(), value, selector, width);                 \
  }
__HIPTS_ACTIVE_SHUFFLE(__shfl, int)
__HIPTS_ACTIVE_SHUFFLE(__shfl_up, unsigned)
__HIPTS_ACTIVE_SHUFFLE(__shfl_down, unsigned)
__HIPTS_ACTIVE_SHUFFLE(__shfl_xor, int)

__HIPTS_DEVICE unsigned long long __ballot(int predicate) {
  return __ballot_sync(__hipts::convergedLanes(), predicate);
}
__HIPTS_DEVICE unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
__HIPTS_DEVICE int __any(int predicate) { return __any_sync(__hipts::convergedLanes(), predicate); }
__HIPTS_DEVICE int __all(int predicate) { return __all_sync(__hipts::convergedLanes(), predicate); }

__HIPTS_FALLBACK unsigned long long __lanemask_eq() { return __hipts::LaneMask{1} << __lane_id(); }
__HIPTS_FALLBACK unsigned long long __lanemask_lt() { return __hipts::lanesBelow(__lane_id()); }
__HIPTS_FALLBACK unsigned long long __lanemask_gt() { return __hipts::allLanes << __lane_id() << 1; }
__HIPTS_END_EXTENSIONS
