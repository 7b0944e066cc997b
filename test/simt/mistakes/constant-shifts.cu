// Shifts of one constant by another that is the width or more, which the compiler works out by itself.
#include <cstdio>

#define LOW_BITS(count) ((1u << (count)) - 1)
#define SHOW(expression) printf("%s = %llx\n", #expression, (unsigned long long)(expression))

#if LOW_BITS(4) != 15
#error The preprocessor uses the same macro.
#endif

template <int count>
__host__ __device__ unsigned lowBits() {
  return (1u << count) - 1;
}

__device__ unsigned everyLane = LOW_BITS(32);

__global__ void show(int value) {
  const int width = 32;
  const unsigned mask = (1 << width) - 1;
  SHOW(lowBits<32>());
  SHOW(lowBits<5>());
  SHOW(everyLane);
  SHOW(mask);
  SHOW(value & LOW_BITS(width));
  SHOW(~(~0u << 32));
  SHOW((1ull << 64) - 1);
  SHOW(-8 >> 40);
  SHOW((0xffffffffu >> 32) + 1);
  SHOW((1 << 2 << 30 + 3) + 3);
}

int main() {
  show<<<1, 1>>>(77);
  cudaDeviceSynchronize();
  SHOW(lowBits<32>());
}
