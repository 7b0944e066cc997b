// Kernels for which lock step cannot be proved safe, so that the generated code must check it.

__device__ int peek(int* word) { return *(volatile int*)word; }

// Keeps a thread busy, with no yield, for a time that is long beside the shortest patience.
__device__ unsigned churn(unsigned value, int rounds) {
  for (int round = 0; round < rounds; round++) value = value * value + 12345;
  return value;
}

// Each thread polls its slot of the block before, and then writes its own, as a radix sort's look-back does.
// The last 32 words count the threads that found their warp whole afterwards.
__global__ void lookBack(int* out) {
  int t = threadIdx.x, before = 0;
  if (blockIdx.x == 0 && churn(t, 5000000) == 7) out[0] = -1;
  if (blockIdx.x > 0 && t % 2 == 0) {
    while ((before = peek(&out[(blockIdx.x - 1) * 32 + t])) == 0) continue;
  }
  unsigned active = __activemask();
  atomicExch(&out[blockIdx.x * 32 + t], before + t + 1);
  atomicAdd(&out[gridDim.x * 32 + t], active == ~0u);
}

// One warp takes a lock, and must leave vector code. The other stays, and both go on to the same barriers.
__global__ void onlyOneWarpLeaves(int* out) {
  __shared__ int lock, total;
  int t = threadIdx.x, kept[5];
  if (t == 0) lock = total = 0;
  for (int i = 0; i < 5; i++) kept[i] = t * i;
  __syncthreads();
  if (t < 32) {
    while (atomicCAS(&lock, 0, 1) != 0) continue;
    __threadfence_block();
    total += t;
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  int odd = __syncthreads_count(t % 2);
  out[t] = 10000 * odd + total + kept[t % 5] + __shfl_xor_sync(~0u, t, 1);
}

// The heap is served by routines that stop, so the scalar code runs on fibres.
__global__ void callsUnderLock(int* out) {
  while (atomicCAS(&out[0], 0, 1) != 0) continue;
  int* cell = (int*)malloc(sizeof(int));
  *(volatile int*)cell = threadIdx.x;
  atomicAdd(&out[1], *(volatile int*)cell);
  free(cell);
  atomicExch(&out[0], 0);
}

// Each lane needs the result of the lane above it, as in a triangular solver without barriers.
__global__ void chainWithinWarp(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, above = 0;
  if (threadIdx.x + 1 < blockDim.x) {
    while ((above = peek(&out[i + 1])) == 0) continue;
  }
  atomicExch(&out[i], above + 1);
}

// HIP's shuffles have no mask, so the whole wave must wait for its first lane, also after it has left vector code.
__global__ void waveWaitsForItsLeader(int* out) {
  int t = threadIdx.x, value = 0;
  while (atomicCAS(&out[64], 0, 1) != 0) continue;
  atomicExch(&out[64], 0);
  if (t >= 32) {
    if (t == 63) {
      while (atomicAdd(&out[65], 0) == 0) continue;
      for (int i = 0; i < 20; i++) __nanosleep(10);
      atomicExch(&out[66], 7);
    }
    return;
  }
  if (t == 0) {
    atomicExch(&out[65], 1);
    while ((value = peek(&out[66])) == 0) continue;
  }
  out[t] = __shfl(value, 0);
}

// A scan as it is written for AMD's waves. With many values live, the compiler would choose narrow vectors.
template <int Rows>
__device__ int scanInStep(int limit) {
  __shared__ double sums[Rows][32];
  int t = threadIdx.x;
  for (int row = 0; row < Rows; row++) sums[row][t] = 1;
  __threadfence_block();
  for (int step = 1; step < limit; step *= 2) {
    double lower[Rows];
    for (int row = 0; row < Rows; row++) lower[row] = t >= step ? sums[row][t - step] : 0;
    __threadfence_block();
    for (int row = 0; row < Rows; row++) sums[row][t] += lower[row];
    __threadfence_block();
  }
  return sums[Rows - 1][t];
}

__global__ void waveInStep(int* out, int limit) { out[threadIdx.x] = scanInStep<8>(limit); }

// Here one statement reads and writes, which is right because every lane reads before any writes.
__global__ void waveInStepWithOneFence(int* out, int limit) {
  int t = threadIdx.x;
  out[t] = 1;
  for (int step = 1; step < limit; step *= 2) {
    __threadfence_block();
    if (t >= step) out[t] += out[t - step];
  }
}

// A barrier for the whole grid with no cooperative launch. It ends on a GPU that can hold all of the blocks.
__global__ void moreBlocksThanAreResident(int* out) {
  if (threadIdx.x == 0) {
    atomicAdd(&out[0], 1);
    while (peek(&out[0]) < gridDim.x) continue;
    atomicAdd(&out[1], 1);
  }
}

// The count of rounds must not be taken for a proof that the loop ends by itself.
__global__ void relayWithTimeout(int* out) {
  __shared__ int seen;
  if (threadIdx.x == 0) atomicAdd(&out[0], 1);
  for (int round = 0; round < 2000000000; round++) {
    __syncthreads();
    if (threadIdx.x == 0) seen = peek(&out[0]);
    __syncthreads();
    if (seen == gridDim.x) break;
  }
  if (threadIdx.x == 1) atomicAdd(&out[1], seen);
}

// Nor must the counter of the loop around it.
__global__ void relayInEachPhase(int* out, int phases) {
  __shared__ int seen;
  for (int goal = gridDim.x; goal <= phases * gridDim.x; goal += gridDim.x) {
    if (threadIdx.x == 0) atomicAdd(&out[0], 1);
    do {
      __syncthreads();
      if (threadIdx.x == 0) seen = peek(&out[0]);
      __syncthreads();
    } while (seen < goal);
  }
}

__device__ int awaitByRecursion(int* flag) { return peek(flag) ? peek(flag) : awaitByRecursion(flag); }

__global__ void pollsByRecursion(int* out) {
  if (threadIdx.x == 0) out[1] = awaitByRecursion(out);
  if (threadIdx.x == 33) atomicExch(out, 4);
}

// Nothing here is atomic or volatile, but a GPU's compiler cannot hoist the load either.
__global__ void pollsPastSyncwarp(int* out) {
  __shared__ int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x >= 32) {
    flag = 3;
  } else {
    while (flag == 0) __syncwarp();
    out[0] = flag;
  }
}

// `atomicInc` is a retry loop, which ends by itself. The loop around it does not.
__global__ void pollsByRetrying(int* out) {
  if (threadIdx.x == 0) {
    while (atomicInc((unsigned*)&out[0], 0) == 0) continue;
    out[1] = 1;
  }
  if (threadIdx.x == 1) atomicExch(&out[0], 5);
}
