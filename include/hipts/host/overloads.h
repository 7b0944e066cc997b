// What C++ adds to HIP's host API: typed pointers, variables and kernels as arguments, and launches as calls.
#pragma once

#include "generated_hip.h"

template <class _Type>
hipError_t hipMalloc(_Type** _result, size_t _bytes) {
  return hipMalloc((void**)_result, _bytes);
}
template <class _Type>
hipError_t hipMallocManaged(_Type** _result, size_t _bytes, unsigned _flags = hipMemAttachGlobal) {
  return hipMallocManaged((void**)_result, _bytes, _flags);
}
template <class _Type>
hipError_t hipMallocPitch(_Type** _result, size_t* _pitch, size_t _width, size_t _height) {
  return hipMallocPitch((void**)_result, _pitch, _width, _height);
}
template <class _Type>
hipError_t hipHostMalloc(_Type** _result, size_t _bytes, unsigned _flags = 0) {
  return hipHostMalloc((void**)_result, _bytes, _flags);
}
template <class _Type>
hipError_t hipHostAlloc(_Type** _result, size_t _bytes, unsigned _flags = 0) {
  return hipHostAlloc((void**)_result, _bytes, _flags);
}
template <class _Type>
hipError_t hipMallocHost(_Type** _result, size_t _bytes, unsigned _flags = 0) {
  return hipHostAlloc((void**)_result, _bytes, _flags);
}
template <class _Type>
hipError_t hipHostGetDevicePointer(_Type** _result, void* _address, unsigned _flags) {
  return hipHostGetDevicePointer((void**)_result, _address, _flags);
}
template <class _Type>
hipError_t hipMallocAsync(_Type** _result, size_t _bytes, hipStream_t _stream) {
  return hipMallocAsync((void**)_result, _bytes, _stream);
}
template <class _Type>
hipError_t hipMallocAsync(_Type** _result, size_t _bytes, hipMemPool_t _pool, hipStream_t _stream) {
  return hipMallocFromPoolAsync((void**)_result, _bytes, _pool, _stream);
}
template <class _Type>
hipError_t hipMallocFromPoolAsync(_Type** _result, size_t _bytes, hipMemPool_t _pool, hipStream_t _stream) {
  return hipMallocFromPoolAsync((void**)_result, _bytes, _pool, _stream);
}

// A variable stands for its address. As with the vendors' headers, only a `const void*` is taken to be that already.
#define __HIPTS_ADDRESS(variable) (const void*)__builtin_addressof(variable)

template <class _Type>
hipError_t hipGetSymbolAddress(void** _result, const _Type& _symbol) {
  return hipGetSymbolAddress(_result, __HIPTS_ADDRESS(_symbol));
}
template <class _Type>
hipError_t hipGetSymbolSize(size_t* _result, const _Type& _symbol) {
  return hipGetSymbolSize(_result, __HIPTS_ADDRESS(_symbol));
}
template <class _Type>
hipError_t hipMemcpyToSymbol(const _Type& _symbol, const void* _from, size_t _bytes, size_t _offset = 0,
                             hipMemcpyKind _kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbol(__HIPTS_ADDRESS(_symbol), _from, _bytes, _offset, _kind);
}
template <class _Type>
hipError_t hipMemcpyToSymbolAsync(const _Type& _symbol, const void* _from, size_t _bytes, size_t _offset = 0,
                                  hipMemcpyKind _kind = hipMemcpyHostToDevice, hipStream_t _stream = 0) {
  return hipMemcpyToSymbolAsync(__HIPTS_ADDRESS(_symbol), _from, _bytes, _offset, _kind, _stream);
}
template <class _Type>
hipError_t hipMemcpyFromSymbol(void* _to, const _Type& _symbol, size_t _bytes, size_t _offset = 0,
                               hipMemcpyKind _kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbol(_to, __HIPTS_ADDRESS(_symbol), _bytes, _offset, _kind);
}
template <class _Type>
hipError_t hipMemcpyFromSymbolAsync(void* _to, const _Type& _symbol, size_t _bytes, size_t _offset = 0,
                                    hipMemcpyKind _kind = hipMemcpyDeviceToHost, hipStream_t _stream = 0) {
  return hipMemcpyFromSymbolAsync(_to, __HIPTS_ADDRESS(_symbol), _bytes, _offset, _kind, _stream);
}
template <class _Type>
hipError_t hipGraphAddMemcpyNodeToSymbol(hipGraphNode_t* _result, hipGraph_t _graph,
                                         const hipGraphNode_t* _dependencies, size_t _count, const _Type& _symbol,
                                         const void* _from, size_t _bytes, size_t _offset, hipMemcpyKind _kind) {
  return hipGraphAddMemcpyNodeToSymbol(_result, _graph, _dependencies, _count, __HIPTS_ADDRESS(_symbol), _from, _bytes,
                                       _offset, _kind);
}
template <class _Type>
hipError_t hipGraphAddMemcpyNodeFromSymbol(hipGraphNode_t* _result, hipGraph_t _graph,
                                           const hipGraphNode_t* _dependencies, size_t _count, void* _to,
                                           const _Type& _symbol, size_t _bytes, size_t _offset, hipMemcpyKind _kind) {
  return hipGraphAddMemcpyNodeFromSymbol(_result, _graph, _dependencies, _count, _to, __HIPTS_ADDRESS(_symbol), _bytes,
                                         _offset, _kind);
}
template <class _Type>
hipError_t hipGraphMemcpyNodeSetParamsToSymbol(hipGraphNode_t _node, const _Type& _symbol, const void* _from,
                                               size_t _bytes, size_t _offset, hipMemcpyKind _kind) {
  return hipGraphMemcpyNodeSetParamsToSymbol(_node, __HIPTS_ADDRESS(_symbol), _from, _bytes, _offset, _kind);
}
template <class _Type>
hipError_t hipGraphMemcpyNodeSetParamsFromSymbol(hipGraphNode_t _node, void* _to, const _Type& _symbol, size_t _bytes,
                                                 size_t _offset, hipMemcpyKind _kind) {
  return hipGraphMemcpyNodeSetParamsFromSymbol(_node, _to, __HIPTS_ADDRESS(_symbol), _bytes, _offset, _kind);
}
template <class _Type>
hipError_t hipGraphExecMemcpyNodeSetParamsToSymbol(hipGraphExec_t _exec, hipGraphNode_t _node, const _Type& _symbol,
                                                   const void* _from, size_t _bytes, size_t _offset,
                                                   hipMemcpyKind _kind) {
  return hipGraphExecMemcpyNodeSetParamsToSymbol(_exec, _node, __HIPTS_ADDRESS(_symbol), _from, _bytes, _offset, _kind);
}
template <class _Type>
hipError_t hipGraphExecMemcpyNodeSetParamsFromSymbol(hipGraphExec_t _exec, hipGraphNode_t _node, void* _to,
                                                     const _Type& _symbol, size_t _bytes, size_t _offset,
                                                     hipMemcpyKind _kind) {
  return hipGraphExecMemcpyNodeSetParamsFromSymbol(_exec, _node, _to, __HIPTS_ADDRESS(_symbol), _bytes, _offset, _kind);
}

