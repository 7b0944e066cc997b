// The host API of a whole program, in HIP's spelling and in that of CUDA's runtime.
//
// Most of it is generated from the table in src/capi/hip. Here is what needs no runtime, and what C++ adds.
#pragma once

#include "generated_hip.h"

#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H

#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)
#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void*)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void*)2)
#define HIP_LAUNCH_PARAM_END ((void*)3)
#define HIP_IPC_HANDLE_SIZE 64
#ifdef __HIP_PLATFORM_NVIDIA__
#define HIP_SYMBOL(variable) ((const void*)&(variable))
#else
#define HIP_SYMBOL(variable) variable
#endif
#define HIPRT_CB
#define HIP_KERNEL_NAME(...) __VA_ARGS__

#define hipTextureType1D 0x01
#define hipTextureType2D 0x02
#define hipTextureType3D 0x03
#define hipTextureTypeCubemap 0x0C
#define hipTextureType1DLayered 0xF1
#define hipTextureType2DLayered 0xF2
#define hipTextureTypeCubemapLayered 0xFC

typedef struct hipArray hipArray;
typedef struct hipMipmappedArray hipMipmappedArray;

__HIPTS_BEGIN_API
hipError_t hipGetLastError(void);
hipError_t hipExtGetLastError(void);
hipError_t hipPeekAtLastError(void);
const char* hipGetErrorName(hipError_t _status);
const char* hipGetErrorString(hipError_t _status);
const char* hiprtcGetErrorString(hiprtcResult _status);
hipError_t hipDrvGetErrorName(hipError_t _status, const char** _name);
hipError_t hipDrvGetErrorString(hipError_t _status, const char** _text);
hipError_t hipGetDevice(int* _device);
const char* hipKernelNameRef(hipFunction_t _kernel);
const char* hipKernelNameRefByPtr(const void* _kernel, hipStream_t _stream);
hipError_t hipGetProcAddress(const char* _name, void** _function, int _version, uint64_t _flags,
                             hipDriverProcAddressQueryResult* _found __HIPTS_DEFAULT(0));

// clang turns `<<<...>>>` into these and hipLaunchKernel.
hipError_t __hipPushCallConfiguration(dim3 _grid, dim3 _block, size_t _sharedBytes __HIPTS_DEFAULT(0),
                                      hipStream_t _stream __HIPTS_DEFAULT(0));
hipError_t __hipPopCallConfiguration(dim3* _grid, dim3* _block, size_t* _sharedBytes, hipStream_t* _stream);
__HIPTS_END_API

static __inline__ __host__ __device__ hipExtent make_hipExtent(size_t _width, size_t _height, size_t _depth) {
  const hipExtent _extent = {_width, _height, _depth};
  return _extent;
}

static __inline__ __host__ __device__ hipPos make_hipPos(size_t _x, size_t _y, size_t _z) {
  const hipPos _position = {_x, _y, _z};
  return _position;
}

static __inline__ hipPitchedPtr make_hipPitchedPtr(void* _address, size_t _pitch, size_t _width, size_t _height) {
  const hipPitchedPtr _pitched = {_address, _pitch, _width, _height};
  return _pitched;
}

static __inline__ hipChannelFormatDesc hipCreateChannelDesc(int _x, int _y, int _z, int _w,
                                                            hipChannelFormatKind _kind) {
  const hipChannelFormatDesc _channels = {_x, _y, _z, _w, _kind};
  return _channels;
}

#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) || defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
__attribute__((constructor(101))) static void __hiptsChooseDefaultStream(void) { __hiptsUsePerThreadStreams(); }
#endif

#ifdef __cplusplus
// A C header may include this one inside `extern "C"`.
extern "C++" {
#include "overloads.h"
}
#endif

#include "cuda.h"
