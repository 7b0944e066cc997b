// Fences and the C memory functions, on the CPU.
#pragma once

#include "../base.h"
#include "intrinsics.h"

// A block runs on one thread, so only the compiler could reorder its accesses.
__HIPTS_DEVICE void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
__HIPTS_DEVICE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__HIPTS_DEVICE void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

__HIPTS_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
__HIPTS_DEVICE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }

__HIPTS_FALLBACK unsigned __isGlobal(const void* pointer) { return __hipts_space_of(pointer) == 0; }
__HIPTS_FALLBACK unsigned __isShared(const void* pointer) { return __hipts_space_of(pointer) == 1; }
__HIPTS_FALLBACK unsigned __isConstant(const void* pointer) { return __hipts_space_of(pointer) == 2; }
__HIPTS_FALLBACK unsigned __isGridConstant(const void* pointer) { return __hipts_space_of(pointer) == 3; }
__HIPTS_FALLBACK unsigned __isLocal(const void* pointer) { return __hipts_space_of(pointer) == 4; }

// The spaces are parts of one range of addresses, so a conversion changes nothing.
#define __HIPTS_ADDRESS_SPACE(space)                                                                                 \
  __HIPTS_DEVICE size_t __cvta_generic_to_##space(const void* pointer) { return reinterpret_cast<size_t>(pointer); } \
  __HIPTS_DEVICE void* __cvta_##space##_to_generic(size_t address) { return reinterpret_cast<void*>(address); }
__HIPTS_ADDRESS_SPACE(global)
__HIPTS_ADDRESS_SPACE(constant)
__HIPTS_ADDRESS_SPACE(grid_constant)
__HIPTS_ADDRESS_SPACE(local)

// Programs cut a shared address to 32 bits, and this instruction gives it the rest back.
__HIPTS_DEVICE size_t __cvta_generic_to_shared(const void* pointer) { return reinterpret_cast<size_t>(pointer); }
__HIPTS_FALLBACK void* __cvta_shared_to_generic(size_t address) {
  void* pointer = reinterpret_cast<void*>(address);
#ifdef __HIPTS_DEVICE_PASS
  asm("cvta.shared.u64 %0, %1;" : "=l"(pointer) : "l"(address));
#endif
  return pointer;
}
