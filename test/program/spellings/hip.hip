#include <hip/hip_runtime.h>

static __global__ void nothing() {}

hipError_t launchNothingInHip(hipStream_t stream) {
  nothing<<<0, 1, 0, stream>>>();
  return hipGetLastError();
}

int warpSizeOf(const hipDeviceProp_t& properties) { return properties.warpSize; }
