// The kernels that the runtime's tests share.
__global__ void nothing() {}

__global__ void saxpy(int n, float a, const float* x, float* y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

// Not commutative, so the result shows the order of launches.
__global__ void mix(unsigned* to, const unsigned* from, int n, unsigned salt) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = to[i] * 31 + from[i] + salt;
}

__global__ void step(unsigned* value, unsigned salt) { *value = *value * 31 + salt; }

// Sets *out only after a long chain of dependent work, so that unordered readers would miss it.
__global__ void slowStore(unsigned* out, unsigned value, int rounds) {
  unsigned x = value;
  for (int i = 0; i < rounds; i++) x = (x ^ (x >> 7)) * 2654435761u + 1;
  out[1] = x;
  out[0] = value;
}

__global__ void shape(int* out) {
  atomicAdd(&out[6], 1);
  out[0] = gridDim.x, out[1] = gridDim.y, out[2] = gridDim.z;
  out[3] = blockDim.x, out[4] = blockDim.y, out[5] = blockDim.z;
}

__global__ void reverseShared(int* data, int n) {
  extern __shared__ int staged[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) staged[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = staged[n - 1 - i];
}

__global__ void __launch_bounds__(64) bounded(int* out) { out[threadIdx.x] = 1; }

__global__ void stamp(int* box, int pitchBytes, int slicePitchBytes) {
  char* row = (char*)box + blockIdx.y * slicePitchBytes + blockIdx.x * pitchBytes;
  ((int*)row)[threadIdx.x] = blockIdx.y * 10000 + blockIdx.x * 100 + threadIdx.x;
}

__global__ void throughTable(unsigned* const* table, unsigned value) { *table[threadIdx.x] = value; }

__global__ void poke(unsigned char* bytes, unsigned long long index, unsigned char value) { bytes[index] = value; }

__global__ void wild(unsigned* out, unsigned long long address) { *out = *(volatile unsigned*)address; }

__device__ unsigned counter = 7;
__constant__ float weights[4] = {1, 2, 3, 4};

__global__ void count(unsigned by) { atomicAdd(&counter, by); }

__global__ void weigh(float* out) { out[threadIdx.x] = weights[threadIdx.x] * counter; }