template <class _Kernel>
hipError_t hipFuncGetAttributes(hipFuncAttributes* _result, _Kernel* _kernel) {
  return hipFuncGetAttributes(_result, (const void*)_kernel);
}
template <class _Kernel>
hipError_t hipFuncSetAttribute(_Kernel* _kernel, hipFuncAttribute _attribute, int _value) {
  return hipFuncSetAttribute((const void*)_kernel, _attribute, _value);
}
template <class _Kernel>
hipError_t hipFuncSetCacheConfig(_Kernel* _kernel, hipFuncCache_t _config) {
  return hipFuncSetCacheConfig((const void*)_kernel, _config);
}
template <class _Kernel>
hipError_t hipFuncSetSharedMemConfig(_Kernel* _kernel, hipSharedMemConfig _config) {
  return hipFuncSetSharedMemConfig((const void*)_kernel, _config);
}

template <class _Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* _blocks, _Kernel _kernel, int _threads, size_t _shared) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessor(_blocks, (const void*)_kernel, _threads, _shared);
}
template <class _Kernel>
hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* _blocks, _Kernel _kernel, int _threads,
                                                                 size_t _shared, unsigned _flags) {
  return hipOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(_blocks, (const void*)_kernel, _threads, _shared,
                                                               _flags);
}
template <class _Kernel>
hipError_t hipOccupancyAvailableDynamicSMemPerBlock(size_t* _bytes, _Kernel _kernel, int _blocks, int _threads) {
  return hipOccupancyAvailableDynamicSMemPerBlock(_bytes, (const void*)_kernel, _blocks, _threads);
}
template <class _Kernel>
hipError_t hipOccupancyMaxPotentialBlockSize(int* _blocks, int* _threads, _Kernel _kernel, size_t _shared = 0,
                                             int _limit = 0) {
  return hipOccupancyMaxPotentialBlockSize(_blocks, _threads, (const void*)_kernel, _shared, _limit);
}
template <class _Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeWithFlags(int* _blocks, int* _threads, _Kernel _kernel, size_t _shared = 0,
                                                      int _limit = 0, unsigned _flags = 0) {
  return hipOccupancyMaxPotentialBlockSizeWithFlags(_blocks, _threads, (const void*)_kernel, _shared, _limit, _flags);
}

// The size that would be chosen with no shared memory, or the largest below it for which there is enough.
template <class _Function, class _Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(int* _blocks, int* _threads, _Kernel _kernel,
                                                                  _Function _sharedFor, int _limit = 0,
                                                                  unsigned _flags = 0) {
  hipError_t _status = hipOccupancyMaxPotentialBlockSizeWithFlags(_blocks, _threads, _kernel, 0, _limit, _flags);
  for (int _size = _status == hipSuccess ? *_threads : 0; _size > 0; _size = (_size - 1) & -HIPTS_WARP_SIZE) {
    _status = hipOccupancyMaxPotentialBlockSizeWithFlags(_blocks, _threads, _kernel, _sharedFor(_size), _size, _flags);
    if (_status != hipSuccess || *_threads > 0) break;
  }
  return _status;
}
template <class _Function, class _Kernel>
hipError_t hipOccupancyMaxPotentialBlockSizeVariableSMem(int* _blocks, int* _threads, _Kernel _kernel,
                                                         _Function _sharedFor, int _limit = 0) {
  return hipOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(_blocks, _threads, _kernel, _sharedFor, _limit);
}

