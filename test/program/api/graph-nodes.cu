// Each kind of node is added, read back, changed in its graph, and changed in an executable alone.
#include "gate.h"
#include "graph.h"

__device__ int variable;
__global__ void store(int* out, int value) { *out = value; }

static int *out, *source;
static CUcontext context;

// `describe` makes the node leave its argument in `*out`. The three steps then hand that description over.
template <class Describe, class Add, class Set, class SetInExec>
static cudaGraphNode_t exercise(int line, Describe describe, Add add, Set set, SetInExec setInExec) {
  Graph graph;
  cudaGraphNode_t node = nullptr;
  describe(1);
  expectEqual(add(&node, graph), 0, "adding the node", line);
  graph.run();
  expectEqual(at(out), 1, "the result as added", line);
  describe(2);
  expectEqual(set(node), 0, "changing the node", line);
  graph.runAgain();
  expectEqual(at(out), 1, "the result of the old executable", line);
  describe(3);
  expectEqual(setInExec(graph.exec, node), 0, "changing the executable", line);
  graph.runAgain();
  expectEqual(at(out), 3, "the result of the changed executable", line);
  graph.run();
  expectEqual(at(out), 2, "the result of the changed node", line);
  return node;
}

#define EXERCISE(describe, add, set, setInExec)                                                              \
  exercise(                                                                                                  \
      __LINE__, [&](int value) { describe; }, [&](cudaGraphNode_t* node, cudaGraph_t graph) { return add; }, \
      [&](cudaGraphNode_t node) { return set; },                                                             \
      [&](cudaGraphExec_t exec, cudaGraphNode_t node) { return setInExec; })

static void kernels() {
  int stored;
  void* arguments[] = {&out, &stored};
  cudaKernelNodeParams launch = {(void*)store, dim3(1), dim3(2), 0, arguments}, read;
  cudaGraphNode_t node =
      EXERCISE(stored = value, cudaGraphAddKernelNode(node, graph, nullptr, 0, &launch),
               cudaGraphKernelNodeSetParams(node, &launch), cudaGraphExecKernelNodeSetParams(exec, node, &launch));
  OK(cudaGraphKernelNodeGetParams(node, &read));
  TRUE(read.func == (void*)store && read.blockDim.x == 2 && *(int*)read.kernelParams[1] == 2);
  cudaMemsetParams fill;
  EQUAL(cudaGraphMemsetNodeGetParams(node, &fill), cudaErrorInvalidValue);

  CUDA_KERNEL_NODE_PARAMS ofDriver = {nullptr, 1, 1, 1, 4, 1, 1, 0, arguments}, driverRead;
  OK(cudaGetFuncBySymbol(&ofDriver.func, (void*)store));
  ofDriver.kern = (CUkernel)arguments;  // It is ignored, since `func` is given.
  const CUgraphNode other =
      EXERCISE(stored = value, cuGraphAddKernelNode(node, graph, nullptr, 0, &ofDriver),
               cuGraphKernelNodeSetParams(node, &ofDriver), cuGraphExecKernelNodeSetParams(exec, node, &ofDriver));
  OK(cuGraphKernelNodeGetParams(other, &driverRead));
  TRUE(driverRead.func == ofDriver.func && driverRead.blockDimX == 4);

  cudaKernelNodeAttrValue priority = {};
  priority.priority = -1;
  OK(cudaGraphKernelNodeSetAttribute(node, cudaKernelNodeAttributePriority, &priority));
  priority.priority = 0;
  OK(cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &priority));
  EQUAL(priority.priority, -1);
}

static void linearCopies() {
  const cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
  const int* from;
  cudaGraphNode_t node =
      EXERCISE(from = source + value, cudaGraphAddMemcpyNode1D(node, graph, nullptr, 0, out, from, 4, kind),
               cudaGraphMemcpyNodeSetParams1D(node, out, from, 4, kind),
               cudaGraphExecMemcpyNodeSetParams1D(exec, node, out, from, 4, kind));
  cudaMemcpy3DParms read;
  OK(cudaGraphMemcpyNodeGetParams(node, &read));
  TRUE(read.srcPtr.ptr == source + 2 && read.extent.width == 4 && read.extent.height == 1);
  EQUAL(cudaGraphMemcpyNodeSetParams1D(node, out, source, 8, kind), cudaErrorInvalidValue);
}

