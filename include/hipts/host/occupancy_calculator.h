// CUDA's occupancy calculator, for C++. It works on descriptions of a device and a kernel, and asks the runtime
// nothing. It knows the capabilities that the CPU device can report, 6.0 to 8.9, and takes all of a multiprocessor's
// shared memory to be available, whatever the cache preference.
#pragma once

#ifdef __cplusplus
#include <stddef.h>

enum cudaOccError { CUDA_OCC_SUCCESS, CUDA_OCC_ERROR_INVALID_INPUT, CUDA_OCC_ERROR_UNKNOWN_DEVICE };
enum cudaOccPartitionedGCConfig { PARTITIONED_GC_OFF, PARTITIONED_GC_ON, PARTITIONED_GC_ON_STRICT };
enum cudaOccFuncShmemConfig { FUNC_SHMEM_LIMIT_DEFAULT, FUNC_SHMEM_LIMIT_OPTIN };
enum cudaOccCacheConfig { CACHE_PREFER_NONE, CACHE_PREFER_SHARED, CACHE_PREFER_L1, CACHE_PREFER_EQUAL };
enum cudaOccCarveoutConfig {
  SHAREDMEM_CARVEOUT_DEFAULT = -1,
  SHAREDMEM_CARVEOUT_MAX_L1 = 0,
  SHAREDMEM_CARVEOUT_HALF = 50,
  SHAREDMEM_CARVEOUT_MAX_SHARED = 100
};
enum cudaOccLimitingFactor {
  OCC_LIMIT_WARPS = 1,
  OCC_LIMIT_REGISTERS = 2,
  OCC_LIMIT_SHARED_MEMORY = 4,
  OCC_LIMIT_BLOCKS = 8
};

struct cudaOccDeviceProp {
  int computeMajor = 0, computeMinor = 0, maxThreadsPerBlock = 0, maxThreadsPerMultiprocessor = 0;
  int regsPerBlock = 0, regsPerMultiprocessor = 0, warpSize = 0;
  size_t sharedMemPerBlock = 0, sharedMemPerMultiprocessor = 0;
  int numSms = 0;
  size_t sharedMemPerBlockOptin = 0, reservedSharedMemPerBlock = 0;

  cudaOccDeviceProp() {}
  template <class _Device>
  cudaOccDeviceProp(const _Device& _of) {
    computeMajor = _of.major;
    computeMinor = _of.minor;
    maxThreadsPerBlock = _of.maxThreadsPerBlock;
    maxThreadsPerMultiprocessor = _of.maxThreadsPerMultiProcessor;
    regsPerBlock = _of.regsPerBlock;
    regsPerMultiprocessor = _of.regsPerMultiprocessor;
    warpSize = _of.warpSize;
    sharedMemPerBlock = _of.sharedMemPerBlock;
    sharedMemPerMultiprocessor = _of.sharedMemPerMultiprocessor;
    numSms = _of.multiProcessorCount;
    sharedMemPerBlockOptin = _of.sharedMemPerBlockOptin;
    reservedSharedMemPerBlock = _of.reservedSharedMemPerBlock;
  }
};

struct cudaOccFuncAttributes {
  int maxThreadsPerBlock = 0, numRegs = 0;
  size_t sharedSizeBytes = 0;
  cudaOccPartitionedGCConfig partitionedGCConfig = PARTITIONED_GC_OFF;
  cudaOccFuncShmemConfig shmemLimitConfig = FUNC_SHMEM_LIMIT_DEFAULT;
  size_t maxDynamicSharedSizeBytes = 0;
  int numBlockBarriers = 0;

  cudaOccFuncAttributes() {}
  template <class _Kernel>
  cudaOccFuncAttributes(const _Kernel& _of) {
    maxThreadsPerBlock = _of.maxThreadsPerBlock;
    numRegs = _of.numRegs;
    sharedSizeBytes = _of.sharedSizeBytes;
    shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    maxDynamicSharedSizeBytes = _of.maxDynamicSharedSizeBytes;
    numBlockBarriers = 1;
  }
};

struct cudaOccDeviceState {
  cudaOccCacheConfig cacheConfig = CACHE_PREFER_NONE;
  int carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT;
};

struct cudaOccResult {
  int activeBlocksPerMultiprocessor;
  unsigned limitingFactors;
  int blockLimitRegs, blockLimitSharedMem, blockLimitWarps, blockLimitBlocks, allocatedRegistersPerBlock;
  size_t allocatedSharedMemPerBlock;
  cudaOccPartitionedGCConfig partitionedGCConfig;
};

// These four are not documented, but programs use them.
inline int __occMin(int _a, int _b) { return _a < _b ? _a : _b; }
inline int __occDivideRoundUp(int _value, int _unit) { return (_value + _unit - 1) / _unit; }
inline int __occRoundUp(int _value, int _unit) { return __occDivideRoundUp(_value, _unit) * _unit; }
inline cudaOccError cudaOccSMemAllocationGranularity(int* _bytes, const cudaOccDeviceProp* _device) {
  if (_device->computeMajor < 6 || _device->computeMajor > 8) return CUDA_OCC_ERROR_UNKNOWN_DEVICE;
  *_bytes = _device->computeMajor == 8 ? 128 : 256;
  return CUDA_OCC_SUCCESS;
}

