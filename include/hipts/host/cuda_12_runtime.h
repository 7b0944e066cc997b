// What the runtime API had in CUDA 12, and CUDA 13 has dropped or changed. cuda_12.h says how a use of it is reported.
#pragma once

__HIPTS_OLD_FORM(cudaError_t, cudaThreadExit, (void), cudaDeviceReset())
__HIPTS_OLD_FORM(cudaError_t, cudaThreadSynchronize, (void), cudaDeviceSynchronize())
__HIPTS_OLD_FORM(cudaError_t, cudaThreadGetCacheConfig, (enum cudaFuncCache * _result),
                 cudaDeviceGetCacheConfig(_result))
__HIPTS_OLD_FORM(cudaError_t, cudaThreadSetCacheConfig, (enum cudaFuncCache _value), cudaDeviceSetCacheConfig(_value))
__HIPTS_OLD_FORM(cudaError_t, cudaThreadGetLimit, (size_t* _result, enum cudaLimit _limit),
                 cudaDeviceGetLimit(_result, _limit))
__HIPTS_OLD_FORM(cudaError_t, cudaThreadSetLimit, (enum cudaLimit _limit, size_t _value),
                 cudaDeviceSetLimit(_limit, _value))
__HIPTS_OLD_FORM(cudaError_t, cudaStreamGetCaptureInfo_v2,
                 (cudaStream_t _stream, enum cudaStreamCaptureStatus* _status,
                  unsigned long long* _id __HIPTS_DEFAULT(0), cudaGraph_t* _graph __HIPTS_DEFAULT(0),
                  const cudaGraphNode_t** _frontier __HIPTS_DEFAULT(0), size_t* _count __HIPTS_DEFAULT(0)),
                 cudaStreamGetCaptureInfo(_stream, _status, _id, _graph, _frontier, NULL, _count))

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

#ifndef HIPTS_ONLY_CUDA_13
__HIPTS_OLD_FORM(cudaError_t, __old_cudaGraphAddDependencies,
                 (cudaGraph_t _graph, const cudaGraphNode_t* _from, const cudaGraphNode_t* _to, size_t _count),
                 cudaGraphAddDependencies(_graph, _from, _to, NULL, _count))
__HIPTS_OLD_FORM(cudaError_t, __old_cudaGraphRemoveDependencies,
                 (cudaGraph_t _graph, const cudaGraphNode_t* _from, const cudaGraphNode_t* _to, size_t _count),
                 cudaGraphRemoveDependencies(_graph, _from, _to, NULL, _count))
__HIPTS_OLD_FORM(cudaError_t, __old_cudaGraphAddNode,
                 (cudaGraphNode_t * _result, cudaGraph_t _graph, const cudaGraphNode_t* _after, size_t _count,
                  struct cudaGraphNodeParams* _parameters),
                 cudaGraphAddNode(_result, _graph, _after, NULL, _count, _parameters))
__HIPTS_OLD_FORM(cudaError_t, __old_cudaGraphGetEdges,
                 (cudaGraph_t _graph, cudaGraphNode_t* _from, cudaGraphNode_t* _to, size_t* _count),
                 cudaGraphGetEdges(_graph, _from, _to, NULL, _count))
__HIPTS_OLD_FORM(cudaError_t, __old_cudaGraphNodeGetDependencies,
                 (cudaGraphNode_t _node, cudaGraphNode_t* _list, size_t* _count),
                 cudaGraphNodeGetDependencies(_node, _list, NULL, _count))
__HIPTS_OLD_FORM(cudaError_t, __old_cudaGraphNodeGetDependentNodes,
                 (cudaGraphNode_t _node, cudaGraphNode_t* _list, size_t* _count),
                 cudaGraphNodeGetDependentNodes(_node, _list, NULL, _count))

#define cudaGraphAddDependencies(...) \
  __HIPTS_OLD_IF_4(__old_cudaGraphAddDependencies, cudaGraphAddDependencies, __VA_ARGS__)
#define cudaGraphRemoveDependencies(...) \
  __HIPTS_OLD_IF_4(__old_cudaGraphRemoveDependencies, cudaGraphRemoveDependencies, __VA_ARGS__)
#define cudaGraphAddNode(...) __HIPTS_OLD_IF_5(__old_cudaGraphAddNode, cudaGraphAddNode, __VA_ARGS__)
#define cudaGraphGetEdges(...) __HIPTS_OLD_IF_4(__old_cudaGraphGetEdges, cudaGraphGetEdges, __VA_ARGS__)
#define cudaGraphNodeGetDependencies(...) \
  __HIPTS_OLD_IF_3(__old_cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies, __VA_ARGS__)
#define cudaGraphNodeGetDependentNodes(...) \
  __HIPTS_OLD_IF_3(__old_cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes, __VA_ARGS__)
#endif

// The number of arguments does not tell these from the present forms, so only C++ can have them.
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
