// The host API of a file that may use both spellings: HIP, CUDA's runtime API and the run-time compilers, with one type
// for each set of twins. C++ also gets the forms that functions had in CUDA 12.
#pragma once

#include "generated/merged.h"

#include "cuda_additions.h"
#include "hip_additions.h"
#include "launch.h"

// HIP returns this status, and has no name for it.
#define hipErrorNotPermitted cudaErrorNotPermitted

// CUDA 13 has dropped these, which HIP still has.
#define cudaThreadExit cudaDeviceReset
#define cudaThreadSynchronize cudaDeviceSynchronize
#define cudaThreadGetCacheConfig cudaDeviceGetCacheConfig
#define cudaThreadSetCacheConfig cudaDeviceSetCacheConfig
#define cudaStreamGetCaptureInfo_v2 hipStreamGetCaptureInfo_v2
#define cudaLaunchParams hipLaunchParams
#define cudaLaunchCooperativeKernelMultiDevice hipLaunchCooperativeKernelMultiDevice
#define cudaCooperativeLaunchMultiDeviceNoPreSync hipCooperativeLaunchMultiDeviceNoPreSync
#define cudaCooperativeLaunchMultiDeviceNoPostSync hipCooperativeLaunchMultiDeviceNoPostSync
#define cudaDevAttrCooperativeMultiDeviceLaunch hipDeviceAttributeCooperativeMultiDeviceLaunch

#ifdef __cplusplus
extern "C++" {
namespace __hipts {
inline cudaMemLocation locationOf(int _device) {
  return {_device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, _device};
}
}  // namespace __hipts

inline cudaError_t cudaMemAdvise(const void* _address, size_t _bytes, cudaMemoryAdvise _advice, int _device) {
  return cudaMemAdvise(_address, _bytes, _advice, __hipts::locationOf(_device));
}
inline cudaError_t cudaMemPrefetchAsync(const void* _address, size_t _bytes, int _device, cudaStream_t _stream = 0) {
  return cudaMemPrefetchAsync(_address, _bytes, __hipts::locationOf(_device), 0, _stream);
}
inline cudaError_t cudaGraphAddDependencies(cudaGraph_t _graph, const cudaGraphNode_t* _from,
                                            const cudaGraphNode_t* _to, size_t _count) {
  return cudaGraphAddDependencies(_graph, _from, _to, nullptr, _count);
}
inline cudaError_t cudaGraphRemoveDependencies(cudaGraph_t _graph, const cudaGraphNode_t* _from,
                                               const cudaGraphNode_t* _to, size_t _count) {
  return cudaGraphRemoveDependencies(_graph, _from, _to, nullptr, _count);
}
inline cudaError_t cudaGraphAddNode(cudaGraphNode_t* _result, cudaGraph_t _graph, const cudaGraphNode_t* _dependencies,
                                    size_t _count, cudaGraphNodeParams* _parameters) {
  return cudaGraphAddNode(_result, _graph, _dependencies, nullptr, _count, _parameters);
}
inline cudaError_t cudaGraphGetEdges(cudaGraph_t _graph, cudaGraphNode_t* _from, cudaGraphNode_t* _to, size_t* _count) {
  return cudaGraphGetEdges(_graph, _from, _to, nullptr, _count);
}
inline cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t _node, cudaGraphNode_t* _list, size_t* _count) {
  return cudaGraphNodeGetDependencies(_node, _list, nullptr, _count);
}
inline cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t _node, cudaGraphNode_t* _list, size_t* _count) {
  return cudaGraphNodeGetDependentNodes(_node, _list, nullptr, _count);
}
inline cudaError_t cudaStreamGetCaptureInfo(cudaStream_t _stream, cudaStreamCaptureStatus* _status,
                                            unsigned long long* _id, cudaGraph_t* _graph,
                                            const cudaGraphNode_t** _frontier, size_t* _count) {
  return cudaStreamGetCaptureInfo(_stream, _status, _id, _graph, _frontier, nullptr, _count);
}
// A template, so that a literal 0 picks the other form only when it is followed by a count.
template <class _Count, class = decltype(_Count() % 1)>
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t _stream, cudaGraphNode_t* _nodes, _Count _count,
                                                unsigned _flags = 0) {
  return cudaStreamUpdateCaptureDependencies(_stream, _nodes, (const cudaGraphEdgeData*)nullptr, _count, _flags);
}

// What a translator makes of a call in the newer form.
inline hipError_t hipGraphExecUpdate(hipGraphExec_t _exec, hipGraph_t _graph, cudaGraphExecUpdateResultInfo* _info) {
  return cudaGraphExecUpdate(_exec, _graph, _info);
}
}
#endif