__device__ int table[4] = {0, 1, 2, 3};

static void symbolCopies() {
  const cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
  size_t offset;
  EXERCISE(offset = 4 * value, cudaGraphAddMemcpyNodeFromSymbol(node, graph, nullptr, 0, out, table, 4, offset, kind),
           cudaGraphMemcpyNodeSetParamsFromSymbol(node, out, table, 4, offset, kind),
           cudaGraphExecMemcpyNodeSetParamsFromSymbol(exec, node, out, table, 4, offset, kind));

  const int* from;
  OK(cudaGetSymbolAddress((void**)&out, variable));
  cudaGraphNode_t node = EXERCISE(from = source + value,
                                  cudaGraphAddMemcpyNodeToSymbol(node, graph, nullptr, 0, variable, from, 4, 0, kind),
                                  cudaGraphMemcpyNodeSetParamsToSymbol(node, variable, from, 4, 0, kind),
                                  cudaGraphExecMemcpyNodeSetParamsToSymbol(exec, node, variable, from, 4, 0, kind));
  EQUAL(cudaGraphMemcpyNodeSetParamsToSymbol(node, variable, from, 4, 4, kind), cudaErrorInvalidValue);
  out = counting(1);
}

static void boxCopies() {
  cudaMemcpy3DParms copy = {}, read;
  copy.srcPtr = make_cudaPitchedPtr(source, 16, 16, 1);
  copy.dstPtr = make_cudaPitchedPtr(out, 4, 4, 1);
  copy.extent = make_cudaExtent(4, 1, 1);
  copy.kind = cudaMemcpyDeviceToDevice;
  cudaGraphNode_t node =
      EXERCISE(copy.srcPos.x = 4 * value, cudaGraphAddMemcpyNode(node, graph, nullptr, 0, &copy),
               cudaGraphMemcpyNodeSetParams(node, &copy), cudaGraphExecMemcpyNodeSetParams(exec, node, &copy));
  OK(cudaGraphMemcpyNodeGetParams(node, &read));
  TRUE(read.srcPtr.ptr == source && read.srcPos.x == 8 && read.kind == copy.kind);

  CUDA_MEMCPY3D ofDriver = {}, driverRead;
  ofDriver.srcMemoryType = ofDriver.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  ofDriver.dstDevice = (CUdeviceptr)out;
  ofDriver.WidthInBytes = 4, ofDriver.Height = ofDriver.Depth = 1;
  node = EXERCISE(ofDriver.srcDevice = (CUdeviceptr)(source + value),
                  cuGraphAddMemcpyNode(node, graph, nullptr, 0, &ofDriver, context),
                  cuGraphMemcpyNodeSetParams(node, &ofDriver),
                  cuGraphExecMemcpyNodeSetParams(exec, node, &ofDriver, context));
  OK(cuGraphMemcpyNodeGetParams(node, &driverRead));
  TRUE(driverRead.srcDevice == (CUdeviceptr)(source + 2) && driverRead.WidthInBytes == 4);
}

static void fills() {
  cudaMemsetParams fill = {out, 0, 0, 4, 1, 1}, read;
  cudaGraphNode_t node =
      EXERCISE(fill.value = value, cudaGraphAddMemsetNode(node, graph, nullptr, 0, &fill),
               cudaGraphMemsetNodeSetParams(node, &fill), cudaGraphExecMemsetNodeSetParams(exec, node, &fill));
  OK(cudaGraphMemsetNodeGetParams(node, &read));
  TRUE(read.dst == out && read.value == 2 && read.elementSize == 4);
  fill.elementSize = 3;
  EQUAL(cudaGraphMemsetNodeSetParams(node, &fill), cudaErrorInvalidValue);

  CUDA_MEMSET_NODE_PARAMS ofDriver = {(CUdeviceptr)out, 0, 0, 4, 1, 1}, driverRead;
  node = EXERCISE(ofDriver.value = value, cuGraphAddMemsetNode(node, graph, nullptr, 0, &ofDriver, context),
                  cuGraphMemsetNodeSetParams(node, &ofDriver),
                  cuGraphExecMemsetNodeSetParams(exec, node, &ofDriver, context));
  OK(cuGraphMemsetNodeGetParams(node, &driverRead));
  TRUE(driverRead.dst == ofDriver.dst && driverRead.value == 2);
}

