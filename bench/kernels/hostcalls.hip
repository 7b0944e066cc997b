// Each call's argument is the last one's answer, so that calls cannot overlap and the result proves them all.
#include "print-lines.hip"

HIPTS_HOSTCALL(next, int(int value));

extern "C" __global__ void count(int* out, int calls) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int value = thread;
  for (int call = 0; call < calls; call++) value = next(value);
  out[thread] = value;
}
