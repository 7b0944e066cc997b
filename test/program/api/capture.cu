// Steering a capture, and which calls add nothing to one or spoil it.
#include <initializer_list>

#include "graph.h"

__global__ void append(int* digits, int digit) { *digits = *digits * 10 + digit; }

static cudaStream_t stream, other;
static int* digits;

static int digitsOf(Graph& graph) {
  OK(cudaMemset(digits, 0, sizeof *digits));
  graph.run();
  return at(digits);
}

// The one node that the stream's next work would follow.
static cudaGraphNode_t frontier() {
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* nodes = nullptr;
  size_t count = 0;
  OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, nullptr, &count));
  EQUAL(count, 1);
  return count ? nodes[0] : nullptr;
}

static void steering() {
  Graph graph;
  cudaStreamCaptureStatus status;
  cudaGraph_t growing;
  cudaGraphNode_t inserted;
  unsigned long long id = 0;
  cuuint64_t idOfDriver = 0;
  size_t count = 0;
  const CUgraphNode* nodes;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(digits, 1);
  OK(cudaStreamGetCaptureInfo(stream, &status, &id, &growing));
  OK(cuStreamGetCaptureInfo(stream, (CUstreamCaptureStatus*)&status, &idOfDriver, nullptr, &nodes, nullptr, &count));
  TRUE(status == cudaStreamCaptureStatusActive && id == idOfDriver && count == 1);

  int two = 2;
  void* arguments[] = {&digits, &two};
  const cudaKernelNodeParams launch = {(void*)append, dim3(1), dim3(1), 0, arguments};
  const cudaGraphNode_t first = frontier();
  OK(cudaGraphAddKernelNode(&inserted, growing, &first, 1, &launch));
  OK(cudaStreamUpdateCaptureDependencies(stream, &inserted, nullptr, 1, cudaStreamSetCaptureDependencies));
  OK(cuStreamUpdateCaptureDependencies(stream, nullptr, nullptr, 0, CU_STREAM_ADD_CAPTURE_DEPENDENCIES));
  EQUAL(frontier(), inserted);
  append<<<1, 1, 0, stream>>>(digits, 3);
  cudaGraphNode_t last = frontier();
  OK(cudaStreamEndCapture(stream, &graph.graph));
  EQUAL(graph.graph, growing);
  EQUAL(digitsOf(graph), 123);
  OK(cudaStreamIsCapturing(stream, &status));
  EQUAL(status, cudaStreamCaptureStatusNone);
  EQUAL(cudaStreamUpdateCaptureDependencies(stream, &last, nullptr, 1), cudaErrorIllegalState);

  OK(cudaStreamBeginCaptureToGraph(stream, graph, &last, nullptr, 1, cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, stream>>>(digits, 4);
  OK(cudaStreamEndCapture(stream, &growing));
  EQUAL(digitsOf(graph), 1234);
}

// How many nodes the calls add to a capture, or minus the status with which it ends.
template <class Calls>
static int captured(Calls calls, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaGraph_t graph;
  OK(cudaStreamBeginCapture(stream, mode));
  calls();
  const cudaError_t status = cudaStreamEndCapture(stream, &graph);
  return status == cudaSuccess ? nodeCount(graph) : -status;
}

#define ADDS(call, count) EQUAL(captured([&] { OK(call); }), count)
#define SPOILS(call) \
  EQUAL(captured([&] { EQUAL(call, cudaErrorStreamCaptureUnsupported); }), -cudaErrorStreamCaptureInvalidated)

static void emptyWork() {
  ADDS(cudaMemsetAsync(digits, 0, 4, stream), 1);
  ADDS(cudaMemsetAsync(digits, 0, 0, stream), 0);
  ADDS(cudaMemset2DAsync(digits, 4, 0, 4, 0, stream), 0);
  ADDS(cuMemsetD32Async((CUdeviceptr)digits, 0, 0, stream), 0);
  ADDS(cudaMemcpyAsync(digits, digits, 0, cudaMemcpyDeviceToDevice, stream), 0);
  ADDS(cudaMemcpy2DAsync(digits, 4, digits, 4, 0, 1, cudaMemcpyDeviceToDevice, stream), 0);
  ADDS(cuMemcpyDtoDAsync((CUdeviceptr)digits, (CUdeviceptr)digits, 0, stream), 0);
}

static void unsafeCalls() {
  cudaEvent_t event, made;
  cudaStream_t created;
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  void* memory;
  size_t bytes;
  OK(cudaEventCreate(&event));
  OK(cudaEventRecord(event, other));
  OK(cudaDeviceSynchronize());
  // A query that has just succeeded must not be answered from memory.
  OK(cudaStreamQuery(other));
  SPOILS(cudaStreamQuery(other));
  SPOILS(cudaEventQuery(event));
  SPOILS(cudaFree(nullptr));
  SPOILS(cudaFreeHost(nullptr));
  SPOILS(cudaMallocHost(&memory, 8));
  SPOILS(cudaMallocManaged(&memory, 8));
  SPOILS(cudaMallocArray(&array, &format, 4));
  SPOILS(cudaDeviceSynchronize());
  ADDS(cudaFreeArray(nullptr), 0);
  ADDS(cudaMalloc(&memory, 0), 0);
  ADDS(cudaEventCreate(&made), 0);
  ADDS(cudaStreamCreate(&created), 0);
  ADDS(cudaDeviceGetLimit(&bytes, cudaLimitStackSize), 0);

  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
  EQUAL(mode, cudaStreamCaptureModeGlobal);
  ADDS(cudaEventQuery(event), 0);
  ADDS(cudaFree(nullptr), 0);
  OK(cudaThreadExchangeStreamCaptureMode(&mode));
}

// A relaxed capture lets these through, as it does cudaMalloc.
#define SPOILS_UNLESS_RELAXED(call) \
  SPOILS(call);                     \
  EQUAL(captured([&] { OK(call); }, cudaStreamCaptureModeRelaxed), 0)

static void moreUnsafeCalls() {
  Graph graph;
  cudaMemPool_t pool;
  void* memory = nullptr;
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  SPOILS_UNLESS_RELAXED(cudaMallocAsync(&memory, 8, other));
  SPOILS_UNLESS_RELAXED(cudaFreeAsync(memory, other));
  SPOILS_UNLESS_RELAXED(cudaMemPoolTrimTo(pool, 0));
  SPOILS_UNLESS_RELAXED(cudaGraphInstantiate(&graph.exec, graph));
  SPOILS_UNLESS_RELAXED(cudaGraphExecDestroy(graph.exec));
  SPOILS_UNLESS_RELAXED(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  SPOILS(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
}

// These are refused for the stream that is being captured, whatever the mode, and allowed for any other.
#define CANNOT_BE_CAPTURED(call)                                                                              \
  for (cudaStream_t target : {stream, other}) {                                                               \
    const bool isCaptured = target == stream;                                                                 \
    const auto make = [&] { EQUAL(call, isCaptured ? cudaErrorStreamCaptureUnsupported : cudaSuccess); };     \
    EQUAL(captured(make, cudaStreamCaptureModeRelaxed), isCaptured ? -cudaErrorStreamCaptureInvalidated : 0); \
  }

static void uncapturableCalls() {
  Graph graph;
  int *managed, *pair = counting(2), number;
  unsigned flags;
  unsigned long long id;
  CUcontext context;
  const cudaMemcpy3DPeerParms box = {nullptr, {}, {pair, 4, 4, 1}, 0, nullptr, {}, {pair + 1, 4, 4, 1}, 0, {4, 1, 1}};
  OK(cuCtxGetCurrent(&context));
  graph.run();
  OK(cudaMallocManaged(&managed, 8));
  CANNOT_BE_CAPTURED(cudaStreamGetFlags(target, &flags));
  CANNOT_BE_CAPTURED(cudaStreamGetId(target, &id));
  CANNOT_BE_CAPTURED(cudaStreamGetDevice(target, &number));
  ADDS(cudaStreamGetPriority(stream, &number), 0);
  SPOILS(cudaMemAdvise(managed, 8, cudaMemAdviseSetReadMostly, {cudaMemLocationTypeDevice, 0}));
  CANNOT_BE_CAPTURED(cudaStreamAttachMemAsync(target, managed));
  CANNOT_BE_CAPTURED(cudaMemPrefetchAsync(managed, 8, {cudaMemLocationTypeDevice, 0}, 0, target));
  CANNOT_BE_CAPTURED(cudaMemcpyPeerAsync(pair, 0, pair + 1, 0, 4, target));
  CANNOT_BE_CAPTURED(cudaMemcpy3DPeerAsync(&box, target));
  CANNOT_BE_CAPTURED(cuMemcpyPeerAsync((CUdeviceptr)pair, context, (CUdeviceptr)(pair + 1), context, 4, target));
  CANNOT_BE_CAPTURED(cudaGraphUpload(graph.exec, target));
}

static void endings() {
  EQUAL(captured([] { append<<<0, 1, 0, stream>>>(digits, 1); }), -cudaErrorStreamCaptureInvalidated);
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaStreamEndCapture(stream, nullptr));
  OK(cudaStreamSynchronize(stream));
}

int main() {
  digits = counting(1);
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  steering();
  emptyWork();
  unsafeCalls();
  moreUnsafeCalls();
  uncapturableCalls();
  endings();
  return finish();
}
