// What the runtime says about a device, and the flags, limits and preferences that a program sets on it.
#include <cuda.h>
#include <cuda_runtime.h>

#include <cassert>
#include <cstdlib>
#include <cstring>

#include "expect.h"

__global__ void useHeap(int* succeeded) {
  void* memory = malloc(12 << 20);
  *succeeded = memory != nullptr;
  free(memory);
}

__global__ void insist(int condition) { assert(condition); }

static void identity() {
  int count, device = -1, version, warp;
  cudaDeviceProp properties, wanted = {};
  OK(cudaGetDeviceCount(&count));
  TRUE(count >= 1);
  EQUAL(cudaGetDeviceCount(nullptr), cudaErrorInvalidValue);
  EQUAL(cudaSetDevice(count), cudaErrorInvalidDevice);
  EQUAL(cudaSetDevice(-1), cudaErrorInvalidDevice);
  OK(cudaDriverGetVersion(&version));
  TRUE(version >= CUDART_VERSION);
  EQUAL(cudaDriverGetVersion(nullptr), cudaErrorInvalidValue);
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0));
  EQUAL(warp, properties.warpSize);
  EQUAL(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, count), cudaErrorInvalidDevice);
  wanted.major = properties.major;
  OK(cudaChooseDevice(&device, &wanted));
  EQUAL(device, 0);
  EQUAL(cudaChooseDevice(&device, nullptr), cudaErrorInvalidValue);

  char id[32];
  device = -1;
  OK(cudaDeviceGetPCIBusId(id, sizeof id, 0));
  EQUAL(strlen(id), 12);
  OK(cudaDeviceGetByPCIBusId(&device, id));
  EQUAL(device, 0);
  unsigned domain, bus, slot;
  EQUAL(sscanf(id, "%x:%x:%x", &domain, &bus, &slot), 3);
  snprintf(id, sizeof id, "%x:%x:%x.0", domain, bus, slot);
  OK(cudaDeviceGetByPCIBusId(&device, id));
  EQUAL(cudaDeviceGetByPCIBusId(&device, "0000:fe:1e.0"), cudaErrorInvalidDevice);
  EQUAL(cudaDeviceGetByPCIBusId(&device, "nonsense"), cudaErrorInvalidValue);
  EQUAL(cudaDeviceGetPCIBusId(id, sizeof id, count), cudaErrorInvalidDevice);

  size_t width = 0;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  OK(cudaDeviceGetTexture1DLinearMaxWidth(&width, &format, 0));
  TRUE(width >= 1 << 27);
  size_t driverWidth = 0;
  OK(cuDeviceGetTexture1DLinearMaxWidth(&driverWidth, CU_AD_FORMAT_FLOAT, 1, 0));
  EQUAL(driverWidth, width);
  EQUAL(cudaDeviceGetTexture1DLinearMaxWidth(&width, &format, count), cudaErrorInvalidDevice);
}

static void choice() {
  int count, devices[] = {0, 99}, twice[] = {0, 0}, current = -1;
  OK(cudaGetDeviceCount(&count));
  OK(cudaSetValidDevices(devices, 1));
  OK(cudaSetValidDevices(nullptr, 0));
  EQUAL(cudaSetValidDevices(devices + 1, 1), cudaErrorInvalidDevice);
  EQUAL(cudaSetValidDevices(nullptr, 1), cudaErrorInvalidValue);
  EQUAL(cudaSetValidDevices(twice, -1), cudaErrorInvalidValue);
  OK(cudaGetDevice(&current));
  EQUAL(current, 0);
}

