// Memory that is created apart from its addresses: access to it, its handles, and sharing it as a file descriptor.
#include <unistd.h>

#include "values.h"

static const CUmemLocation device = {CU_MEM_LOCATION_TYPE_DEVICE, 0};
static CUmemAllocationProp properties;
static size_t page;

static unsigned long long accessAt(CUdeviceptr address) {
  unsigned long long flags = 99;
  OK(cuMemGetAccess(&flags, &device, address));
  return flags;
}

static CUdeviceptr mapped(CUmemGenericAllocationHandle memory) {
  const CUmemAccessDesc access = {device, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUdeviceptr range;
  OK(cuMemAddressReserve(&range, page, 0, 0, 0));
  OK(cuMemMap(range, page, 0, memory, 0));
  EQUAL(accessAt(range), CU_MEM_ACCESS_FLAGS_PROT_NONE);
  OK(cuMemSetAccess(range, page, &access, 1));
  EQUAL(accessAt(range), CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
  return range;
}

static void handles() {
  CUmemGenericAllocationHandle memory, retained;
  CUmemAllocationProp read;
  int file;
  OK(cuMemCreate(&memory, page, &properties, 0));
  const CUdeviceptr range = mapped(memory);
  OK(cuMemRetainAllocationHandle(&retained, (void*)(range + 8)));
  EQUAL(retained, memory);
  OK(cuMemGetAllocationPropertiesFromHandle(&read, retained));
  TRUE(read.type == properties.type && read.location.type == device.type && read.location.id == 0);
  EQUAL(cuMemExportToShareableHandle(&file, memory, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0),
        CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemRetainAllocationHandle(&retained, counting(1)), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemMap(range, page, 0, memory, 0), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemAddressFree(range, page), CUDA_ERROR_INVALID_VALUE);
  OK(cuMemsetD32(range, 3, 1));
  OK(cuCtxSynchronize());
  OK(cuMemRelease(memory));
  OK(cuMemUnmap(range, page));
  // The second reference has kept the contents.
  EQUAL(at(mapped(memory)), 3);
  OK(cuMemAddressFree(range, page));
}

static void sharing() {
  CUmemAllocationProp shareable = properties;
  CUmemGenericAllocationHandle memory, imported;
  int file = -1;
  shareable.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  OK(cuMemCreate(&memory, page, &shareable, 0));
  OK(cuMemExportToShareableHandle(&file, memory, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  OK(cuMemImportFromShareableHandle(&imported, (void*)(long)file, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
  OK(close(file));
  OK(cuMemsetD32(mapped(memory), 41, 1));
  EQUAL(at(mapped(imported)), 41);
}

static void refusals() {
  CUdeviceptr range;
  CUmemGenericAllocationHandle memory;
  EQUAL(cuMemAddressReserve(&range, 0, 0, 0, 0), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemAddressReserve(&range, page, 3, 0, 0), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemCreate(&memory, page, &properties, 1), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemCreate(&memory, 1ull << 44, &properties, 0), CUDA_ERROR_OUT_OF_MEMORY);
  OK(cuMemCreate(&memory, 2 * page, &properties, 0));
  OK(cuMemAddressReserve(&range, 2 * page, 0, 0, 0));
  EQUAL(cuMemMap(range, page, page, memory, 0), CUDA_ERROR_NOT_SUPPORTED);
  EQUAL(cuMemMap(range, page, 0, memory, 0), CUDA_ERROR_NOT_SUPPORTED);
}

int main() {
  OK(cudaFree(nullptr));
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = device;
  OK(cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
  handles();
  sharing();
  refusals();
  return finish();
}
