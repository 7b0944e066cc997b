// The workloads of functions.hip, line for line in OpenCL C.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void sumOfPow(int count, global const double* in, global double* out) {
  int i = get_global_id(0);
  double x = in[i], sum = 0;
  for (int k = 0; k < count; k++, x += 0.37) sum += pow(x, 3 - 0.1 * x);
  out[i] = sum;
}

kernel void sumOfAtan(int count, global const double* in, global double* out) {
  int i = get_global_id(0);
  double x = in[i], sum = 0;
  for (int k = 0; k < count; k++, x += 0.37) sum += atan(x);
  out[i] = sum;
}

kernel void sumOfSin(int count, global const double* in, global double* out) {
  int i = get_global_id(0);
  double x = in[i], sum = 0;
  for (int k = 0; k < count; k++, x += 0.37) sum += sin(x);
  out[i] = sum;
}