inline cudaOccError cudaOccMaxActiveBlocksPerMultiprocessor(cudaOccResult* _result, const cudaOccDeviceProp* _device,
                                                            const cudaOccFuncAttributes* _kernel,
                                                            const cudaOccDeviceState* _state, int _threads,
                                                            size_t _dynamicBytes) {
  if (!_result || !_device || !_kernel || !_state || _threads <= 0) return CUDA_OCC_ERROR_INVALID_INPUT;
  if (_device->warpSize <= 0 || _kernel->maxThreadsPerBlock <= 0) return CUDA_OCC_ERROR_INVALID_INPUT;
  int _granule;
  if (const cudaOccError _status = cudaOccSMemAllocationGranularity(&_granule, _device)) return _status;
  const int _capability = _device->computeMajor * 10 + _device->computeMinor, _unlimited = 0x7fffffff;
  const int _warps = __occDivideRoundUp(_threads, _device->warpSize);
  cudaOccResult _found = {};

  _found.blockLimitBlocks = _capability == 89 ? 24 : _capability == 75 || _capability > 80 ? 16 : 32;
  if (_threads <= _device->maxThreadsPerBlock)
    _found.blockLimitWarps = _device->maxThreadsPerMultiprocessor / _device->warpSize / _warps;

  // A warp takes its registers, 256 at a time, from one of the four parts of the register file.
  const int _warpRegisters = __occRoundUp(_kernel->numRegs * _device->warpSize, 256);
  _found.allocatedRegistersPerBlock = _warpRegisters * _warps;
  if (_warpRegisters * __occRoundUp(_warps, 4) <= _device->regsPerBlock)
    _found.blockLimitRegs =
        _warpRegisters ? _device->regsPerMultiprocessor / 4 / _warpRegisters * 4 / _warps : _unlimited;

  const size_t _ownBytes = _kernel->sharedSizeBytes + _dynamicBytes;
  const size_t _bytes = (_ownBytes + _device->reservedSharedMemPerBlock + _granule - 1) / _granule * _granule;
  const bool _fits = _kernel->shmemLimitConfig == FUNC_SHMEM_LIMIT_OPTIN
                         ? _dynamicBytes <= _kernel->maxDynamicSharedSizeBytes
                         : _ownBytes <= _device->sharedMemPerBlock;
  _found.allocatedSharedMemPerBlock = _bytes;
  if (_fits) _found.blockLimitSharedMem = _bytes ? (int)(_device->sharedMemPerMultiprocessor / _bytes) : _unlimited;

  // They are in the order of their bits in cudaOccLimitingFactor.
  const int _limits[] = {_found.blockLimitWarps, _found.blockLimitRegs, _found.blockLimitSharedMem,
                         _found.blockLimitBlocks};
  const int _blocks = __occMin(__occMin(_limits[0], _limits[1]), __occMin(_limits[2], _limits[3]));
  for (int _bit = 0; _bit < 4; _bit++) _found.limitingFactors |= (_limits[_bit] == _blocks ? 1u : 0u) << _bit;
  _found.activeBlocksPerMultiprocessor = _blocks;
  *_result = _found;
  return CUDA_OCC_SUCCESS;
}

// Finds the largest of the block sizes that keep most threads active.
template <class _BytesFor>
cudaOccError cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(int* _grid, int* _block,
                                                               const cudaOccDeviceProp* _device,
                                                               const cudaOccFuncAttributes* _kernel,
                                                               const cudaOccDeviceState* _state, _BytesFor _bytesFor) {
  if (!_grid || !_block || !_device || !_kernel || _device->warpSize <= 0) return CUDA_OCC_ERROR_INVALID_INPUT;
  const int _largest = __occMin(_device->maxThreadsPerBlock, _kernel->maxThreadsPerBlock);
  int _mostActive = *_grid = *_block = 0;
  for (int _whole = __occRoundUp(_largest, _device->warpSize); _whole > 0; _whole -= _device->warpSize) {
    const int _threads = __occMin(_whole, _largest);
    cudaOccResult _found;
    const cudaOccError _status =
        cudaOccMaxActiveBlocksPerMultiprocessor(&_found, _device, _kernel, _state, _threads, _bytesFor(_threads));
    if (_status) return _status;
    if (_threads * _found.activeBlocksPerMultiprocessor <= _mostActive) continue;
    _mostActive = _threads * _found.activeBlocksPerMultiprocessor;
    *_grid = _found.activeBlocksPerMultiprocessor * _device->numSms;
    *_block = _threads;
  }
  return CUDA_OCC_SUCCESS;
}

inline cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int* _grid, int* _block, const cudaOccDeviceProp* _device,
                                                          const cudaOccFuncAttributes* _kernel,
                                                          const cudaOccDeviceState* _state, size_t (*_bytesFor)(int),
                                                          size_t _dynamicBytes) {
  return cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(_grid, _block, _device, _kernel, _state, [=](int _threads) {
    return _bytesFor ? _bytesFor(_threads) : _dynamicBytes;
  });
}

inline cudaOccError cudaOccMaxPotentialOccupancyBlockSize(int* _grid, int* _block, const cudaOccDeviceProp* _device,
                                                          const cudaOccFuncAttributes* _kernel,
                                                          const cudaOccDeviceState* _state, size_t _dynamicBytes = 0) {
  return cudaOccMaxPotentialOccupancyBlockSize(_grid, _block, _device, _kernel, _state, nullptr, _dynamicBytes);
}
#endif
