// Many ways in which threads wait for one another, or reach one warp operation at different times.
// ways-to-wait.expected is what this printed on an NVIDIA H200.

#include <cstdio>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/barrier>
#include <cuda_fp16.h>

namespace cg = cooperative_groups;

__device__ volatile int& fresh(int* word) { return *word; }

__global__ void tilesInDifferentRounds(int* words, int* out) {
  const int t = threadIdx.x;
  auto g = cg::tiled_partition<8>(cg::this_thread_block());
  int r = 0;
  for (int k = 0; k < 3 + words[9]; k++)
    if (k == t % 3) r = cg::reduce(g, t + k, cg::plus<int>()) + cg::inclusive_scan(g, t);
  out[t] = r;
}

__global__ void matchInDifferentRounds(int* words, int* out) {
  const int t = threadIdx.x;
  unsigned r = 0;
  for (int k = 0; k < 4 + words[9]; k++) {
    if (k != t % 4) continue;
    r = __match_any_sync(~0u, t % 5) + __reduce_add_sync(~0u, t * k);
    break;
  }
  out[t] = r;
}

__global__ void asyncBarrierFromThreeBranches(int* words, int* out) {
  const int t = threadIdx.x;
  __shared__ cuda::barrier<cuda::thread_scope_block> b;
  __shared__ int d[64];
  if (t == 0) init(&b, 64);
  __syncthreads();
  if (t % 3 == 0) {
    d[t] = t;
    b.arrive_and_wait();
    out[t] = d[63 - t];
  } else if (t % 3 == 1) {
    d[t] = 2 * t;
    auto k = b.arrive();
    b.wait(std::move(k));
    out[t] = d[63 - t] + 1;
  } else {
    d[t] = -t;
    (void)b.arrive();
  }
}

__device__ __noinline__ int await(int* p) {
  int v;
  while (!(v = fresh(p))) continue;
  return v;
}

__device__ __noinline__ int signal(int* p) {
  fresh(p) = 9;
  return 1;
}

__device__ int (*table[2])(int*) = {await, signal};

__global__ void waitThroughFunctionPointer(int* words, int* out) {
  const int t = threadIdx.x;
  out[t] = table[t == 37](words);
}

__global__ void acquireAndRelease(int* words, int* out) {
  const int t = threadIdx.x;
  int v = 0;
  if (t < 2) {
    do asm volatile("ld.acquire.gpu.global.u32 %0,[%1];" : "=r"(v) : "l"(words + t) : "memory");
    while (!v);
  }
  if (t == 2) asm volatile("st.release.gpu.global.u32 [%0],%1;" ::"l"(words), "r"(3) : "memory");
  if (t == 0) fresh(words + 1) = v + 1;
  out[t] = v;
}

__global__ void stateMachines(int* words, int* out) {
  const int t = threadIdx.x;
  int st = t == 0 ? 0 : t == 1 ? 2 : 4, v = 0;
  for (;;) {
    switch (st) {
      case 0:
        fresh(words) = 1;
        st = 1;
        break;
      case 1:
        if ((v = fresh(words + 1))) st = 4;
        break;
      case 2:
        if (fresh(words)) st = 3;
        break;
      case 3:
        fresh(words + 1) = 7;
        st = 4;
        break;
      default: goto finish;
    }
  }
finish:
  out[t] = v;
}

__global__ void irreducibleWait(int* words, int* out) {
  const int t = threadIdx.x;
  if (t & 1) goto b;
a:
  if (fresh(words) >= 32) goto e;
b:
  if (fresh(words) == t) fresh(words) = t + 1;
  goto a;
e:
  out[t] = fresh(words) >= 32;
}

__global__ void waitInCountingBarrier(int* words, int* out) {
  const int t = threadIdx.x;
  if (t == 0) atomicAdd(words, 1);
  while (!__syncthreads_or(t == 5 && fresh(words) == gridDim.x)) continue;
  out[t] = 1;
}

