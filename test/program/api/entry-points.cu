// Looking up the driver's functions by name. The version that is asked for picks among a function's forms.
#include <cudaTypedefs.h>

#include "values.h"

template <class... Arguments>
static CUresult callAsOf(int version, const char* name, Arguments... arguments) {
  void* address = nullptr;
  OK(cuGetProcAddress(name, &address, version, CU_GET_PROC_ADDRESS_DEFAULT, nullptr));
  return address ? ((CUresult(*)(Arguments...))address)(arguments...) : CUDA_ERROR_NOT_FOUND;
}

static void* const none = nullptr;

static void forms() {
  CUcontext context;
  CUdevice device = -1;
  OK(callAsOf(11000, "cuCtxCreate", &context, 0u, 0));
  OK(cuCtxDestroy(context));
  OK(callAsOf(12000, "cuCtxCreate", &context, none, 0, 0u, 0));
  OK(cuCtxDestroy(context));
  OK(callAsOf(13000, "cuCtxCreate", &context, none, 0u, 0));
  OK(cuCtxPopCurrent(nullptr));
  EQUAL(callAsOf(12000, "cuCtxGetDevice", &device), CUDA_ERROR_INVALID_CONTEXT);
  OK(callAsOf(13000, "cuCtxGetDevice", &device, context));
  EQUAL(device, 0);
  OK(callAsOf(13000, "cuCtxSynchronize", context));
  OK(cuCtxDestroy(context));

  CUgraph graph;
  CUgraphNode nodes[2];
  size_t older = 0, newer = 0;
  OK(cudaFree(nullptr));
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddEmptyNode(nodes, graph, nullptr, 0));
  OK(cuGraphAddEmptyNode(nodes + 1, graph, nodes, 1));
  OK(callAsOf(12000, "cuGraphGetEdges", graph, none, none, &older));
  OK(callAsOf(12030, "cuGraphGetEdges", graph, none, none, none, &newer));
  EQUAL(older * 10 + newer, 11);

  void* address = nullptr;
  OK(callAsOf(11030, "cuGetProcAddress", "cuInit", &address, 11030, 0ull));
  TRUE(address);
}

static void failures() {
  void* address = &address;
  CUdriverProcAddressQueryResult found;
  OK(cuGetProcAddress("cuNoSuchCall", &address, 13000, 0, &found));
  EQUAL(address, 0);
  EQUAL(found, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  OK(cuGetProcAddress("cudaGetErrorName", &address, 13000, 0, &found));
  EQUAL(found, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  OK(cuGetProcAddress("cuMemAlloc_v2", &address, 13000, 0, &found));
  EQUAL(found, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
  OK(cuGetProcAddress("cuCtxGetId", &address, 11000, 0, &found));
  EQUAL(address, 0);
  EQUAL(found, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  EQUAL(cuGetProcAddress("cuInit", &address, 99000, 0, &found), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuGetProcAddress("cuInit", &address, 13000, 99, &found), CUDA_ERROR_INVALID_VALUE);
}

static unsigned long long idOfNullStream(cuuint64_t flags) {
  PFN_cuStreamGetId_v12000 getId = nullptr;
  unsigned long long id = 0;
  OK(cuGetProcAddress("cuStreamGetId", (void**)&getId, 13000, flags, nullptr));
  OK(getId(nullptr, &id));
  return id;
}

static void defaultStreams() {
  unsigned long long legacy, own;
  OK(cuStreamGetId(CU_STREAM_LEGACY, &legacy));
  OK(cuStreamGetId(CU_STREAM_PER_THREAD, &own));
  EQUAL(idOfNullStream(CU_GET_PROC_ADDRESS_DEFAULT), legacy);
  EQUAL(idOfNullStream(CU_GET_PROC_ADDRESS_LEGACY_STREAM), legacy);
  EQUAL(idOfNullStream(CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM), own);
}

static void throughTheRuntime() {
  void* address = nullptr;
  cudaDriverEntryPointQueryResult found;
  int* words = counting(2);
  OK(cudaGetDriverEntryPoint("cuMemsetD32", &address, cudaEnableLegacyStream, &found));
  EQUAL(found, cudaDriverEntryPointSuccess);
  OK(((decltype(&cuMemsetD32))address)((CUdeviceptr)words, 7, 2));
  EQUAL(at(words + 1), 7);
  OK(cudaGetDriverEntryPointByVersion("cuNoSuchCall", &address, 12000, cudaEnableDefault, &found));
  EQUAL(address, 0);
  EQUAL(found, cudaDriverEntryPointSymbolNotFound);
  EQUAL(cudaGetDriverEntryPointByVersion("cuInit", &address, 99000, cudaEnableDefault), cudaErrorInvalidValue);
}

int main() {
  OK(callAsOf(13000, "cuInit", 0u));
  forms();
  failures();
  defaultStreams();
  throughTheRuntime();
  return finish();
}
