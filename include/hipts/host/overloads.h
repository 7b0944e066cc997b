// What C++ adds to a runtime API: typed pointers, variables and kernels as arguments, and launches as calls.
// This file is a part of additions.h. A template's other parameters have exactly the types of the C function's, or it
// would be the better match for its own call of that function.
#include "channels.h"

#define __HIPTS_RESULT __HIPTS_API(Error_t)

template <class _Type>
__HIPTS_RESULT __HIPTS_API(Malloc)(_Type** _result, size_t _bytes) {
  return __HIPTS_API(Malloc)((void**)_result, _bytes);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MallocManaged)(_Type** _result, size_t _bytes,
                                          unsigned _flags = __HIPTS_API(MemAttachGlobal)) {
  return __HIPTS_API(MallocManaged)((void**)_result, _bytes, _flags);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MallocPitch)(_Type** _result, size_t* _pitch, size_t _width, size_t _height) {
  return __HIPTS_API(MallocPitch)((void**)_result, _pitch, _width, _height);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(HostAlloc)(_Type** _result, size_t _bytes, unsigned _flags = 0) {
  return __HIPTS_API(HostAlloc)((void**)_result, _bytes, _flags);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MallocHost)(_Type** _result, size_t _bytes, unsigned _flags = 0) {
  return __HIPTS_API(HostAlloc)((void**)_result, _bytes, _flags);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(HostGetDevicePointer)(_Type** _result, void* _address, unsigned _flags) {
  return __HIPTS_API(HostGetDevicePointer)((void**)_result, _address, _flags);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MallocAsync)(_Type** _result, size_t _bytes, __HIPTS_API(Stream_t) _stream) {
  return __HIPTS_API(MallocAsync)((void**)_result, _bytes, _stream);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MallocAsync)(_Type** _result, size_t _bytes, __HIPTS_API(MemPool_t) _pool,
                                        __HIPTS_API(Stream_t) _stream) {
  return __HIPTS_API(MallocFromPoolAsync)((void**)_result, _bytes, _pool, _stream);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MallocFromPoolAsync)(_Type** _result, size_t _bytes, __HIPTS_API(MemPool_t) _pool,
                                                __HIPTS_API(Stream_t) _stream) {
  return __HIPTS_API(MallocFromPoolAsync)((void**)_result, _bytes, _pool, _stream);
}

// A variable stands for its address. As with the vendors' headers, only a `const void*` is taken to be that already.
#define __HIPTS_ADDRESS(variable) (const void*)__builtin_addressof(variable)

template <class _Type>
__HIPTS_RESULT __HIPTS_API(GetSymbolAddress)(void** _result, const _Type& _symbol) {
  return __HIPTS_API(GetSymbolAddress)(_result, __HIPTS_ADDRESS(_symbol));
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(GetSymbolSize)(size_t* _result, const _Type& _symbol) {
  return __HIPTS_API(GetSymbolSize)(_result, __HIPTS_ADDRESS(_symbol));
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MemcpyToSymbol)(const _Type& _symbol, const void* _from, size_t _bytes, size_t _offset = 0,
                                           __HIPTS_API(MemcpyKind) _kind = __HIPTS_API(MemcpyHostToDevice)) {
  return __HIPTS_API(MemcpyToSymbol)(__HIPTS_ADDRESS(_symbol), _from, _bytes, _offset, _kind);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MemcpyToSymbolAsync)(const _Type& _symbol, const void* _from, size_t _bytes,
                                                size_t _offset = 0,
                                                __HIPTS_API(MemcpyKind) _kind = __HIPTS_API(MemcpyHostToDevice),
                                                __HIPTS_API(Stream_t) _stream = 0) {
  return __HIPTS_API(MemcpyToSymbolAsync)(__HIPTS_ADDRESS(_symbol), _from, _bytes, _offset, _kind, _stream);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MemcpyFromSymbol)(void* _to, const _Type& _symbol, size_t _bytes, size_t _offset = 0,
                                             __HIPTS_API(MemcpyKind) _kind = __HIPTS_API(MemcpyDeviceToHost)) {
  return __HIPTS_API(MemcpyFromSymbol)(_to, __HIPTS_ADDRESS(_symbol), _bytes, _offset, _kind);
}
template <class _Type>
__HIPTS_RESULT __HIPTS_API(MemcpyFromSymbolAsync)(void* _to, const _Type& _symbol, size_t _bytes, size_t _offset = 0,
                                                  __HIPTS_API(MemcpyKind) _kind = __HIPTS_API(MemcpyDeviceToHost),
                                                  __HIPTS_API(Stream_t) _stream = 0) {
  return __HIPTS_API(MemcpyFromSymbolAsync)(_to, __HIPTS_ADDRESS(_symbol), _bytes, _offset, _kind, _stream);
}

template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(FuncGetAttributes)(__HIPTS_API(FuncAttributes) * _result, _Kernel* _kernel) {
  return __HIPTS_API(FuncGetAttributes)(_result, (const void*)_kernel);
}
template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(FuncSetAttribute)(_Kernel* _kernel, __HIPTS_API(FuncAttribute) _attribute, int _value) {
  return __HIPTS_API(FuncSetAttribute)((const void*)_kernel, _attribute, _value);
}
template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(FuncSetCacheConfig)(_Kernel* _kernel, __HIPTS_CACHE_PREFERENCE _config) {
  return __HIPTS_API(FuncSetCacheConfig)((const void*)_kernel, _config);
}
template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(FuncSetSharedMemConfig)(_Kernel* _kernel, __HIPTS_API(SharedMemConfig) _config) {
  return __HIPTS_API(FuncSetSharedMemConfig)((const void*)_kernel, _config);
}

template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(OccupancyMaxActiveBlocksPerMultiprocessor)(int* _blocks, _Kernel _kernel, int _threads,
                                                                      size_t _shared) {
  return __HIPTS_API(OccupancyMaxActiveBlocksPerMultiprocessor)(_blocks, (const void*)_kernel, _threads, _shared);
}
template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(int* _blocks, _Kernel _kernel,
                                                                               int _threads, size_t _shared,
                                                                               unsigned _flags = 0) {
  return __HIPTS_API(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(_blocks, (const void*)_kernel, _threads,
                                                                         _shared, _flags);
}
template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(OccupancyAvailableDynamicSMemPerBlock)(size_t* _bytes, _Kernel _kernel, int _blocks,
                                                                  int _threads) {
  return __HIPTS_API(OccupancyAvailableDynamicSMemPerBlock)(_bytes, (const void*)_kernel, _blocks, _threads);
}
template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(OccupancyMaxPotentialBlockSize)(int* _blocks, int* _threads, _Kernel _kernel,
                                                           size_t _shared = 0, int _limit = 0) {
  return __HIPTS_API(OccupancyMaxPotentialBlockSizeWithFlags)(_blocks, _threads, (const void*)_kernel, _shared, _limit,
                                                              0);
}
template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(OccupancyMaxPotentialBlockSizeWithFlags)(int* _blocks, int* _threads, _Kernel _kernel,
                                                                    size_t _shared = 0, int _limit = 0,
                                                                    unsigned _flags = 0) {
  return __HIPTS_API(OccupancyMaxPotentialBlockSizeWithFlags)(_blocks, _threads, (const void*)_kernel, _shared, _limit,
                                                              _flags);
}

// The size that would be chosen with no shared memory, or the largest below it for which there is enough.
template <class _Function, class _Kernel>
__HIPTS_RESULT __HIPTS_API(OccupancyMaxPotentialBlockSizeVariableSMemWithFlags)(int* _blocks, int* _threads,
                                                                                _Kernel _kernel, _Function _sharedFor,
                                                                                int _limit = 0, unsigned _flags = 0) {
  __HIPTS_RESULT _status =
      __HIPTS_API(OccupancyMaxPotentialBlockSizeWithFlags)(_blocks, _threads, _kernel, 0, _limit, _flags);
  for (int _size = _status == __HIPTS_API(Success) ? *_threads : 0; _size > 0; _size = (_size - 1) & -HIPTS_WARP_SIZE) {
    _status = __HIPTS_API(OccupancyMaxPotentialBlockSizeWithFlags)(_blocks, _threads, _kernel, _sharedFor(_size), _size,
                                                                   _flags);
    if (_status != __HIPTS_API(Success) || *_threads > 0) break;
  }
  return _status;
}
template <class _Function, class _Kernel>
__HIPTS_RESULT __HIPTS_API(OccupancyMaxPotentialBlockSizeVariableSMem)(int* _blocks, int* _threads, _Kernel _kernel,
                                                                       _Function _sharedFor, int _limit = 0) {
  return __HIPTS_API(OccupancyMaxPotentialBlockSizeVariableSMemWithFlags)(_blocks, _threads, _kernel, _sharedFor,
                                                                          _limit);
}

template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(LaunchKernel)(_Kernel* _kernel, dim3 _grid, dim3 _block, void** _arguments,
                                         size_t _shared = 0, __HIPTS_API(Stream_t) _stream = 0) {
  return __HIPTS_API(LaunchKernel)((const void*)_kernel, _grid, _block, _arguments, _shared, _stream);
}
template <class _Kernel>
__HIPTS_RESULT __HIPTS_API(LaunchCooperativeKernel)(_Kernel* _kernel, dim3 _grid, dim3 _block, void** _arguments,
                                                    __HIPTS_COOPERATIVE_BYTES _shared = 0,
                                                    __HIPTS_API(Stream_t) _stream = 0) {
  return __HIPTS_API(LaunchCooperativeKernel)((const void*)_kernel, _grid, _block, _arguments, _shared, _stream);
}

// The arguments are converted to the types of the kernel's parameters, as in a call.
template <class... _Parameters>
__HIPTS_RESULT __HIPTS_API(LaunchKernelEx)(const __HIPTS_API(LaunchConfig_t) * _config, void (*_kernel)(_Parameters...),
                                           __hipts::Exactly<_Parameters>... _values) {
  void* _arguments[] = {(void*)__HIPTS_ADDRESS(_values)..., 0};
  return __HIPTS_API(LaunchKernelExC)(_config, (const void*)_kernel, _arguments);
}
template <class... _Values>
__HIPTS_RESULT __HIPTS_API(LaunchKernelEx)(const __HIPTS_API(LaunchConfig_t) * _config, __HIPTS_API(Kernel_t) _kernel,
                                           _Values&&... _values) {
  void* _arguments[] = {(void*)__HIPTS_ADDRESS(_values)..., 0};
  return __HIPTS_API(LaunchKernelExC)(_config, _kernel, _arguments);
}

template <class _Texel>
__HIPTS_API(ChannelFormatDesc)
__HIPTS_API(CreateChannelDesc)() {
  const __hipts::Channels _texel = __hipts::channelsOf((_Texel*)0, 0);
  const int _bits = _texel.bits, _count = _texel.count;
  return __HIPTS_API(CreateChannelDesc)(_bits, _count > 1 ? _bits : 0, _count > 2 ? _bits : 0, _count > 3 ? _bits : 0,
                                        (__HIPTS_API(ChannelFormatKind))_texel.kind);
}
inline __HIPTS_API(ChannelFormatDesc) __HIPTS_API(CreateChannelDescHalf)() {
  return __HIPTS_API(CreateChannelDesc)(16, 0, 0, 0, __HIPTS_API(ChannelFormatKindFloat));
}
inline __HIPTS_API(ChannelFormatDesc) __HIPTS_API(CreateChannelDescHalf1)() {
  return __HIPTS_API(CreateChannelDescHalf)();
}
inline __HIPTS_API(ChannelFormatDesc) __HIPTS_API(CreateChannelDescHalf2)() {
  return __HIPTS_API(CreateChannelDesc)(16, 16, 0, 0, __HIPTS_API(ChannelFormatKindFloat));
}
inline __HIPTS_API(ChannelFormatDesc) __HIPTS_API(CreateChannelDescHalf4)() {
  return __HIPTS_API(CreateChannelDesc)(16, 16, 16, 16, __HIPTS_API(ChannelFormatKindFloat));
}
