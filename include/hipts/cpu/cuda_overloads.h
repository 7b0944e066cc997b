// CUDA's atomics, warp functions and hinted accesses, for exactly the types that nvcc gives them. hipts's `nvcc`
// declares these in the place of the library's templates, which take any type.
#pragma once

#include "../base.h"

#ifdef __HIPTS_ONLY_CUDA

#define __HIPTS_CUDA_ATOMIC(name, Type) \
  __HIPTS_DEVICE Type name(Type* address, Type value) { return __hipts::name(address, value); }
#define __HIPTS_CUDA_ATOMIC_CAS(name, Type)                              \
  __HIPTS_DEVICE Type name(Type* address, Type expected, Type desired) { \
    return __hipts::name(address, expected, desired);                    \
  }
#define __HIPTS_CUDA_ATOMICS(name, First, Second) \
  __HIPTS_IN_EVERY_SCOPE(__HIPTS_CUDA_ATOMIC, name, First) __HIPTS_IN_EVERY_SCOPE(__HIPTS_CUDA_ATOMIC, name, Second)
#define __HIPTS_CUDA_INTEGER_ATOMICS(name) \
  __HIPTS_CUDA_ATOMICS(name, int, unsigned) __HIPTS_CUDA_ATOMICS(name, long long, unsigned long long)

#define __HIPTS_CUDA_SHUFFLE(name, Type, Selector)                                                      \
  __HIPTS_DEVICE Type name(unsigned mask, Type value, Selector selector, int width = HIPTS_WARP_SIZE) { \
    return __hipts::name(mask, value, selector, width);                                                 \
  }
#define __HIPTS_CUDA_SHUFFLES(Type)                      \
  __HIPTS_CUDA_SHUFFLE(__shfl_sync, Type, int)           \
  __HIPTS_CUDA_SHUFFLE(__shfl_up_sync, Type, unsigned)   \
  __HIPTS_CUDA_SHUFFLE(__shfl_down_sync, Type, unsigned) \
  __HIPTS_CUDA_SHUFFLE(__shfl_xor_sync, Type, int)
#define __HIPTS_CUDA_REDUCTION(name, Type) \
  __HIPTS_DEVICE Type name(unsigned mask, Type value) { return __hipts::name(mask, value); }

#define __HIPTS_CUDA_LOAD(name, Type) \
  __HIPTS_DEVICE Type name(const Type* address) { return __hipts::name(address); }
#define __HIPTS_CUDA_STORE(name, Type) \
  __HIPTS_DEVICE void name(Type* address, Type value) { __hipts::name(address, value); }
#define __HIPTS_CUDA_ACCESSES(Type) \
  __HIPTS_CUDA_LOAD(__ldg, Type)    \
  __HIPTS_CUDA_LOAD(__ldca, Type)   \
  __HIPTS_CUDA_LOAD(__ldcg, Type)   \
  __HIPTS_CUDA_LOAD(__ldcs, Type)   \
  __HIPTS_CUDA_LOAD(__ldcv, Type)   \
  __HIPTS_CUDA_LOAD(__ldlu, Type)   \
  __HIPTS_CUDA_STORE(__stcg, Type)  \
  __HIPTS_CUDA_STORE(__stcs, Type)  \
  __HIPTS_CUDA_STORE(__stwb, Type)  \
  __HIPTS_CUDA_STORE(__stwt, Type)

// The numbers that fill a register or two.
#define __HIPTS_CUDA_NUMBER(Type)                                                      \
  __HIPTS_DEVICE unsigned __match_any_sync(unsigned mask, Type value) {                \
    return __hipts::__match_any_sync(mask, value);                                     \
  }                                                                                    \
  __HIPTS_DEVICE unsigned __match_all_sync(unsigned mask, Type value, int* allMatch) { \
    return __hipts::__match_all_sync(mask, value, allMatch);                           \
  }                                                                                    \
  __HIPTS_CUDA_SHUFFLES(Type)                                                          \
  __HIPTS_CUDA_ACCESSES(Type)
