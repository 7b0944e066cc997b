#include <thrust/device_vector.h>
#include <thrust/tabulate.h>

#include <cstdio>

#if !defined(__NVCC__) || defined(__CUDA__)
#error "After CCCL's headers, a program must still see the macros of nvcc alone"
#endif

int versionForHostCompiler();

int main() {
  thrust::device_vector<int> squares(100);
  thrust::tabulate(squares.begin(), squares.end(), [] __host__ __device__(int i) { return i * i; });
  printf("%d %d\n", int(squares[99]), versionForHostCompiler() == THRUST_VERSION);
}
