// `mbarrier` objects in shared memory, through inline PTX and through CUDA's primitives. It needs compute capability 9.0.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include <cstdio>

__device__ unsigned shared(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void waitForParity(__mbarrier_t* barrier, int parity) {
  asm volatile("{.reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done bra again;}"
               ::"r"(shared(barrier)), "r"(parity) : "memory");
}

// One thread steps a barrier through its phases.
__global__ void phases() {
  __shared__ __mbarrier_t barrier;
  __mbarrier_init(&barrier, 5);
  printf("fresh: parity 0 %d, parity 1 %d\n", __mbarrier_test_wait_parity(&barrier, 0), __mbarrier_test_wait_parity(&barrier, 1));
  __mbarrier_token_t token;
  asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;" : "=l"(token) : "r"(shared(&barrier)) : "memory");
  printf("pending %u, over %d\n", __mbarrier_token_pending_count(token), __mbarrier_test_wait(&barrier, token));
  asm volatile("mbarrier.arrive_drop.noComplete.shared.b64 %0, [%1], 2;" : "=l"(token) : "r"(shared(&barrier)) : "memory");
  printf("pending %u, over %d\n", __mbarrier_token_pending_count(token), __mbarrier_test_wait(&barrier, token));
  token = __mbarrier_arrive(&barrier);
  printf("over %d, parity 0 %d\n", __mbarrier_test_wait(&barrier, token), __mbarrier_test_wait_parity(&barrier, 0));
  for (int i = 0; i < 6; i++) {
    token = i == 2 ? __mbarrier_arrive_and_drop(&barrier) : __mbarrier_arrive(&barrier);
    printf("arrival %d: over %d\n", i, __mbarrier_try_wait(&barrier, token, 100));
  }
  asm volatile("mbarrier.arrive.release.cta.b64 _, [%0];" ::"l"(&barrier) : "memory");
  printf("over %d, at most %u\n", __mbarrier_test_wait(&barrier, token), __mbarrier_maximum_count());
  __mbarrier_inval(&barrier);
}

// The first warp copies for the other two, through two buffers.
__global__ void pipeline(const int* in, int* out) {
  __shared__ __mbarrier_t filled[2], emptied[2];
  __shared__ int slots[2][32];
  if (threadIdx.x < 2) __mbarrier_init(&filled[threadIdx.x], 32), __mbarrier_init(&emptied[threadIdx.x], 64);
  __syncthreads();
  int sum = 0;
  for (int round = 0; round < 8; round++) {
    const int stage = round % 2, parity = round / 2 % 2;
    if (threadIdx.x < 32) {
      waitForParity(&emptied[stage], !parity);
      __pipeline_memcpy_async(&slots[stage][threadIdx.x], &in[round * 32 + threadIdx.x], sizeof(int));
      if (stage == 0) {
        asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared(&filled[stage])) : "memory");
      } else {
        __pipeline_arrive_on(&filled[stage]);
        __mbarrier_arrive(&filled[stage]);
      }
    } else {
      waitForParity(&filled[stage], parity);
      sum = sum * 3 + slots[stage][threadIdx.x * 5 % 32];
      __mbarrier_arrive(&emptied[stage]);
    }
  }
  __syncthreads();
  out[blockIdx.x * 96 + threadIdx.x] = sum;
}

// Each round, the upper half of the threads that are left drops out.
__global__ void tournament(int* out) {
  __shared__ __mbarrier_t barrier;
  __shared__ int sums[64];
  if (threadIdx.x == 0) __mbarrier_init(&barrier, 64);
  __syncthreads();
  sums[threadIdx.x] = threadIdx.x * threadIdx.x;
  for (unsigned left = 32; left > 0; left /= 2) {
    if (threadIdx.x >= left) return (void)__mbarrier_arrive_and_drop(&barrier);
    const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token));
    sums[threadIdx.x] += sums[threadIdx.x + left];
  }
  *out = sums[0];
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, 256 * sizeof(int));
  cudaMallocManaged(&out, 4 * 96 * sizeof(int));
  for (int i = 0; i < 256; i++) in[i] = i * 7 % 101;
  phases<<<1, 1>>>();
  pipeline<<<4, 96>>>(in, out);
  cudaDeviceSynchronize();
  unsigned digest = 0;
  for (int i = 0; i < 4 * 96; i++) digest = digest * 31 + out[i];
  printf("pipeline %d %08x\n", out[40], digest);
  tournament<<<1, 64>>>(out);
  const int status = cudaDeviceSynchronize();
  printf("tournament %d\n", *out);
  return status;
}
