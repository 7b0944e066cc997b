// The forms that the driver's functions had before CUDA 13. linkage.h says how a use of one is reported.
#pragma once

// Only C++ can have two forms of one function.
#if defined(__cplusplus) && !defined(HIPTS_ONLY_CUDA_13)
extern "C++" {
namespace __hipts {
inline CUmemLocation driverLocationOf(CUdevice _device) {
  return {_device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST : CU_MEM_LOCATION_TYPE_DEVICE, _device};
}
}  // namespace __hipts

__HIPTS_CUDA_12 inline CUresult cuCtxCreate(CUcontext* _result, unsigned _flags, CUdevice _device) {
  return cuCtxCreate(_result, nullptr, _flags, _device);
}
__HIPTS_CUDA_12 inline CUresult cuMemAdvise(CUdeviceptr _address, size_t _bytes, CUmem_advise _advice,
                                            CUdevice _device) {
  return cuMemAdvise(_address, _bytes, _advice, __hipts::driverLocationOf(_device));
}
__HIPTS_CUDA_12 inline CUresult cuMemPrefetchAsync(CUdeviceptr _address, size_t _bytes, CUdevice _device,
                                                   CUstream _stream = 0) {
  return cuMemPrefetchAsync(_address, _bytes, __hipts::driverLocationOf(_device), 0, _stream);
}
__HIPTS_CUDA_12 inline CUresult cuGraphExecUpdate(CUgraphExec _exec, CUgraph _graph, CUgraphNode* _errorNode,
                                                  CUgraphExecUpdateResult* _result) {
  CUgraphExecUpdateResultInfo _info = {CU_GRAPH_EXEC_UPDATE_ERROR, nullptr, nullptr};
  const CUresult _status = cuGraphExecUpdate(_exec, _graph, &_info);
  if (_errorNode) *_errorNode = _info.errorNode;
  if (_result) *_result = _info.result;
  return _status;
}
__HIPTS_CUDA_12 inline CUresult cuGraphAddDependencies(CUgraph _graph, const CUgraphNode* _from, const CUgraphNode* _to,
                                                       size_t _count) {
  return cuGraphAddDependencies(_graph, _from, _to, nullptr, _count);
}
__HIPTS_CUDA_12 inline CUresult cuGraphRemoveDependencies(CUgraph _graph, const CUgraphNode* _from,
                                                          const CUgraphNode* _to, size_t _count) {
  return cuGraphRemoveDependencies(_graph, _from, _to, nullptr, _count);
}
__HIPTS_CUDA_12 inline CUresult cuGraphAddNode(CUgraphNode* _result, CUgraph _graph, const CUgraphNode* _dependencies,
                                               size_t _count, CUgraphNodeParams* _parameters) {
  return cuGraphAddNode(_result, _graph, _dependencies, nullptr, _count, _parameters);
}
__HIPTS_CUDA_12 inline CUresult cuGraphGetEdges(CUgraph _graph, CUgraphNode* _from, CUgraphNode* _to, size_t* _count) {
  return cuGraphGetEdges(_graph, _from, _to, nullptr, _count);
}
__HIPTS_CUDA_12 inline CUresult cuGraphNodeGetDependencies(CUgraphNode _node, CUgraphNode* _list, size_t* _count) {
  return cuGraphNodeGetDependencies(_node, _list, nullptr, _count);
}
__HIPTS_CUDA_12 inline CUresult cuGraphNodeGetDependentNodes(CUgraphNode _node, CUgraphNode* _list, size_t* _count) {
  return cuGraphNodeGetDependentNodes(_node, _list, nullptr, _count);
}
__HIPTS_CUDA_12 inline CUresult cuStreamGetCaptureInfo(CUstream _stream, CUstreamCaptureStatus* _status,
                                                       cuuint64_t* _id, CUgraph* _graph, const CUgraphNode** _frontier,
                                                       size_t* _count) {
  return cuStreamGetCaptureInfo(_stream, _status, _id, _graph, _frontier, nullptr, _count);
}
__HIPTS_CUDA_12 inline CUresult cuStreamUpdateCaptureDependencies(CUstream _stream, CUgraphNode* _nodes, size_t _count,
                                                                  unsigned _flags = 0) {
  return cuStreamUpdateCaptureDependencies(_stream, _nodes, nullptr, _count, _flags);
}
}
#endif
