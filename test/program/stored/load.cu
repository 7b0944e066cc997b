// Runs the kernel of module.cu from the module that its argument names.
#include <cuda.h>

#include <cstdio>

int main(int, char** arguments) {
  int* out;
  cudaMallocManaged(&out, 33 * sizeof *out);
  out[32] = 0;
  CUmodule module;
  CUfunction kernel;
  void* parameters[] = {&out};
  if (cuModuleLoad(&module, arguments[1]) || cuModuleGetFunction(&kernel, module, "exchange")) return 1;
  if (cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, parameters, nullptr) || cudaDeviceSynchronize()) return 2;
  printf("%d %d\n", out[0], out[31]);
}
