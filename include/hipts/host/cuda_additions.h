// What CUDA's runtime API has in its headers alone.
#pragma once

#include <limits.h>
#include <stdlib.h>

#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __HOST_DEFINES_H__
#ifndef CUDART_VERSION
#define CUDART_VERSION __HIPTS_CUDA_VERSION
#endif
#define __CUDART_API_VERSION CUDART_VERSION
#define CUDARTAPI
#define CUDART_CB

#define __HIPTS_API(name) cuda##name
#define __HIPTS_MAKE(name) make_cuda##name
#define __HIPTS_CACHE_PREFERENCE cudaFuncCache
#define __HIPTS_COOPERATIVE_BYTES size_t
#include "additions.h"

#ifdef __cplusplus
// A C header may include this one inside `extern "C"`.
extern "C++" {
inline cudaError_t cudaEventCreate(cudaEvent_t* _result, unsigned _flags) {
  return cudaEventCreateWithFlags(_result, _flags);
}
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t* _result, cudaGraph_t _graph, cudaGraphNode_t*, char*, size_t) {
  return cudaGraphInstantiate(_result, _graph, 0);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t _exec, cudaGraph_t _graph, cudaGraphNode_t* _errorNode,
                                       cudaGraphExecUpdateResult* _result) {
  cudaGraphExecUpdateResultInfo _info = {cudaGraphExecUpdateError, nullptr, nullptr};
  const cudaError_t _status = cudaGraphExecUpdate(_exec, _graph, &_info);
  if (_errorNode) *_errorNode = _info.errorNode;
  if (_result) *_result = _info.result;
  return _status;
}

// The user object owns the C++ object, and deletes it.
template <class _Type>
cudaError_t cudaUserObjectCreate(cudaUserObject_t* _result, _Type* _object, unsigned _count, unsigned _flags) {
  return cudaUserObjectCreate(_result, _object, [](void* _owned) { delete (_Type*)_owned; }, _count, _flags);
}

template <class _Kernel>
cudaError_t cudaFuncGetName(const char** _result, _Kernel* _kernel) {
  return cudaFuncGetName(_result, (const void*)_kernel);
}
template <class _Kernel>
cudaError_t cudaGetKernel(cudaKernel_t* _result, _Kernel* _kernel) {
  return cudaGetKernel(_result, (const void*)_kernel);
}
template <class _Kernel>
cudaError_t cudaOccupancyMaxPotentialClusterSize(int* _size, _Kernel* _kernel, const cudaLaunchConfig_t* _config) {
  return cudaOccupancyMaxPotentialClusterSize(_size, (const void*)_kernel, _config);
}
template <class _Kernel>
cudaError_t cudaOccupancyMaxActiveClusters(int* _count, _Kernel* _kernel, const cudaLaunchConfig_t* _config) {
  return cudaOccupancyMaxActiveClusters(_count, (const void*)_kernel, _config);
}

