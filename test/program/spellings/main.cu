// With hip.hip and own-stream.c: one program in which each call gets the rules of the name by which it is made.
#include <cuda.h>

#include "../api/expect.h"

// These are defined with HIP's names for the types.
cudaError_t launchNothingInHip(cudaStream_t stream);
int warpSizeOf(const cudaDeviceProp& properties);
extern "C" unsigned long long idOfOwnNullStream(void), idThroughLookUp(void);

__global__ void nothing() {}

static void rules() {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  nothing<<<0, 1, 0, stream>>>();
  EQUAL(cudaGetLastError(), cudaErrorInvalidValue);
  EQUAL(launchNothingInHip(stream), cudaErrorInvalidConfiguration);
  EQUAL(hipLaunchKernel((const void*)nothing, 0, 1, nullptr, 0, stream), cudaErrorInvalidConfiguration);

  // That HIP allowed a launch does not let CUDA repeat it.
  OK(hipLaunchKernel((const void*)nothing, 1, 1, nullptr, 60000, stream));
  EQUAL(cudaLaunchKernel((const void*)nothing, 1, 1, nullptr, 60000, stream), hipErrorInvalidValue);

  void* pinned;
  OK(cudaMallocHost(&pinned, 8));
  EQUAL(cudaFree(pinned), hipErrorInvalidValue);
  OK(hipFree(pinned));
}

static void types() {
  hipDeviceProp_t ofCuda;
  cudaDeviceProp ofHip;
  OK(cudaGetDeviceProperties(&ofCuda, 0));
  OK(hipGetDeviceProperties(&ofHip, 0));
  EQUAL(ofCuda.sharedMemPerBlock, 48 * 1024);
  EQUAL(ofHip.sharedMemPerBlock, 64 * 1024);
  TRUE(ofCuda.clockRate > 0 && ofCuda.gcnArchName[0] && ofHip.hostNumaId == -1);

  int first = 0, second = 0, third = 0;
  OK(hipDeviceGetAttribute(&first, cudaDevAttrWarpSize, 0));
  OK(cudaDeviceGetAttribute(&second, hipDeviceAttributeWarpSize, 0));
  OK(cuDeviceGetAttribute(&third, cudaDevAttrWarpSize, 0));
  TRUE(first == warpSizeOf(ofHip) && second == first && third == first);
  OK(hipDeviceGetAttribute(&first, hipDeviceAttributeClockInstructionRate, 0));
  EQUAL(first, ofHip.clockInstructionRate);
}

// CUDA's two APIs give one number to different types of memory, so a function that is looked up must be told apart too.
static void arrays() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaArray_t array;
  int written = 42, read = 0;
  OK(hipMallocArray(&array, &format, 1, 1));
  hip_Memcpy2D in = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                     .srcHost = &written,
                     .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                     .dstArray = array,
                     .WidthInBytes = 4,
                     .Height = 1};
  CUDA_MEMCPY2D out = {.srcMemoryType = hipMemoryTypeArray,
                       .srcArray = array,
                       .dstMemoryType = cudaMemoryTypeHost,
                       .dstHost = &read,
                       .WidthInBytes = 4,
                       .Height = 1};
  decltype(&cuMemcpy2D) copy = nullptr;
  OK(cuGetProcAddress("cuMemcpy2D", (void**)&copy, CUDA_VERSION, 0));
  OK(hipMemcpyParam2D(&in));
  OK(copy(&out));
  EQUAL(read, 42);
}

static void formsOfCuda12() {
  int* managed;
  int place = 0;
  CUcontext context;
  cudaGraph_t graph;
  cudaGraphNode_t nodes[2];
  size_t edges = 0;
  OK(cudaMallocManaged(&managed, 4));
  OK(cudaMemPrefetchAsync(managed, 4, cudaCpuDeviceId));
  OK(cudaMemRangeGetAttribute(&place, 4, cudaMemRangeAttributeLastPrefetchLocation, managed, 4));
  EQUAL(place, cudaCpuDeviceId);
  OK(cudaGraphCreate(&graph, 0));
  for (cudaGraphNode_t& node : nodes) OK(cudaGraphAddEmptyNode(&node, graph, nullptr, 0));
  OK(cudaGraphAddDependencies(graph, nodes, nodes + 1, 1));
  OK(cuGraphGetEdges(graph, nullptr, nullptr, &edges));
  EQUAL(edges, 1);
  OK(cuCtxCreate(&context, 0, 0));
  OK(cuCtxDestroy(context));
  OK(cudaThreadSynchronize());
}

static void defaultStreams() {
  unsigned long long null, legacy, own;
  OK(cudaStreamGetId(nullptr, &null));
  OK(cudaStreamGetId(cudaStreamLegacy, &legacy));
  OK(cudaStreamGetId(cudaStreamPerThread, &own));
  TRUE(null == legacy && own != legacy);
  EQUAL(idOfOwnNullStream(), own);
  EQUAL(idThroughLookUp(), own);
}

int main() {
  rules();
  types();
  arrays();
  formsOfCuda12();
  defaultStreams();
  return finish();
}
