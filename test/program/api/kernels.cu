// What the runtime says about a kernel, how many of its blocks fit, and launches with attributes.
#include <cstring>

#include "values.h"

extern "C" __global__ void __launch_bounds__(256) gather(char index, int* out) {
  __shared__ int staged[256];
  staged[threadIdx.x] = blockDim.x;
  __syncthreads();
  *out = staged[index];
}

static void attributes() {
  cudaFuncAttributes read;
  OK(cudaFuncGetAttributes(&read, gather));
  EQUAL(read.sharedSizeBytes, 1024);
  EQUAL(read.maxThreadsPerBlock, 256);
  EQUAL(read.maxDynamicSharedSizeBytes, 47 << 10);
  TRUE(read.numRegs > 0 && read.numRegs <= 255);
  OK(cudaFuncSetAttribute(gather, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
  OK(cudaFuncGetAttributes(&read, gather));
  EQUAL(read.preferredShmemCarveout, 50);
  OK(cudaFuncSetAttribute(gather, cudaFuncAttributePreferredSharedMemoryCarveout, -1));
  EQUAL(cudaFuncSetAttribute(gather, cudaFuncAttributePreferredSharedMemoryCarveout, 101), cudaErrorInvalidValue);
  EQUAL(cudaFuncSetAttribute(gather, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20), cudaErrorInvalidValue);
  OK(cudaFuncSetCacheConfig(gather, cudaFuncCachePreferShared));
  EQUAL(cudaFuncSetCacheConfig(gather, (cudaFuncCache)9), cudaErrorInvalidValue);
  OK(cudaFuncSetSharedMemConfig(gather, cudaSharedMemBankSizeFourByte));
  EQUAL(cudaFuncGetAttributes(&read, (const void*)nullptr), cudaErrorInvalidDeviceFunction);
}

static void signature() {
  const char* name = "";
  size_t offset, bytes;
  cudaFunction_t handle;
  int threads;
  OK(cudaFuncGetName(&name, gather));
  OK(strcmp(name, "gather"));
  OK(cudaFuncGetParamInfo((const void*)gather, 1, &offset, &bytes));
  TRUE(offset == 8 && bytes == 8);
  EQUAL(cudaFuncGetParamInfo((const void*)gather, 2, &offset, &bytes), cudaErrorInvalidValue);
  OK(cudaGetFuncBySymbol(&handle, (const void*)gather));
  OK(cuFuncGetAttribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, handle));
  EQUAL(threads, 256);
}

static void occupancy() {
  int small, large, blocks, threads;
  size_t room;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&small, gather, 64, 0));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&large, gather, 256, 0, cudaOccupancyDefault));
  TRUE(small >= large && large >= 1);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, gather, 2048, 0));
  EQUAL(blocks, 0);
  EQUAL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, gather, 0, 0), cudaErrorInvalidValue);
  EQUAL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, gather, 64, 0, 8), cudaErrorInvalidValue);
  OK(cudaOccupancyMaxPotentialBlockSizeWithFlags(&blocks, &threads, gather, 0, 128, cudaOccupancyDefault));
  TRUE(blocks >= 1 && threads == 128);
  OK(cudaOccupancyAvailableDynamicSMemPerBlock(&room, gather, 1, 64));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, gather, 64, room));
  TRUE(room >= 32 << 10 && blocks >= 1);

  // No block fits that needs more shared memory than its kernel has asked for.
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, gather, 64, 64 << 10));
  EQUAL(blocks, 0);
  OK(cudaFuncSetAttribute(gather, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, gather, 64, 64 << 10));
  TRUE(blocks >= 1);
}

static void launches() {
  int* out = counting(1);
  char index = 1;
  void* arguments[] = {&index, &out};
  cudaLaunchAttribute cooperative = {cudaLaunchAttributeCooperative};
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config = {dim3(1), dim3(32), 0, nullptr, &cooperative, 1};
  OK(cudaLaunchKernelExC(&config, (const void*)gather, arguments));
  EQUAL(at(out), 32);
  config.blockDim = 64;
  OK(cudaLaunchKernelEx(&config, gather, index, out));
  EQUAL(at(out), 64);
  config.gridDim = 1 << 20;
  EQUAL(cudaLaunchKernelExC(&config, (const void*)gather, arguments), cudaErrorCooperativeLaunchTooLarge);
  EQUAL(cudaLaunchKernel(gather, 1, 512, arguments), cudaErrorInvalidValue);
  EQUAL(cudaLaunchKernel(gather, dim3(1, 1 << 16), 32, arguments), cudaErrorInvalidValue);
}

int main() {
  attributes();
  signature();
  occupancy();
  launches();
  return finish();
}