template <class _Kernel>
hipError_t hipLaunchKernel(_Kernel* _kernel, dim3 _grid, dim3 _block, void** _arguments, size_t _shared = 0,
                           hipStream_t _stream = 0) {
  return hipLaunchKernel((const void*)_kernel, _grid, _block, _arguments, _shared, _stream);
}
template <class _Kernel>
hipError_t hipLaunchCooperativeKernel(_Kernel* _kernel, dim3 _grid, dim3 _block, void** _arguments, size_t _shared = 0,
                                      hipStream_t _stream = 0) {
  return hipLaunchCooperativeKernel((const void*)_kernel, _grid, _block, _arguments, _shared, _stream);
}

#define hipLaunchKernelGGL(kernel, grid, block, sharedBytes, stream, ...) \
  __HIPTS_LAUNCH((kernel), grid, block, sharedBytes, stream, __VA_ARGS__)
#define __HIPTS_LAUNCH(kernel, grid, block, sharedBytes, stream, ...)  \
  do {                                                                 \
    kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__); \
  } while (0)

// The arguments are converted to the types of the kernel's parameters, as in a call.
template <class... _Parameters>
hipError_t hipExtLaunchKernelGGL(void (*_kernel)(_Parameters...), dim3 _grid, dim3 _block, uint32_t _shared,
                                 hipStream_t _stream, hipEvent_t _start, hipEvent_t _stop, uint32_t _flags,
                                 __hipts::Exactly<_Parameters>... _values) {
  void* _arguments[] = {(void*)__HIPTS_ADDRESS(_values)..., 0};
  return hipExtLaunchKernel((const void*)_kernel, _grid, _block, _arguments, _shared, _stream, _start, _stop, _flags);
}
template <class... _Parameters>
hipError_t hipLaunchKernelEx(const hipLaunchConfig_t* _config, void (*_kernel)(_Parameters...),
                             __hipts::Exactly<_Parameters>... _values) {
  void* _arguments[] = {(void*)__HIPTS_ADDRESS(_values)..., 0};
  return hipLaunchKernelExC(_config, (const void*)_kernel, _arguments);
}
template <class... _Values>
hipError_t hipLaunchKernelEx(const hipLaunchConfig_t* _config, hipKernel_t _kernel, _Values&&... _values) {
  void* _arguments[] = {(void*)__HIPTS_ADDRESS(_values)..., 0};
  return hipLaunchKernelExC(_config, _kernel, _arguments);
}

namespace __hipts {

inline hipChannelFormatDesc channels(int _bits, int _count, hipChannelFormatKind _kind) {
  return hipCreateChannelDesc(_bits, _count > 1 ? _bits : 0, _count > 2 ? _bits : 0, _count > 3 ? _bits : 0, _kind);
}

template <class _Scalar>
hipChannelFormatDesc channelsOf(int _count) {
  const bool _isFloat = _Scalar(0.5) != 0, _isSigned = _Scalar(-1) < _Scalar(1);
  return channels(8 * sizeof(_Scalar), _count,
                  _isFloat    ? hipChannelFormatKindFloat
                  : _isSigned ? hipChannelFormatKindSigned
                              : hipChannelFormatKindUnsigned);
}

// The second argument ranks these: a vector, then a scalar, then anything else.
template <class _Vector, class _Scalar = decltype(_Vector::x)>
auto describe(_Vector*, int) -> typename EnableIf<!__is_class(_Scalar), hipChannelFormatDesc>::type {
  return channelsOf<_Scalar>(sizeof(_Vector) / sizeof(_Scalar));
}
template <class _Scalar, class = typename EnableIf<!__is_class(_Scalar) && !__is_union(_Scalar)>::type>
hipChannelFormatDesc describe(_Scalar*, long) {
  return channelsOf<_Scalar>(1);
}
inline hipChannelFormatDesc describe(...) { return channels(0, 0, hipChannelFormatKindNone); }

}  // namespace __hipts

template <class _Texel>
hipChannelFormatDesc hipCreateChannelDesc() {
  return __hipts::describe((_Texel*)0, 0);
}
inline hipChannelFormatDesc hipCreateChannelDescHalf() { return __hipts::channels(16, 1, hipChannelFormatKindFloat); }
inline hipChannelFormatDesc hipCreateChannelDescHalf1() { return hipCreateChannelDescHalf(); }
inline hipChannelFormatDesc hipCreateChannelDescHalf2() { return __hipts::channels(16, 2, hipChannelFormatKindFloat); }
inline hipChannelFormatDesc hipCreateChannelDescHalf4() { return __hipts::channels(16, 4, hipChannelFormatKindFloat); }
