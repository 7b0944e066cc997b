// Each way to allocate linear memory, what is then known of its addresses, and advice about managed memory.
#include "values.h"

static void rows() {
  void* memory;
  CUdeviceptr ofDriver;
  cudaPitchedPtr volume;
  size_t pitch, bytes;
  OK(cudaMallocPitch(&memory, &pitch, 100, 3));
  TRUE(pitch >= 100 && pitch % 256 == 0);
  OK(cuMemGetAddressRange(nullptr, &bytes, (CUdeviceptr)memory));
  EQUAL(bytes, 3 * pitch);
  OK(cuMemAllocPitch(&ofDriver, &bytes, 100, 3, 4));
  EQUAL(bytes, pitch);
  EQUAL(cuMemAllocPitch(&ofDriver, &bytes, 100, 3, 5), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemAllocPitch(&ofDriver, &bytes, 0, 3, 4), CUDA_ERROR_INVALID_VALUE);
  OK(cudaMalloc3D(&volume, make_cudaExtent(100, 3, 2)));
  TRUE(volume.pitch == pitch && volume.xsize == 100 && volume.ysize == 3);
  OK(cudaMemset(volume.ptr, 0, 6 * pitch));
}

static void nothing() {
  void* memory = &memory;
  CUdeviceptr ofDriver;
  OK(cudaMallocHost(&memory, 0));
  EQUAL(memory, 0);
  EQUAL(cuMemAlloc(&ofDriver, 0), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemAllocManaged(&ofDriver, 0, CU_MEM_ATTACH_GLOBAL), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemAllocHost(&memory, 0));
  OK(cuMemFree(0));
  OK(cudaFreeHost(nullptr));
}

static void freeMemory() {
  size_t before, during, total;
  void* memory;
  OK(cudaMemGetInfo(&before, &total));
  OK(cudaMalloc(&memory, 64 << 20));
  OK(cudaMemGetInfo(&during, &total));
  TRUE(before <= total && during + (64 << 20) <= before);
  OK(cudaFree(memory));
}

static void pinned() {
  int *mapped, *ofDevice, ordinary;
  void* plain;
  unsigned flags;
  OK(cudaHostAlloc(&mapped, 64, cudaHostAllocMapped | cudaHostAllocWriteCombined));
  OK(cudaHostGetFlags(&flags, mapped));
  EQUAL(flags, cudaHostAllocMapped | cudaHostAllocWriteCombined);
  OK(cudaHostGetDevicePointer(&ofDevice, mapped + 1, 0));
  mapped[1] = 17;
  EQUAL(at(ofDevice), 17);
  EQUAL(cudaHostGetDevicePointer(&ofDevice, mapped, 1), cudaErrorInvalidValue);
  EQUAL(cudaHostGetDevicePointer(&ofDevice, &ordinary, 0), cudaErrorInvalidValue);
  EQUAL(cudaHostGetFlags(&flags, &ordinary), cudaErrorInvalidValue);
  EQUAL(cudaHostAlloc(&plain, 8, 0x40000000), cudaErrorInvalidValue);
  EQUAL(cudaHostUnregister(mapped), cudaErrorInvalidValue);
  OK(cuMemAllocHost(&plain, 64));
  OK(cuMemHostGetFlags(&flags, plain));
  EQUAL(flags, CU_MEMHOSTALLOC_DEVICEMAP);
  OK(cuMemFreeHost(plain));
  EQUAL(cuMemFreeHost(&ordinary), CUDA_ERROR_INVALID_VALUE);
}

template <class Value>
static Value attribute(CUpointer_attribute which, const void* address) {
  Value value{};
  OK(cuPointerGetAttribute(&value, which, (CUdeviceptr)address));
  return value;
}

static void attributes() {
  int *first = counting(100), *second = counting(1), on = 1;
  CUdeviceptr base;
  size_t bytes;
  void* host;
  OK(cuMemGetAddressRange(&base, &bytes, (CUdeviceptr)(first + 7)));
  TRUE(base == (CUdeviceptr)first && bytes == 400);
  EQUAL(attribute<unsigned>(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, first), CU_MEMORYTYPE_DEVICE);
  EQUAL(attribute<int*>(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, first + 7), first);
  EQUAL(attribute<size_t>(CU_POINTER_ATTRIBUTE_RANGE_SIZE, first + 7), 400);
  EQUAL(attribute<int>(CU_POINTER_ATTRIBUTE_IS_MANAGED, first), 0);
  TRUE(attribute<long long>(CU_POINTER_ATTRIBUTE_BUFFER_ID, first) !=
       attribute<long long>(CU_POINTER_ATTRIBUTE_BUFFER_ID, second));
  EQUAL(cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, base), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)&on), CUDA_ERROR_INVALID_VALUE);
  CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_RANGE_SIZE;
  void* result = &bytes;
  OK(cuPointerGetAttributes(1, &asked, &result, 0));
  OK(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, base));
  EQUAL(attribute<int>(CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, first), 1);
  EQUAL(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_IS_MANAGED, base), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)&on), CUDA_ERROR_INVALID_VALUE);
}

