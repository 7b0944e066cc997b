// NVRTC, which needs none of CUDA's other headers.
#pragma once

#include "../spellings.h"

#ifdef __HIPTS_VENDORS_API
#include <stdlib.h>

#include "generated/nvrtc.h"
#else
#include "../runtime.h"
#endif

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME)
#include <cxxabi.h>

#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info& _type, std::string* _result) {
  char* _name = abi::__cxa_demangle(_type.name(), nullptr, nullptr, nullptr);
  if (!_name) return NVRTC_ERROR_INTERNAL_ERROR;
  *_result = _name;
  free(_name);
  return NVRTC_SUCCESS;
}

template <class _Type>
nvrtcResult nvrtcGetTypeName(std::string* _result) {
  return nvrtcGetTypeName(typeid(_Type), _result);
}
#endif
