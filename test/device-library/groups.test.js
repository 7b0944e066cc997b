// Cooperative groups.
import { block, blocks, heldBy, maskOf, otherWarps, range, runAround, sum, testThreads } from "./threads.js";

const prelude = `
  #include <cooperative_groups.h>
  #include <cooperative_groups/reduce.h>
  #include <hip/hip_cooperative_groups.h>
  namespace cg = cooperative_groups;
  template <unsigned Size> __device__ auto tile() { return cg::tiled_partition<Size>(cg::this_thread_block()); }
  __device__ int describe(cg::thread_group group) { group.sync(); return group.size() * 1000 + group.thread_rank(); }`;

const total = (members) => sum(members.map(heldBy));
const before = (t, members) => members.filter((u) => u < t);

const tileRows = [1, 8, 32, 128].flatMap((size) => [
  [`cg::reduce(tile<${size}>(), v, cg::plus<int>())`, (t) => total(runAround(t, size))],
  [`cg::exclusive_scan(tile<${size}>(), v)`, (t) => total(before(t, runAround(t, size)))],
  [`tile<${size}>().shfl(v, ${size - 1})`, (t) => heldBy(runAround(t, size).at(-1))],
]);

const labelled = "cg::labeled_partition(tile<32>(), v % 3)";
const peers = (t) => runAround(t, 32).filter((u) => heldBy(u) % 3 === heldBy(t) % 3);

testThreads(
  "groups within a block",
  {
    ...Object.fromEntries(tileRows),
    "describe(cg::this_thread_block())": (t) => block * 1000 + (t % block),
    "describe(tile<16>()) + describe(cg::this_thread())": (t) => 17000 + (t % 16),
    "describe(cg::tiled_partition(cg::this_thread_block(), 4))": (t) => 4000 + (t % 4),
    "cg::thread_block_tile<4> inner = cg::tiled_partition<4>(tile<32>()); return inner.meta_group_size() * 100 + inner.meta_group_rank();":
      (t) => 800 + ((t % 32) >> 2),
    "tile<8>().ballot(v & 2)": (t) => maskOf(runAround(t, 8), (u) => (heldBy(u) & 2) > 0),
    "tile<8>().match_any(v & 1)": (t) => maskOf(runAround(t, 8), (u) => (heldBy(u) & 1) === (heldBy(t) & 1)),
    "tile<16>().shfl_down(make_double2(0, v), 3).y": (t) => heldBy((t % 16) + 3 < 16 ? t + 3 : t),
    "tile<64>().any(t == 70) + 2 * tile<4>().all(t % 8 < 4)": (t) => (t >> 6 === 1) + 2 * (t % 8 < 4),
    "cg::reduce(tile<64>(), v * 0.5, cg::greater<double>()) * 2": (t) => Math.max(...runAround(t, 64).map(heldBy)),
    "cg::inclusive_scan(tile<16>(), v, [](int a, int b) { return a ^ b; })": (t) =>
      before(t + 1, runAround(t, 16)).reduce((x, u) => x ^ heldBy(u), 0),
    [`describe(${labelled})`]: (t) => peers(t).length * 1000 + peers(t).indexOf(t),
    [`cg::reduce(${labelled}, v, cg::plus<int>())`]: (t) => total(peers(t)),
    [`${labelled}.ballot(v & 4)`]: (t) => maskOf(peers(t), (u) => (heldBy(u) & 4) > 0),
    [`${labelled}.shfl_up(t, 2)`]: (t) => peers(t)[peers(t).indexOf(t) - 2] ?? t,
    [`cg::tiled_partition(${labelled}, 4).shfl(t, 0)`]: (t) => peers(t)[peers(t).indexOf(t) & ~3],
    "cg::binary_partition(tile<16>(), v & 1).size()": (t) =>
      runAround(t, 16).filter((u) => (heldBy(u) & 1) === (heldBy(t) & 1)).length,
    // However the lanes happen to be grouped, each group's leader counts them all.
    "if (v & 1) { auto active = cg::coalesced_threads(); cg::invoke_one(active, [&] { atomicAdd(scratch + blockIdx.x, active.size()); }); } __syncthreads(); return scratch[blockIdx.x];":
      (t) => runAround(t, block).filter((u) => heldBy(u) & 1).length,
    "__shared__ int copy[128]; auto all = cg::this_thread_block(); scratch[t + 8] = v; all.sync(); cg::memcpy_async(all, copy, scratch + 8 + t / 128 * 128, sizeof copy); cg::wait(all); return copy[127 - t % 128];":
      (t) => heldBy(t ^ 127),
  },
  { prelude, variants: otherWarps },
);

function afterRounds(t, rounds) {
  return rounds === 0 ? heldBy(t) : afterRounds((t + 131) % (block * blocks), rounds - 1) + t;
}

testThreads(
  "grids",
  {
    "cg::this_grid().is_valid() + 10 * describe(cg::this_grid())": (t) => 1 + 10 * (block * blocks * 1000 + t),
    "cg::this_grid().block_rank() * 10 + cg::this_grid().num_blocks()": (t) => Math.floor(t / block) * 10 + blocks,
    "int x = v; for (int round = 0; round < 5; round++) { scratch[t] = x; cg::this_grid().sync(); x = scratch[(t + 131) % 256] + t; cg::sync(cg::this_grid()); } return x;":
      (t) => afterRounds(t, 5),
    "atomicAdd(scratch + 999, v); cg::this_grid().sync(); return scratch[999];": () => total(range(0, block * blocks)),
  },
  { prelude, cooperative: true, variants: otherWarps },
);

testThreads("plain launches", { "cg::this_grid().is_valid()": () => 0 }, { prelude });
