// nvcc's pass for the device reads a template's body only when it is used, and needs no commas between asm operands.
#include <cstdio>

#ifdef __CUDA_ARCH__
template <int Factor>
struct Scale {
  static __device__ int used(int value) {
    int product;
    asm("mul.lo.s32 %0, %1, %2;" : "=r"(product) : "r"(value) "r"(Factor));
    return product;
  }
  static __device__ int unused() { return neverDeclared<Factor>(misspelt); }
};
#endif

__global__ void show(int value) {
#ifdef __CUDA_ARCH__
  printf("%d\n", Scale<3>::used(value));
#endif
}

int main() {
  show<<<1, 1>>>(14);
  return cudaDeviceSynchronize();
}
