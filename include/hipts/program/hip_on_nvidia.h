// HIP for nvcc: its names as macros for CUDA's, and functions where the two differ by more than a name.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
// Package managers ship this one apart from the compiler.
#if __has_include(<cuda_profiler_api.h>)
#include <cuda_profiler_api.h>
#endif

#define HIPTS_NVIDIA 1
#define __HIPTS_VENDOR_PROGRAM 1
#include "../version.h"

#ifdef __CUDACC__
#include "../device.h"
#endif

#define HIP_SYMBOL(symbol) symbol
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  kernel<<<grid, block, sharedBytes, stream>>>(__VA_ARGS__)
#define hipHostMallocDefault cudaHostAllocDefault
#define hipHostMallocCoherent 0
#define hipHostMallocNonCoherent 0

// The driver's calls need the context that the runtime makes on first use. Both number their errors alike.
static inline void __hipts_make_context(void) {
  int device;
  CUcontext context;
  if (cuCtxGetCurrent(&context) == CUDA_SUCCESS && context) return;
  if (cudaGetDevice(&device) == cudaSuccess) cudaSetDevice(device);
}
#define __HIPTS_DRIVER(call) (__hipts_make_context(), (cudaError_t)(call))

#ifdef __cplusplus
namespace __hipts {

// With HIP's own fields, and those that CUDA 13 has dropped.
struct DeviceProperties : cudaDeviceProp {
  char gcnArchName[256];
  int clockRate, memoryClockRate, computeMode, kernelExecTimeoutEnabled, isLargeBar;
  size_t maxSharedMemoryPerMultiProcessor;
};

inline cudaError_t getDeviceProperties(DeviceProperties* properties, int device) {
  const cudaError_t status = cudaGetDeviceProperties(properties, device);
  if (status != cudaSuccess) return status;
  snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "sm_%d%d", properties->major, properties->minor);
  cudaDeviceGetAttribute(&properties->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&properties->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&properties->computeMode, cudaDevAttrComputeMode, device);
  cudaDeviceGetAttribute(&properties->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
  properties->isLargeBar = 0;
  properties->maxSharedMemoryPerMultiProcessor = properties->sharedMemPerMultiprocessor;
  return status;
}

template <class Element>
cudaError_t allocateHost(Element** pointer, size_t bytes, unsigned flags = 0) {
  return cudaHostAlloc(pointer, bytes, flags);
}

// HIP's device pointer is a `void*` and CUDA's an integer.
inline cudaError_t getGlobal(void** address, size_t* bytes, CUmodule module, const char* name) {
  return __HIPTS_DRIVER(cuModuleGetGlobal(reinterpret_cast<CUdeviceptr*>(address), bytes, module, name));
}

#if CUDART_VERSION >= 13000
inline cudaMemLocation locationOf(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
inline cudaError_t prefetch(const void* address, size_t bytes, int device, cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(address, bytes, locationOf(device), 0, stream);
}
#define hipMemPrefetchAsync __hipts::prefetch
#define hipMemAdvise(address, bytes, advice, device) cudaMemAdvise(address, bytes, advice, __hipts::locationOf(device))
#define hipGraphAddDependencies(graph, from, to, count) cudaGraphAddDependencies(graph, from, to, nullptr, count)
#define hipGraphRemoveDependencies(graph, from, to, count) cudaGraphRemoveDependencies(graph, from, to, nullptr, count)
#define hipGraphGetEdges(graph, from, to, count) cudaGraphGetEdges(graph, from, to, nullptr, count)
#endif

}  // namespace __hipts

#define hipDeviceProp_t __hipts::DeviceProperties
#define hipGetDeviceProperties __hipts::getDeviceProperties
#define hipHostMalloc __hipts::allocateHost
#define hipModuleGetGlobal __hipts::getGlobal
#endif

typedef void* hipDeviceptr_t;
#define hipDeviceptr_t hipDeviceptr_t
#define hipHostFree cudaFreeHost
#define hipMemcpyHtoD(to, from, bytes) cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice)
#define hipMemcpyDtoH(to, from, bytes) cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost)
#define hipMemcpyDtoD(to, from, bytes) cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice)
#define hipMemcpyHtoDAsync(to, from, bytes, stream) cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream)
#define hipMemcpyDtoHAsync(to, from, bytes, stream) cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream)
#define hipMemcpyDtoDAsync(to, from, bytes, stream) cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream)
#define hipMemcpyWithStream(to, from, bytes, kind, stream) \
  ((cudaError_t)(cudaMemcpyAsync(to, from, bytes, kind, stream) ?: cudaStreamSynchronize(stream)))
#define hipMemsetD8(to, ...) __HIPTS_DRIVER(cuMemsetD8((CUdeviceptr)(to), __VA_ARGS__))
#define hipMemsetD16(to, ...) __HIPTS_DRIVER(cuMemsetD16((CUdeviceptr)(to), __VA_ARGS__))
#define hipMemsetD32(to, ...) __HIPTS_DRIVER(cuMemsetD32((CUdeviceptr)(to), __VA_ARGS__))

// Every other name. It is written from the table of names for each build.
#include <hipts_names.h>
