// The driver API's devices and contexts, and how the runtime's calls share them.
#include <cuda.h>
#include <cudaProfiler.h>
#include <cuda_runtime.h>

#include <cstring>
#include <thread>

#include "expect.h"

static CUcontext current() {
  CUcontext context = (CUcontext)8;
  OK(cuCtxGetCurrent(&context));
  return context;
}

static bool isPrimaryActive() {
  unsigned flags;
  int isActive = -1;
  OK(cuDevicePrimaryCtxGetState(0, &flags, &isActive));
  return isActive;
}

static bool isAllocated(CUdeviceptr address) {
  CUmemorytype type;
  return cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) == CUDA_SUCCESS;
}

static void start() {
  int version = 0;
  CUdevice device;
  CUcontext context;
  OK(cuDriverGetVersion(&version));
  TRUE(version >= CUDA_VERSION);
  EQUAL(cuDeviceGet(&device, 0), CUDA_ERROR_NOT_INITIALIZED);
  EQUAL(cuCtxGetCurrent(&context), CUDA_ERROR_NOT_INITIALIZED);
  EQUAL(cuInit(1), CUDA_ERROR_INVALID_VALUE);
  OK(cuInit(0));
  EQUAL(cuDeviceGet(&device, 99), CUDA_ERROR_INVALID_DEVICE);
}

static void identity() {
  char name[256], cut[4];
  int major, minor;
  size_t bytes;
  CUuuid uuid;
  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cuDeviceGetName(name, sizeof name, 0));
  OK(strcmp(name, properties.name));
  OK(cuDeviceGetName(cut, sizeof cut, 0));
  OK(strncmp(cut, name, 3));
  EQUAL(cuDeviceGetName(name, sizeof name, 99), CUDA_ERROR_INVALID_DEVICE);
  OK(cuDeviceComputeCapability(&major, &minor, 0));
  EQUAL(major * 10 + minor, properties.major * 10 + properties.minor);
  OK(cuDeviceTotalMem(&bytes, 0));
  EQUAL(bytes, properties.totalGlobalMem);
  OK(cuDeviceGetUuid(&uuid, 0));
  OK(memcmp(&uuid, &properties.uuid, sizeof uuid));
  // Asking about a device makes no context.
  EQUAL(current(), 0);
  EQUAL(isPrimaryActive(), false);
}

static void withoutContext() {
  CUstream stream;
  CUevent event;
  CUgraph graph;
  CUcontext context;
  CUfunc_cache cache;
  size_t free, total;
  unsigned flags;
  void* pinned;
  EQUAL(cuStreamCreate(&stream, 0), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuStreamSynchronize(nullptr), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuEventCreate(&event, 0), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuMemGetInfo(&free, &total), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuMemAllocHost(&pinned, 8), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuMemGetAddressRange(nullptr, &total, 8), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuCtxGetFlags(&flags), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuCtxGetApiVersion(nullptr, &flags), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuCtxGetCacheConfig(&cache), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuCtxGetLimit(&total, CU_LIMIT_STACK_SIZE), CUDA_ERROR_INVALID_CONTEXT);
  EQUAL(cuCtxPopCurrent(&context), CUDA_ERROR_INVALID_CONTEXT);
  OK(cuCtxSetCurrent(nullptr));
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphDestroy(graph));
}

static void stack() {
  CUcontext first, second, popped;
  CUdevice device = -1;
  unsigned flags, version;
  unsigned long long firstId, secondId, currentId;
  OK(cuCtxCreate(&first, nullptr, CU_CTX_SCHED_YIELD, 0));
  OK(cuCtxGetFlags(&flags));
  EQUAL(flags, CU_CTX_SCHED_YIELD);
  OK(cuCtxCreate(&second, nullptr, 0, 0));
  EQUAL(cuCtxCreate(&popped, nullptr, 0, 99), CUDA_ERROR_INVALID_DEVICE);
  EQUAL(current(), second);
  OK(cuCtxGetDevice(&device));
  EQUAL(device, 0);
  OK(cuCtxGetApiVersion(first, &version));
  EQUAL(version, 3020);
  OK(cuCtxGetId(first, &firstId));
  OK(cuCtxGetId(second, &secondId));
  OK(cuCtxGetId(nullptr, &currentId));
  TRUE(firstId != secondId && currentId == secondId);
  std::thread([] { EQUAL(current(), 0); }).join();

  OK(cuCtxGetDevice_v2(&device, first));
  OK(cuCtxSynchronize_v2(first));
  OK(cuCtxPushCurrent(first));
  OK(cuCtxPopCurrent(&popped));
  EQUAL(popped, first);
  EQUAL(cuCtxPushCurrent(nullptr), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuCtxDestroy(nullptr), CUDA_ERROR_INVALID_VALUE);
  OK(cuCtxDestroy(second));
  EQUAL(current(), first);
  OK(cuCtxDestroy(first));
  EQUAL(current(), 0);
}

