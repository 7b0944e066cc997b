// A HIP program that is named as a CUDA one launches by HIP's rules.
#include <hip/hip_runtime.h>

#include "../api/expect.h"

__global__ void nothing() {}

int main() {
  hipLaunchKernelGGL(nothing, 1, 1, 60000, 0);
  OK(hipGetLastError());
  nothing<<<0, 1>>>();
  EQUAL(hipGetLastError(), hipErrorInvalidConfiguration);
  return finish();
}
