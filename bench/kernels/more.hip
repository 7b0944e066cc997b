// The workloads of more.cl, line for line in HIP.

extern "C" __global__ void scan(const int* in, int* out) {
  __shared__ int s[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  s[t] = in[i];
  __syncthreads();
  for (int step = 1; step < 256; step *= 2) {
    int before = t >= step ? s[t - step] : 0;
    __syncthreads();
    s[t] += before;
    __syncthreads();
  }
  out[i] = s[t];
}

extern "C" __global__ void transpose(int n, const float* in, float* out) {
  __shared__ float tile[32][33];
  int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int j = ty; j < 32; j += 8) tile[j][tx] = in[(y + j) * n + x + tx];
  __syncthreads();
  for (int j = ty; j < 32; j += 8) out[(x + j) * n + y + tx] = tile[tx][j];
}

extern "C" __global__ void spmv(int n, const int* starts, const int* columns, const float* values, const float* x,
                                float* y) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n) return;
  float sum = 0;
  for (int j = starts[row]; j < starts[row + 1]; j++) sum += values[j] * x[columns[j]];
  y[row] = sum;
}

extern "C" __global__ void search(int n, const int* sorted, const int* keys, int* places) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, key = keys[i], low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (sorted[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  places[i] = low;
}

extern "C" __global__ void hash(int rounds, const unsigned* in, unsigned* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned h = in[i];
  for (int round = 0; round < rounds; round++) {
    h = (h ^ (h >> 16)) * 0x85ebca6bu + round;
    h = ((h << 13) | (h >> 19)) * 0xc2b2ae35u;
  }
  out[i] = h % 1000003u;
}

extern "C" __global__ void orbit(int steps, const double* speeds, double* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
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

extern "C" __global__ void blur(int n, const unsigned char* in, unsigned char* out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, sum = 0;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) sum += in[min(max(y + dy, 0), n - 1) * n + min(max(x + dx, 0), n - 1)];
  }
  out[y * n + x] = sum / 25;
}

extern "C" __global__ void bitonic(const unsigned* in, unsigned* out) {
  __shared__ unsigned s[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  s[t] = in[i];
  __syncthreads();
  for (int k = 2; k <= 256; k *= 2) {
    for (int j = k / 2; j > 0; j /= 2) {
      int other = t ^ j;
      if (other > t) {
        unsigned a = s[t], b = s[other];
        if ((a > b) == ((t & k) == 0)) {
          s[t] = b;
          s[other] = a;
        }
      }
      __syncthreads();
    }
  }
  out[i] = s[t];
}
