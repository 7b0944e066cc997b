// nvcc: -ftz=false --use_fast_math
// Fast math turns some functions and division into intrinsics, which have special cases of their own. A flag that it
// implies can still be given the other way.
#include <cstdio>

#define SHOW(expression) printf("%s = %.3g\n", #expression, float(expression))

__global__ void show(float zero, float two, float huge, float tiny, float infinity) {
  SHOW(tiny + tiny);
  SHOW(huge / (huge + zero));
  SHOW(two / -huge);
  SHOW(isnan(infinity / huge));
  SHOW(fdividef(huge + zero, huge));
  SHOW(__fdiv_rn(huge + zero, huge));
  SHOW(double(huge + zero) / huge);
  SHOW(isnan(powf(-two, two)));
  SHOW(isnan(pow(-two, two)));
  SHOW(isnan(powf(zero, zero)));
  SHOW(powf(two, two));
  SHOW(pow(-two, 3));
  SHOW(pow(-double(two), 2.0));
  SHOW(tanf(two));
  SHOW(isinf(two / zero) + 2 * isfinite(infinity) + 4 * isnan(infinity - infinity));
}

int main() {
  show<<<1, 1>>>(0, 2, 0x1p127f, 1e-40f, INFINITY);
  return cudaDeviceSynchronize();
}
