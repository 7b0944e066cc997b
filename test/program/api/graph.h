// A graph that a test builds, and the two ways in which it then runs.
#pragma once

#include "values.h"

struct Graph {
  cudaGraph_t graph;
  cudaGraphExec_t exec = nullptr;

  Graph() { OK(cudaGraphCreate(&graph, 0)); }
  operator cudaGraph_t() const { return graph; }

  // Runs the graph as it is now, through a new executable.
  void run() {
    if (exec) OK(cudaGraphExecDestroy(exec));
    OK(cudaGraphInstantiate(&exec, graph));
    runAgain();
  }

  void runAgain() const {
    OK(cudaGraphLaunch(exec, nullptr));
    OK(cudaDeviceSynchronize());
  }
};

inline cudaGraphNodeType typeOf(cudaGraphNode_t node) {
  cudaGraphNodeType type = cudaGraphNodeTypeCount;
  OK(cudaGraphNodeGetType(node, &type));
  return type;
}

inline size_t nodeCount(cudaGraph_t graph) {
  size_t count = 99;
  OK(cudaGraphGetNodes(graph, nullptr, &count));
  return count;
}
