// What both vendors' compilers give a file of kernels without an #include.
#pragma once

#include <hipts/runtime.h>

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// nvcc brings these in only while it compiles device code, which is too late for a program to lean on.
#if !defined(__HIPTS_ONLY_CUDA) || defined(__CUDA_ARCH__)
#include <assert.h>
#include <stdio.h>
#endif

#include <cmath>
#include <cstdlib>
#include <new>
#include <type_traits>
#include <utility>

// Both vendors' headers have these, which libstdc++ lacked until version 14.
namespace std {
using ::acosf, ::asinf, ::atan2f, ::atanf, ::ceilf, ::cosf, ::coshf, ::expf, ::fabsf, ::floorf, ::fmodf, ::frexpf;
using ::ldexpf, ::log10f, ::logf, ::modff, ::powf, ::sinf, ::sinhf, ::sqrtf, ::tanf, ::tanhf;
}  // namespace std
