// So many threads take so many locks that the checker runs out of its budget for tracking the order among them.
#include <cstdio>

enum { LOCKS = 4096, THREADS = 65536 };

__device__ int locks[LOCKS], counts[LOCKS];

__global__ void countUnderLocks() {
  unsigned state = blockIdx.x * blockDim.x + threadIdx.x;
  for (int round = 0; round < 2; round++) {
    state = (state ^ state >> 15) * 2654435761u + 1;
    const unsigned chosen = state >> 20;
    while (atomicCAS(&locks[chosen], 0, 1) != 0) continue;
    __threadfence();
    counts[chosen]++;
    __threadfence();
    atomicExch(&locks[chosen], 0);
  }
}

int main() {
  countUnderLocks<<<THREADS / 256, 256>>>();
  int results[LOCKS], sum = 0;
  cudaMemcpyFromSymbol(results, counts, sizeof results);
  for (int count : results) sum += count;
  printf("%d\n", sum);
}
