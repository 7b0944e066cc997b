// Graphs as wholes: their edges, clones and executables, and the objects and memory that they hold.
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "graph.h"

static int digits;

// A node that appends a digit to `digits`.
static cudaGraphNode_t addDigit(cudaGraph_t graph, long digit) {
  const cudaHostNodeParams call = {[](void* digit) { digits = digits * 10 + (long)digit; }, (void*)digit};
  cudaGraphNode_t node;
  OK(cudaGraphAddHostNode(&node, graph, nullptr, 0, &call));
  return node;
}

static int digitsOf(Graph& graph) {
  digits = 0;
  graph.run();
  return digits;
}

static void edges() {
  Graph graph;
  const cudaGraphNode_t nodes[] = {addDigit(graph, 1), addDigit(graph, 2), addDigit(graph, 3)};
  cudaGraphNode_t from[3], to[3];
  size_t count = 3;
  OK(cudaGraphAddDependencies(graph, nodes + 1, nodes, nullptr, 2));
  EQUAL(digitsOf(graph), 321);
  OK(cudaGraphGetRootNodes(graph, from, &count));
  TRUE(count == 1 && from[0] == nodes[2] && from[1] == nullptr);
  count = 3;
  OK(cudaGraphGetEdges(graph, from, to, nullptr, &count));
  TRUE(count == 2 && (from[0] == nodes[1] ? to[0] == nodes[0] : to[0] == nodes[1]));
  OK(cudaGraphNodeGetDependencies(nodes[1], from, nullptr, &count));
  TRUE(count == 1 && from[0] == nodes[2]);
  OK(cudaGraphNodeGetDependentNodes(nodes[1], to, nullptr, &count));
  TRUE(count == 1 && to[0] == nodes[0]);
  EQUAL(cudaGraphAddDependencies(graph, nodes + 1, nodes, nullptr, 1), cudaErrorInvalidValue);
  EQUAL(cudaGraphAddDependencies(graph, nodes, nodes, nullptr, 1), cudaErrorInvalidValue);
  EQUAL(cudaGraphRemoveDependencies(graph, nodes, nodes + 1, nullptr, 1), cudaErrorInvalidValue);

  cudaGraphExec_t exec;
  OK(cudaGraphAddDependencies(graph, nodes, nodes + 2, nullptr, 1));
  EQUAL(cudaGraphInstantiate(&exec, graph), cudaErrorInvalidValue);
  OK(cudaGraphRemoveDependencies(graph, nodes + 2, nodes + 1, nullptr, 1));
  EQUAL(digitsOf(graph), 213);
  OK(cudaGraphDestroyNode(nodes[1]));
  EQUAL(digitsOf(graph), 13);
}