__global__ void petersonsLock(int* words, int* out) {
  const int t = threadIdx.x;
  if (t < 2) {
    int me = t;
    for (int i = 0; i < 50; i++) {
      fresh(words + me) = 1;
      __threadfence();
      fresh(words + 2) = 1 - me;
      __threadfence();
      while (fresh(words + 1 - me) && fresh(words + 2) == 1 - me) continue;
      __threadfence();
      fresh(out) = fresh(out) + 1;
      __threadfence();
      fresh(words + me) = 0;
    }
  }
}

__global__ void flagsOfEveryType(int* words, int* out) {
  const int t = threadIdx.x;
  volatile float* f = (volatile float*)words;
  volatile char* c = (volatile char*)(words + 1);
  volatile long long* l = (volatile long long*)(words + 2);
  if (t == 0) {
    while (*f < 1.f) continue;
    *c = 1;
  } else if (t == 1) {
    while (!*c) continue;
    *l = 1ll << 40;
  } else if (t == 2) {
    while (!*l) continue;
    out[0] = 5;
  } else if (t == 31)
    *f = 2;
}

__global__ void pollWithHalfAtomics(int* words, int* out) {
  const int t = threadIdx.x;
  __half* h = (__half*)words;
  if (t == 0) {
    while (__half2float(atomicAdd(h, __float2half(0))) == 0) continue;
    out[0] = 1;
  } else if (t == 1)
    atomicAdd(h, __float2half(1));
}

__global__ void ringBetweenLanes(int* words, int* out) {
  const int t = threadIdx.x;
  __shared__ volatile int q[4], head, tail;
  if (t == 0) head = tail = 0;
  __syncthreads();
  if (t == 3) {
    for (int i = 0; i < 100; i++) {
      while (head - tail == 4) continue;
      q[head % 4] = i;
      __threadfence_block();
      head = head + 1;
    }
  }
  if (t == 4) {
    int sum = 0;
    for (int i = 0; i < 100; i++) {
      while (head == tail) continue;
      __threadfence_block();
      sum += q[tail % 4];
      __threadfence_block();
      tail = tail + 1;
    }
    out[0] = sum;
  }
}

__global__ void relayUnderVote(int* words, int* out) {
  const int t = threadIdx.x;
  bool done = false;
  int got = 0;
  while (!__all_sync(~0u, done)) {
    if (!done && (t % 32 == 0 || (got = fresh(words + t - 1)))) {
      fresh(words + t) = got + 1;
      done = true;
    }
  }
  out[t] = fresh(words + t);
}

__global__ void printWhileWaiting(int* words, int* out) {
  const int t = threadIdx.x;
  if (t == 0) {
    int n = 0;
    while (atomicMax(words, 0) == 0) {
      if (++n == 1) printf("w\n");
    }
    out[0] = 1;
  } else if (t == 9)
    atomicMax(words, 4);
}

__global__ void semaphore(int* words, int* out) {
  while (atomicSub(words, 1) <= -3) {
    atomicAdd(words, 1);
    __nanosleep(50);
  }
  atomicAdd(out, 1);
  atomicAdd(words, 1);
}

__global__ void syncwarpInDifferentRounds(int* words, int* out) {
  const int t = threadIdx.x;
  __shared__ int d[32];
  if (t < 32) {
    for (int k = 0, n = 0; n < 3; k++) {
      if ((k + t) % 3) continue;
      d[t] = t + n;
      __syncwarp();
      out[t] += d[31 - t];
      __syncwarp();
      n++;
    }
  }
}

__global__ void ballotMaskOnBothSides(int* words, int* out) {
  const int t = threadIdx.x, group = t % 32 % 3;
  unsigned m = __ballot_sync(~0u, group != 0);
  int r = 0;
  if (group == 1)
    r = __shfl_sync(m, t, 2);
  else if (group == 2)
    r = __shfl_sync(m, t * 2, 1);
  out[t] = r;
}

__global__ void barrierInDifferentRounds(int* words, int* out) {
  const int t = threadIdx.x;
  int n = 0;
  for (int k = 0; n < 2; k++) {
    if ((k + t) % 2) continue;
    n++;
    out[t] += __syncthreads_count(t < 10 + n);
  }
}

