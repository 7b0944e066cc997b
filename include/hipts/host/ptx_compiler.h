// nvPTXCompiler, which makes a cubin of PTX. It takes what hipts's NVRTC calls PTX, and its options have no effect.
#pragma once

#include "module_copy.h"

typedef enum {
  NVPTXCOMPILE_SUCCESS,
  NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE,
  NVPTXCOMPILE_ERROR_INVALID_INPUT,
  NVPTXCOMPILE_ERROR_COMPILATION_FAILURE,
  NVPTXCOMPILE_ERROR_INTERNAL,
  NVPTXCOMPILE_ERROR_OUT_OF_MEMORY,
  NVPTXCOMPILE_ERROR_COMPILER_INVOCATION_INCOMPLETE,
  NVPTXCOMPILE_ERROR_UNSUPPORTED_PTX_VERSION,
  NVPTXCOMPILE_ERROR_UNSUPPORTED_DEVSIDE_SYNC,
  NVPTXCOMPILE_ERROR_CANCELLED
} nvPTXCompileResult;

typedef struct nvPTXCompiler {
  __hipts_ModuleCopy module;
  const char *program, *errors;  // The first is null until a compile has succeeded.
}* nvPTXCompilerHandle;

static __inline__ nvPTXCompileResult nvPTXCompilerGetVersion(unsigned* _major, unsigned* _minor) {
  if (!_major || !_minor) return NVPTXCOMPILE_ERROR_INVALID_INPUT;
  *_major = __HIPTS_CUDA_VERSION / 1000;
  *_minor = __HIPTS_CUDA_VERSION % 1000 / 10;
  return NVPTXCOMPILE_SUCCESS;
}

static __inline__ nvPTXCompileResult nvPTXCompilerCreate(nvPTXCompilerHandle* _result, size_t _bytes,
                                                         const char* _code) {
  if (!_result || !_code) return NVPTXCOMPILE_ERROR_INVALID_INPUT;
  const struct nvPTXCompiler _made = {__hipts_copyModule(_code, _bytes), NULL, ""};
  *_result = _made.module.text ? (nvPTXCompilerHandle)malloc(sizeof _made) : NULL;
  if (*_result)
    **_result = _made;
  else
    free(_made.module.text);
  return *_result ? NVPTXCOMPILE_SUCCESS : NVPTXCOMPILE_ERROR_OUT_OF_MEMORY;
}

static __inline__ nvPTXCompileResult nvPTXCompilerDestroy(nvPTXCompilerHandle* _compiler) {
  if (!_compiler || !*_compiler) return NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE;
  free((*_compiler)->module.text);
  free(*_compiler);
  *_compiler = NULL;
  return NVPTXCOMPILE_SUCCESS;
}

static __inline__ nvPTXCompileResult nvPTXCompilerCompile(nvPTXCompilerHandle _compiler, int _count,
                                                          const char* const* _options) {
  if (!_compiler) return NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE;
  if (_count > 0 && !_options) return NVPTXCOMPILE_ERROR_INVALID_INPUT;
  if (__hipts_isModule(_compiler->module))
    _compiler->program = _compiler->module.text;
  else
    _compiler->errors = "The CPU device takes only what hipts has compiled, and not real PTX\n";
  return _compiler->program ? NVPTXCOMPILE_SUCCESS : NVPTXCOMPILE_ERROR_COMPILATION_FAILURE;
}

// Defines the pair of functions that give a text's size and its bytes. A log's size leaves out its terminator.
#define __HIPTS_PRODUCT(name, Byte, text, countedTerminator)                                       \
  static __inline__ nvPTXCompileResult name##Size(nvPTXCompilerHandle _compiler, size_t* _bytes) { \
    if (!_compiler) return NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE;                             \
    const char* _text = text;                                                                      \
    if (_text) *_bytes = strlen(_text) + countedTerminator;                                        \
    return _text ? NVPTXCOMPILE_SUCCESS : NVPTXCOMPILE_ERROR_COMPILER_INVOCATION_INCOMPLETE;       \
  }                                                                                                \
  static __inline__ nvPTXCompileResult name(nvPTXCompilerHandle _compiler, Byte* _to) {            \
    size_t _bytes = 0;                                                                             \
    const nvPTXCompileResult _status = name##Size(_compiler, &_bytes);                             \
    if (_bytes > 0) strcpy((char*)_to, text);                                                      \
    return _status;                                                                                \
  }
__HIPTS_PRODUCT(nvPTXCompilerGetCompiledProgram, void, _compiler->program, 1)
__HIPTS_PRODUCT(nvPTXCompilerGetErrorLog, char, _compiler->errors, 0)
__HIPTS_PRODUCT(nvPTXCompilerGetInfoLog, char, "", 0)
#undef __HIPTS_PRODUCT
