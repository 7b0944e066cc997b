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

#define CU_GET_PROC_ADDRESS_DEFAULT cudaEnableDefault
#define CU_GET_PROC_ADDRESS_LEGACY_STREAM cudaEnableLegacyStream
#define CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM cudaEnablePerThreadDefaultStream
#define CU_EVENT_RECORD_DEFAULT hipEventRecordDefault
#define CU_EVENT_RECORD_EXTERNAL hipEventRecordExternal
#define CU_EVENT_WAIT_DEFAULT hipEventWaitDefault
#define CU_EVENT_WAIT_EXTERNAL hipEventWaitExternal
#define CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW hipStreamAttributeAccessPolicyWindow
#define CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY hipStreamAttributeSynchronizationPolicy
#define CU_STREAM_ATTRIBUTE_PRIORITY hipStreamAttributePriority
#define CU_STREAM_WRITE_VALUE_DEFAULT 0
#define CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER 1

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef hipStreamAttrID CUstreamAttrID;
typedef hipStreamAttrValue CUstreamAttrValue;
typedef cudaGraphExecUpdateResultInfo CUgraphExecUpdateResultInfo;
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
CUresult cuOccupancyMaxPotentialBlockSize(int* _blocks, int* _threads, hipFunction_t _kernel,
                                          CUoccupancyB2DSize _sharedFor, size_t _shared, int _limit);
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int* _blocks, int* _threads, hipFunction_t _kernel,
                                                   CUoccupancyB2DSize _sharedFor, size_t _shared, int _limit,
                                                   unsigned _flags);
__HIPTS_END_API

#include "driver_versions.h"
