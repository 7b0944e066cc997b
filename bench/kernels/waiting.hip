// Kernels whose threads wait for other threads. Each leaves the number of blocks in `words[1]`.

__device__ int peek(int* word) { return *(volatile int*)word; }

// The shape of a single-pass radix sort. After some work, each thread publishes a count, adds up those of earlier
// blocks until it finds a total, and publishes its own total.
__global__ void lookBack(int* words, int* data) {
  constexpr int isCount = 1 << 29, isTotal = 1 << 30;
  __shared__ int tile[256], ticket;
  int t = threadIdx.x;
  if (t == 0) ticket = atomicAdd(&words[0], 1);
  __syncthreads();
  int block = ticket, *slots = words + 256 + t, total = 1;
  unsigned value = data[block * 256 + t];
  for (int step = 1; step <= 16; step++) value = __shfl_xor_sync(~0u, value, step) * 3 + t;
  *(volatile int*)&slots[block * 256] = total | isCount;
  for (int before = block - 1; before >= 0; before--) {
    int seen;
    while ((seen = peek(&slots[before * 256])) == 0) continue;
    total += seen % isCount;
    if (seen & isTotal) break;
  }
  *(volatile int*)&slots[block * 256] = total | isTotal;
  tile[t] = total;
  __syncthreads();
  for (int step = 0; step < 16; step++) value = value * 5 + tile[(t + step) % 256];
  data[block * 256 + t] = value;
  if (t == 0 && block == gridDim.x - 1) words[1] = total;
}

// Every thread takes one lock, so every warp leaves vector code.
__global__ void oneLock(int* words, int*) {
  while (atomicCAS(&words[0], 0, 1) != 0) continue;
  __threadfence();
  if (threadIdx.x == 0) *(volatile int*)&words[1] += 1;
  __threadfence();
  atomicExch(&words[0], 0);
}
