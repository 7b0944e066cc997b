// What nvcc's -ftz=true does to a float that enters or leaves a library function: a subnormal becomes zero.
// The compiler does the same to each operation of the user's code, but leaves the namespace __hipts as it is written.
#pragma once

#include "../base.h"

#ifdef __HIPTS_FLUSHES_SUBNORMALS
namespace __hipts {
__HIPTS_ANYWHERE float flushed(float x) { return __builtin_canonicalizef(x); }
template <class Number>
__HIPTS_ANYWHERE Number flushed(Number x) {
  return x;
}
}  // namespace __hipts
#define __HIPTS_FLUSHED(x) __hipts::flushed(x)
#else
#define __HIPTS_FLUSHED(x) (x)
#endif
