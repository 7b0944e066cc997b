// The device language on the CPU, where there is no vendor's library to lean on.
#pragma once

#include "vector_types.h"
#include "texture/objects.h"

#ifdef __cplusplus
#include "../library/vector_operators.h"
#endif

#ifdef __HIPTS_KERNEL_LANGUAGE
#include "options.h"
#include "threads.h"
#include "memory.h"
#include "atomics.h"
#include "scoped_atomics.h"
#include "bits.h"
#include "math.h"
#include "wide_shift.h"
#include "repairs.h"
#include "../library/warp_sync.h"
#include "../library/warp.h"
#include "../library/cuda_extras.h"
#include "../library/hip_extras.h"
#include "amd_builtins.h"
#include "cuda_overloads.h"
#include "texture/textures.h"
#include "texture/surfaces.h"
#endif
