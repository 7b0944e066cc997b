// Floating-point atomics add one value at a time. Those on floats flush subnormals in global memory and keep them in
// shared memory, however the pointer was made. No result here depends on the order of the threads.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

enum Way { sameAddress, usesResult, ownAddress, inShared, eitherInShared, eitherInGlobal, ways };

template <class Real>
__global__ void add(Real* global, Real start, Real amount, int adders, bool no) {
  __shared__ Real shared[2];
  const int lane = threadIdx.x;
  if (lane == 0) {
    for (int way = 0; way < ways; way++) global[way] = start;
    shared[0] = shared[1] = start;
  }
  __syncthreads();
  if (lane < adders) {
    atomicAdd(&global[sameAddress], amount);
    global[ways + lane] = atomicAdd(&global[usesResult], amount);
    atomicAdd(&global[ownAddress + lane * no], amount);
    atomicAdd(&shared[0], amount);
    atomicAdd(no ? global : &shared[1], amount);
    atomicAdd(no ? shared : &global[eitherInGlobal], amount);
  }
  __syncthreads();
  if (lane == 0) global[inShared] = shared[0], global[eitherInShared] = shared[1];
}

template <class Real>
void show(const char* title, Real start, Real amount, int adders) {
  Real* results;
  cudaMallocManaged(&results, (ways + 64) * sizeof(Real));
  add<<<1, 64>>>(results, start, amount, adders, false);
  cudaDeviceSynchronize();
  printf("%s:", title);
  for (int way = 0; way < ways; way++) printf(" %a", double(results[way]));
  printf("\n");
  cudaFree(results);
}

__global__ void inAssembly(unsigned* words, float tiny) {
  __shared__ float shared;
  if (threadIdx.x == 0) shared = 0;
  __syncthreads();
  asm volatile("red.shared.add.f32 [%0], %1;" ::"r"(unsigned(__cvta_generic_to_shared(&shared))), "f"(tiny) : "memory");
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(words + 1), "f"(tiny) : "memory");
  asm volatile("red.add.noftz.f16 [%0], %1;" ::"l"(words + 2), "h"((unsigned short)3) : "memory");
  asm volatile("{.reg .b32 old; atom.add.noftz.f16x2 old, [%0], %1;}" ::"l"(words + 3), "r"(0x2e660001) : "memory");
  __syncthreads();
  if (threadIdx.x == 0) words[0] = __float_as_uint(shared);
}

int main() {
  show("each is too small to count", 0x1p24f, 1.0f, 64);
  show("each is rounded", 1.0f, 0.1f, 45);
  show("their sum would overflow", -3e38f, 3e38f, 2);
  show("subnormal amounts", 0.0f, 1e-40f, 64);
  show("a subnormal start", -1e-40f, -0.0f, 5);
  show("a subnormal on the way", -0x1.8p-126f, 0x1p-126f, 3);
  show("negative zeros", -0.0f, -0.0f, 7);
  show("zeros of both signs", -0.0f, 0.0f, 7);
  show("doubles too small to count", 0x1p53, 1.0, 64);
  show("subnormal doubles", 0.0, 1e-310, 45);
  show("halves", __half(2048), __half(1), 64);
  show("subnormal halves", __half(0), __half(1e-7f), 45);
  show("subnormal bfloat16s", __nv_bfloat16(0), __nv_bfloat16(1e-40f), 45);
  unsigned* words;
  cudaMallocManaged(&words, 16);
  memset(words, 0, 16);
  inAssembly<<<1, 40>>>(words, 1e-40f);
  cudaDeviceSynchronize();
  printf("%x %x %x %x\n", words[0], words[1], words[2], words[3]);
}
