// What the channel needs from each kind of device.
#pragma once

#include "../library/lanes.h"

namespace __hipts {

// Calls are rare beside the code around them, so one copy serves a module. The CPU device's compiler sees to that
// itself.
#if defined(HIPTS_NVIDIA)
#define __HIPTS_OUTLINED __device__ __noinline__
#else
#define __HIPTS_OUTLINED __HIPTS_DEVICE
#endif

#if defined(HIPTS_NVIDIA)
__HIPTS_DEVICE LaneMask activeLanes() { return __activemask(); }
__HIPTS_DEVICE void syncLanes(LaneMask lanes) { __syncwarp(lanes); }
__HIPTS_DEVICE LaneMask ballot(LaneMask lanes, bool predicate) { return __ballot_sync(lanes, predicate); }

// There is no hidden argument, so the runtime pads the dynamic shared memory until its size ends in the tag.
__HIPTS_DEVICE unsigned launchTag() {
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}
#if __CUDA_ARCH__ >= 700
__HIPTS_DEVICE unsigned loadAcquire(const unsigned* word) {
  unsigned value;
  asm volatile("ld.acquire.sys.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
  return value;
}
// Such a GPU reads a word of a reply and its tag as one. See src/hostcall/tagged-replies.ts.
#define __HIPTS_TAGGED_REPLIES 1
__HIPTS_DEVICE unsigned long long loadAcquire(const unsigned long long* pair) {
  unsigned long long value;
  asm volatile("ld.acquire.sys.u64 %0, [%1];" : "=l"(value) : "l"(pair) : "memory");
  return value;
}
__HIPTS_DEVICE unsigned long long loadRelaxed(const unsigned long long* pair) {
  unsigned long long value;
  asm volatile("ld.relaxed.sys.u64 %0, [%1];" : "=l"(value) : "l"(pair) : "memory");
  return value;
}
__HIPTS_DEVICE void releaseToHost() { asm volatile("fence.acq_rel.sys;" ::: "memory"); }
__HIPTS_DEVICE void releaseToDevice() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }
__HIPTS_DEVICE void acquireAfterLeader() {}
#else
// Pascal has no orderings, only full fences.
__HIPTS_DEVICE void releaseToHost() { __threadfence_system(); }
__HIPTS_DEVICE void releaseToDevice() { __threadfence(); }
__HIPTS_DEVICE void acquireAfterLeader() { __threadfence_system(); }
__HIPTS_DEVICE unsigned loadAcquire(const unsigned* word) {
  const unsigned value = *static_cast<const volatile unsigned*>(word);
  __threadfence_system();
  return value;
}
#endif
template <class Word>
__HIPTS_DEVICE void storeRelaxed(Word* word, Word value) {
  *static_cast<volatile Word*>(word) = value;
}
[[noreturn]] __HIPTS_DEVICE void endThread() {
  asm volatile("exit;");
  __builtin_unreachable();
}
#else
__HIPTS_DEVICE unsigned loadAcquire(const unsigned* word) { return __atomic_load_n(word, __ATOMIC_ACQUIRE); }
template <class Word>
__HIPTS_DEVICE void storeRelaxed(Word* word, Word value) {
  __atomic_store_n(word, value, __ATOMIC_RELAXED);
}
__HIPTS_DEVICE void releaseToHost() { __atomic_thread_fence(__ATOMIC_RELEASE); }
__HIPTS_DEVICE void releaseToDevice() { __atomic_thread_fence(__ATOMIC_RELEASE); }
__HIPTS_DEVICE void acquireAfterLeader() { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
#endif

#if defined(HIPTS_AMD)
// As on NVIDIA, but the dispatch packet gives static and dynamic shared memory together.
__HIPTS_DEVICE unsigned launchTag() { return ((const unsigned*)__builtin_amdgcn_dispatch_ptr())[7]; }
// The rest of the wave ends too.
[[noreturn]] __HIPTS_DEVICE void endThread() { __builtin_amdgcn_endpgm(); }
// Outside a kernel's own body, `blockDim` makes the compiler ask for every hidden argument, ROCm's hostcalls included.
__HIPTS_DEVICE unsigned blockSize(int axis) {
  return ((const unsigned short*)__builtin_amdgcn_dispatch_ptr())[2 + axis];
}
#else
__HIPTS_DEVICE unsigned blockSize(int axis) { return axis == 0 ? blockDim.x : axis == 1 ? blockDim.y : blockDim.z; }
#endif

#if defined(HIPTS_NVIDIA) || defined(HIPTS_AMD)
// Each poll crosses the bus and slows the host's own accesses, so only a few warps may be eager. The others double
// their sleep. Returns whether the wait has grown long.
__HIPTS_DEVICE bool pause(unsigned polls, bool isEager) {
  const int doublings = isEager ? int(min(polls, 64u)) - 24 : int(min(polls, 64u));
  if (doublings >= 0) __nanosleep(2048 << min(doublings, 9));
  return polls % 32 == 31;
}
#else
__HIPTS_DEVICE unsigned launchTag() { return __hipts_caller_tag(); }
[[noreturn]] __HIPTS_DEVICE void endThread() { __hipts_exit(); }

// A worker sleeps when its blocks stop changing, so the count of polls must stay unused.
__HIPTS_DEVICE bool pause(unsigned, bool) {
  __hipts_yield();
  return false;
}
#endif

__HIPTS_DEVICE unsigned threadRank() { return threadIdx.x + blockSize(0) * (threadIdx.y + blockSize(1) * threadIdx.z); }

}  // namespace __hipts
