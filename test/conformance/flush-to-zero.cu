// nvcc: -ftz=true
// Arithmetic on floats takes a subnormal operand or result as zero. Moves, doubles, 16-bit floats, atomics on shared
// memory and PTX without .ftz keep their subnormals, also in a kernel that flushes others.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <initializer_list>

#define FLUSHED(CASE) \
  CASE(x + y) CASE(x - least) CASE(x * y) CASE(x * y + least) CASE(x / y) CASE(least / x) CASE(-x) CASE(fabsf(x)) CASE(x > 0) \
  CASE(x == 0) CASE(x != y ? x : y) CASE(fmaxf(x, 0)) CASE(fminf(x, y)) CASE(max(x, y)) CASE(fmaf(x, y, least)) CASE(sqrtf(fabsf(x))) \
  CASE(floorf(x)) CASE(ceilf(x)) CASE(__float2int_ru(x)) CASE(__fmul_rn(x, y)) CASE(__fadd_rn(x, y)) CASE(__saturatef(x)) \
  CASE(isinf(logf(fabsf(x)))) CASE(isinf(rsqrtf(x))) CASE(expf(-95 - fabsf(x))) CASE(exp2f(-130 - fabsf(x))) CASE(ldexpf(x, -10)) \
  CASE(sinf(x) == 0) CASE(copysignf(x, y)) CASE(__shfl_xor_sync(0xff, x, 1)) CASE(float(x * 0.3)) CASE(float(y * 1e-30 * 1e-10)) \
  CASE(halve(x, 8 + (y > 9)))
#define KEPT(CASE) \
  CASE(float(x * tiny * 1e300 * 1e10)) CASE(tiny * y > 0) CASE(__fmaf_ieee_rn(x, y, 0)) CASE(__fmul_ru(x, y)) CASE(__fadd_rd(x, -least)) \
  CASE(__double2float_ru(y * 1e-41)) CASE(__bfloat162float(__float2bfloat16(x))) CASE(__bfloat162float(__hadd(brain, brain))) \
  CASE(brain > __float2bfloat16(0)) CASE(__half2float(__hmul(__float2half(y), __float2half(1e-6f)))) CASE(plainSum(x, x)) \
  CASE(sharedSum(x)) CASE(x * y) CASE(x * y + least) CASE(x > 0)

__device__ float halve(float x, int times) {
  for (int round = 0; round < times; round++) x *= 0.5f;
  return x * 256;
}

__device__ float plainSum(float x, float y) {
  asm("add.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}

__device__ float sharedSum(float x) {
  __shared__ float sums[8];
  sums[threadIdx.x] = x;
  atomicAdd(&sums[threadIdx.x], x);
  return sums[threadIdx.x];
}

enum { lanes = 8, mostCases = 40 };
__managed__ float xs[lanes] = {1e-40f, -1e-40f, 1.5e-38f, -1.5e-38f, 0x1p-120f, 0, 4, 1e-39f};
__managed__ float ys[lanes] = {1, 1024, 0.5f, 4, 0x1p-10f, -1e-40f, 1e-40f, 2e-39f};
__managed__ float results[mostCases][lanes];

#define COMPUTE(expression) results[row++][threadIdx.x] = (expression);
#define KERNEL(name, CASES) \
  __global__ void name(float least, double tiny) { \
    const float x = xs[threadIdx.x], y = ys[threadIdx.x]; \
    int row = 0; \
    CASES \
  }
KERNEL(flushes, FLUSHED(COMPUTE))
KERNEL(keeps, const __nv_bfloat16 brain = __float2bfloat16(x); KEPT(COMPUTE))
KERNEL(onlyDoubles, COMPUTE(tiny * y > 0) COMPUTE(x * y))
KERNEL(onlyAssembly, COMPUTE(plainSum(x, x)) COMPUTE(x * y))
KERNEL(onlyAtomics, COMPUTE(sharedSum(x)) COMPUTE(x * y))
KERNEL(onlyBrains, COMPUTE(__bfloat162float(__hadd(__float2bfloat16(x), __float2bfloat16(x)))) COMPUTE(x * y))

void show(void (*kernel)(float, double), std::initializer_list<const char*> names) {
  kernel<<<1, lanes>>>(0x1p-126f, 1e-310);
  cudaDeviceSynchronize();
  int row = 0;
  for (const char* name : names) {
    for (float result : results[row++]) {
      unsigned bits;
      memcpy(&bits, &result, sizeof bits);
      printf("%8x ", result != result ? 0x7fffffff : bits);
    }
    puts(name);
  }
}

int main() {
#define NAME(expression) #expression,
  show(flushes, {FLUSHED(NAME)});
  show(keeps, {KEPT(NAME)});
  show(onlyDoubles, {"double", "beside it"});
  show(onlyAssembly, {"assembly", "beside it"});
  show(onlyAtomics, {"shared atomic", "beside it"});
  show(onlyBrains, {"bfloat16", "beside it"});
}
