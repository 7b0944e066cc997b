// Math functions on doubles. Each thread makes many calls, so that they take nearly all of the time.

extern "C" __global__ void sumOfPow(int count, const double* in, double* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = in[i], sum = 0;
  for (int k = 0; k < count; k++, x += 0.37) sum += pow(x, 3 - 0.1 * x);
  out[i] = sum;
}

extern "C" __global__ void sumOfAtan(int count, const double* in, double* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = in[i], sum = 0;
  for (int k = 0; k < count; k++, x += 0.37) sum += atan(x);
  out[i] = sum;
}

extern "C" __global__ void sumOfSin(int count, const double* in, double* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  double x = in[i], sum = 0;
  for (int k = 0; k < count; k++, x += 0.37) sum += sin(x);
  out[i] = sum;
}
