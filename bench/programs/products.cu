// Multiplies two matrices with the textbook's tiles of floats, and with `ldmatrix` and `mma.sync` on halves.
// Prints each one's best rate in GFLOP/s, as JSON, and fails if their results differ.
#include <cuda_fp16.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

constexpr int size = 1024;

__global__ void tiled(const float* a, const float* b, float* c) {
  __shared__ float left[32][32], right[32][32];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 32 + y, column = blockIdx.x * 32 + x;
  float sum = 0;
  for (int first = 0; first < size; first += 32) {
    left[y][x] = a[row * size + first + x];
    right[y][x] = b[(first + y) * size + column];
    __syncthreads();
    for (int k = 0; k < 32; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * size + column] = sum;
}

#define LOAD_MATRICES(modifier, x, row)                                                    \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" modifier ".shared.b16 {%0,%1,%2,%3}, [%4];" \
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])                            \
               : "r"(unsigned(__cvta_generic_to_shared(row)))                              \
               : "memory")

__device__ void multiply(float (&d)[4], const unsigned (&a)[4], const unsigned* b) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

// A block has 64 by 64 results, and each of its four warps 32 by 32. The tiles are padded, as they would be for a GPU.
__global__ void tensor(const __half* a, const __half* b, float* c) {
  __shared__ __align__(16) __half left[64][32 + 8], right[32][64 + 8];
  const int lane = threadIdx.x % 32, top = threadIdx.x / 64 * 32, start = threadIdx.x / 32 % 2 * 32;
  a += blockIdx.y * 64 * size, b += blockIdx.x * 64, c += blockIdx.y * 64 * size + blockIdx.x * 64;
  float sums[2][4][4] = {};
  for (int first = 0; first < size; first += 32) {
    for (int i = threadIdx.x; i < 256; i += 128) {
      *(uint4*)&left[i / 4][i % 4 * 8] = *(const uint4*)&a[i / 4 * size + first + i % 4 * 8];
      *(uint4*)&right[i / 8][i % 8 * 8] = *(const uint4*)&b[(first + i / 8) * size + i % 8 * 8];
    }
    __syncthreads();
    for (int k = 0; k < 32; k += 16) {
      unsigned rows[2][4], columns[2][4];
#pragma unroll
      for (int i = 0; i < 2; i++) {
        LOAD_MATRICES("", rows[i], &left[top + 16 * i + lane % 16][k + lane / 16 * 8]);
        LOAD_MATRICES(".trans", columns[i], &right[k + lane % 16][start + 16 * i + lane / 16 * 8]);
      }
#pragma unroll
      for (int i = 0; i < 8; i++) multiply(sums[i / 4][i % 4], rows[i / 4], &columns[i % 4 / 2][i % 2 * 2]);
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 32; i++) {
    const int row = top + i / 16 * 16 + i % 4 / 2 * 8 + lane / 4, column = start + i / 4 % 4 * 8 + lane % 4 * 2 + i % 2;
    c[row * size + column] = sums[i / 16][i / 4 % 4][i % 4];
  }
}

template <class Launch>
double rateOf(Launch launch) {
  const auto start = std::chrono::steady_clock::now();
  launch();
  cudaDeviceSynchronize();
  return 2.0 * size * size * size / std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

int main() {
  constexpr int count = size * size;
  float *floats, *results;
  __half* halves;
  cudaMallocManaged(&floats, 2 * count * sizeof(float));
  cudaMallocManaged(&halves, 2 * count * sizeof(__half));
  cudaMallocManaged(&results, 2 * count * sizeof(float));
  // Small integers make both results exact.
  for (unsigned i = 0; i < 2 * count; i++) halves[i] = floats[i] = int(i * 2654435761u >> 28) - 8;

  double plain = 0, mma = 0;
  for (int round = 0; round < 9; round++) {
    plain = std::max(
        plain, rateOf([=] { tiled<<<dim3(size / 32, size / 32), dim3(32, 32)>>>(floats, floats + count, results); }));
    mma = std::max(
        mma, rateOf([=] { tensor<<<dim3(size / 64, size / 64), 128>>>(halves, halves + count, results + count); }));
  }
  printf("{\"tiled\": %g, \"mma\": %g}\n", plain, mma);
  return cudaGetLastError() || !std::equal(results, results + count, results + count);
}
