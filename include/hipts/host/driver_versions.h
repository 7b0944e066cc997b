// The driver's functions whose parameters have changed. As in CUDA, each form is a symbol of its own, and a macro makes
// the plain name mean CUDA 13's. C++ also takes the arguments of CUDA 12's. This file is a part of driver.h.
#pragma once

__HIPTS_BEGIN_API
CUresult cuCtxCreate_v4(hipCtx_t* _result, CUctxCreateParams* _parameters, unsigned _flags, hipDevice_t _device);
CUresult cuMemAdvise_v2(CUdeviceptr _address, size_t _bytes, hipMemoryAdvise _advice, hipMemLocation _location);
CUresult cuMemPrefetchAsync_v2(CUdeviceptr _address, size_t _bytes, hipMemLocation _location, unsigned _flags,
                               hipStream_t _stream);
CUresult cuGraphExecUpdate_v2(hipGraphExec_t _exec, hipGraph_t _graph, CUgraphExecUpdateResultInfo* _info);
CUresult cuGraphAddDependencies_v2(hipGraph_t _graph, const hipGraphNode_t* _from, const hipGraphNode_t* _to,
                                   const hipGraphEdgeData* _edges, size_t _count);
CUresult cuGraphRemoveDependencies_v2(hipGraph_t _graph, const hipGraphNode_t* _from, const hipGraphNode_t* _to,
                                      const hipGraphEdgeData* _edges, size_t _count);
CUresult cuGraphAddNode_v2(hipGraphNode_t* _result, hipGraph_t _graph, const hipGraphNode_t* _dependencies,
                           const hipGraphEdgeData* _edges, size_t _count, CUgraphNodeParams* _parameters);
CUresult cuGraphGetEdges_v2(hipGraph_t _graph, hipGraphNode_t* _from, hipGraphNode_t* _to, hipGraphEdgeData* _edges,
                            size_t* _count);
CUresult cuGraphNodeGetDependencies_v2(hipGraphNode_t _node, hipGraphNode_t* _list, hipGraphEdgeData* _edges,
                                       size_t* _count);
CUresult cuGraphNodeGetDependentNodes_v2(hipGraphNode_t _node, hipGraphNode_t* _list, hipGraphEdgeData* _edges,
                                         size_t* _count);
CUresult cuStreamGetCaptureInfo_v3(hipStream_t _stream, hipStreamCaptureStatus* _status, cuuint64_t* _id,
                                   hipGraph_t* _graph, const hipGraphNode_t** _frontier,
                                   const hipGraphEdgeData** _edges, size_t* _count);
CUresult cuStreamUpdateCaptureDependencies_v2(hipStream_t _stream, hipGraphNode_t* _nodes,
                                              const hipGraphEdgeData* _edges, size_t _count, unsigned _flags);
__HIPTS_END_API

#ifdef __cplusplus
extern "C++" {
inline CUresult cuCtxCreate_v4(hipCtx_t* _result, unsigned _flags, hipDevice_t _device) {
  return cuCtxCreate(_result, _flags, _device);
}
inline CUresult cuMemAdvise_v2(CUdeviceptr _address, size_t _bytes, hipMemoryAdvise _advice, hipDevice_t _device) {
  return cuMemAdvise(_address, _bytes, _advice, _device);
}
inline CUresult cuMemPrefetchAsync_v2(CUdeviceptr _address, size_t _bytes, hipDevice_t _device,
                                      hipStream_t _stream = 0) {
  return cuMemPrefetchAsync(_address, _bytes, _device, _stream);
}
inline CUresult cuGraphExecUpdate_v2(hipGraphExec_t _exec, hipGraph_t _graph, hipGraphNode_t* _errorNode,
                                     hipGraphExecUpdateResult* _result) {
  return cuGraphExecUpdate(_exec, _graph, _errorNode, _result);
}
inline CUresult cuGraphAddDependencies_v2(hipGraph_t _graph, const hipGraphNode_t* _from, const hipGraphNode_t* _to,
                                          size_t _count) {
  return cuGraphAddDependencies(_graph, _from, _to, _count);
}
inline CUresult cuGraphRemoveDependencies_v2(hipGraph_t _graph, const hipGraphNode_t* _from, const hipGraphNode_t* _to,
                                             size_t _count) {
  return cuGraphRemoveDependencies(_graph, _from, _to, _count);
}
inline CUresult cuGraphAddNode_v2(hipGraphNode_t* _result, hipGraph_t _graph, const hipGraphNode_t* _dependencies,
                                  size_t _count, CUgraphNodeParams* _parameters) {
  return cuGraphAddNode(_result, _graph, _dependencies, _count, _parameters);
}
inline CUresult cuGraphGetEdges_v2(hipGraph_t _graph, hipGraphNode_t* _from, hipGraphNode_t* _to, size_t* _count) {
  return cuGraphGetEdges(_graph, _from, _to, _count);
}
inline CUresult cuGraphNodeGetDependencies_v2(hipGraphNode_t _node, hipGraphNode_t* _list, size_t* _count) {
  return cuGraphNodeGetDependencies(_node, _list, _count);
}
inline CUresult cuGraphNodeGetDependentNodes_v2(hipGraphNode_t _node, hipGraphNode_t* _list, size_t* _count) {
  return cuGraphNodeGetDependentNodes(_node, _list, _count);
}
inline CUresult cuStreamGetCaptureInfo_v3(hipStream_t _stream, hipStreamCaptureStatus* _status, cuuint64_t* _id = 0,
                                          hipGraph_t* _graph = 0, const hipGraphNode_t** _frontier = 0,
                                          size_t* _count = 0) {
  return cuStreamGetCaptureInfo_v2(_stream, _status, _id, _graph, _frontier, _count);
}
inline CUresult cuStreamUpdateCaptureDependencies_v2(hipStream_t _stream, hipGraphNode_t* _nodes, size_t _count,
                                                     unsigned _flags = 0) {
  return cuStreamUpdateCaptureDependencies(_stream, _nodes, _count, _flags);
}
}
#endif

// The library defines every form under its own name.
#ifndef __HIPTS_LIBRARY
#define cuCtxCreate cuCtxCreate_v4
#define cuMemAdvise cuMemAdvise_v2
#define cuMemPrefetchAsync cuMemPrefetchAsync_v2
#define cuGraphInstantiate cuGraphInstantiateWithFlags
#define cuGraphExecUpdate cuGraphExecUpdate_v2
#define cuGraphAddDependencies cuGraphAddDependencies_v2
#define cuGraphRemoveDependencies cuGraphRemoveDependencies_v2
#define cuGraphAddNode cuGraphAddNode_v2
#define cuGraphGetEdges cuGraphGetEdges_v2
#define cuGraphNodeGetDependencies cuGraphNodeGetDependencies_v2
#define cuGraphNodeGetDependentNodes cuGraphNodeGetDependentNodes_v2
#define cuStreamGetCaptureInfo cuStreamGetCaptureInfo_v3
#define cuStreamUpdateCaptureDependencies cuStreamUpdateCaptureDependencies_v2
#endif
