// Warps that give one barrier different counts of threads fail their launch.
#include <cstdio>

__global__ void disagree(int threads) {
  asm volatile("bar.sync 1, %0;" ::"r"(threadIdx.x < 32 ? threads - 32 : threads) : "memory");
}

int main() {
  disagree<<<1, 128>>>(128);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
