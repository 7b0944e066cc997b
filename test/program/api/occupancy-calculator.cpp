// The occupancy calculator, on the description of an A100. NVIDIA's own header gives the same answers.
#include <cuda_occupancy.h>
#include <cuda_runtime.h>

#include "expect.h"

int main() {
  cudaDeviceProp described = {};
  described.major = 8;
  described.warpSize = 32;
  described.multiProcessorCount = 108;
  described.maxThreadsPerBlock = 1024;
  described.maxThreadsPerMultiProcessor = 2048;
  described.regsPerBlock = described.regsPerMultiprocessor = 65536;
  described.sharedMemPerBlock = 48 << 10;
  described.sharedMemPerBlockOptin = 163 << 10;
  described.sharedMemPerMultiprocessor = 164 << 10;
  described.reservedSharedMemPerBlock = 1 << 10;
  cudaFuncAttributes attributes = {};
  attributes.maxThreadsPerBlock = 1024;
  attributes.numRegs = 40;
  attributes.maxDynamicSharedSizeBytes = 48 << 10;
  const cudaOccDeviceProp device = described;
  const cudaOccFuncAttributes kernel = attributes;
  const cudaOccDeviceState state;

  const struct {
    int threads, bytes, blocks, limit;
  } cases[] = {{32, 0, 32, OCC_LIMIT_BLOCKS},
               {256, 0, 6, OCC_LIMIT_REGISTERS},
               {100, 20000, 7, OCC_LIMIT_SHARED_MEMORY},
               {64, 50000, 0, OCC_LIMIT_SHARED_MEMORY}};
  cudaOccResult result;
  for (const auto& each : cases) {
    OK(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, each.threads, each.bytes));
    EQUAL(result.activeBlocksPerMultiprocessor, each.blocks);
    EQUAL(result.limitingFactors, each.limit);
  }
  EQUAL(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, 0, 0), CUDA_OCC_ERROR_INVALID_INPUT);
  int grid, block;
  OK(cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &device, &kernel, &state));
  EQUAL(grid, 216);
  EQUAL(block, 768);
  return finish();
}
