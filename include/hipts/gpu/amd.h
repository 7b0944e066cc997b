// What hiprtc lacks of CUDA's device language.
#pragma once

#include "../base.h"

// Depending on its version, hiprtc has none of these, or has them for 64-bit masks only. Ours take their place.
#define __activemask __hipts_activemask
#define __syncwarp __hipts_syncwarp
#define __ballot_sync __hipts_ballot_sync
#define __any_sync __hipts_any_sync
#define __all_sync __hipts_all_sync
#define __shfl_sync __hipts_shfl_sync
#define __shfl_up_sync __hipts_shfl_up_sync
#define __shfl_down_sync __hipts_shfl_down_sync
#define __shfl_xor_sync __hipts_shfl_xor_sync
#define __match_any_sync __hipts_match_any_sync
#define __match_all_sync __hipts_match_all_sync
#define __reduce_add_sync __hipts_reduce_add_sync
#define __reduce_min_sync __hipts_reduce_min_sync
#define __reduce_max_sync __hipts_reduce_max_sync
#define __reduce_and_sync __hipts_reduce_and_sync
#define __reduce_or_sync __hipts_reduce_or_sync
#define __reduce_xor_sync __hipts_reduce_xor_sync

// A wave runs in lock step, so the lanes of a mask are already together.
namespace __hipts {
__HIPTS_DEVICE LaneMask activeLanes() { return __ballot(1); }
__HIPTS_DEVICE LaneMask ballot(LaneMask lanes, bool predicate) { return __ballot(predicate) & lanes; }
__HIPTS_DEVICE unsigned shuffleWord(LaneMask, unsigned word, unsigned source) {
  return __builtin_amdgcn_ds_bpermute(source << 2, word);
}
__HIPTS_DEVICE void syncLanes(LaneMask) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
}  // namespace __hipts

#include "../library/warp_sync.h"

#include "../library/cuda_extras.h"
#include "../library/hip_extras.h"

// A wider scope than was asked for is still right.
#define __HIPTS_SCOPED_ATOMIC(scoped, name)                                                                         \
  template <class Value, class... Operands>                                                                         \
  __HIPTS_DEVICE auto scoped(Value* address, Operands... operands) -> decltype(name(address, Value(operands)...)) { \
    return name(address, Value(operands)...);                                                                       \
  }
__HIPTS_SCOPED_ATOMIC(atomicAdd_block, atomicAdd)
__HIPTS_SCOPED_ATOMIC(atomicSub_block, atomicSub)
__HIPTS_SCOPED_ATOMIC(atomicMin_block, atomicMin)
__HIPTS_SCOPED_ATOMIC(atomicMax_block, atomicMax)
__HIPTS_SCOPED_ATOMIC(atomicAnd_block, atomicAnd)
__HIPTS_SCOPED_ATOMIC(atomicOr_block, atomicOr)
__HIPTS_SCOPED_ATOMIC(atomicXor_block, atomicXor)
__HIPTS_SCOPED_ATOMIC(atomicExch_block, atomicExch)
__HIPTS_SCOPED_ATOMIC(atomicCAS_block, atomicCAS)
__HIPTS_SCOPED_ATOMIC(atomicInc_block, atomicInc)
__HIPTS_SCOPED_ATOMIC(atomicDec_block, atomicDec)

#define __HIPTS_SYSTEM_COUNTER(name, builtin)                         \
  __HIPTS_FALLBACK unsigned name(unsigned* address, unsigned limit) { \
    return builtin(address, limit, __ATOMIC_RELAXED, "");             \
  }
__HIPTS_SYSTEM_COUNTER(atomicInc_system, __builtin_amdgcn_atomic_inc32)
__HIPTS_SYSTEM_COUNTER(atomicDec_system, __builtin_amdgcn_atomic_dec32)

__HIPTS_FALLBACK unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short desired) {
  __atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

__HIPTS_FALLBACK void __trap() { __builtin_trap(); }

// One step of s_sleep is 64 cycles.
__HIPTS_FALLBACK void __nanosleep(unsigned nanoseconds) {
  for (unsigned steps = nanoseconds / 64 + 1; steps > 0; steps--) __builtin_amdgcn_s_sleep(1);
}

typedef hipTextureObject_t cudaTextureObject_t;
typedef hipSurfaceObject_t cudaSurfaceObject_t;
typedef hipSurfaceBoundaryMode cudaSurfaceBoundaryMode;
#define cudaBoundaryModeZero hipBoundaryModeZero
#define cudaBoundaryModeClamp hipBoundaryModeClamp
#define cudaBoundaryModeTrap hipBoundaryModeTrap

// CUDA's forms, which return what they read.
#define __HIPTS_RETURNING_READ(name)                                      \
  template <class Texel, class... Place>                                  \
  __HIPTS_DEVICE Texel name(hipSurfaceObject_t surface, Place... place) { \
    Texel texel;                                                          \
    name(&texel, surface, place...);                                      \
    return texel;                                                         \
  }
__HIPTS_RETURNING_READ(surf1Dread)
__HIPTS_RETURNING_READ(surf2Dread)
__HIPTS_RETURNING_READ(surf3Dread)
__HIPTS_RETURNING_READ(surf1DLayeredread)
__HIPTS_RETURNING_READ(surf2DLayeredread)
__HIPTS_RETURNING_READ(surfCubemapread)
__HIPTS_RETURNING_READ(surfCubemapLayeredread)
