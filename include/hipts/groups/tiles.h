// thread_block_tile, and the tiles of several warps, which meet in shared memory.
#pragma once

#include "lane_groups.h"

namespace __hipts {

template <unsigned Size>
class MultiWarpTile {
 public:
  static constexpr unsigned warps = Size / HIPTS_WARP_SIZE;

  // Every thread of the parent makes its tile at the same point.
  template <class Parent>
  explicit __HIPTS_DEVICE MultiWarpTile(const Parent& parent)
      : place_(parent.thread_rank() / Size), siblings_((parent.size() + Size - 1) / Size) {
    parent.sync();
    if (thread_rank() == 0) *counter() = 0;
    parent.sync();
  }

  static constexpr __HIPTS_DEVICE unsigned num_threads() { return Size; }
  static constexpr __HIPTS_DEVICE unsigned size() { return Size; }
  static __HIPTS_DEVICE unsigned thread_rank() { return rankInBlock() % Size; }
  __HIPTS_DEVICE unsigned meta_group_rank() const { return place_; }
  __HIPTS_DEVICE unsigned meta_group_size() const { return siblings_; }

  static __HIPTS_DEVICE void sync() {
    __syncwarp(allLanes);
    if (__HIPTS_EXTENSION(__lane_id)() == 0) arriveAndWait(counter(), warps, thread_rank() == 0);
    __syncwarp(allLanes);
  }

  // The rank is the same in every thread.
  template <class Value>
  static __HIPTS_DEVICE Value shfl(Value value, unsigned rank) {
    const unsigned warp = rank % Size / HIPTS_WARP_SIZE;
    return __combineWarps(shuffle(allLanes, value, rank % HIPTS_WARP_SIZE), warp, warp + 1,
                          [](Value a, Value) { return a; });
  }
  static __HIPTS_DEVICE int any(int predicate) {
    return __combineWarps(__any_sync(allLanes, predicate), 0, warps, [](int a, int b) { return a | b; });
  }
  static __HIPTS_DEVICE int all(int predicate) { return !any(!predicate); }

  // Combines the values that the last lanes of the tile's warps [from, to) pass. An empty range gives that of `from`.
  template <class Value, class Combine>
  static __HIPTS_DEVICE Value __combineWarps(Value value, unsigned from, unsigned to, Combine combine) {
    __shared__ Words<(sizeof(Value) + 3) / 4> slots[1024 / HIPTS_WARP_SIZE];
    const unsigned first = rankInBlock() / Size * warps;
    if (__HIPTS_EXTENSION(__lane_id)() == HIPTS_WARP_SIZE - 1)
      memcpy(&slots[rankInBlock() / HIPTS_WARP_SIZE], &value, sizeof value);
    sync();
    Value total = value;
    memcpy(static_cast<void*>(&total), &slots[first + from], sizeof value);
    for (unsigned warp = from + 1; warp < to; warp++) {
      memcpy(static_cast<void*>(&value), &slots[first + warp], sizeof value);
      total = combine(total, value);
    }
    sync();
    return total;
  }

 private:
  static __HIPTS_DEVICE unsigned* counter() {
    __shared__ unsigned counters[1024 / Size];
    return &counters[rankInBlock() / Size];
  }

  unsigned place_, siblings_;
};

template <unsigned Size>
using Tile = typename Select<(Size <= HIPTS_WARP_SIZE), WarpTile<Size>, MultiWarpTile<Size>>::type;

}  // namespace __hipts

namespace cooperative_groups {

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_block_tile<Size> {
 public:
  explicit __HIPTS_DEVICE thread_block_tile(const Parent& parent) : thread_block_tile<Size>(parent, 0) {}
};

template <unsigned Size>
class thread_block_tile<Size, void> : public __hipts::Tile<Size> {
  static_assert(Size > 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of two, up to 1024");

 protected:
  // The second parameter tells a partition into one tile from a copy.
  template <class Parent>
  __HIPTS_DEVICE thread_block_tile(const Parent& parent, int) : __hipts::Tile<Size>(parent) {}
};

template <unsigned Size, class Parent>
__HIPTS_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}

__HIPTS_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

}  // namespace cooperative_groups
