// Eight workloads of other kinds, for the OpenCL runtimes. more.hip has the same in HIP.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void scan(global const int* in, global int* out) {
  local int s[256];
  int t = get_local_id(0), i = get_global_id(0);
  s[t] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 1; step < 256; step *= 2) {
    int before = t >= step ? s[t - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    s[t] += before;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = s[t];
}

kernel void transpose(int n, global const float* in, global float* out) {
  local float tile[32][33];
  int tx = get_local_id(0), ty = get_local_id(1), x = get_group_id(0) * 32, y = get_group_id(1) * 32;
  for (int j = ty; j < 32; j += 8) tile[j][tx] = in[(y + j) * n + x + tx];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = ty; j < 32; j += 8) out[(x + j) * n + y + tx] = tile[tx][j];
}

kernel void spmv(int n, global const int* starts, global const int* columns, global const float* values,
                 global const float* x, global float* y) {
  int row = get_global_id(0);
  if (row >= n) return;
  float sum = 0;
  for (int j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
  y[row] = sum;
}

kernel void search(int n, global const int* sorted, global const int* keys, global int* places) {
  int i = get_global_id(0), key = keys[i], low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < key) low = middle + 1;
    else high = middle;
  }
  places[i] = low;
}

kernel void hash(int rounds, global const uint* in, global uint* out) {
  int i = get_global_id(0);
  uint h = in[i];
  for (int round = 0; round < rounds; round++) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu + round;
    h = ((h << 13) | (h >> 19)) * 0xc2b2ae35u;
  }
  out[i] = h % 1000003u;
}

kernel void orbit(int steps, global const double* speeds, global double* out) {
  int i = get_global_id(0);
  double x = 1, y = 0, vx = 0, vy = speeds[i];
  for (int step = 0; step < steps; step++) {
    double r2 = x * x + y * y, pull = 0.01 / (r2 * sqrt(r2));
    vx -= x * pull;
    vy -= y * pull;
    x += 0.01 * vx;
    y += 0.01 * vy;
  }
  out[i] = x + y;
}

kernel void blur(int n, global const uchar* in, global uchar* out) {
  int x = get_global_id(0), y = get_global_id(1), sum = 0;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) sum += in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
  }
  out[y * n + x] = sum / 25;
}

kernel void bitonic(global const uint* in, global uint* out) {
  local uint s[256];
  int t = get_local_id(0), i = get_global_id(0);
  s[t] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 2; k <= 256; k *= 2) {
    for (int j = k / 2; j > 0; j /= 2) {
      int other = t ^ j;
      if (other > t) {
        uint a = s[t], b = s[other];
        if ((a > b) == ((t & k) == 0)) {
          s[t] = b;
          s[other] = a;
        }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[i] = s[t];
}
