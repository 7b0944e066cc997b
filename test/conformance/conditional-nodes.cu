// Conditional graph nodes: if, if with else, while and switch, nested and captured, and the rules for their graphs.
#include <cstdio>

typedef cudaGraphConditionalHandle Handle;

__global__ void append(int* log, int digit) { *log = *log * 10 + digit; }
__global__ void choose(Handle handle, const int* value) { cudaGraphSetConditional(handle, *value); }
__global__ void countDown(Handle handle, int* left) { cudaGraphSetConditional(handle, --*left > 0); }
__global__ void chooseOdd(Handle handle, const int* value) { cudaGraphSetConditional(handle, *value % 2); }
__global__ void say(const int* value) { printf("left %d\n", *value); }

cudaStream_t stream;
int *log_, *input;

cudaGraph_t newGraph() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  return graph;
}
Handle handleIn(cudaGraph_t graph, unsigned value = 0, unsigned flags = cudaGraphCondAssignDefault) {
  Handle handle;
  cudaGraphConditionalHandleCreate(&handle, graph, value, flags);
  return handle;
}

struct Conditional {
  cudaError_t status;
  cudaGraphNode_t node;
  cudaGraph_t* bodies;
};
Conditional add(cudaGraph_t graph, Handle handle, cudaGraphConditionalNodeType type, unsigned size, cudaGraphNode_t after = 0) {
  cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
  parameters.conditional.handle = handle, parameters.conditional.type = type, parameters.conditional.size = size;
  Conditional made;
  made.status = cudaGraphAddNode(&made.node, graph, after ? &after : 0, 0, after != 0, &parameters);
  made.bodies = parameters.conditional.phGraph_out;
  return made;
}

// Captures work into a graph, and returns its last node.
template <class Work>
cudaGraphNode_t fill(cudaGraph_t graph, Work work, cudaGraphNode_t after = 0) {
  cudaStreamBeginCaptureToGraph(stream, graph, after ? &after : 0, 0, after != 0, cudaStreamCaptureModeGlobal);
  work();
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* last;
  size_t count;
  cudaStreamGetCaptureInfo(stream, &status, 0, 0, &last, 0, &count);
  const cudaGraphNode_t node = last[0];
  cudaStreamEndCapture(stream, &graph);
  return node;
}
cudaGraphNode_t appendIn(cudaGraph_t graph, int digit, cudaGraphNode_t after = 0) {
  return fill(graph, [=] { append<<<1, 1, 0, stream>>>(log_, digit); }, after);
}

void launch(const char* name, cudaGraphExec_t exec, int first, int last) {
  printf("%s:\n", name);
  for (int value = first; value <= last; value++) {
    *log_ = 0, *input = value;
    cudaGraphLaunch(exec, stream);
    const int status = cudaStreamSynchronize(stream);
    printf("  %d gives %d, status %d\n", value, *log_, status);
  }
}
cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t exec = 0;
  if (cudaError_t status = cudaGraphInstantiate(&exec, graph)) printf("not instantiated: %d\n", status);
  return exec;
}

cudaGraph_t branches(cudaGraphConditionalNodeType type, unsigned size, int firstDigit = 1) {
  const cudaGraph_t graph = newGraph();
  const Handle handle = handleIn(graph);
  const Conditional made = add(graph, handle, type, size, fill(graph, [=] { choose<<<1, 1, 0, stream>>>(handle, input); }));
  for (unsigned i = 0; i < size; i++) appendIn(made.bodies[i], firstDigit + i);
  appendIn(graph, 9, made.node);
  return graph;
}

