// Launches new kernels on one thread while another loads a plug-in whose constructor launches kernels too.
#include <dlfcn.h>

#include <cstdio>
#include <thread>

__global__ void count(int* total) { atomicAdd(total, 1); }

int main(int, char** argv) {
  int *total, result = 0;
  cudaMalloc(&total, sizeof *total);
  cudaMemset(total, 0, sizeof *total);
  std::thread launcher([=] {
    for (int threads = 1; threads <= 4; threads++) count<<<1, threads>>>(total);
  });
  dlclose(dlopen(argv[1], RTLD_NOW));
  launcher.join();
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d\n", result);
}
