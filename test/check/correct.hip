// Correct kernels that a careless checker would blame. Each leaves a result in out[0], and may use the other 4095 ints.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

HIPTS_HOSTCALL(twice, int(int value));

__device__ int rank() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Every thread of every block takes one lock, and then a lock in shared memory.
__global__ void locks(int* out) {
  __shared__ int lock, count;
  if (threadIdx.x == 0) lock = count = 0;
  __syncthreads();
  while (atomicCAS(&out[1], 0, 1) != 0) continue;
  __threadfence();
  out[0]++;
  __threadfence();
  atomicExch(&out[1], 0);
  while (atomicExch(&lock, 1) != 0) continue;
  count++;
  __threadfence_block();
  atomicExch(&lock, 0);
}

// All threads write and fence, one counts, and the last block reads everything and resets the counter plainly.
__global__ void lastBlock(int* out) {
  __shared__ bool isLast;
  out[2 + rank()] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) isLast = atomicInc(reinterpret_cast<unsigned*>(out + 1), gridDim.x) == gridDim.x - 1;
  __syncthreads();
  if (!isLast) return;
  for (int i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x) atomicAdd(out, out[2 + i]);
  if (threadIdx.x == 0) out[1] = 0;
}

// Each block waits for the one before on a volatile flag, and within it warp 1 waits for warp 0 likewise.
__global__ void chain(int* out) {
  __shared__ volatile int isReady;
  __shared__ int sum;
  volatile int* flags = out + 2048;
  if (threadIdx.x == 0) isReady = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    while (blockIdx.x > 0 && !flags[blockIdx.x - 1]) continue;
    __threadfence();
    sum = out[0] + blockDim.x;
    __threadfence_block();
    isReady = 1;
  } else if (threadIdx.x == 32) {
    while (!isReady) continue;
    out[0] = sum;
    __threadfence();
    flags[blockIdx.x] = 1;
  }
}

__global__ void gridSync(int* out) {
  const cg::grid_group grid = cg::this_grid();
  int value = 0;
  for (int round = 0; round < 3; round++) {
    out[1 + rank()] = value + 1;
    grid.sync();
    value = out[1 + (rank() + 100) % grid.size()];
    grid.sync();
  }
  atomicAdd(out, value == 3);
}

// Halves of a warp order themselves apart, through tiles, after some lanes have returned.
__global__ void tiles(int* out) {
  __shared__ int values[64];
  const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  if (threadIdx.x >= 48) {
    atomicAdd(out, 1);
    return;
  }
  values[threadIdx.x] = 1;
  tile.sync();
  const int sum = cg::reduce(tile, values[threadIdx.x ^ 15], cg::plus<int>());
  __syncthreads();
  if (tile.thread_rank() == 0) atomicAdd(out, sum);
}

struct Padded {
  char tag;
  double value;
  unsigned low : 3, high : 5;
};

__global__ void padding(int* out) {
  __shared__ Padded first[64], second[64];
  first[threadIdx.x].tag = 1;
  first[threadIdx.x].value = 0;
  first[threadIdx.x].low = 0;
  second[threadIdx.x] = first[threadIdx.x];
  __syncthreads();
  const Padded copy = second[63 - threadIdx.x];
  atomicAdd(out, copy.tag + int(copy.value) + copy.low);
}

// Neighbouring threads write neighbouring bytes of words that were written whole, and all write one value to a flag.
__global__ void bytesAndFlags(int* out) {
  __shared__ int words[16], flag;
  if (threadIdx.x < 16) words[threadIdx.x] = 0;
  __syncthreads();
  reinterpret_cast<char*>(words)[threadIdx.x] = 1;
  flag = 1;
  out[1] = flag;
  __syncthreads();
  atomicAdd(out, words[threadIdx.x % 16] == 0x01010101);
}

__device__ int lastOf(const int* end, int depth) { return depth == 0 ? end[-1] : lastOf(end, depth - 1) * depth; }

// Pointers that lie outside their objects: at the end of one variable and so the start of the next, and before one.
__global__ void edges(int* out) {
  __shared__ int first[64], second[64];
  __shared__ int* volatile fromOne;
  int local[2] = {1, 1};
  first[threadIdx.x] = second[threadIdx.x] = 1;
  if (threadIdx.x == 0) fromOne = out - 1;
  __syncthreads();
  const int* chosen = threadIdx.x % 2 ? first : local;
  atomicAdd(&fromOne[1], lastOf(first + 64, 1) * lastOf(second + 64, 1) * lastOf(local + 2, 1) * chosen[1]);
}

__global__ void heapAndHost(int* out) {
  int* block = new int[2];
  block[0] = twice(rank());
  atomicAdd(out, block[0] == 2 * rank());
  delete[] block;
}
