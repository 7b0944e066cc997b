// What the runtime API had in CUDA 12, and CUDA 13 has dropped or changed. linkage.h says how a use of it is reported.
#pragma once

#define __HIPTS_OLD_NAME(name, parameters, call) \
  __HIPTS_CUDA_12 static __inline__ cudaError_t name parameters { return call; }
__HIPTS_OLD_NAME(cudaThreadExit, (void), cudaDeviceReset())
__HIPTS_OLD_NAME(cudaThreadSynchronize, (void), cudaDeviceSynchronize())
__HIPTS_OLD_NAME(cudaThreadGetCacheConfig, (enum cudaFuncCache * _result), cudaDeviceGetCacheConfig(_result))
__HIPTS_OLD_NAME(cudaThreadSetCacheConfig, (enum cudaFuncCache _value), cudaDeviceSetCacheConfig(_value))
__HIPTS_OLD_NAME(cudaThreadGetLimit, (size_t* _result, enum cudaLimit _limit), cudaDeviceGetLimit(_result, _limit))
__HIPTS_OLD_NAME(cudaThreadSetLimit, (enum cudaLimit _limit, size_t _value), cudaDeviceSetLimit(_limit, _value))
__HIPTS_OLD_NAME(cudaStreamGetCaptureInfo_v2,
                 (cudaStream_t _stream, enum cudaStreamCaptureStatus* _status,
                  unsigned long long* _id __HIPTS_DEFAULT(0), cudaGraph_t* _graph __HIPTS_DEFAULT(0),
                  const cudaGraphNode_t** _frontier __HIPTS_DEFAULT(0), size_t* _count __HIPTS_DEFAULT(0)),
                 cudaStreamGetCaptureInfo(_stream, _status, _id, _graph, _frontier, NULL, _count))
#undef __HIPTS_OLD_NAME

// CUDA 12 had the present forms too, under these names.
#ifndef HIPTS_ONLY_CUDA_13
#define cudaEventElapsedTime_v2 cudaEventElapsedTime
#define cudaGraphAddDependencies_v2 cudaGraphAddDependencies
#define cudaGraphAddNode_v2 cudaGraphAddNode
#define cudaGraphGetEdges_v2 cudaGraphGetEdges
#define cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependencies
#define cudaGraphNodeGetDependentNodes_v2 cudaGraphNodeGetDependentNodes
#define cudaGraphRemoveDependencies_v2 cudaGraphRemoveDependencies
#define cudaMemAdvise_v2 cudaMemAdvise
#define cudaMemPrefetchAsync_v2 cudaMemPrefetchAsync
#define cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo
#define cudaStreamUpdateCaptureDependencies_v2 cudaStreamUpdateCaptureDependencies
#endif

// Only C++ can have two forms of one function.
#if defined(__cplusplus) && !defined(HIPTS_ONLY_CUDA_13)
extern "C++" {
namespace __hipts {
inline cudaMemLocation locationOf(int _device) {
  return {_device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, _device};
}
}  // namespace __hipts

__HIPTS_CUDA_12 inline cudaError_t cudaMemAdvise(const void* _address, size_t _bytes, cudaMemoryAdvise _advice,
                                                 int _device) {
  return cudaMemAdvise(_address, _bytes, _advice, __hipts::locationOf(_device));
}
__HIPTS_CUDA_12 inline cudaError_t cudaMemPrefetchAsync(const void* _address, size_t _bytes, int _device,
                                                        cudaStream_t _stream = 0) {
  return cudaMemPrefetchAsync(_address, _bytes, __hipts::locationOf(_device), 0, _stream);
}
__HIPTS_CUDA_12 inline cudaError_t cudaGraphAddDependencies(cudaGraph_t _graph, const cudaGraphNode_t* _from,
                                                            const cudaGraphNode_t* _to, size_t _count) {
  return cudaGraphAddDependencies(_graph, _from, _to, nullptr, _count);
}
__HIPTS_CUDA_12 inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t _graph, const cudaGraphNode_t* _from,
                                                               const cudaGraphNode_t* _to, size_t _count) {
  return cudaGraphRemoveDependencies(_graph, _from, _to, nullptr, _count);
}
__HIPTS_CUDA_12 inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* _result, cudaGraph_t _graph,
                                                    const cudaGraphNode_t* _dependencies, size_t _count,
                                                    cudaGraphNodeParams* _parameters) {
  return cudaGraphAddNode(_result, _graph, _dependencies, nullptr, _count, _parameters);
}
__HIPTS_CUDA_12 inline cudaError_t cudaGraphGetEdges(cudaGraph_t _graph, cudaGraphNode_t* _from, cudaGraphNode_t* _to,
                                                     size_t* _count) {
  return cudaGraphGetEdges(_graph, _from, _to, nullptr, _count);
}
__HIPTS_CUDA_12 inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t _node, cudaGraphNode_t* _list,
                                                                size_t* _count) {
  return cudaGraphNodeGetDependencies(_node, _list, nullptr, _count);
}
__HIPTS_CUDA_12 inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t _node, cudaGraphNode_t* _list,
                                                                  size_t* _count) {
  return cudaGraphNodeGetDependentNodes(_node, _list, nullptr, _count);
}
__HIPTS_CUDA_12 inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t _stream, cudaStreamCaptureStatus* _status,
                                                            unsigned long long* _id, cudaGraph_t* _graph,
                                                            const cudaGraphNode_t** _frontier, size_t* _count) {
  return cudaStreamGetCaptureInfo(_stream, _status, _id, _graph, _frontier, nullptr, _count);
}
// A template, so that a literal 0 picks the other form only when it is followed by a count.
template <class _Count, class = decltype(_Count() % 1)>
__HIPTS_CUDA_12 cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t _stream, cudaGraphNode_t* _nodes,
                                                                _Count _count, unsigned _flags = 0) {
  return cudaStreamUpdateCaptureDependencies(_stream, _nodes, (const cudaGraphEdgeData*)nullptr, _count, _flags);
}
}
#endif
