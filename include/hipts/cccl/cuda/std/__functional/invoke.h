// Until version 3.1, this header tests for nvcc by itself, and then asks it about lambdas with built-ins of its own.
#pragma once

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__functional/invoke.h>
#pragma pop_macro("__NVCC__")