static void hostFunctions() {
  OK(cudaMallocHost(&out, sizeof *out));
  cudaHostNodeParams call = {[](void* value) { *out = (long)value; }}, read;
  cudaGraphNode_t node =
      EXERCISE(call.userData = (void*)(long)value, cudaGraphAddHostNode(node, graph, nullptr, 0, &call),
               cudaGraphHostNodeSetParams(node, &call), cudaGraphExecHostNodeSetParams(exec, node, &call));
  OK(cudaGraphHostNodeGetParams(node, &read));
  TRUE(read.fn == call.fn && read.userData == (void*)2);
  call.fn = nullptr;
  EQUAL(cudaGraphHostNodeSetParams(node, &call), cudaErrorInvalidValue);
  out = counting(1);
}

static void ofAnyKind() {
  cudaGraphNodeParams any = {cudaGraphNodeTypeMemset};
  any.memset.dst = out, any.memset.elementSize = 4, any.memset.width = any.memset.height = 1;
  cudaGraphNode_t node = EXERCISE(any.memset.value = value, cudaGraphAddNode(node, graph, nullptr, nullptr, 0, &any),
                                  cudaGraphNodeSetParams(node, &any), cudaGraphExecNodeSetParams(exec, node, &any));
  EQUAL(typeOf(node), cudaGraphNodeTypeMemset);
  cudaGraphNodeParams empty = {cudaGraphNodeTypeEmpty};
  EQUAL(cudaGraphNodeSetParams(node, &empty), cudaErrorInvalidValue);
}

static void ofAnyKindInTheDriver() {
  int stored;
  void* arguments[] = {&out, &stored};
  CUgraphNodeParams launch = {CU_GRAPH_NODE_TYPE_KERNEL}, fill = {CU_GRAPH_NODE_TYPE_MEMSET};
  launch.kernel = {nullptr, 1, 1, 1, 1, 1, 1, 0, arguments};
  OK(cudaGetFuncBySymbol(&launch.kernel.func, (void*)store));
  EXERCISE(stored = value, cuGraphAddNode(node, graph, nullptr, nullptr, 0, &launch),
           cuGraphNodeSetParams(node, &launch), cuGraphExecNodeSetParams(exec, node, &launch));
  fill.memset = {(CUdeviceptr)out, 0, 0, 4, 1, 1, context};
  EXERCISE(fill.memset.value = value, cuGraphAddNode(node, graph, nullptr, nullptr, 0, &fill),
           cuGraphNodeSetParams(node, &fill), cuGraphExecNodeSetParams(exec, node, &fill));

  CUgraphNodeParams copy = {CU_GRAPH_NODE_TYPE_MEMCPY};
  CUDA_MEMCPY3D& box = copy.memcpy.copyParams;
  copy.memcpy.copyCtx = context;
  box.srcMemoryType = box.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  box.dstDevice = (CUdeviceptr)out;
  box.WidthInBytes = 4, box.Height = box.Depth = 1;
  EXERCISE(box.srcDevice = (CUdeviceptr)(source + value), cuGraphAddNode(node, graph, nullptr, nullptr, 0, &copy),
           cuGraphNodeSetParams(node, &copy), cuGraphExecNodeSetParams(exec, node, &copy));
}

static cudaGraph_t filling(unsigned value, cudaGraphNode_t* node) {
  const cudaMemsetParams fill = {out, 0, value, 4, 1, 1};
  Graph graph;
  OK(cudaGraphAddMemsetNode(node, graph, nullptr, 0, &fill));
  return graph;
}