__global__ void exitFromEndlessLoop(int* words, int* out) {
  const int t = threadIdx.x;
  if (t == 0) {
    while (true) {
      if (fresh(words)) {
        out[0] = 2;
        asm volatile("exit;");
      }
    }
  }
  if (t == 7) fresh(words) = 1;
}

__global__ void pollPastMemoryClobber(int* words, int* out) {
  const int t = threadIdx.x;
  if (t == 0) {
    while (!words[0]) asm volatile("" ::: "memory");
    out[0] = 1;
  }
  if (t == 40) words[0] = 1;
}

__global__ void firstBlockWaitsForAll(int* words, int* out) {
  const int t = threadIdx.x;
  if (blockIdx.x == 0) {
    if (t == 0) {
      while (fresh(words) < gridDim.x - 1) continue;
      out[0] = 3;
    }
  } else if (t == 0)
    atomicAdd(words, 1);
}

__global__ void pollTwoPlaces(int* words, int* out) {
  const int t = threadIdx.x;
  if (t == 0) {
    for (int tries = 0;; tries++) {
      int v = __ldcg(words + (tries & 1));
      if (v) {
        out[0] = v;
        break;
      }
    }
  } else if (t == 2)
    __stcg(words + 1, 4);
}

__global__ void coalescedGroupOnBothSides(int* words, int* out) {
  const int t = threadIdx.x;
  auto g = cg::coalesced_threads();
  int r;
  if (t % 4 == 0) {
    out[64 + t] = 1;
    r = g.ballot(t & 8);
  } else
    r = g.ballot(t & 1);
  g.sync();
  out[t] = r;
}

__global__ void ticketsByIncrement(int* words, int* out) {
  int ticket = atomicInc((unsigned*)words, 1000);
  while (atomicCAS(words + 1, ticket, ticket) != ticket) continue;
  fresh(out) = fresh(out) + 1;
  __threadfence();
  atomicInc((unsigned*)words + 1, 1000);
}

#define RUN(kernel, blocks) run(#kernel, kernel, blocks)

void run(const char* name, void (*kernel)(int*, int*), int blocks) {
  int* words;
  cudaMallocManaged(&words, 1024 * sizeof(int));
  cudaMemset(words, 0, 1024 * sizeof(int));
  int* out = words + 512;
  kernel<<<blocks, 64>>>(words, out);
  const int status = cudaDeviceSynchronize();
  unsigned digest = 0;
  for (int i = 0; i < 64; i++) digest = digest * 31 + out[i];
  printf("%s: status %d, %d %d, digest %x\n", name, status, out[0], out[1], digest);
  fflush(stdout);
  cudaFree(words);
}

int main() {
  RUN(tilesInDifferentRounds, 1);
  RUN(matchInDifferentRounds, 1);
  RUN(asyncBarrierFromThreeBranches, 1);
  RUN(waitThroughFunctionPointer, 1);
  RUN(acquireAndRelease, 1);
  RUN(stateMachines, 1);
  RUN(irreducibleWait, 1);
  RUN(waitInCountingBarrier, 6);
  RUN(petersonsLock, 1);
  RUN(flagsOfEveryType, 1);
  RUN(pollWithHalfAtomics, 1);
  RUN(ringBetweenLanes, 1);
  RUN(relayUnderVote, 1);
  RUN(printWhileWaiting, 1);
  RUN(semaphore, 1);
  RUN(syncwarpInDifferentRounds, 1);
  RUN(ballotMaskOnBothSides, 1);
  RUN(barrierInDifferentRounds, 1);
  RUN(exitFromEndlessLoop, 1);
  RUN(pollPastMemoryClobber, 1);
  RUN(firstBlockWaitsForAll, 50000);
  RUN(pollTwoPlaces, 1);
  RUN(coalescedGroupOnBothSides, 1);
  RUN(ticketsByIncrement, 5);
}
