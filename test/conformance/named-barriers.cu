// Barriers for part of a block, and arriving at one without waiting.
#include <cstdio>

__device__ void arrive(int barrier, int count) { asm volatile("bar.arrive %0, %1;" ::"r"(barrier), "r"(count) : "memory"); }
__device__ void await(int barrier, int count) { asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(count) : "memory"); }

// One warp produces and two consume, through two buffers. A fourth takes no part.
__global__ void relay(int* out) {
  __shared__ int slots[2][32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, rounds = 9;
  int sum = 0;
  for (int round = 0; round < rounds && warp < 3; round++) {
    const int filled = 1 + round % 2, emptied = 3 + round % 2;
    if (warp == 0) {
      if (round >= 2) await(emptied, 96);
      slots[round % 2][lane] = lane * round + blockIdx.x;
      arrive(filled, 96);
    } else {
      await(filled, 96);
      sum = sum * 3 + slots[round % 2][(lane + warp) % 32];
      if (round + 2 < rounds) arrive(emptied, 96);
    }
  }
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Each half of the block reverses its own part, and counts votes at its own barrier.
__global__ void halves(int* out) {
  __shared__ int tile[128];
  const int half = threadIdx.x / 64;
  int count, all, any;
  tile[threadIdx.x] = threadIdx.x * threadIdx.x;
  __barrier_sync_count(1 + half, 64);
  asm volatile(
      "{.reg .pred p, q; setp.lt.u32 p, %4, 70; bar.red.popc.u32 %0, %3, 64, p; bar.red.and.pred q, %3, 64, p;"
      "selp.u32 %1, 1, 0, q; barrier.cta.red.or.aligned.pred q, %3, 64, !p; selp.u32 %2, 1, 0, q;}"
      : "=r"(count), "=r"(all), "=r"(any) : "r"(1 + half), "r"(threadIdx.x) : "memory");
  out[threadIdx.x] = tile[threadIdx.x ^ 63] * 1000 + count * 4 + all * 2 + any;
}

// A warp counts as 32 threads however many it has left, and one that has ended is not waited for by `__syncthreads`.
__global__ void ragged(int* out) {
  __shared__ int tile[128];
  if (threadIdx.x >= 40) return;
  tile[threadIdx.x] = threadIdx.x + 100;
  await(2, 64);
  const int value = tile[39 - threadIdx.x];
  out[threadIdx.x] = value + 1000 * __syncthreads_count(value % 3 == 0);
}

// The lanes of a warp come from different branches.
__global__ void apart(int* out) {
  __shared__ int tile[64];
  if (threadIdx.x >= 64) return;
  if (threadIdx.x % 3 == 0) {
    tile[threadIdx.x] = -threadIdx.x;
    asm volatile("barrier.sync 1, 64;" ::: "memory");
    out[threadIdx.x] = tile[63 - threadIdx.x];
  } else {
    tile[threadIdx.x] = 5 * threadIdx.x;
    asm volatile("barrier.sync 1, 64;" ::: "memory");
    out[threadIdx.x] = 2 * tile[(threadIdx.x + 33) % 64];
  }
}

void show(const char* name, void (*kernel)(int*), int blocks, int threads) {
  int* out;
  cudaMallocManaged(&out, blocks * threads * sizeof(int));
  cudaMemset(out, 0, blocks * threads * sizeof(int));
  kernel<<<blocks, threads>>>(out);
  const int status = cudaDeviceSynchronize();
  unsigned digest = 0;
  for (int i = 0; i < blocks * threads; i++) digest = digest * 31 + out[i];
  printf("%s: status %d, %d %d %08x\n", name, status, out[1], out[35], digest);
}

int main() {
  show("relay", relay, 20, 128);
  show("halves", halves, 1, 128);
  show("apart", apart, 1, 96);
  show("ragged", ragged, 1, 100);
}
