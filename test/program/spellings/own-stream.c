// In this file alone, the null stream is the thread's own.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>

unsigned long long idOfOwnNullStream(void) {
  unsigned long long id = 0;
  cudaStreamGetId(NULL, &id);
  return id;
}

unsigned long long idThroughLookUp(void) {
  unsigned long long id = 0;
  PFN_cuStreamGetId_v12000_ptsz getId = NULL;
  cuGetProcAddress("cuStreamGetId", (void**)&getId, CUDA_VERSION, CU_GET_PROC_ADDRESS_DEFAULT, NULL);
  getId(NULL, &id);
  return id;
}
