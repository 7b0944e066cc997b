// CUDA's driver API, for a file that may use both spellings.
#pragma once

#include "generated/merged_driver.h"

// HIP on NVIDIA's platform converts with these.
#define hipCUDAErrorTohipError(status) (status)
#define hipCUResultTohipError(status) ((hipError_t)(status))
#define hipErrorToCudaError(status) (status)
#define hipMemcpyKindToCudaMemcpyKind(kind) (kind)

#if defined(__cplusplus) && !defined(HIPTS_ONLY_CUDA_13)
#define cuCtxCreate_v2 cuCtxCreate
#define cuStreamGetCaptureInfo_v2 cuStreamGetCaptureInfo

// More of the earlier forms than cuda_12_driver.h can give without overloading.
extern "C++" {
inline CUresult cuMemAdvise(CUdeviceptr _address, size_t _bytes, CUmem_advise _advice, CUdevice _device) {
  return cuMemAdvise(_address, _bytes, _advice, __hipts::locationOf(_device));
}
inline CUresult cuMemPrefetchAsync(CUdeviceptr _address, size_t _bytes, CUdevice _device, CUstream _stream = 0) {
  return cuMemPrefetchAsync(_address, _bytes, __hipts::locationOf(_device), 0, _stream);
}
inline CUresult cuGraphExecUpdate(CUgraphExec _exec, CUgraph _graph, CUgraphNode* _errorNode,
                                  CUgraphExecUpdateResult* _result) {
  CUgraphExecUpdateResultInfo _info = {CU_GRAPH_EXEC_UPDATE_ERROR, nullptr, nullptr};
  const CUresult _status = cuGraphExecUpdate(_exec, _graph, &_info);
  if (_errorNode) *_errorNode = _info.errorNode;
  if (_result) *_result = _info.result;
  return _status;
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
