// Fifty different kernels of the usual kinds, each of which is launched once.
#include <cstdio>

constexpr int count = 256;

#define MAP(name, seed)                                                  \
  __global__ void map##name(float* out, const float* in) {               \
    const int index = blockIdx.x * blockDim.x + threadIdx.x;             \
    if (index < count) out[index] = seed * in[index] + sqrtf(in[index]); \
  }
#define STENCIL(name, seed)                                                                            \
  __global__ void stencil##name(float* out, const float* in) {                                         \
    float sum = 0;                                                                                     \
    for (int step = -seed; step <= seed; step++) sum += in[min(max((int)threadIdx.x + step, 0), 255)]; \
    out[threadIdx.x] = sum / (2 * seed + 1);                                                           \
  }
#define REDUCE(name, seed)                                                   \
  __global__ void reduce##name(float* out, const float* in) {                \
    __shared__ float sums[count];                                            \
    sums[threadIdx.x] = in[threadIdx.x] + seed;                              \
    for (int half = count / 2; half > 0; half /= 2) {                        \
      __syncthreads();                                                       \
      if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half]; \
    }                                                                        \
    if (threadIdx.x == 0) out[0] = sums[0];                                  \
  }
#define SHUFFLE(name, seed)                                                               \
  __global__ void shuffle##name(float* out, const float* in) {                            \
    float value = in[threadIdx.x] * seed;                                                 \
    for (int lane = 16; lane > 0; lane /= 2) value += __shfl_down_sync(~0u, value, lane); \
    if (threadIdx.x % 32 == 0) atomicAdd(out, value);                                     \
  }
#define ITERATE(name, seed)                                                           \
  __global__ void iterate##name(float* out, const float* in) {                        \
    float value = in[threadIdx.x];                                                    \
    for (int step = 0; step < 4 * seed && value < 100; step++) value += expf(-value); \
    out[threadIdx.x] = value;                                                         \
  }

#define TEN(APPLY) \
  APPLY(A, 1)      \
  APPLY(B, 2) APPLY(C, 3) APPLY(D, 4) APPLY(E, 5) APPLY(F, 6) APPLY(G, 7) APPLY(H, 8) APPLY(I, 9) APPLY(J, 10)
#define DEFINE(name, seed) \
  MAP(name, seed) STENCIL(name, seed) REDUCE(name, seed) SHUFFLE(name, seed) ITERATE(name, seed)
#define LIST(name, seed) map##name, stencil##name, reduce##name, shuffle##name, iterate##name,

TEN(DEFINE)

int main() {
  void (*const kernels[])(float*, const float*) = {TEN(LIST)};
  float* data;
  cudaMalloc(&data, 2 * count * sizeof(float));
  cudaMemset(data, 0, 2 * count * sizeof(float));
  for (const auto kernel : kernels) kernel<<<1, count>>>(data, data + count);
  return cudaDeviceSynchronize();
}
