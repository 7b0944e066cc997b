// Two devices: choosing one, and access to the other's memory and pools. No pair of GPUs has confirmed these.
#include "values.h"

static int currentDevice() {
  int device = -1;
  OK(cudaGetDevice(&device));
  return device;
}

static void choice() {
  int preferred[] = {1, 0};
  OK(cudaSetValidDevices(preferred, 2));
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, counting(1)));
  TRUE(attributes.device == 1 && currentDevice() == 1);
  OK(cudaInitDevice(0, 0, 0));
  EQUAL(currentDevice(), 1);
  OK(cudaSetDevice(0));
}

static void contexts() {
  CUcontext own, peer;
  int value = 0;
  OK(cudaDeviceCanAccessPeer(&value, 0, 1));
  EQUAL(value, 1);
  OK(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 1));
  EQUAL(value, 1);
  OK(cuCtxGetCurrent(&own));
  OK(cuCtxCreate(&peer, nullptr, 0, 1));
  EQUAL(currentDevice(), 1);
  OK(cuCtxEnablePeerAccess(own, 0));
  EQUAL(cuCtxEnablePeerAccess(own, 0), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  OK(cuCtxDisablePeerAccess(own));
  int* there = counting(1, 5);
  OK(cuCtxPopCurrent(nullptr));
  EQUAL(currentDevice(), 0);
  int* here = counting(1);
  OK(cuMemcpyPeer((CUdeviceptr)here, own, (CUdeviceptr)there, peer, 4));
  OK(cuCtxDestroy(peer));
  EQUAL(at(here), 5);
  EQUAL(cudaFree(there), cudaErrorInvalidValue);
}

static void pools() {
  cudaMemPool_t pool;
  cudaMemAccessFlags flags;
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  OK(cudaMemPoolGetAccess(&flags, pool, &access.location));
  EQUAL(flags, cudaMemAccessFlagsProtNone);
  OK(cudaMemPoolSetAccess(pool, &access, 1));
  OK(cudaMemPoolGetAccess(&flags, pool, &access.location));
  EQUAL(flags, cudaMemAccessFlagsProtReadWrite);
  EQUAL(cudaDeviceSetMemPool(1, pool), cudaErrorInvalidValue);
}

int main() {
  choice();
  contexts();
  pools();
  return finish();
}
