// hipCUB and Thrust under HIP's names, with HIP's types for streams and statuses.
#include <hip/hip_runtime.h>

// Portable programs spell HIP's API in CUDA's words.
#define cudaMalloc hipMalloc
#define cudaDeviceGetAttribute hipDeviceGetAttribute

#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/system/hip/execution_policy.h>

#include <cstdio>
#include <hipcub/hipcub.hpp>

#if defined(HIPTS_HIPCC) && (defined(__CUDACC__) || defined(__CUDA_ARCH__))
#error "After CCCL's headers, a program must still see the macros of hipcc alone"
#endif

struct Square {
  __host__ __device__ int operator()(int x) const { return x * x; }
};

__global__ void largestOfBlock(const int* in, int* out) {
  using Reduce = hipcub::BlockReduce<int, 64>;
  __shared__ Reduce::TempStorage storage;
  const int largest = Reduce(storage).Reduce(in[threadIdx.x] % 50, hipcub::Max());
  if (threadIdx.x == 0) *out = largest;
}

int main() {
  hipStream_t stream;
  if (hipStreamCreate(&stream) != hipSuccess) return 1;
  thrust::device_vector<int> values(1000), results(2);
  thrust::sequence(thrust::hip::par.on(stream), values.begin(), values.end());
  int *in = values.data().get(), *out = results.data().get();
  largestOfBlock<<<1, 64, 0, stream>>>(in, out);

  const hipcub::TransformInputIterator<int, Square, int*> squares(in, Square());
  void* scratch = nullptr;
  size_t bytes = 0;
  hipError_t status = hipcub::DeviceReduce::Sum(scratch, bytes, squares, out + 1, 1000, stream);
  if (status != hipSuccess || cudaMalloc(&scratch, bytes) != hipSuccess) return 1;
  size_t tooFew = 0;
  const hipError_t refusal = hipcub::DeviceReduce::Sum(scratch, tooFew, squares, out + 1, 1 << 20, stream);
  status = hipcub::DeviceReduce::Sum(scratch, bytes, squares, out + 1, 1000, stream);
  if (status != hipSuccess || hipStreamSynchronize(stream) != hipSuccess) return 1;
  printf("%d %d %d\n", int(results[0]), int(results[1]), refusal == hipErrorInvalidValue);
}
