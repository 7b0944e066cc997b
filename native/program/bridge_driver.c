// The driver's functions that are made of others: the newer forms of those that changed, and those that call back.
#include <hipts/host/driver.h>

#include "bridge.h"

EXPORT CUresult cuCtxCreate_v4(CUcontext* result, CUctxCreateParams* parameters, unsigned flags, CUdevice device) {
  if (parameters && (parameters->numExecAffinityParams || parameters->cigParams)) return CUDA_ERROR_NOT_SUPPORTED;
  return cuCtxCreate(result, flags, device);
}

EXPORT CUresult cuMemAdvise_v2(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation location) {
  return cuMemAdvise(address, __hiptsBytesFor(bytes, location, 0), advice, __hiptsPlace(location));
}

EXPORT CUresult cuMemPrefetchAsync_v2(CUdeviceptr address, size_t bytes, CUmemLocation location, unsigned flags,
                                      CUstream stream) {
  return cuMemPrefetchAsync(address, __hiptsBytesFor(bytes, location, flags), __hiptsPlace(location), stream);
}

EXPORT CUresult cuGraphExecUpdate_v2(CUgraphExec exec, CUgraph graph, CUgraphExecUpdateResultInfo* info) {
  if (!info) return CUDA_ERROR_INVALID_VALUE;
  info->errorFromNode = NULL;
  return cuGraphExecUpdate(exec, graph, &info->errorNode, &info->result);
}

// As in the runtime API, every edge is an ordinary one: its data is ignored, and reads back as zero.
static CUresult clearEdges(CUresult status, CUgraphEdgeData* edges, const size_t* count) {
  return (CUresult)__hiptsClearEdges((hipError_t)status, edges, count);
}

EXPORT CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                          const CUgraphEdgeData* edges, size_t count) {
  (void)edges;
  return cuGraphAddDependencies(graph, from, to, count);
}

EXPORT CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                             const CUgraphEdgeData* edges, size_t count) {
  (void)edges;
  return cuGraphRemoveDependencies(graph, from, to, count);
}

EXPORT CUresult cuGraphAddNode_v2(CUgraphNode* result, CUgraph graph, const CUgraphNode* dependencies,
                                  const CUgraphEdgeData* edges, size_t count, CUgraphNodeParams* parameters) {
  (void)edges;
  return cuGraphAddNode(result, graph, dependencies, count, parameters);
}

EXPORT CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode* from, CUgraphNode* to, CUgraphEdgeData* edges,
                                   size_t* count) {
  return clearEdges(cuGraphGetEdges(graph, from, to, count), edges, count);
}

EXPORT CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode* list, CUgraphEdgeData* edges,
                                              size_t* count) {
  return clearEdges(cuGraphNodeGetDependencies(node, list, count), edges, count);
}

EXPORT CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode* list, CUgraphEdgeData* edges,
                                                size_t* count) {
  return clearEdges(cuGraphNodeGetDependentNodes(node, list, count), edges, count);
}

EXPORT CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t* id,
                                          CUgraph* graph, const CUgraphNode** frontier, const CUgraphEdgeData** edges,
                                          size_t* count) {
  if (edges) *edges = NULL;
  return cuStreamGetCaptureInfo_v2(stream, status, id, graph, frontier, count);
}

EXPORT CUresult cuStreamUpdateCaptureDependencies_v2(CUstream stream, CUgraphNode* nodes, const CUgraphEdgeData* edges,
                                                     size_t count, unsigned flags) {
  (void)edges;
  return cuStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}

// The size that would be chosen with no shared memory, or the largest below it for which there is enough.
EXPORT CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* blocks, int* threads, CUfunction kernel,
                                                          CUoccupancyB2DSize sharedFor, size_t shared, int limit,
                                                          unsigned flags) {
  hipError_t status =
      hipModuleOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, sharedFor ? 0 : shared, limit, flags);
  for (int size = sharedFor && !status ? *threads : 0; size > 0; size = (size - 1) & -HIPTS_WARP_SIZE) {
    status = hipModuleOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, sharedFor(size), size, flags);
    if (status != hipSuccess || *threads > 0) break;
  }
  return (CUresult)status;
}

EXPORT CUresult cuOccupancyMaxPotentialBlockSize(int* blocks, int* threads, CUfunction kernel,
                                                 CUoccupancyB2DSize sharedFor, size_t shared, int limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(blocks, threads, kernel, sharedFor, shared, limit, 0);
}