static void advice() {
  const size_t half = 2 << 20;
  const cudaMemLocation device = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0};
  char* managed;
  int preferred, prefetched, accessors[2];
  OK(cudaMallocManaged(&managed, 2 * half));
  OK(cudaMemAdvise(managed, half, cudaMemAdviseSetPreferredLocation, host));
  OK(cuMemAdvise((CUdeviceptr)managed, half, CU_MEM_ADVISE_SET_ACCESSED_BY, {CU_MEM_LOCATION_TYPE_DEVICE, 0}));
  OK(cudaMemPrefetchAsync(managed, 2 * half, host, 0));
  OK(cuMemPrefetchAsync((CUdeviceptr)managed, half, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, 0, nullptr));
  OK(cudaDeviceSynchronize());

  void* results[] = {&preferred, &prefetched, accessors};
  size_t rooms[] = {4, 4, 8};
  cudaMemRangeAttribute asked[] = {cudaMemRangeAttributePreferredLocation, cudaMemRangeAttributeLastPrefetchLocation,
                                   cudaMemRangeAttributeAccessedBy};
  OK(cudaMemRangeGetAttributes(results, rooms, asked, 3, managed, half));
  TRUE(preferred == cudaCpuDeviceId && prefetched == 0 && accessors[0] == 0 && accessors[1] == cudaInvalidDeviceId);
  // The halves differ, so the whole has no one answer.
  OK(cudaMemRangeGetAttributes(results, rooms, asked, 3, managed, 2 * half));
  TRUE(preferred == cudaInvalidDeviceId && prefetched == cudaInvalidDeviceId && accessors[0] == cudaInvalidDeviceId);

  EQUAL(cudaMemRangeGetAttribute(&preferred, 8, asked[0], managed, half), cudaErrorInvalidValue);
  EQUAL(cudaMemRangeGetAttribute(&preferred, 4, asked[0], counting(1), 4), cudaErrorInvalidValue);
  EQUAL(cudaMemAdvise(counting(1), 4, cudaMemAdviseSetReadMostly, device), cudaErrorInvalidValue);
  void* pinned;
  OK(cudaMallocHost(&pinned, 8));
  EQUAL(cudaMemAdvise(pinned, 8, cudaMemAdviseSetReadMostly, device), cudaErrorInvalidValue);
  EQUAL(cudaMemPrefetchAsync(pinned, 8, device, 0), cudaErrorInvalidValue);
  EQUAL(cudaMemAdvise(managed, 8, (cudaMemoryAdvise)100, device), cudaErrorInvalidValue);
  EQUAL(cudaMemRangeGetAttribute(&preferred, 4, (cudaMemRangeAttribute)100, managed, 8), cudaErrorInvalidValue);
  EQUAL(cudaMemAdvise(managed, 8, cudaMemAdviseSetReadMostly, {cudaMemLocationTypeInvalid, 0}), cudaErrorInvalidValue);
  EQUAL(cudaMemAdvise(managed, 8, cudaMemAdviseSetPreferredLocation, {cudaMemLocationTypeDevice, 99}),
        cudaErrorInvalidValue);
  EQUAL(cudaMemAdvise(managed, 0, cudaMemAdviseSetReadMostly, device), cudaErrorInvalidValue);
  EQUAL(cudaMemPrefetchAsync(managed, half, device, 1), cudaErrorInvalidValue);
  EQUAL(cudaMemPrefetchAsync(managed, half, {cudaMemLocationTypeDevice, 99}, 0), cudaErrorInvalidDevice);
  EQUAL(cudaMemPrefetchAsync(managed, half, {cudaMemLocationTypeInvalid, 0}, 0), cudaErrorInvalidValue);
}

static void attachment() {
  cudaStream_t stream;
  int* managed;
  OK(cudaStreamCreate(&stream));
  EQUAL(cudaMallocManaged(&managed, 64, cudaMemAttachSingle), cudaErrorInvalidValue);
  OK(cudaMallocManaged(&managed, 64, cudaMemAttachHost));
  OK(cudaStreamAttachMemAsync(stream, managed));
  OK(cudaMemsetAsync(managed, 1, 64, stream));
  OK(cudaStreamSynchronize(stream));
  EQUAL(managed[15], 0x01010101);
  EQUAL(cudaStreamAttachMemAsync(stream, managed, 8), cudaErrorInvalidValue);
  EQUAL(cudaStreamAttachMemAsync(stream, managed + 2), cudaErrorInvalidValue);
  EQUAL(cudaHostGetDevicePointer(&managed, managed, 0), cudaErrorInvalidValue);
  EQUAL(cudaStreamAttachMemAsync(stream, counting(1)), cudaErrorInvalidValue);
  EQUAL(cudaStreamAttachMemAsync(nullptr, managed, 0, cudaMemAttachSingle), cudaErrorInvalidValue);
}

int main() {
  rows();
  nothing();
  freeMemory();
  pinned();
  attributes();
  advice();
  attachment();
  return finish();
}
