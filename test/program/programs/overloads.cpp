// Makes the compiler instantiate the C++ overloads of one runtime API. It is never run.
#ifdef OF_HIP
#include <hip/hip_runtime.h>
#define API(name) hip##name
#else
#include <cuda_runtime.h>
#define API(name) cuda##name
#endif

void kernel(int);
int symbol;

void use(int** typed, void* memory, size_t* size, int* number, API(Stream_t) stream, API(MemPool_t) pool,
         API(Graph_t) graph, API(GraphExec_t) exec, API(GraphNode_t) node, API(LaunchConfig_t) * config) {
  const API(MemcpyKind) kind = API(MemcpyDefault);
  API(FuncAttributes) attributes;
  API(Malloc)(typed, 1), API(MallocManaged)(typed, 1), API(MallocPitch)(typed, size, 1, 1);
  API(HostAlloc)(typed, 1, 0), API(MallocHost)(typed, 1), API(HostGetDevicePointer)(typed, memory, 0);
  API(MallocAsync)(typed, 1, stream), API(MallocAsync)(typed, 1, pool, stream);
  API(MallocFromPoolAsync)(typed, 1, pool, stream);
  API(GetSymbolAddress)(&memory, symbol), API(GetSymbolSize)(size, symbol);
  API(MemcpyToSymbol)(symbol, memory, 1), API(MemcpyToSymbolAsync)(symbol, memory, 1);
  API(MemcpyFromSymbol)(memory, symbol, 1), API(MemcpyFromSymbolAsync)(memory, symbol, 1);
  API(FuncGetAttributes)(&attributes, kernel), API(FuncSetCacheConfig)(kernel, API(FuncCachePreferL1));
  API(FuncSetAttribute)(kernel, API(FuncAttributeMaxDynamicSharedMemorySize), 1);
  API(FuncSetSharedMemConfig)(kernel, API(SharedMemBankSizeDefault));
  API(OccupancyMaxActiveBlocksPerMultiprocessor)(number, kernel, 1, 0);
  API(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(number, kernel, 1, 0, 0);
  API(OccupancyAvailableDynamicSMemPerBlock)(size, kernel, 1, 1);
  API(OccupancyMaxPotentialBlockSize)(number, number, kernel);
  API(OccupancyMaxPotentialBlockSizeVariableSMem)(number, number, kernel, [](int threads) { return threads; });
  API(LaunchKernel)(kernel, 1, 1, &memory), API(LaunchCooperativeKernel)(kernel, 1, 1, &memory);
  API(LaunchKernelEx)(config, kernel, 1), API(CreateChannelDesc)<float2>();
#ifdef OF_HIP
  hipHostMalloc(typed, 1), hipCtxGetApiVersion(nullptr, number);
  hipExtLaunchKernelGGL(kernel, 1, 1, 0, stream, nullptr, nullptr, 0, 1);
#else
  cudaKernel_t handle;
  cudaUserObject_t object;
  const char* name;
  cudaGraphAddMemcpyNodeToSymbol(&node, graph, &node, 1, symbol, memory, 1, 0, kind);
  cudaGraphAddMemcpyNodeFromSymbol(&node, graph, &node, 1, memory, symbol, 1, 0, kind);
  cudaGraphMemcpyNodeSetParamsToSymbol(node, symbol, memory, 1, 0, kind);
  cudaGraphMemcpyNodeSetParamsFromSymbol(node, memory, symbol, 1, 0, kind);
  cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, symbol, memory, 1, 0, kind);
  cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, memory, symbol, 1, 0, kind);
  cudaFuncGetName(&name, kernel), cudaGetKernel(&handle, kernel), cudaLaunchKernelEx(config, handle, 1);
  cudaOccupancyMaxPotentialClusterSize(number, kernel, config), cudaOccupancyMaxActiveClusters(number, kernel, config);
  cudaLibraryGetGlobal(typed, size, nullptr, name), cudaLibraryGetManaged(typed, size, nullptr, name);
  cudaLibraryGetUnifiedFunction(typed, nullptr, name), cudaUserObjectCreate(&object, number, 1, 1);
  cudaMemcpyBatchAsync(typed, typed, size, 1, cudaMemcpyAttributes(), stream);
  cudaMemPrefetchBatchAsync(typed, size, 1, cudaMemLocation(), 0, stream);
  cudaMemPrefetchBatchAsync(typed, size, 1, nullptr, size, 1, 0, stream);
  cudaMemDiscardAndPrefetchBatchAsync(typed, size, 1, cudaMemLocation(), 0, stream);
  cudaMemDiscardAndPrefetchBatchAsync(typed, size, 1, nullptr, size, 1, 0, stream);
#endif
}
