// CUDA's driver API, where it is more than what is generated.
#pragma once

#include "generated_driver.h"
#include "runtime.h"

#define __cuda_cuda_h__
#define CUDAAPI
#define CUDA_CB
#define CU_LAUNCH_PARAM_END ((void*)0)

// HIP on NVIDIA's platform converts with these.
#define hipCUDAErrorTohipError(status) (status)
#define hipCUResultTohipError(status) ((hipError_t)(status))
#define hipErrorToCudaError(status) (status)
#define hipMemcpyKindToCudaMemcpyKind(kind) (kind)

#define CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR hipDeviceAttributeMaxBlocksPerMultiProcessor
#define CUtexObject hipTextureObject_t
#define CUsurfObject hipSurfaceObject_t
#define CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED hipDeviceAttributeVirtualMemoryManagementSupported
#define CU_MEM_ALLOCATION_COMP_NONE 0
#define CU_MEM_ALLOCATION_COMP_GENERIC 1

typedef size_t (*CUoccupancyB2DSize)(int);
typedef struct CUctxCreateParams_st {
  void* execAffinityParams;
  int numExecAffinityParams;
  void* cigParams;
} CUctxCreateParams;

__HIPTS_BEGIN_API
CUresult cuGetErrorName(CUresult _status, const char** _name);
CUresult cuGetErrorString(CUresult _status, const char** _text);
CUresult cuGetProcAddress(const char* _name, void** _function, int _version, uint64_t _flags,
                          hipDriverProcAddressQueryResult* _found __HIPTS_DEFAULT(0));
__HIPTS_END_API

#define __HIPTS_DRIVER static __inline__ __attribute__((unused)) CUresult

#ifdef __cplusplus
extern "C++" {
#endif

__HIPTS_DRIVER cuCtxCreate(hipCtx_t* _result, CUctxCreateParams* _parameters, unsigned _flags, hipDevice_t _device) {
  if (_parameters && (_parameters->numExecAffinityParams || _parameters->cigParams)) return CUDA_ERROR_NOT_SUPPORTED;
  return (CUresult)hipCtxCreate(_result, _flags, _device);
}

__HIPTS_DRIVER cuGraphInstantiate(hipGraphExec_t* _result, hipGraph_t _graph, unsigned long long _flags) {
  return cuGraphInstantiateWithFlags(_result, _graph, _flags);
}

__HIPTS_DRIVER cuOccupancyMaxPotentialBlockSizeWithFlags(int* _blocks, int* _threads, hipFunction_t _kernel,
                                                         CUoccupancyB2DSize _sharedFor, size_t _shared, int _limit,
                                                         unsigned _flags) {
  hipError_t _status = hipModuleOccupancyMaxPotentialBlockSizeWithFlags(_blocks, _threads, _kernel,
                                                                        _sharedFor ? 0 : _shared, _limit, _flags);
  for (int _size = _sharedFor && !_status ? *_threads : 0; _size > 0; _size = (_size - 1) & -HIPTS_WARP_SIZE) {
    _status =
        hipModuleOccupancyMaxPotentialBlockSizeWithFlags(_blocks, _threads, _kernel, _sharedFor(_size), _size, _flags);
    if (_status != hipSuccess || *_threads > 0) break;
  }
  return (CUresult)_status;
}

__HIPTS_DRIVER cuOccupancyMaxPotentialBlockSize(int* _blocks, int* _threads, hipFunction_t _kernel,
                                                CUoccupancyB2DSize _sharedFor, size_t _shared, int _limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(_blocks, _threads, _kernel, _sharedFor, _shared, _limit, 0);
}

#ifdef __cplusplus
__HIPTS_DRIVER cuCtxCreate(hipCtx_t* _result, unsigned _flags, hipDevice_t _device) {
  return cuCtxCreate(_result, 0, _flags, _device);
}
}
#endif
