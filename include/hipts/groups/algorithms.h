// What a group computes together: reductions, scans and copies.
#pragma once

#include "tiles.h"

namespace cooperative_groups {

#define __HIPTS_GROUP_OPERATION(name, result)                                  \
  template <class Value>                                                       \
  struct name {                                                                \
    __HIPTS_DEVICE Value operator()(Value a, Value b) const { return result; } \
  };
__HIPTS_GROUP_OPERATION(plus, a + b)
__HIPTS_GROUP_OPERATION(less, b < a ? b : a)
__HIPTS_GROUP_OPERATION(greater, a < b ? b : a)
__HIPTS_GROUP_OPERATION(bit_and, a& b)
__HIPTS_GROUP_OPERATION(bit_or, a | b)
__HIPTS_GROUP_OPERATION(bit_xor, a ^ b)

}  // namespace cooperative_groups

namespace __hipts {

// For decltype: the type without its reference and qualifiers.
template <class Value>
__device__ Value copyOf(Value);

template <class Group, class Value, class Combine>
__HIPTS_DEVICE Value scan(const LaneGroup<Group>& lanes, Value value, Combine combine, bool inclusive) {
  const Group& group = static_cast<const Group&>(lanes);
  for (unsigned step = 1; step < group.size(); step *= 2) {
    const Value earlier = group.shfl_up(value, step);
    if (group.thread_rank() >= step) value = combine(earlier, value);
  }
  if (inclusive) return value;
  value = group.shfl_up(value, 1);
  return group.thread_rank() == 0 ? Value() : value;
}

template <unsigned Size, class Value, class Combine>
__HIPTS_DEVICE Value scan(const MultiWarpTile<Size>& tile, Value value, Combine combine, bool inclusive) {
  const WarpTile<HIPTS_WARP_SIZE> warp(tile);
  value = scan(warp, value, combine, true);
  const Value earlier = tile.__combineWarps(value, 0, warp.meta_group_rank(), combine);
  if (warp.meta_group_rank() > 0) value = combine(earlier, value);
  if (inclusive) return value;
  value = warp.shfl_up(value, 1);
  return tile.thread_rank() == 0 ? Value() : warp.thread_rank() == 0 ? earlier : value;
}

template <unsigned Size, class Value, class Combine>
__HIPTS_DEVICE Value reduceGroup(const WarpTile<Size>& tile, Value value, Combine combine) {
#pragma unroll
  for (unsigned step = Size / 2; step > 0; step /= 2) value = combine(value, tile.shfl_xor(value, step));
  return value;
}

template <unsigned Size, class Value, class Combine>
__HIPTS_DEVICE Value reduceGroup(const MultiWarpTile<Size>& tile, Value value, Combine combine) {
  return tile.__combineWarps(reduceGroup(WarpTile<HIPTS_WARP_SIZE>(tile), value, combine), 0, tile.warps, combine);
}

template <class Value, class Combine>
__HIPTS_DEVICE Value reduceGroup(const cooperative_groups::coalesced_group& group, Value value, Combine combine) {
  return group.shfl(scan(group, value, combine, true), group.size() - 1);
}

}  // namespace __hipts

namespace cooperative_groups {

template <class Group, class Value, class Combine>
__HIPTS_DEVICE auto reduce(const Group& group, Value value, Combine combine) {
  return __hipts::reduceGroup(group, decltype(__hipts::copyOf(combine(value, value)))(value), combine);
}

template <class Group, class Value, class Combine = plus<Value>>
__HIPTS_DEVICE auto inclusive_scan(const Group& group, Value value, Combine combine = {}) {
  return __hipts::scan(group, decltype(__hipts::copyOf(combine(value, value)))(value), combine, true);
}

// The first thread gets a value-initialised result.
template <class Group, class Value, class Combine = plus<Value>>
__HIPTS_DEVICE auto exclusive_scan(const Group& group, Value value, Combine combine = {}) {
  return __hipts::scan(group, decltype(__hipts::copyOf(combine(value, value)))(value), combine, false);
}

template <class Group, class Function, class... Arguments>
__HIPTS_DEVICE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__HIPTS_DEVICE auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
  decltype(__hipts::copyOf(function(static_cast<Arguments&&>(arguments)...))) result = {};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

// The copies are made at once, so waiting for them is only a barrier.
template <class Group, class Element>
__HIPTS_DEVICE void memcpy_async(const Group& group, Element* to, size_t toCount, const Element* from,
                                 size_t fromCount) {
  for (size_t i = group.thread_rank(); i < toCount && i < fromCount; i += group.size()) to[i] = from[i];
}

template <class Group, class Element>
__HIPTS_DEVICE void memcpy_async(const Group& group, Element* to, const Element* from, size_t bytes) {
  const size_t count = bytes / sizeof(Element);
  memcpy_async(group, to, count, from, count);
  if (group.thread_rank() == 0 && bytes % sizeof(Element) != 0)
    memcpy(to + count, from + count, bytes % sizeof(Element));
}

template <class Group>
__HIPTS_DEVICE void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
  memcpy_async(group, static_cast<char*>(to), static_cast<const char*>(from), bytes);
}

template <class Group>
__HIPTS_DEVICE void wait(const Group& group) {
  group.sync();
}
template <unsigned Stages, class Group>
__HIPTS_DEVICE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
