// libcu++'s ways for threads to wait for each other, together with its atomics, its hints for caches and its streams.
#include <cuda/annotated_ptr>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/semaphore>
#include <cuda/stream_ref>

#include "common.h"

constexpr int threads = 64, blocks = 2;

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock{1};

struct CountRound {
  int* rounds;
  __device__ void operator()() const noexcept { ++*rounds; }
};

__global__ void meet(const int* in, int* out) {
  using Barrier = cuda::barrier<cuda::thread_scope_block, CountRound>;
  using Latch = cuda::latch<cuda::thread_scope_block>;
  __shared__ Barrier counting;
  __shared__ cuda::barrier<cuda::thread_scope_block> copied;
  __shared__ cuda::atomic<int, cuda::thread_scope_block> signal;
  __shared__ cuda::atomic<float, cuda::thread_scope_block> sum;
  __shared__ alignas(Latch) char forLatch[sizeof(Latch)];
  __shared__ int rounds, staged[threads];
  Latch& latch = *reinterpret_cast<Latch*>(forLatch);
  if (threadIdx.x == 0) {
    init(&counting, threads, CountRound{&rounds});
    init(&copied, threads);
    new (&latch) Latch(threads);
    signal = rounds = 0;
    sum = 0;
  }
  __syncthreads();

  cuda::memcpy_async(&staged[threadIdx.x], in + threadIdx.x, cuda::aligned_size_t<4>(4), copied);
  copied.arrive_and_wait();
  sum.fetch_add(staged[threads - 1 - threadIdx.x]);
  for (int round = 0; round < 3; round++) counting.arrive_and_wait();
  latch.arrive_and_wait();
  if (threadIdx.x == threads - 1) {
    signal = 7;
    signal.notify_all();
  }
  signal.wait(0);

  const cuda::annotated_ptr<const int, cuda::access_property::streaming> streamed(in);
  lock.acquire();
  out[0] += rounds;
  out[1] += int(sum.load());
  out[2] += signal.load() + streamed[1];
  lock.release();
}

int main() {
  const std::vector<int> host = randomInts(threads, 100);
  int total = 0, *out = upload({0, 0, 0});
  for (int value : host) total += value;
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  meet<<<blocks, threads, 0, stream>>>(upload(host), out);
  cuda::stream_ref(stream).wait();
  const int all = blocks * threads;
  report("waiting", download(out, 3), {3 * all, total * all, (7 + host[1]) * all});
}
