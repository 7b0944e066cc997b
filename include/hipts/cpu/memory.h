// Fences and the C memory functions, on the CPU.
#pragma once

#include "../base.h"

// A block runs on one thread, so only the compiler could reorder its accesses.
__HIPTS_DEVICE void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
__HIPTS_DEVICE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__HIPTS_DEVICE void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

__HIPTS_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
__HIPTS_DEVICE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
