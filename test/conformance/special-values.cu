// nvcc: -fmad=false
// Signs of zero and NaN, the special cases that CUDA's guide gives for intrinsics, and products that must not be fused.
#include <cuda_fp16.h>

#include <cstdio>

#define SHOW(expression) printf("%s = %a\n", #expression, expression)

__global__ void show(float zero, float minusZero, float one, float infinity, float nan, float huge) {
  printf("%f %f %f %f\n", zero / zero, infinity - infinity, sqrtf(-one), logf(-one));
  SHOW(fminf(zero, minusZero));
  SHOW(fminf(minusZero, zero));
  SHOW(fmaxf(zero, minusZero));
  SHOW(fmaxf(minusZero, zero));
  SHOW(fmaxf(minusZero, 0));
  SHOW(fminf(0, minusZero));
  SHOW(fminf(zero, -0.0f));
  SHOW(fmaxf(zero, -0.0f));
  SHOW(fmaxf(nan, 0));
  SHOW(fminf(nan, -one));
  SHOW(fmin(double(zero), double(minusZero)));
  SHOW(max(double(minusZero), double(zero)));
  SHOW(__saturatef(nan));
  SHOW(__saturatef(minusZero));
  SHOW(__fdividef(huge * one, huge));
  SHOW(__fdividef(one, -huge));
  SHOW(__fdividef(infinity, huge));
  SHOW(fdividef(huge * one, huge));
  SHOW(__powf(-2 * one, 2 * one));
  SHOW(__powf(one, infinity));
}

__global__ void unfused(float a, float c) {
  float product, sum;
  asm("mul.f32 %0, %1, %1;" : "=f"(product) : "f"(a));
  asm("add.f32 %0, %1, %2;" : "=f"(sum) : "f"(product), "f"(c));
  SHOW(sum);
  SHOW(a * a + c);
}

int main() {
  show<<<1, 1>>>(0.0f, -0.0f, 1, INFINITY, NAN, 0x1p127f);
  unfused<<<1, 1>>>(1 + 0x1p-12f, -1 - 0x1p-11f);
  return cudaDeviceSynchronize();
}