static void preferences() {
  CUcontext context;
  CUfunc_cache cache;
  CUsharedconfig banks;
  OK(cuCtxCreate(&context, nullptr, 0, 0));
  OK(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_SHARED));
  OK(cuCtxGetCacheConfig(&cache));
  EQUAL(cache, CU_FUNC_CACHE_PREFER_SHARED);
  OK(cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE));
  OK(cuCtxGetSharedMemConfig(&banks));
  EQUAL(banks, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
  OK(cuProfilerStart());
  OK(cuProfilerStop());
  EQUAL(cuCtxDisablePeerAccess(context), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  EQUAL(cuCtxEnablePeerAccess(context, 0), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
  OK(cuCtxDestroy(context));
}

// What is made while a context is current goes with it, whichever API made it. Other contexts keep theirs.
static void ownership() {
  CUcontext kept, destroyed, owner;
  CUdeviceptr ofKept, ofDestroyed;
  CUstream stream;
  void* ofRuntime;
  OK(cuCtxCreate(&kept, nullptr, 0, 0));
  OK(cuMemAlloc(&ofKept, 8));
  OK(cuStreamCreate(&stream, 0));
  OK(cuCtxCreate(&destroyed, nullptr, 0, 0));
  OK(cuMemAlloc(&ofDestroyed, 8));
  OK(cudaMalloc(&ofRuntime, 8));
  OK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)ofRuntime));
  EQUAL(owner, destroyed);
  OK(cuStreamGetCtx(stream, &owner));
  EQUAL(owner, kept);
  OK(cuStreamGetCtx(nullptr, &owner));
  EQUAL(owner, destroyed);
  OK(cuCtxDestroy(destroyed));
  EQUAL(isAllocated(ofDestroyed), false);
  EQUAL(isAllocated((CUdeviceptr)ofRuntime), false);
  EQUAL(isAllocated(ofKept), true);
  OK(cuMemsetD8Async(ofKept, 0, 8, stream));

  // A stream and an allocation know their context, so these need no current one.
  OK(cuCtxPopCurrent(nullptr));
  OK(cuStreamSynchronize(stream));
  OK(cuStreamDestroy(stream));
  OK(cuMemFree(ofKept));
  OK(cuCtxPushCurrent(kept));
  std::thread([&] { OK(cuCtxDestroy(kept)); }).join();
  EQUAL(cuMemAlloc(&ofKept, 8), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  OK(cuCtxSetCurrent(nullptr));
}

static void primary() {
  CUcontext context, again, other;
  CUdeviceptr memory, ofOther;
  unsigned flags;
  int isActive;
  OK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_BLOCKING_SYNC));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuDevicePrimaryCtxRetain(&again, 0));
  EQUAL(again, context);
  EQUAL(current(), 0);
  OK(cuDevicePrimaryCtxGetState(0, &flags, &isActive));
  EQUAL(flags * 10 + isActive, CU_CTX_SCHED_BLOCKING_SYNC * 10 + 1);
  OK(cuCtxSetCurrent(context));
  OK(cuCtxGetFlags(&flags));
  EQUAL(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_BLOCKING_SYNC);
  OK(cuMemAlloc(&memory, 8));
  EQUAL(cuCtxDestroy(context), CUDA_ERROR_INVALID_CONTEXT);
  OK(cuDevicePrimaryCtxRelease(0));
  EQUAL(isAllocated(memory), true);
  OK(cuDevicePrimaryCtxRelease(0));
  EQUAL(isPrimaryActive(), false);
  EQUAL(isAllocated(memory), false);
  EQUAL(cuMemAlloc(&memory, 8), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  CUdevice device = -1;
  OK(cuCtxGetDevice(&device));
  EQUAL(device, 0);

  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  OK(cuMemAlloc(&memory, 8));
  OK(cuCtxCreate(&other, nullptr, 0, 0));
  OK(cuMemAlloc(&ofOther, 8));
  OK(cuDevicePrimaryCtxReset(0));
  EQUAL(isPrimaryActive(), false);
  EQUAL(isAllocated(memory), false);
  EQUAL(isAllocated(ofOther), true);
  OK(cuCtxDestroy(other));
  OK(cuDevicePrimaryCtxRelease(0));
  OK(cuCtxSetCurrent(nullptr));
}

// The runtime makes the primary context current on each thread that uses it, and holds a reference of its own.
static void ofTheRuntime() {
  CUcontext context;
  void* memory;
  OK(cudaMalloc(&memory, 8));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  EQUAL(current(), context);
  OK(cuDevicePrimaryCtxRelease(0));
  EQUAL(isAllocated((CUdeviceptr)memory), true);
  std::thread([&] {
    OK(cudaFree(nullptr));
    EQUAL(current(), context);
  }).join();
  OK(cudaDeviceReset());
  EQUAL(isPrimaryActive(), false);
  EQUAL(cuMemAlloc((CUdeviceptr*)&memory, 8), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  OK(cudaSetDevice(0));
  EQUAL(isPrimaryActive(), true);
}

static void statusNames() {
  const char* name;
  OK(cuGetErrorName(CUDA_ERROR_DEVICE_UNAVAILABLE, &name));
  OK(strcmp(name, "CUDA_ERROR_DEVICE_UNAVAILABLE"));
  OK(cuGetErrorName(CUDA_ERROR_CONTEXT_ALREADY_CURRENT, &name));
  EQUAL(cuGetErrorName((CUresult)cudaErrorInvalidPitchValue, &name), CUDA_ERROR_INVALID_VALUE);
}

static void attachments() {
  CUcontext created, attached, current;
  unsigned flags = 0;
  OK(cuCtxCreate(&created, nullptr, 0, 0));
  OK(cuCtxSetFlags(CU_CTX_SCHED_YIELD));
  OK(cuCtxGetFlags(&flags));
  EQUAL(flags & CU_CTX_SCHED_MASK, CU_CTX_SCHED_YIELD);
  EQUAL(cuCtxAttach(&attached, 1), CUDA_ERROR_INVALID_VALUE);
  OK(cuCtxAttach(&attached, 0));
  OK(cuCtxDetach(attached));
  OK(cuCtxGetCurrent(&current));
  TRUE(attached == created && current == created);
  OK(cuCtxDetach(created));
  OK(cuCtxGetCurrent(&current));
  TRUE(current != created);
}

int main() {
  statusNames();
  start();
  identity();
  withoutContext();
  stack();
  preferences();
  ownership();
  primary();
  ofTheRuntime();
  attachments();
  return finish();
}
