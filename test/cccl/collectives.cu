// Kernels for `device.compile`: CUB's collectives for a block and for a warp, and libcu++.
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/atomic>
#include <cuda/std/array>
#include <hipcub/warp/warp_reduce.hpp>

constexpr int threads = 64, items = 2;

__global__ void sortAndScan(int* values, int* total) {
  using Sort = cub::BlockRadixSort<int, threads, items>;
  using Scan = cub::BlockScan<int, threads>;
  using Reduce = hipcub::WarpReduce<int>;
  __shared__ Sort::TempStorage forSort;
  __shared__ Scan::TempStorage forScan;
  __shared__ Reduce::TempStorage forReduce[threads / 32];

  const cuda::std::array<unsigned, items> places = {items * threadIdx.x, items * threadIdx.x + 1};
  int mine[items] = {values[places[0]], values[places[1]]};
  const int ofWarp = Reduce(forReduce[threadIdx.x / 32]).Reduce(mine[0] + mine[1], hipcub::Sum());
  if (threadIdx.x % 32 == 0) reinterpret_cast<cuda::atomic<int, cuda::thread_scope_device>*>(total)->fetch_add(ofWarp);

  Sort(forSort).Sort(mine);
  Scan(forScan).InclusiveSum(mine, mine);
  for (int item = 0; item < items; item++) values[places[item]] = mine[item];
}
