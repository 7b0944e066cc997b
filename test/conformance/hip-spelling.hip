// A program in HIP's spelling, with the device functions and host calls that CUDA spells otherwise or lacks.
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <iostream>
#include <vector>

#define CHECK(call) \
  if (hipError_t status = call; status != hipSuccess) std::cout << #call << ": " << hipGetErrorName(status) << '\n'

__constant__ int offset;

template <class Value, int Scale>
__global__ void mix(Value* values) {
  HIP_DYNAMIC_SHARED(int, reversed)
  const unsigned lane = hipThreadIdx_x;
  reversed[hipBlockDim_x - 1 - lane] = values[lane];
  cooperative_groups::this_thread_block().sync();
  const float2 pair = make_float2(reversed[lane], offset) * float(Scale);
  values[lane] = __shfl_down(int(pair.x + pair.y), 1) + __popcll(__ballot(lane % 3 == 0)) + __half2float(__float2half(2.5f)) * 2;
}

int main() {
  hipDeviceProp_t properties;
  int lanes = 0, five = 5, *device, *pinned;
  CHECK(hipInit(0));
  CHECK(hipGetDeviceProperties(&properties, 0));
  CHECK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
  std::cout << lanes << ' ' << properties.warpSize << ' ' << (properties.gcnArchName[0] != 0) << '\n';

  hipStream_t stream;
  hipEvent_t done;
  CHECK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  CHECK(hipEventCreateWithFlags(&done, hipEventDisableTiming));
  CHECK(hipMalloc(&device, 32 * sizeof(int)));
  CHECK(hipHostMalloc(&pinned, 32 * sizeof(int)));
  for (int i = 0; i < 32; i++) pinned[i] = i * i;
  CHECK(hipMemcpyToSymbol(HIP_SYMBOL(offset), &five, sizeof five));
  CHECK(hipDeviceSynchronize());
  CHECK(hipMemcpyHtoDAsync(device, pinned, 32 * sizeof(int), stream));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(mix<int, 2>), dim3(1), dim3(32), 32 * sizeof(int), stream, device);
  CHECK(hipEventRecord(done, stream));
  CHECK(hipEventSynchronize(done));
  CHECK(hipMemsetD32(device + 30, 77, 1));
  std::vector<int> results(32);
  CHECK(hipMemcpy(results.data(), device, 32 * sizeof(int), hipMemcpyDeviceToHost));
  for (int result : results) std::cout << result << ' ';
  std::cout << '\n' << (hipSetDevice(999) == hipErrorInvalidDevice) << '\n';
  CHECK(hipHostFree(pinned));
  CHECK(hipFree(device));
  CHECK(hipStreamDestroy(stream));
}
