// CUDA's demangler, which is the C++ library's under another name.
#pragma once

#include <hipts/spellings.h>

#if defined(__cplusplus) && (defined(__HIPTS_VENDORS_API) || defined(__HIPTS_MERGED_API))
#include <cxxabi.h>

inline char* __cu_demangle(const char* _name, char* _buffer, size_t* _bytes, int* _status) {
  return abi::__cxa_demangle(_name, _buffer, _bytes, _status);
}
#endif