static void children() {
  Graph graph;
  cudaGraphNode_t node, inner, empty;
  cudaGraph_t given = filling(5, &inner), embedded;
  OK(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, given));
  OK(cudaGraphAddEmptyNode(&empty, graph, &node, 1));
  TRUE(typeOf(node) == cudaGraphNodeTypeGraph && typeOf(empty) == cudaGraphNodeTypeEmpty);
  OK(cudaGraphChildGraphNodeGetGraph(node, &embedded));
  TRUE(embedded != given && nodeCount(embedded) == 1);
  EQUAL(cudaGraphChildGraphNodeGetGraph(empty, &embedded), cudaErrorInvalidValue);
  graph.run();
  EQUAL(at(out), 5);
  OK(cudaGraphExecChildGraphNodeSetParams(graph.exec, node, filling(6, &inner)));
  graph.runAgain();
  EQUAL(at(out), 6);
  EQUAL(cudaGraphExecChildGraphNodeSetParams(graph.exec, node, Graph()), cudaErrorGraphExecUpdateFailure);
}

static void turningOff() {
  Graph graph;
  cudaGraphNode_t node, empty;
  unsigned isEnabled;
  graph.graph = filling(7, &node);
  OK(cudaGraphAddEmptyNode(&empty, graph, &node, 1));
  graph.run();
  OK(cudaMemset(out, 0, 4));
  OK(cudaGraphNodeSetEnabled(graph.exec, node, 0));
  OK(cudaGraphNodeGetEnabled(graph.exec, node, &isEnabled));
  graph.runAgain();
  TRUE(!isEnabled && at(out) == 0);
  EQUAL(cudaGraphNodeSetEnabled(graph.exec, empty, 0), cudaErrorInvalidValue);
}

// An event that has been recorded can be timed, and one that has not cannot.
static bool isRecorded(cudaEvent_t event) {
  float milliseconds;
  return cudaEventElapsedTime(&milliseconds, event, event) == cudaSuccess;
}

static void eventRecords() {
  Graph graph;
  cudaGraphNode_t node;
  cudaEvent_t events[3], read;
  for (cudaEvent_t& event : events) OK(cudaEventCreate(&event));
  OK(cudaGraphAddEventRecordNode(&node, graph, nullptr, 0, events[0]));
  OK(cudaGraphEventRecordNodeSetEvent(node, events[1]));
  OK(cudaGraphEventRecordNodeGetEvent(node, &read));
  EQUAL(read, events[1]);
  EQUAL(cudaGraphEventWaitNodeGetEvent(node, &read), cudaErrorInvalidValue);
  graph.run();
  TRUE(!isRecorded(events[0]) && isRecorded(events[1]) && !isRecorded(events[2]));
  OK(cudaGraphExecEventRecordNodeSetEvent(graph.exec, node, events[2]));
  graph.runAgain();
  TRUE(isRecorded(events[2]));
}

static void eventWaits() {
  Graph graph;
  cudaGraphNode_t node;
  cudaStream_t held, waiting;
  cudaEvent_t late, never, read;
  OK(cudaStreamCreate(&held) || cudaStreamCreate(&waiting) || cudaEventCreate(&late) || cudaEventCreate(&never));
  OK(cudaGraphAddEventWaitNode(&node, graph, nullptr, 0, late));
  OK(cudaGraphEventWaitNodeSetEvent(node, never));
  OK(cudaGraphEventWaitNodeGetEvent(node, &read));
  EQUAL(read, never);
  graph.run();
  OK(cudaGraphExecEventWaitNodeSetEvent(graph.exec, node, late));
  Gate gate(held);
  OK(cudaEventRecord(late, held));
  OK(cudaGraphLaunch(graph.exec, waiting));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EQUAL(cudaStreamQuery(waiting), cudaErrorNotReady);
  gate.open();
  OK(cudaStreamSynchronize(waiting));
}

int main() {
  out = counting(1);
  source = counting(4);
  OK(cuCtxGetCurrent(&context));
  kernels();
  linearCopies();
  symbolCopies();
  boxCopies();
  fills();
  hostFunctions();
  ofAnyKind();
  ofAnyKindInTheDriver();
  children();
  turningOff();
  eventRecords();
  eventWaits();
  return finish();
}
