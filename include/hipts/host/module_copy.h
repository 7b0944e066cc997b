// A copy of a module for the CPU device. Its PTX, its cubin and its fat binary are all the same text, so the libraries
// that turn one into another only have to hand that on.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "../spellings.h"

typedef struct __hipts_ModuleCopy {
  char* text;
  size_t bytes;  // With the terminator.
} __hipts_ModuleCopy;

// The text is null if there is no memory for it.
static __inline__ __hipts_ModuleCopy __hipts_copyModule(const void* _code, size_t _bytes) {
  __hipts_ModuleCopy _copy = {(char*)calloc(_bytes + 1, 1), 0};
  if (_copy.text) _copy.bytes = strlen((char*)memcpy(_copy.text, _code, _bytes)) + 1;
  return _copy;
}

// False for real PTX, and for whatever else NVIDIA's tools have made.
static __inline__ int __hipts_isModule(__hipts_ModuleCopy _copy) {
  return strstr(_copy.text, "target triple = \"nvptx64") != NULL;
}