void loops() {
  const cudaGraph_t graph = newGraph();
  const Handle again = handleIn(graph, 1);
  const cudaGraph_t body = add(graph, again, cudaGraphCondTypeWhile, 1).bodies[0];
  const Handle isOdd = handleIn(body);
  const Conditional inner = add(body, isOdd, cudaGraphCondTypeIf, 2, fill(body, [=] { chooseOdd<<<1, 1, 0, stream>>>(isOdd, input); }));
  appendIn(inner.bodies[0], 1), appendIn(inner.bodies[1], 2);
  fill(body, [=] { countDown<<<1, 1, 0, stream>>>(again, input), say<<<1, 1, 0, stream>>>(input); }, inner.node);
  const cudaGraphExec_t exec = instantiate(graph);
  cudaGraphDestroy(graph);
  launch("while, with an if in it", exec, 2, 3);
  cudaGraphExecDestroy(exec);
}

#define SHOW(what, call) printf("%s: %d\n", what, call)

void rules() {
  cudaGraph_t graph = newGraph(), other = newGraph(), copy;
  cudaGraphExec_t exec, second;
  cudaGraphNode_t node;
  Handle handle;
  SHOW("unknown flags", cudaGraphConditionalHandleCreate(&handle, graph, 0, 2));
  handle = handleIn(graph, 1);
  SHOW("a handle that no node uses", cudaGraphInstantiate(&exec, graph));
  SHOW("no body", add(graph, handle, cudaGraphCondTypeIf, 0).status);
  SHOW("an if with three", add(graph, handle, cudaGraphCondTypeIf, 3).status);
  SHOW("a while with two", add(graph, handle, cudaGraphCondTypeWhile, 2).status);
  SHOW("no handle", add(graph, 0, cudaGraphCondTypeIf, 1).status);
  const Conditional made = add(graph, handle, cudaGraphCondTypeIf, 1);
  SHOW("a handle in two nodes", add(graph, handle, cudaGraphCondTypeIf, 1).status);
  cudaGraphNodeType type;
  cudaGraphNodeGetType(made.node, &type);
  SHOW("the node's type", type);
  SHOW("a clone", cudaGraphClone(&copy, graph));
  SHOW("as a child", cudaGraphAddChildGraphNode(&node, other, 0, 0, graph));
  SHOW("with an empty body", cudaGraphInstantiate(&exec, graph));
  SHOW("a second executable", cudaGraphInstantiate(&second, graph));
  SHOW("launched", cudaGraphLaunch(exec, stream) + cudaStreamSynchronize(stream));
  cudaGraphExecDestroy(exec);
  SHOW("once the first has gone", cudaGraphInstantiate(&exec, graph));
  cudaGraphExecDestroy(exec);
  SHOW("a body alone", cudaGraphInstantiate(&exec, made.bodies[0]));
  cudaHostNodeParams call = {[](void*) {}};
  SHOW("a host node in a body", cudaGraphAddHostNode(&node, made.bodies[0], 0, 0, &call));
  SHOW("and its executable", cudaGraphInstantiate(&exec, graph));
  fflush(stdout);
  SHOW("another graph's handle", add(newGraph(), handleIn(other), cudaGraphCondTypeIf, 1).status);
}

void updates() {
  const cudaGraphExec_t exec = instantiate(branches(cudaGraphCondTypeIf, 2));
  cudaGraphExecUpdateResultInfo result;
  SHOW("an update", cudaGraphExecUpdate(exec, branches(cudaGraphCondTypeIf, 2, 5), &result));
  launch("updated", exec, 0, 1);
  SHOW("an update with fewer bodies", cudaGraphExecUpdate(exec, branches(cudaGraphCondTypeIf, 1), &result));
}

int main() {
  cudaStreamCreate(&stream);
  cudaMallocManaged(&log_, sizeof(int)), cudaMallocManaged(&input, sizeof(int));
  launch("if", instantiate(branches(cudaGraphCondTypeIf, 1)), 0, 2);
  launch("if and else", instantiate(branches(cudaGraphCondTypeIf, 2)), 0, 2);
  launch("switch", instantiate(branches(cudaGraphCondTypeSwitch, 3)), -1, 3);
  loops();
  fflush(stdout);
  updates();
  fflush(stdout);
  rules();
}
