// Conversions of NaN and of values out of range, from each floating-point type to each integer type.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdio>

template <class Real>
__device__ void showNarrowCasts(const char* name, Real x) {
  const short implicit = x;
  printf("  %s: %x %x %x %x %x\n", name, (signed char)x & 0xff, (unsigned char)x, implicit & 0xffff, (short)x & 0xffff, (unsigned short)x);
}

#define SHOW(from, x) \
  printf("  " #from ": %x %x %llx %llx\n", __##from##2int_rn(x), __##from##2uint_ru(x), __##from##2ll_rd(x), __##from##2ull_rz(x))

__global__ void convert(double x) {
  const float single = x;
  const __half half = x;
  const __nv_bfloat16 brain = x;
  printf("%g\n", x);
  showNarrowCasts("double", x);
  showNarrowCasts("float", single);
  showNarrowCasts("half", half);
  showNarrowCasts("bfloat16", brain);
  SHOW(double, x);
  SHOW(float, single);
  SHOW(half, half);
  SHOW(bfloat16, brain);
  printf("  short: %x %x %x %x\n", __half2short_rn(half) & 0xffff, __half2ushort_rd(half), __bfloat162short_ru(brain) & 0xffff, __bfloat162ushort_rz(brain));
  printf("  rounded: %lx %lx %llx %llx\n", lrintf(single), lroundf(single), llrint(x), llround(x));
}

__device__ int throughCall(float x) { return x; }

// The compiler knows these operands.
__global__ void constants() {
  printf("%x %x %x %x %x %x\n", (int)5e9f, (unsigned)-1.0f, (int)NAN, (unsigned char)300.0f, (int)-1e20, (short)1e6f);
  printf("%x %llx %llx %x %x\n", (int)(double)NAN, (long long)NAN, (unsigned long long)INFINITY, throughCall(5e9f), (int)INFINITY + 1u);
}

// Each lane converts another value.
__global__ void inLanes(const double* values, unsigned long long* sums) {
  const double x = values[threadIdx.x];
  sums[threadIdx.x] = (long long)float(x) + 3ull * (unsigned)x + 5ull * (int)x + 7ull * (int)float(x) + 11 * (unsigned long long)x;
}

int main() {
  const double values[] = {NAN, INFINITY, -INFINITY, -0.75, -3.5, 200.5, -200.5, 40000, -40000, 0x1p31, -3e9, 0x1p32, 0x1p63, -1e19, 0x1p64};
  const int count = sizeof values / sizeof *values;
  for (double x : values) convert<<<1, 1>>>(x);
  constants<<<1, 1>>>();
  double* given;
  unsigned long long* sums;
  cudaMallocManaged(&given, sizeof values);
  cudaMallocManaged(&sums, count * sizeof *sums);
  memcpy(given, values, sizeof values);
  inLanes<<<1, count>>>(given, sums);
  cudaDeviceSynchronize();
  for (int index = 0; index < count; index++) printf("%llx\n", sums[index]);
}
