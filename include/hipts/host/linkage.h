// What the declarations of the host API need before them, in C and in C++.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "../device.h"
#include "../version.h"

#ifdef __cplusplus
#define __HIPTS_BEGIN_API \
  extern "C" {            \
  _Pragma("GCC visibility push(default)")
#define __HIPTS_END_API         \
  _Pragma("GCC visibility pop") \
  }
#define __HIPTS_DEFAULT(value) = value
#else
#define __HIPTS_BEGIN_API _Pragma("GCC visibility push(default)")
#define __HIPTS_END_API _Pragma("GCC visibility pop")
#define __HIPTS_DEFAULT(value)
#endif
