// CUDA's C functions for `mbarrier` objects, and for asynchronous copies, on the CPU. A copy is made at once, so only
// other threads are ever waited for.
#pragma once

#include "../device.h"

#ifdef __HIPTS_KERNEL_LANGUAGE
typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

// The host's pass does not know PTX's constraints.
#ifdef __HIPTS_DEVICE_PASS
#define __HIPTS_PTX(...) asm volatile(__VA_ARGS__ : "memory")
#else
#define __HIPTS_PTX(...)
#endif

__HIPTS_ANYWHERE uint32_t __mbarrier_maximum_count() { return (1 << 14) - 1; }
__HIPTS_DEVICE void __mbarrier_init([[maybe_unused]] __mbarrier_t* barrier, [[maybe_unused]] uint32_t count) {
  __HIPTS_PTX("mbarrier.init.b64 [%0], %1;" : : "l"(barrier), "r"(count));
}
__HIPTS_DEVICE void __mbarrier_inval(__mbarrier_t*) {}

#define __HIPTS_BARRIER_FUNCTION(Result, name, parameters, ...) \
  __HIPTS_DEVICE Result name parameters {                       \
    Result result = 0;                                          \
    __HIPTS_PTX(__VA_ARGS__);                                   \
    return result;                                              \
  }
// clang-format off
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"
__HIPTS_BARRIER_FUNCTION(__mbarrier_token_t, __mbarrier_arrive, (__mbarrier_t* barrier),
                         "mbarrier.arrive.b64 %0, [%1];" : "=l"(result) : "l"(barrier))
__HIPTS_BARRIER_FUNCTION(__mbarrier_token_t, __mbarrier_arrive_and_drop, (__mbarrier_t* barrier),
                         "mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(result) : "l"(barrier))
__HIPTS_BARRIER_FUNCTION(uint32_t, __mbarrier_token_pending_count, (__mbarrier_token_t token),
                         "mbarrier.pending_count.b64 %0, %1;" : "=r"(result) : "l"(token))
__HIPTS_BARRIER_FUNCTION(bool, __mbarrier_test_wait, (__mbarrier_t* barrier, __mbarrier_token_t token),
                         "mbarrier.test_wait.b64 %0, [%1], %2;" : "=h"(result) : "l"(barrier), "l"(token))
__HIPTS_BARRIER_FUNCTION(bool, __mbarrier_test_wait_parity, (__mbarrier_t* barrier, bool parity),
                         "mbarrier.test_wait.parity.b64 %0, [%1], %2;" : "=h"(result) : "l"(barrier), "r"(int(parity)))
#pragma clang diagnostic pop
// clang-format on

__HIPTS_DEVICE bool __mbarrier_try_wait(__mbarrier_t* barrier, __mbarrier_token_t token, uint32_t) {
  return __mbarrier_test_wait(barrier, token);
}
__HIPTS_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t* barrier, bool parity, uint32_t) {
  return __mbarrier_test_wait_parity(barrier, parity);
}

__HIPTS_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeroBytes = 0) {
  memcpy(to, from, bytes - zeroBytes);
  memset(static_cast<char*>(to) + bytes - zeroBytes, 0, zeroBytes);
}
__HIPTS_DEVICE void __pipeline_commit() {}
__HIPTS_DEVICE void __pipeline_wait_prior(size_t) {}
__HIPTS_DEVICE void __pipeline_arrive_on(__mbarrier_t*) {}
#endif
