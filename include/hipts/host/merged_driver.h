// CUDA's driver API, for a file that may use both spellings. C++ also gets the forms that functions had in CUDA 12.
#pragma once

#include "generated/merged_driver.h"

// HIP on NVIDIA's platform converts with these.
#define hipCUDAErrorTohipError(status) (status)
#define hipCUResultTohipError(status) ((hipError_t)(status))
#define hipErrorToCudaError(status) (status)
#define hipMemcpyKindToCudaMemcpyKind(kind) (kind)

#ifdef __cplusplus
#define cuCtxCreate_v2 cuCtxCreate
#define cuStreamGetCaptureInfo_v2 cuStreamGetCaptureInfo

extern "C++" {
inline CUresult cuCtxCreate(CUcontext* _result, unsigned _flags, CUdevice _device) {
  return cuCtxCreate(_result, nullptr, _flags, _device);
}
inline CUresult cuMemAdvise(CUdeviceptr _address, size_t _bytes, CUmem_advise _advice, CUdevice _device) {
  return cuMemAdvise(_address, _bytes, _advice, __hipts::locationOf(_device));
}
inline CUresult cuMemPrefetchAsync(CUdeviceptr _address, size_t _bytes, CUdevice _device, CUstream _stream = 0) {
  return cuMemPrefetchAsync(_address, _bytes, __hipts::locationOf(_device), 0, _stream);
}
inline CUresult cuGraphExecUpdate(CUgraphExec _exec, CUgraph _graph, CUgraphNode* _errorNode,
                                  CUgraphExecUpdateResult* _result) {
  return (CUresult)cudaGraphExecUpdate(_exec, _graph, _errorNode, _result);
}
inline CUresult cuGraphAddDependencies(CUgraph _graph, const CUgraphNode* _from, const CUgraphNode* _to,
                                       size_t _count) {
  return cuGraphAddDependencies(_graph, _from, _to, nullptr, _count);
}
inline CUresult cuGraphRemoveDependencies(CUgraph _graph, const CUgraphNode* _from, const CUgraphNode* _to,
                                          size_t _count) {
  return cuGraphRemoveDependencies(_graph, _from, _to, nullptr, _count);
}
inline CUresult cuGraphAddNode(CUgraphNode* _result, CUgraph _graph, const CUgraphNode* _dependencies, size_t _count,
                               CUgraphNodeParams* _parameters) {
  return cuGraphAddNode(_result, _graph, _dependencies, nullptr, _count, _parameters);
}
inline CUresult cuGraphGetEdges(CUgraph _graph, CUgraphNode* _from, CUgraphNode* _to, size_t* _count) {
  return cuGraphGetEdges(_graph, _from, _to, nullptr, _count);
}
inline CUresult cuGraphNodeGetDependencies(CUgraphNode _node, CUgraphNode* _list, size_t* _count) {
  return cuGraphNodeGetDependencies(_node, _list, nullptr, _count);
}
inline CUresult cuGraphNodeGetDependentNodes(CUgraphNode _node, CUgraphNode* _list, size_t* _count) {
  return cuGraphNodeGetDependentNodes(_node, _list, nullptr, _count);
}
inline CUresult cuStreamGetCaptureInfo(CUstream _stream, CUstreamCaptureStatus* _status, cuuint64_t* _id,
                                       CUgraph* _graph, const CUgraphNode** _frontier, size_t* _count) {
  return cuStreamGetCaptureInfo(_stream, _status, _id, _graph, _frontier, nullptr, _count);
}
inline CUresult cuStreamUpdateCaptureDependencies(CUstream _stream, CUgraphNode* _nodes, size_t _count,
                                                  unsigned _flags = 0) {
  return cuStreamUpdateCaptureDependencies(_stream, _nodes, nullptr, _count, _flags);
}
}
#endif
