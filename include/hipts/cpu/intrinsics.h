// The operations that src/simt implements. The rest of the CPU device's library is C++ on top of these, on clang's
// generic built-ins (__builtin_fmaf, __atomic_fetch_add, __builtin_trap), and on nothing of NVIDIA's.
#pragma once

#define HIPTS_PURE __attribute__((device, const, nothrow))
#define HIPTS_CONVERGENT __attribute__((device, convergent, nothrow))

extern "C" {
// `axis` is a constant: 0, 1 or 2.
HIPTS_PURE unsigned __hipts_thread_index(int axis);
HIPTS_PURE unsigned __hipts_block_index(int axis);
HIPTS_PURE unsigned __hipts_block_size(int axis);
HIPTS_PURE unsigned __hipts_grid_size(int axis);
HIPTS_PURE unsigned __hipts_lane();
HIPTS_PURE unsigned __hipts_dynamic_shared_bytes();
HIPTS_PURE unsigned __hipts_caller_tag();
HIPTS_PURE unsigned* __hipts_grid_scratch();
// 0 for global memory, 1 for shared, 2 for constant, 3 for a kernel's arguments and 4 for a thread's locals.
HIPTS_PURE unsigned __hipts_space_of(const void* address);

// native/kernel_abi.h gives the meaning of these.
HIPTS_CONVERGENT void __hipts_barrier();
HIPTS_CONVERGENT unsigned __hipts_barrier_count(bool predicate);
HIPTS_CONVERGENT unsigned __hipts_named_barrier(unsigned number, unsigned threads, bool waits, bool vote);
HIPTS_CONVERGENT void __hipts_sync_warp(unsigned long long mask);
HIPTS_CONVERGENT unsigned __hipts_shuffle(unsigned long long mask, unsigned value, unsigned lane);
HIPTS_CONVERGENT unsigned long long __hipts_ballot(unsigned long long mask, bool predicate);
HIPTS_CONVERGENT unsigned long long __hipts_active_mask();
// The same, but it counts the lanes that would be here in lock step, however long those have to wait on their way.
HIPTS_CONVERGENT unsigned long long __hipts_converged_mask();

// Lets other warps and blocks run.
HIPTS_CONVERGENT void __hipts_sleep();
// The same, for the library's own loops, which never wait for a lane of their own warp.
HIPTS_CONVERGENT void __hipts_yield();
// Ends the calling thread, from any call depth.
HIPTS_CONVERGENT __attribute__((noreturn)) void __hipts_exit();
__attribute__((device, nothrow)) unsigned long long __hipts_nanoseconds();
}
