// The functions that link but cannot be served. A GPU serves them; here each says that it is not supported.
#include "values.h"

int main() {
  const cudaMemAllocationHandleType asFile = cudaMemHandleTypePosixFileDescriptor;
  cudaEvent_t event;
  cudaMemPool_t pool;
  cudaIpcEventHandle_t eventHandle = {};
  cudaIpcMemHandle_t memoryHandle = {};
  cudaMemPoolPtrExportData exported = {};
  void* memory = counting(1);
  int file;
  OK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  EQUAL(cudaIpcGetEventHandle(&eventHandle, event), cudaErrorNotSupported);
  EQUAL(cudaIpcOpenEventHandle(&event, eventHandle), cudaErrorNotSupported);
  EQUAL(cudaIpcGetMemHandle(&memoryHandle, memory), cudaErrorNotSupported);
  EQUAL(cudaIpcOpenMemHandle(&memory, memoryHandle, cudaIpcMemLazyEnablePeerAccess), cudaErrorNotSupported);
  EQUAL(cudaIpcCloseMemHandle(memory), cudaErrorNotSupported);
  EQUAL(cudaMemPoolExportToShareableHandle(&file, pool, asFile, 0), cudaErrorNotSupported);
  EQUAL(cudaMemPoolImportFromShareableHandle(&pool, (void*)3, asFile, 0), cudaErrorNotSupported);
  EQUAL(cudaMemPoolExportPointer(&exported, memory), cudaErrorNotSupported);
  EQUAL(cudaMemPoolImportPointer(&memory, pool, &exported), cudaErrorNotSupported);
  return finish();
}