// The driver's functions of CUDA 13 also take the data of edges.
static void edgesOfTheDriver() {
  Graph graph;
  const CUgraphNode nodes[] = {addDigit(graph, 1), addDigit(graph, 2)};
  CUgraphNode from, to;
  CUgraphEdgeData data = {1};
  size_t count = 1;
  OK(cuGraphAddDependencies(graph, nodes + 1, nodes, nullptr, 1));
  EQUAL(digitsOf(graph), 21);
  OK(cuGraphGetEdges(graph, &from, &to, &data, &count));
  TRUE(from == nodes[1] && to == nodes[0] && data.from_port == 0);
  OK(cuGraphNodeGetDependencies(nodes[0], &to, nullptr, &count));
  OK(cuGraphNodeGetDependentNodes(nodes[1], &from, nullptr, &count));
  TRUE(to == nodes[1] && from == nodes[0]);
  OK(cuGraphRemoveDependencies(graph, nodes + 1, nodes, nullptr, 1));
  OK(cuGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  EQUAL(count, 0);

  CUgraphExecUpdateResultInfo result;
  EQUAL(cuGraphExecUpdate(graph.exec, graph, &result), CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
  EQUAL(result.result, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED);
}

static void clones() {
  Graph graph, clone;
  cudaGraphNode_t node = addDigit(graph, 1), twin;
  OK(cudaGraphClone(&clone.graph, graph));
  OK(cudaGraphNodeFindInClone(&twin, node, clone));
  TRUE(twin != node);
  EQUAL(cudaGraphNodeFindInClone(&twin, addDigit(graph, 2), clone), cudaErrorInvalidValue);
  EQUAL(cudaGraphAddDependencies(graph, &node, &twin, nullptr, 1), cudaErrorInvalidValue);
  OK(cudaGraphDestroy(graph));
  EQUAL(digitsOf(clone), 1);
  EQUAL(cudaGraphCreate(&graph.graph, 1), cudaErrorInvalidValue);
  EQUAL(cudaGraphDestroy(nullptr), cudaErrorInvalidValue);
}

static void executables() {
  Graph graph;
  unsigned long long flags;
  addDigit(graph, 4);
  cudaGraphInstantiateParams parameters = {cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload};
  parameters.result_out = cudaGraphInstantiateError;
  OK(cudaGraphInstantiateWithParams(&graph.exec, graph, &parameters));
  EQUAL(parameters.result_out, cudaGraphInstantiateSuccess);
  OK(cudaGraphExecGetFlags(graph.exec, &flags));
  EQUAL(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  digits = 0;
  OK(cudaGraphUpload(graph.exec, nullptr));
  graph.runAgain();
  EQUAL(digits, 4);
  EQUAL(cudaGraphInstantiateWithFlags(&graph.exec, graph, 1 << 10), cudaErrorInvalidValue);
  EQUAL(cudaGraphInstantiateWithFlags(&graph.exec, graph, cudaGraphInstantiateFlagUpload), cudaErrorInvalidValue);
  EQUAL(cudaGraphLaunch(nullptr, nullptr), cudaErrorInvalidValue);
}

__global__ void drawn() {}

static void drawing() {
  Graph graph;
  char path[] = "/tmp/hipts-graph-XXXXXX", text[8192] = "";
  const int file = mkstemp(path);
  const cudaGraphNode_t nodes[] = {addDigit(graph, 1), addDigit(graph, 2)};
  OK(cudaGraphAddDependencies(graph, nodes, nodes + 1, nullptr, 1));
  OK(cudaGraphDebugDotPrint(graph, path, 0));
  TRUE(read(file, text, sizeof text - 1) > 0 && strstr(text, "digraph") && strstr(text, "->"));
  cudaGraphNode_t launch;
  const cudaKernelNodeParams kernel = {(void*)drawn, dim3(1), dim3(1)};
  OK(cudaGraphAddKernelNode(&launch, graph, nullptr, 0, &kernel));
  OK(cudaGraphDebugDotPrint(graph, path, cudaGraphDebugDotFlagsVerbose));
  TRUE(pread(file, text, sizeof text - 1, 0) > 0 && strstr(text, "_Z5drawnv"));
  unlink(path);
  EQUAL(cudaGraphDebugDotPrint(graph, "no such folder/graph.dot", 0), cudaErrorOperatingSystem);
}

static void userObjects() {
  static std::atomic<int> destroyed;
  Graph graph;
  cudaUserObject_t object;
  const cudaHostFn_t destroy = [](void*) { destroyed++; };
  EQUAL(cudaUserObjectCreate(&object, nullptr, destroy, 0, cudaUserObjectNoDestructorSync), cudaErrorInvalidValue);
  OK(cudaUserObjectCreate(&object, &destroyed, destroy, 1, cudaUserObjectNoDestructorSync));
  OK(cudaUserObjectRetain(object, 2));
  EQUAL(cudaUserObjectRetain(object, 0), cudaErrorInvalidValue);
  OK(cudaGraphRetainUserObject(graph, object, 2));
  OK(cudaUserObjectRelease(object, 3));
  OK(cudaGraphReleaseUserObject(graph, object));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EQUAL(destroyed, 0);
  OK(cudaGraphReleaseUserObject(graph, object));
  for (int wait = 0; wait < 5000 && !destroyed; wait++) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EQUAL(destroyed, 1);
}

static size_t graphMemory(cudaGraphMemAttributeType which) {
  size_t bytes = 1;
  OK(cudaDeviceGetGraphMemAttribute(0, which, &bytes));
  return bytes;
}

static void memory() {
  Graph allocating, freeing;
  cudaGraphNode_t allocation, release;
  cudaMemAllocNodeParams parameters = {}, read;
  void* freed;
  size_t zero = 0;
  parameters.poolProps.allocType = cudaMemAllocationTypePinned;
  parameters.poolProps.location = {cudaMemLocationTypeDevice, 0};
  parameters.bytesize = 1 << 20;
  OK(cudaGraphAddMemAllocNode(&allocation, allocating, nullptr, 0, &parameters));
  OK(cudaGraphMemAllocNodeGetParams(allocation, &read));
  TRUE(read.dptr == parameters.dptr && read.bytesize == 1 << 20);
  EQUAL(cudaGraphAddMemFreeNode(&release, freeing, nullptr, 0, counting(1)), cudaErrorInvalidValue);
  OK(cudaGraphAddMemFreeNode(&release, freeing, nullptr, 0, parameters.dptr));
  OK(cudaGraphMemFreeNodeGetParams(release, &freed));
  EQUAL(freed, parameters.dptr);
  EQUAL(graphMemory(cudaGraphMemAttrUsedMemCurrent), 0);
  allocating.run();
  TRUE(graphMemory(cudaGraphMemAttrUsedMemCurrent) >= 1 << 20);
  freeing.run();
  OK(cudaDeviceGraphMemTrim(0));
  EQUAL(graphMemory(cudaGraphMemAttrReservedMemCurrent), 0);
  TRUE(graphMemory(cudaGraphMemAttrUsedMemHigh) >= 1 << 20);
  OK(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &zero));
  EQUAL(graphMemory(cudaGraphMemAttrUsedMemHigh), 0);
  EQUAL(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &zero), cudaErrorInvalidValue);

  Graph both;
  CUdeviceptr address;
  OK(cudaGraphAddMemAllocNode(&allocation, both, nullptr, 0, &parameters));
  OK(cuGraphAddMemFreeNode(&release, both, &allocation, 1, (CUdeviceptr)parameters.dptr));
  OK(cuGraphMemFreeNodeGetParams(release, &address));
  EQUAL(address, parameters.dptr);
  both.run();
  both.runAgain();
}

int main() {
  edges();
  edgesOfTheDriver();
  clones();
  executables();
  drawing();
  userObjects();
  memory();
  return finish();
}
