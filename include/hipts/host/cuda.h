// Where CUDA's runtime API is more than HIP's under other names. C gets CUDA 13's forms, and C++ CUDA 12's as well.
#pragma once

#include "generated_cuda.h"

#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __CUDART_API_VERSION CUDART_VERSION
#define CUDARTAPI
#define CUDART_CB

#define cudaError hipError_t
#define cudaDevAttrMaxBlocksPerMultiprocessor hipDeviceAttributeMaxBlocksPerMultiProcessor
#define cudaDevAttrMemoryPoolSupportedHandleTypes hipDeviceAttributeMemoryPoolSupportedHandleTypes
#define cudaMallocHost hipMallocHost
#define cudaHostAlloc hipHostAlloc
#define cudaKernelNodeParamsV2 hipKernelNodeParams
#define cudaMemsetParamsV2 hipMemsetParams
#define cudaHostNodeParamsV2 hipHostNodeParams
#define cudaMemAllocNodeParamsV2 hipMemAllocNodeParams
#define cudaLaunchKernelEx hipLaunchKernelEx
#define cudaMemcpyToArrayAsync hipMemcpyToArrayAsync
#define cudaMemcpyFromArrayAsync hipMemcpyFromArrayAsync
#define cudaEnableDefault 0
#define cudaEnableLegacyStream 1
#define cudaEnablePerThreadDefaultStream 2

__HIPTS_BEGIN_API
hipError_t cudaGetDriverEntryPoint(const char* _name, void** _function, unsigned long long _flags,
                                   hipDriverProcAddressQueryResult* _found __HIPTS_DEFAULT(0));
hipError_t cudaGetDriverEntryPointByVersion(const char* _name, void** _function, unsigned _version,
                                            unsigned long long _flags,
                                            hipDriverProcAddressQueryResult* _found __HIPTS_DEFAULT(0));
const char* cudaGetErrorName(hipError_t _status);
const char* nvrtcGetErrorString(hiprtcResult _status);
__HIPTS_END_API

#define __HIPTS_CUDA static __inline__ __attribute__((unused)) hipError_t