// HIP has no such overloads, so its programs may pass those functions by name, as to `std::bind`.
template <class _Type>
cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* _result, cudaGraph_t _graph,
                                           const cudaGraphNode_t* _dependencies, size_t _count, const _Type& _symbol,
                                           const void* _from, size_t _bytes, size_t _offset, cudaMemcpyKind _kind) {
  return cudaGraphAddMemcpyNodeToSymbol(_result, _graph, _dependencies, _count, __HIPTS_ADDRESS(_symbol), _from, _bytes,
                                        _offset, _kind);
}
template <class _Type>
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* _result, cudaGraph_t _graph,
                                             const cudaGraphNode_t* _dependencies, size_t _count, void* _to,
                                             const _Type& _symbol, size_t _bytes, size_t _offset,
                                             cudaMemcpyKind _kind) {
  return cudaGraphAddMemcpyNodeFromSymbol(_result, _graph, _dependencies, _count, _to, __HIPTS_ADDRESS(_symbol), _bytes,
                                          _offset, _kind);
}
template <class _Type>
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t _node, const _Type& _symbol, const void* _from,
                                                 size_t _bytes, size_t _offset, cudaMemcpyKind _kind) {
  return cudaGraphMemcpyNodeSetParamsToSymbol(_node, __HIPTS_ADDRESS(_symbol), _from, _bytes, _offset, _kind);
}
template <class _Type>
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t _node, void* _to, const _Type& _symbol,
                                                   size_t _bytes, size_t _offset, cudaMemcpyKind _kind) {
  return cudaGraphMemcpyNodeSetParamsFromSymbol(_node, _to, __HIPTS_ADDRESS(_symbol), _bytes, _offset, _kind);
}
template <class _Type>
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t _exec, cudaGraphNode_t _node, const _Type& _symbol,
                                                     const void* _from, size_t _bytes, size_t _offset,
                                                     cudaMemcpyKind _kind) {
  return cudaGraphExecMemcpyNodeSetParamsToSymbol(_exec, _node, __HIPTS_ADDRESS(_symbol), _from, _bytes, _offset,
                                                  _kind);
}
template <class _Type>
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t _exec, cudaGraphNode_t _node, void* _to,
                                                       const _Type& _symbol, size_t _bytes, size_t _offset,
                                                       cudaMemcpyKind _kind) {
  return cudaGraphExecMemcpyNodeSetParamsFromSymbol(_exec, _node, _to, __HIPTS_ADDRESS(_symbol), _bytes, _offset,
                                                    _kind);
}

template <class _Type>
cudaError_t cudaLibraryGetGlobal(_Type** _address, size_t* _bytes, cudaLibrary_t _library, const char* _name) {
  return cudaLibraryGetGlobal((void**)_address, _bytes, _library, _name);
}
template <class _Type>
cudaError_t cudaLibraryGetManaged(_Type** _address, size_t* _bytes, cudaLibrary_t _library, const char* _name) {
  return cudaLibraryGetManaged((void**)_address, _bytes, _library, _name);
}
template <class _Type>
cudaError_t cudaLibraryGetUnifiedFunction(_Type** _result, cudaLibrary_t _library, const char* _name) {
  return cudaLibraryGetUnifiedFunction((void**)_result, _library, _name);
}

// Batches take typed pointers, and one set of attributes or one location in place of a list.
template <class _To, class _From>
cudaError_t cudaMemcpyBatchAsync(_To* const* _to, _From* const* _from, const size_t* _sizes, size_t _count,
                                 cudaMemcpyAttributes* _attributes, size_t* _starts, size_t _runs,
                                 cudaStream_t _stream) {
  return cudaMemcpyBatchAsync((void* const*)_to, (const void* const*)_from, _sizes, _count, _attributes, _starts, _runs,
                              _stream);
}
template <class _To, class _From>
cudaError_t cudaMemcpyBatchAsync(_To* const* _to, _From* const* _from, const size_t* _sizes, size_t _count,
                                 cudaMemcpyAttributes _attributes, cudaStream_t _stream) {
  size_t _start = 0;
  return cudaMemcpyBatchAsync(_to, _from, _sizes, _count, &_attributes, &_start, 1, _stream);
}
#define __HIPTS_PREFETCHES(name)                                                                                    \
  template <class _Type>                                                                                            \
  cudaError_t name(_Type** _addresses, size_t* _sizes, size_t _count, cudaMemLocation* _locations, size_t* _starts, \
                   size_t _runs, unsigned long long _flags, cudaStream_t _stream) {                                 \
    return name((void**)_addresses, _sizes, _count, _locations, _starts, _runs, _flags, _stream);                   \
  }                                                                                                                 \
  template <class _Type>                                                                                            \
  cudaError_t name(_Type** _addresses, size_t* _sizes, size_t _count, cudaMemLocation _location,                    \
                   unsigned long long _flags, cudaStream_t _stream) {                                               \
    size_t _start = 0;                                                                                              \
    return name((void**)_addresses, _sizes, _count, &_location, &_start, 1, _flags, _stream);                       \
  }
__HIPTS_PREFETCHES(cudaMemPrefetchBatchAsync)
__HIPTS_PREFETCHES(cudaMemDiscardAndPrefetchBatchAsync)
}
#endif
