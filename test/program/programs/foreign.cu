// For NVIDIA's nvcc to build. It prints the status of an allocation, and of each way to use its device code.
#include <cstdio>

__device__ int counter;
__global__ void count() { counter++; }

int main() {
  void* memory;
  const int allocated = cudaMalloc(&memory, 4);
  count<<<1, 1>>>();
  const int launched = cudaGetLastError();
  const int launchedByCall = cudaLaunchKernel(count, 1, 1, nullptr);
  printf("%d %d %d %d\n", allocated, launched, launchedByCall, cudaGetSymbolAddress(&memory, counter));
}
