// Address spaces, fused minima and maxima, and the built-in variables by reference.
#include <cstdio>
#include <cuda_fp16.h>

__device__ int inGlobal[4];
__constant__ int inConstant[4];

struct Arguments {
  int values[2];
};

__device__ __forceinline__ void describe(const char* name, const void* p) {
  printf("%s: %u%u%u%u\n", name, __isGlobal(p), __isShared(p), __isConstant(p), __isLocal(p));
}

__device__ __noinline__ const unsigned& larger(const unsigned& a, const unsigned& b) { return a > b ? a : b; }

__global__ void show(int* allocated, int one) {
  __shared__ int inShared[4];
  extern __shared__ int inDynamic[];
  int local[4] = {};
  if (threadIdx.x != 2) return;
  describe("allocated", allocated);
  describe("global", inGlobal + one);
  describe("shared", inShared + 3);
  describe("dynamic", inDynamic + one);
  describe("constant", inConstant + one);
  describe("local", local + one);
  describe("chosen", one ? inShared : allocated);

  bool first, high, low;
  printf("%d %u %x %x\n", __vimax3_s32(-one, -7, -3), __vimin3_u32(9, -one, 4), __vimax3_s16x2(0xffff0005, 0x00018000, one),
         __vimin3_u16x2(0xffff0005, 0x00028000, 0x00030007));
  printf("%d %x %x\n", __viaddmax_s32_relu(-5, one, -9), __viaddmin_s16x2(0x7ffeffff, 0x00010002, 0x70000004),
         __vimin_s16x2_relu(0xffff0005, 0x00010003));
  const int least = __vibmin_s32(one, 1, &first);
  const unsigned most = __vibmax_s16x2(0x0001ffff, 0x00000001, &high, &low);
  printf("%d %d, %x %d %d\n", least, first, most, high, low);
  printf("%x %d\n", __nv_bswap32(0x01020300 + one), __half2char_rz(__float2half(-300.5f * one)));

  const uint3 copy = threadIdx;
  printf("%u %u %u %d\n", larger(threadIdx.x, blockDim.y), larger(threadIdx.y, blockDim.x), copy.x, warpSize);
}

int main() {
  int* allocated;
  cudaMalloc(&allocated, 16);
  show<<<1, 4, 16>>>(allocated, 1);
  return cudaDeviceSynchronize();
}
