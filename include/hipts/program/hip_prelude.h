// What a HIP file starts with. HIP's own headers bring in more of the C++ library than CUDA's.
#include <hip/hip_runtime.h>

#include "prelude.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <thread>
#include <tuple>

// Portable code takes this to mean NVIDIA's compiler.
#ifdef HIPTS_HIPCC
#undef __CUDACC__
#endif
