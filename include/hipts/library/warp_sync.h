// CUDA's warp functions, those that take a mask of lanes, for the CPU and AMD.
#pragma once

#include "lanes.h"

namespace __hipts {

// A mask as a program passes it. In a warp of 64, a 32-bit mask covers both halves: 0xffffffff is every lane.
struct GivenMask {
  LaneMask lanes;
  template <class Integer>
  __HIPTS_DEVICE GivenMask(Integer mask)
      : lanes(sizeof mask < sizeof lanes ? LaneMask(unsigned(mask) * 0x100000001ull) : LaneMask(mask)) {}
};

template <class Value>
__HIPTS_DEVICE bool haveSameBits(Value a, Value b) {
  unsigned long long aBits = 0, bBits = 0;
  static_assert(sizeof a <= sizeof aBits, "a match compares at most 64 bits");
  memcpy(&aBits, &a, sizeof a);
  memcpy(&bBits, &b, sizeof b);
  return aBits == bBits;
}

template <class Value, class Combine>
__HIPTS_DEVICE Value reduceLanes(LaneMask lanes, Value value, Combine combine) {
  LaneMask present = ballot(lanes, true);
  if (present == allLanes) {
#pragma unroll
    for (int step = HIPTS_WARP_SIZE / 2; step > 0; step /= 2) {
      value = combine(value, shuffle(allLanes, value, __lane_id() ^ step));
    }
    return value;
  }
  Value total = shuffle(lanes, value, firstLane(present));
  while (present &= present - 1) total = combine(total, shuffle(lanes, value, firstLane(present)));
  return total;
}

}  // namespace __hipts

__HIPTS_DEVICE __hipts::LaneMask __activemask() { return __hipts::activeLanes(); }
__HIPTS_DEVICE void __syncwarp(__hipts::GivenMask mask = __hipts::allLanes) { __hipts::syncLanes(mask.lanes); }

__HIPTS_DEVICE __hipts::LaneMask __ballot_sync(__hipts::GivenMask mask, int predicate) {
  return __hipts::ballot(mask.lanes, predicate);
}
__HIPTS_DEVICE int __any_sync(__hipts::GivenMask mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
__HIPTS_DEVICE int __all_sync(__hipts::GivenMask mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
__HIPTS_DEVICE int __uni_sync(__hipts::GivenMask mask, int predicate) {
  return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}

// `width` cuts the warp into segments. A lane whose source lies past its segment keeps its own value.
template <class Value>
__HIPTS_DEVICE Value __shfl_sync(__hipts::GivenMask mask, Value value, int source, int width = HIPTS_WARP_SIZE) {
  const unsigned segment = width >= HIPTS_WARP_SIZE ? 0 : __lane_id() & -width;
  return __hipts::shuffle(mask.lanes, value, (segment | (source & (width - 1))) % HIPTS_WARP_SIZE);
}

template <class Value>
__HIPTS_DEVICE Value __shfl_up_sync(__hipts::GivenMask mask, Value value, unsigned delta, int width = HIPTS_WARP_SIZE) {
  const unsigned lane = __lane_id();
  delta %= HIPTS_WARP_SIZE;
  return __hipts::shuffle(mask.lanes, value, (lane & (width - 1)) >= delta ? lane - delta : lane);
}

template <class Value>
__HIPTS_DEVICE Value __shfl_down_sync(__hipts::GivenMask mask, Value value, unsigned delta,
                                      int width = HIPTS_WARP_SIZE) {
  const unsigned lane = __lane_id(), source = lane + delta % HIPTS_WARP_SIZE;
  return __hipts::shuffle(mask.lanes, value, source <= (lane | (width - 1)) % HIPTS_WARP_SIZE ? source : lane);
}

template <class Value>
__HIPTS_DEVICE Value __shfl_xor_sync(__hipts::GivenMask mask, Value value, int flip, int width = HIPTS_WARP_SIZE) {
  const unsigned lane = __lane_id(), source = lane ^ (flip & (HIPTS_WARP_SIZE - 1));
  return __hipts::shuffle(mask.lanes, value,
                          width >= HIPTS_WARP_SIZE || source <= (lane | (width - 1)) ? source : lane);
}

template <class Value>
__HIPTS_DEVICE __hipts::LaneMask __match_any_sync(__hipts::GivenMask mask, Value value) {
  __hipts::LaneMask peers = 0;
  for (__hipts::LaneMask unmatched = __ballot_sync(mask, true); unmatched != 0;) {
    const bool same = __hipts::haveSameBits(value, __hipts::shuffle(mask.lanes, value, __hipts::firstLane(unmatched)));
    const __hipts::LaneMask group = __ballot_sync(mask, same);
    if (same) peers = group;
    unmatched &= ~group;
  }
  return peers;
}

template <class Value>
__HIPTS_DEVICE __hipts::LaneMask __match_all_sync(__hipts::GivenMask mask, Value value, int* allMatch) {
  const __hipts::LaneMask present = __ballot_sync(mask, true);
  const Value first = __hipts::shuffle(mask.lanes, value, __hipts::firstLane(present));
  *allMatch = __all_sync(mask, __hipts::haveSameBits(value, first));
  return *allMatch ? present : 0;
}

#define __HIPTS_WARP_REDUCTION(name, combined)                                                          \
  template <class Value>                                                                                \
  __HIPTS_DEVICE Value name(__hipts::GivenMask mask, Value value) {                                     \
    return __hipts::reduceLanes(mask.lanes, value, [](Value a, Value b) -> Value { return combined; }); \
  }
__HIPTS_WARP_REDUCTION(__reduce_add_sync, a + b)
__HIPTS_WARP_REDUCTION(__reduce_min_sync, b < a ? b : a)
__HIPTS_WARP_REDUCTION(__reduce_max_sync, b > a ? b : a)
__HIPTS_WARP_REDUCTION(__reduce_and_sync, a& b)
__HIPTS_WARP_REDUCTION(__reduce_or_sync, a | b)
__HIPTS_WARP_REDUCTION(__reduce_xor_sync, a ^ b)