#ifdef __cplusplus
extern "C++" {
#endif

static __inline__ int __hiptsPlace(hipMemLocation _location) {
  return _location.type == hipMemLocationTypeDevice ? _location.id : hipCpuDeviceId;
}

// A bad location or bad flags make the range empty, which is refused with the status that they deserve.
static __inline__ size_t __hiptsBytesFor(size_t _bytes, hipMemLocation _location, unsigned _flags) {
  return _flags == 0 && _location.type != hipMemLocationTypeInvalid ? _bytes : 0;
}

__HIPTS_CUDA cudaEventCreate(hipEvent_t* _result) { return hipEventCreate(_result); }

__HIPTS_CUDA cudaMemAdvise(const void* _address, size_t _bytes, hipMemoryAdvise _advice, hipMemLocation _location) {
  return hipMemAdvise(_address, __hiptsBytesFor(_bytes, _location, 0), _advice, __hiptsPlace(_location));
}

__HIPTS_CUDA cudaMemPrefetchAsync(const void* _address, size_t _bytes, hipMemLocation _location, unsigned _flags,
                                  hipStream_t _stream __HIPTS_DEFAULT(0)) {
  return hipMemPrefetchAsync(_address, __hiptsBytesFor(_bytes, _location, _flags), __hiptsPlace(_location), _stream);
}

__HIPTS_CUDA cudaGraphInstantiate(hipGraphExec_t* _result, hipGraph_t _graph,
                                  unsigned long long _flags __HIPTS_DEFAULT(0)) {
  return hipGraphInstantiateWithFlags(_result, _graph, _flags);
}

__HIPTS_CUDA cudaGraphExecUpdate(hipGraphExec_t _exec, hipGraph_t _graph, cudaGraphExecUpdateResultInfo* _info) {
  if (!_info) return hipGraphExecUpdate(_exec, _graph, 0, 0);
  _info->errorFromNode = 0;
  return hipGraphExecUpdate(_exec, _graph, &_info->errorNode, &_info->result);
}

// An edge's data can only let its second node start sooner, so every edge is an ordinary one, whose data is zero.
__HIPTS_CUDA __hiptsClearEdges(hipError_t _status, hipGraphEdgeData* _edges, const size_t* _count) {
  if (_status == hipSuccess && _edges) __builtin_memset(_edges, 0, *_count * sizeof *_edges);
  return _status;
}

__HIPTS_CUDA cudaGraphAddDependencies(hipGraph_t _graph, const hipGraphNode_t* _from, const hipGraphNode_t* _to,
                                      const hipGraphEdgeData* _edges, size_t _count) {
  return (void)_edges, hipGraphAddDependencies(_graph, _from, _to, _count);
}

__HIPTS_CUDA cudaGraphRemoveDependencies(hipGraph_t _graph, const hipGraphNode_t* _from, const hipGraphNode_t* _to,
                                         const hipGraphEdgeData* _edges, size_t _count) {
  return (void)_edges, hipGraphRemoveDependencies(_graph, _from, _to, _count);
}

__HIPTS_CUDA cudaGraphAddNode(hipGraphNode_t* _result, hipGraph_t _graph, const hipGraphNode_t* _dependencies,
                              const hipGraphEdgeData* _edges, size_t _count, hipGraphNodeParams* _parameters) {
  return (void)_edges, hipGraphAddNode(_result, _graph, _dependencies, _count, _parameters);
}

__HIPTS_CUDA cudaGraphGetEdges(hipGraph_t _graph, hipGraphNode_t* _from, hipGraphNode_t* _to, hipGraphEdgeData* _edges,
                               size_t* _count) {
  return __hiptsClearEdges(hipGraphGetEdges(_graph, _from, _to, _count), _edges, _count);
}

__HIPTS_CUDA cudaGraphNodeGetDependencies(hipGraphNode_t _node, hipGraphNode_t* _list, hipGraphEdgeData* _edges,
                                          size_t* _count) {
  return __hiptsClearEdges(hipGraphNodeGetDependencies(_node, _list, _count), _edges, _count);
}

__HIPTS_CUDA cudaGraphNodeGetDependentNodes(hipGraphNode_t _node, hipGraphNode_t* _list, hipGraphEdgeData* _edges,
                                            size_t* _count) {
  return __hiptsClearEdges(hipGraphNodeGetDependentNodes(_node, _list, _count), _edges, _count);
}

__HIPTS_CUDA cudaStreamGetCaptureInfo(hipStream_t _stream, hipStreamCaptureStatus* _status,
                                      unsigned long long* _id __HIPTS_DEFAULT(0), hipGraph_t* _graph __HIPTS_DEFAULT(0),
                                      const hipGraphNode_t** _frontier __HIPTS_DEFAULT(0),
                                      const hipGraphEdgeData** _edges __HIPTS_DEFAULT(0),
                                      size_t* _count __HIPTS_DEFAULT(0)) {
  if (_edges) *_edges = 0;
  return hipStreamGetCaptureInfo_v2(_stream, _status, _id, _graph, _frontier, _count);
}

__HIPTS_CUDA cudaStreamUpdateCaptureDependencies(hipStream_t _stream, hipGraphNode_t* _nodes,
                                                 const hipGraphEdgeData* _edges, size_t _count,
                                                 unsigned _flags __HIPTS_DEFAULT(0)) {
  return (void)_edges, hipStreamUpdateCaptureDependencies(_stream, _nodes, _count, _flags);
}

#ifdef __cplusplus
template <class _Kernel>
hipError_t cudaFuncGetName(const char** _result, _Kernel* _kernel) {
  return cudaFuncGetName(_result, (const void*)_kernel);
}

template <class _Kernel>
hipError_t cudaGetKernel(hipKernel_t* _result, _Kernel* _kernel) {
  return cudaGetKernel(_result, (const void*)_kernel);
}

template <class _Type>
hipError_t cudaLibraryGetGlobal(_Type** _address, size_t* _bytes, hipLibrary_t _library, const char* _name) {
  return cudaLibraryGetGlobal((void**)_address, _bytes, _library, _name);
}

template <class _Type>
hipError_t cudaLibraryGetManaged(_Type** _address, size_t* _bytes, hipLibrary_t _library, const char* _name) {
  return cudaLibraryGetManaged((void**)_address, _bytes, _library, _name);
}

template <class _Type>
hipError_t cudaLibraryGetUnifiedFunction(_Type** _result, hipLibrary_t _library, const char* _name) {
  return cudaLibraryGetUnifiedFunction((void**)_result, _library, _name);
}

__HIPTS_CUDA cudaEventCreate(hipEvent_t* _result, unsigned _flags) { return hipEventCreateWithFlags(_result, _flags); }

__HIPTS_CUDA cudaMemAdvise(const void* _address, size_t _bytes, hipMemoryAdvise _advice, int _device) {
  return hipMemAdvise(_address, _bytes, _advice, _device);
}

__HIPTS_CUDA cudaMemPrefetchAsync(const void* _address, size_t _bytes, int _device, hipStream_t _stream = 0) {
  return hipMemPrefetchAsync(_address, _bytes, _device, _stream);
}

__HIPTS_CUDA cudaGraphInstantiate(hipGraphExec_t* _result, hipGraph_t _graph, hipGraphNode_t* _errorNode, char* _log,
                                  size_t _room) {
  return hipGraphInstantiate(_result, _graph, _errorNode, _log, _room);
}

__HIPTS_CUDA cudaGraphExecUpdate(hipGraphExec_t _exec, hipGraph_t _graph, hipGraphNode_t* _errorNode,
                                 hipGraphExecUpdateResult* _result) {
  return hipGraphExecUpdate(_exec, _graph, _errorNode, _result);
}

// What a translator makes of a call in the newer form.
__HIPTS_CUDA hipGraphExecUpdate(hipGraphExec_t _exec, hipGraph_t _graph, cudaGraphExecUpdateResultInfo* _info) {
  return cudaGraphExecUpdate(_exec, _graph, _info);
}

__HIPTS_CUDA cudaGraphAddDependencies(hipGraph_t _graph, const hipGraphNode_t* _from, const hipGraphNode_t* _to,
                                      size_t _count) {
  return hipGraphAddDependencies(_graph, _from, _to, _count);
}

__HIPTS_CUDA cudaGraphRemoveDependencies(hipGraph_t _graph, const hipGraphNode_t* _from, const hipGraphNode_t* _to,
                                         size_t _count) {
  return hipGraphRemoveDependencies(_graph, _from, _to, _count);
}

__HIPTS_CUDA cudaGraphAddNode(hipGraphNode_t* _result, hipGraph_t _graph, const hipGraphNode_t* _dependencies,
                              size_t _count, hipGraphNodeParams* _parameters) {
  return hipGraphAddNode(_result, _graph, _dependencies, _count, _parameters);
}

__HIPTS_CUDA cudaGraphGetEdges(hipGraph_t _graph, hipGraphNode_t* _from, hipGraphNode_t* _to, size_t* _count) {
  return hipGraphGetEdges(_graph, _from, _to, _count);
}

__HIPTS_CUDA cudaGraphNodeGetDependencies(hipGraphNode_t _node, hipGraphNode_t* _list, size_t* _count) {
  return hipGraphNodeGetDependencies(_node, _list, _count);
}

__HIPTS_CUDA cudaGraphNodeGetDependentNodes(hipGraphNode_t _node, hipGraphNode_t* _list, size_t* _count) {
  return hipGraphNodeGetDependentNodes(_node, _list, _count);
}

__HIPTS_CUDA cudaStreamGetCaptureInfo(hipStream_t _stream, hipStreamCaptureStatus* _status, unsigned long long* _id,
                                      hipGraph_t* _graph, const hipGraphNode_t** _frontier, size_t* _count) {
  return hipStreamGetCaptureInfo_v2(_stream, _status, _id, _graph, _frontier, _count);
}

// A template, so that a literal 0 picks the other form only when it is followed by a count.
template <class _Count, class = decltype(_Count() % 1)>
hipError_t cudaStreamUpdateCaptureDependencies(hipStream_t _stream, hipGraphNode_t* _nodes, _Count _count,
                                               unsigned _flags = 0) {
  return hipStreamUpdateCaptureDependencies(_stream, _nodes, _count, _flags);
}
}
#endif
