// nvFatbin, which packs builds of one module for several architectures. The CPU device needs only the first.
#pragma once

#include "module_copy.h"

typedef enum {
  NVFATBIN_SUCCESS,
  NVFATBIN_ERROR_INTERNAL,
  NVFATBIN_ERROR_ELF_ARCH_MISMATCH,
  NVFATBIN_ERROR_ELF_SIZE_MISMATCH,
  NVFATBIN_ERROR_MISSING_PTX_VERSION,
  NVFATBIN_ERROR_NULL_POINTER,
  NVFATBIN_ERROR_COMPRESSION_FAILED,
  NVFATBIN_ERROR_COMPRESSED_SIZE_EXCEEDED,
  NVFATBIN_ERROR_UNRECOGNIZED_OPTION,
  NVFATBIN_ERROR_INVALID_ARCH,
  NVFATBIN_ERROR_INVALID_NVVM,
  NVFATBIN_ERROR_EMPTY_INPUT,
  NVFATBIN_ERROR_MISSING_PTX_ARCH,
  NVFATBIN_ERROR_PTX_ARCH_MISMATCH,
  NVFATBIN_ERROR_MISSING_FATBIN,
  NVFATBIN_ERROR_INVALID_INDEX,
  NVFATBIN_ERROR_IDENTIFIER_REUSE,
  NVFATBIN_ERROR_INTERNAL_PTX_OPTION
} nvFatbinResult;

typedef struct _nvFatbinHandle {
  __hipts_ModuleCopy module;
}* nvFatbinHandle;

static __inline__ const char* nvFatbinGetErrorString(nvFatbinResult _status) {
  if (_status == NVFATBIN_SUCCESS) return "no error";
  if (_status == NVFATBIN_ERROR_NULL_POINTER) return "a pointer is null";
  if (_status == NVFATBIN_ERROR_EMPTY_INPUT) return "no code was given";
  if (_status == NVFATBIN_ERROR_INVALID_ARCH) return "the CPU device takes only a whole module that hipts has compiled";
  return "the fat binary cannot be made";
}

static __inline__ nvFatbinResult nvFatbinVersion(unsigned* _major, unsigned* _minor) {
  if (!_major || !_minor) return NVFATBIN_ERROR_NULL_POINTER;
  *_major = __HIPTS_CUDA_VERSION / 1000;
  *_minor = __HIPTS_CUDA_VERSION % 1000 / 10;
  return NVFATBIN_SUCCESS;
}

// The options are about compression and debug information, and have no effect.
static __inline__ nvFatbinResult nvFatbinCreate(nvFatbinHandle* _result, const char** _options, size_t _count) {
  if (!_result || (_count && !_options)) return NVFATBIN_ERROR_NULL_POINTER;
  *_result = (nvFatbinHandle)calloc(1, sizeof **_result);
  return *_result ? NVFATBIN_SUCCESS : NVFATBIN_ERROR_INTERNAL;
}

static __inline__ nvFatbinResult nvFatbinDestroy(nvFatbinHandle* _handle) {
  if (!_handle || !*_handle) return NVFATBIN_ERROR_NULL_POINTER;
  free((*_handle)->module.text);
  free(*_handle);
  *_handle = NULL;
  return NVFATBIN_SUCCESS;
}

static __inline__ nvFatbinResult nvFatbinAddCubin(nvFatbinHandle _handle, const void* _code, size_t _bytes,
                                                  const char* _architecture, const char* _name) {
  (void)_name;
  if (!_handle || !_code || !_architecture) return NVFATBIN_ERROR_NULL_POINTER;
  if (_bytes == 0) return NVFATBIN_ERROR_EMPTY_INPUT;
  const __hipts_ModuleCopy _copy = __hipts_copyModule(_code, _bytes);
  if (!_copy.text) return NVFATBIN_ERROR_INTERNAL;
  const int _isModule = __hipts_isModule(_copy);
  if (_isModule && !_handle->module.text)
    _handle->module = _copy;
  else
    free(_copy.text);
  return _isModule ? NVFATBIN_SUCCESS : NVFATBIN_ERROR_INVALID_ARCH;
}

static __inline__ nvFatbinResult nvFatbinAddPTX(nvFatbinHandle _handle, const char* _code, size_t _bytes,
                                                const char* _architecture, const char* _name, const char* _options) {
  (void)_options;
  return nvFatbinAddCubin(_handle, _code, _bytes, _architecture, _name);
}

// hipts makes none of the three other kinds of entry, so each is refused.
static __inline__ nvFatbinResult nvFatbinAddReloc(nvFatbinHandle _handle, const void* _code, size_t _bytes) {
  if (!_handle || !_code) return NVFATBIN_ERROR_NULL_POINTER;
  return _bytes ? NVFATBIN_ERROR_INVALID_ARCH : NVFATBIN_ERROR_EMPTY_INPUT;
}
static __inline__ nvFatbinResult nvFatbinAddIndex(nvFatbinHandle _handle, const void* _code, size_t _bytes,
                                                  const char* _name) {
  (void)_name;
  return nvFatbinAddReloc(_handle, _code, _bytes);
}
static __inline__ nvFatbinResult nvFatbinAddLTOIR(nvFatbinHandle _handle, const void* _code, size_t _bytes,
                                                  const char* _architecture, const char* _name, const char* _options) {
  (void)_architecture, (void)_options;
  return nvFatbinAddIndex(_handle, _code, _bytes, _name);
}

static __inline__ nvFatbinResult nvFatbinSize(nvFatbinHandle _handle, size_t* _bytes) {
  if (!_handle || !_bytes) return NVFATBIN_ERROR_NULL_POINTER;
  *_bytes = _handle->module.bytes;
  return NVFATBIN_SUCCESS;
}

static __inline__ nvFatbinResult nvFatbinGet(nvFatbinHandle _handle, void* _to) {
  if (!_handle || !_to) return NVFATBIN_ERROR_NULL_POINTER;
  if (!_handle->module.text) return NVFATBIN_ERROR_EMPTY_INPUT;
  memcpy(_to, _handle->module.text, _handle->module.bytes);
  return NVFATBIN_SUCCESS;
}