#define __HIPTS_CUDA_VECTORS(name) __HIPTS_CUDA_ACCESSES(name##2) __HIPTS_CUDA_ACCESSES(name##4)

// clang-format off
__HIPTS_CUDA_ATOMICS(atomicAdd, int, unsigned)
__HIPTS_CUDA_ATOMICS(atomicAdd, float, double)
__HIPTS_IN_EVERY_SCOPE(__HIPTS_CUDA_ATOMIC, atomicAdd, unsigned long long)
__HIPTS_CUDA_ATOMICS(atomicSub, int, unsigned)
__HIPTS_CUDA_ATOMICS(atomicExch, int, unsigned)
__HIPTS_CUDA_ATOMICS(atomicExch, float, unsigned long long)
__HIPTS_CUDA_INTEGER_ATOMICS(atomicMin)
__HIPTS_CUDA_INTEGER_ATOMICS(atomicMax)
__HIPTS_CUDA_INTEGER_ATOMICS(atomicAnd)
__HIPTS_CUDA_INTEGER_ATOMICS(atomicOr)
__HIPTS_CUDA_INTEGER_ATOMICS(atomicXor)
__HIPTS_IN_EVERY_SCOPE(__HIPTS_CUDA_ATOMIC_CAS, atomicCAS, int)
__HIPTS_IN_EVERY_SCOPE(__HIPTS_CUDA_ATOMIC_CAS, atomicCAS, unsigned)
__HIPTS_IN_EVERY_SCOPE(__HIPTS_CUDA_ATOMIC_CAS, atomicCAS, unsigned long long)
__HIPTS_CUDA_ATOMIC_CAS(atomicCAS, unsigned short)

__HIPTS_CUDA_REDUCTION(__reduce_add_sync, int) __HIPTS_CUDA_REDUCTION(__reduce_add_sync, unsigned)
__HIPTS_CUDA_REDUCTION(__reduce_min_sync, int) __HIPTS_CUDA_REDUCTION(__reduce_min_sync, unsigned)
__HIPTS_CUDA_REDUCTION(__reduce_max_sync, int) __HIPTS_CUDA_REDUCTION(__reduce_max_sync, unsigned)
__HIPTS_CUDA_REDUCTION(__reduce_and_sync, unsigned)
__HIPTS_CUDA_REDUCTION(__reduce_or_sync, unsigned)
__HIPTS_CUDA_REDUCTION(__reduce_xor_sync, unsigned)

__HIPTS_CUDA_NUMBER(int) __HIPTS_CUDA_NUMBER(unsigned)
__HIPTS_CUDA_NUMBER(long) __HIPTS_CUDA_NUMBER(unsigned long)
__HIPTS_CUDA_NUMBER(long long) __HIPTS_CUDA_NUMBER(unsigned long long)
__HIPTS_CUDA_NUMBER(float) __HIPTS_CUDA_NUMBER(double)

__HIPTS_CUDA_ACCESSES(char) __HIPTS_CUDA_ACCESSES(signed char) __HIPTS_CUDA_ACCESSES(unsigned char)
__HIPTS_CUDA_ACCESSES(short) __HIPTS_CUDA_ACCESSES(unsigned short)
__HIPTS_CUDA_VECTORS(char) __HIPTS_CUDA_VECTORS(uchar)
__HIPTS_CUDA_VECTORS(short) __HIPTS_CUDA_VECTORS(ushort)
__HIPTS_CUDA_VECTORS(int) __HIPTS_CUDA_VECTORS(uint)
__HIPTS_CUDA_VECTORS(float)
__HIPTS_CUDA_ACCESSES(longlong2) __HIPTS_CUDA_ACCESSES(ulonglong2) __HIPTS_CUDA_ACCESSES(double2)
// clang-format on

#endif
