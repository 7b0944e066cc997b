// The host's versions of CUDA's own math functions, and the functions that take a rounding mode as an argument.
#include <cstdio>

__global__ void rounded(double third) {
  printf("%d %d %u %lld %llu\n", double2int(-2.5 - third), double2int(-2.5, cudaRoundMinInf), double2uint(third, cudaRoundPosInf),
         double2ll(2.5, cudaRoundNearest), double2ull(9.9));
  printf("%a %a %a\n", dadd(1, third, cudaRoundPosInf), dsub(1, third / 64, cudaRoundZero), dmul(third, third));
  printf("%a %a %a\n", fma(third, third, 1.0, cudaRoundPosInf), ll2double(~0ull >> 1, cudaRoundZero), ull2double(~0ull));
  printf("%g %g %g\n", int2double(-3), uint2double(~0u), float2double(0.5f));
}

__global__ void vote() {
  const int count = syncthreads_count(threadIdx.x % 3 == 0);
  const bool all = syncthreads_and(threadIdx.x < 39), any = syncthreads_or(threadIdx.x == 39);
  if (threadIdx.x == 0) printf("%d %d %d\n", count, all, any);
}

int main(int count, char**) {
  const float x = 0.25f * count;
  double sine, cosine;
  float first, second;
  sincospi(0.5 * count, &sine, &cosine);
  sincospif(x, &first, &second);
  printf("%g %g %.5f %.5f\n", sine, fabs(cosine), first, second);
  sincos(x, &first, &second);
  printf("%.5f %.5f %.5f %.5f %.5f %.5f\n", first, second, rsqrt(x), normcdf(x), exp10(x), jn(2, x));
  printf("%zu %zu %zu %zu\n", sizeof rsqrt(x), sizeof erfinv(x), sizeof j0(x), sizeof exp10(2.0));
  rounded<<<1, 1>>>(1.0 / 3);
  vote<<<1, 40>>>();
  return cudaDeviceSynchronize();
}
