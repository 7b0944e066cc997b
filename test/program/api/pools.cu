// Pools of memory that is allocated in stream order.
#include <unistd.h>

#include "values.h"

static const cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
static cudaStream_t stream;

static cudaError_t create(cudaMemPool_t* pool, cudaMemLocation location, cudaMemAllocationType type) {
  cudaMemPoolProps properties = {};
  properties.allocType = type;
  properties.location = location;
  return cudaMemPoolCreate(pool, &properties);
}

static unsigned long long gauge(cudaMemPool_t pool, cudaMemPoolAttr which) {
  unsigned long long bytes = 1;
  OK(cudaMemPoolGetAttribute(pool, which, &bytes));
  return bytes;
}

static void gauges(cudaMemPool_t pool) {
  int *first, *second;
  unsigned long long zero = 0, one = 1;
  cudaMemPool_t owner;
  OK(cudaMallocFromPoolAsync(&first, 1024, pool, stream));
  OK(cudaMallocAsync(&second, 2048, pool, stream));
  OK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, (CUdeviceptr)first));
  EQUAL(owner, pool);
  OK(cudaFreeAsync(second, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(gauge(pool, cudaMemPoolAttrUsedMemCurrent), 1024);
  EQUAL(gauge(pool, cudaMemPoolAttrUsedMemHigh), 3072);
  OK(cudaFreeAsync(first, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(gauge(pool, cudaMemPoolAttrUsedMemCurrent), 0);
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero));
  EQUAL(gauge(pool, cudaMemPoolAttrUsedMemHigh), 0);
  EQUAL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &one), cudaErrorInvalidValue);
  EQUAL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &zero), cudaErrorInvalidValue);

  int reuses = -1;
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &reuses));
  EQUAL(reuses, 1);
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &zero));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &reuses));
  EQUAL(reuses, 0);

  // Another stream now gets other memory, although the free has long been done. Only the program knows that.
  cudaStream_t other;
  void *freed, *next;
  OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &zero));
  OK(cudaMallocFromPoolAsync(&freed, 1 << 20, pool, stream));
  OK(cudaLaunchHostFunc(stream, [](void*) { usleep(10000); }, nullptr));
  OK(cudaFreeAsync(freed, stream));
  usleep(200000);
  OK(cudaMallocFromPoolAsync(&next, 1 << 20, pool, other));
  TRUE(next != freed);
  OK(cudaFreeAsync(next, other));
  OK(cudaDeviceSynchronize());
}

static void access(cudaMemPool_t pool) {
  cudaMemAccessFlags flags;
  cudaMemLocation location = device;
  cudaMemAccessDesc access = {device, cudaMemAccessFlagsProtReadWrite};
  OK(cudaMemPoolSetAccess(pool, &access, 1));
  OK(cudaMemPoolGetAccess(&flags, pool, &location));
  EQUAL(flags, cudaMemAccessFlagsProtReadWrite);
  access.flags = cudaMemAccessFlagsProtNone;
  EQUAL(cudaMemPoolSetAccess(pool, &access, 1), cudaErrorInvalidDevice);
  location.id = 99;
  EQUAL(cudaMemPoolGetAccess(&flags, pool, &location), cudaErrorInvalidValue);
}

// Memory outlasts its pool, and the device goes back to its default pool.
static void currentPool(cudaMemPool_t pool) {
  cudaMemPool_t byDefault, current;
  int* memory;
  OK(cudaDeviceGetDefaultMemPool(&byDefault, 0));
  EQUAL(cudaMemPoolDestroy(byDefault), cudaErrorInvalidValue);
  OK(cudaDeviceSetMemPool(0, pool));
  OK(cudaDeviceGetMemPool(&current, 0));
  EQUAL(current, pool);
  OK(cudaMallocAsync(&memory, 512, stream));
  EQUAL(gauge(pool, cudaMemPoolAttrUsedMemCurrent), 512);
  OK(cudaMemPoolDestroy(pool));
  OK(cudaDeviceGetMemPool(&current, 0));
  EQUAL(current, byDefault);
  OK(cudaMemsetAsync(memory, 2, 512, stream));
  EQUAL(at(memory + 127), 0x02020202);
  OK(cudaFreeAsync(memory, stream));
  EQUAL(cudaDeviceSetMemPool(0, nullptr), cudaErrorInvalidValue);
}

int main() {
  cudaMemPool_t pool;
  int ordinary, *managed;
  OK(cudaStreamCreate(&stream));
  EQUAL(create(&pool, device, cudaMemAllocationTypeInvalid), cudaErrorInvalidValue);
  EQUAL(create(&pool, {cudaMemLocationTypeDevice, 99}, cudaMemAllocationTypePinned), cudaErrorInvalidValue);
  OK(create(&pool, device, cudaMemAllocationTypePinned));
  gauges(pool);
  access(pool);
  currentPool(pool);
  EQUAL(cudaFreeAsync(&ordinary, stream), cudaErrorInvalidValue);
  OK(cudaMallocManaged(&managed, 8));
  EQUAL(cudaFreeAsync(managed, stream), cudaErrorNotSupported);
  OK(cudaFreeAsync(nullptr, stream));
  return finish();
}