static void flags() {
  unsigned flags;
  OK(cudaGetDeviceFlags(&flags));
  EQUAL(flags, cudaDeviceMapHost);
  OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  OK(cudaGetDeviceFlags(&flags));
  EQUAL(flags, cudaDeviceScheduleYield | cudaDeviceMapHost);
  EQUAL(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield), cudaErrorInvalidValue);
  EQUAL(cudaSetDeviceFlags(0x1000), cudaErrorInvalidValue);

  OK(cudaInitDevice(0, cudaDeviceScheduleSpin, 0));
  OK(cudaGetDeviceFlags(&flags));
  EQUAL(flags & cudaDeviceScheduleMask, cudaDeviceScheduleYield);
  OK(cudaInitDevice(0, cudaDeviceScheduleSpin, cudaInitDeviceFlagsAreValid));
  OK(cudaGetDeviceFlags(&flags));
  EQUAL(flags & cudaDeviceScheduleMask, cudaDeviceScheduleSpin);
  EQUAL(cudaInitDevice(99, 0, 0), cudaErrorInvalidDevice);
}

static size_t limit(cudaLimit which) {
  size_t value = 0;
  OK(cudaDeviceGetLimit(&value, which));
  return value;
}

static void limits() {
  size_t value;
  EQUAL(limit(cudaLimitStackSize), 1024);
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  EQUAL(limit(cudaLimitStackSize), 4096);
  EQUAL(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20), cudaErrorInvalidValue);
  OK(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 128));
  EQUAL(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 129), cudaErrorInvalidValue);
  EQUAL(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 30), cudaErrorInvalidValue);
  OK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));
  EQUAL(limit(cudaLimitPrintfFifoSize), 4 << 20);
  insist<<<1, 1>>>(1);
  OK(cudaDeviceSynchronize());
  EQUAL(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 8 << 20), cudaErrorInvalidValue);
  EQUAL(cudaDeviceGetLimit(&value, (cudaLimit)99), cudaErrorInvalidValue);
  EQUAL(cudaDeviceSetLimit((cudaLimit)99, 1), cudaErrorInvalidValue);
}

// The heap can be sized until a kernel that uses it has been launched, and again after a reset.
static void heap() {
  int* succeeded;
  EQUAL(limit(cudaLimitMallocHeapSize), 8 << 20);
  OK(cudaMallocManaged(&succeeded, sizeof *succeeded));
  useHeap<<<1, 1>>>(succeeded);
  OK(cudaDeviceSynchronize());
  EQUAL(*succeeded, 0);
  EQUAL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20), cudaErrorInvalidValue);
  OK(cudaDeviceReset());
  EQUAL(limit(cudaLimitStackSize), 1024);
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  EQUAL(limit(cudaLimitMallocHeapSize), 64 << 20);
  OK(cudaMallocManaged(&succeeded, sizeof *succeeded));
  useHeap<<<1, 1>>>(succeeded);
  OK(cudaDeviceSynchronize());
  EQUAL(*succeeded, 1);
}

static void preferences() {
  cudaFuncCache cache;
  cudaSharedMemConfig banks;
  OK(cudaDeviceGetCacheConfig(&cache));
  EQUAL(cache, cudaFuncCachePreferNone);
  OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  OK(cudaDeviceGetCacheConfig(&cache));
  EQUAL(cache, cudaFuncCachePreferL1);
  EQUAL(cudaDeviceSetCacheConfig((cudaFuncCache)9), cudaErrorInvalidValue);
  OK(cudaDeviceGetSharedMemConfig(&banks));
  EQUAL(banks, cudaSharedMemBankSizeFourByte);
  OK(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeFourByte));
  OK(cudaDeviceGetSharedMemConfig(&banks));
  EQUAL(banks, cudaSharedMemBankSizeFourByte);
  EQUAL(cudaDeviceSetSharedMemConfig((cudaSharedMemConfig)9), cudaErrorInvalidValue);
  OK(cudaCtxResetPersistingL2Cache());
}

static void isNotItsOwnPeer() {
  int value = -1;
  OK(cudaDeviceCanAccessPeer(&value, 0, 0));
  EQUAL(value, 0);
  EQUAL(cudaDeviceCanAccessPeer(&value, 0, 99), cudaErrorInvalidDevice);
  EQUAL(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessUnsupported);
  EQUAL(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0), cudaErrorInvalidDevice);
}

int main() {
  choice();
  identity();
  flags();
  limits();
  heap();
  preferences();
  isNotItsOwnPeer();
  return finish();
}
