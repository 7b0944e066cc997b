// A small whole program: one allocation, one launch, one copy.
#include <cstdio>

#ifndef VALUE
#define VALUE 1
#endif

__global__ void fill(int* values) { values[threadIdx.x] = threadIdx.x + VALUE; }

int main() {
  int *values, last = 0;
  cudaMalloc(&values, 32 * sizeof(int));
  fill<<<1, 32>>>(values);
  cudaMemcpy(&last, values + 31, sizeof last, cudaMemcpyDeviceToHost);
  return last != 31 + VALUE;
}
