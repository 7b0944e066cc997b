// libcu++'s barriers and pipelines, for a machine that has no libcu++. A copy is made at once, so only other threads
// are ever waited for.
#pragma once

#include "barrier_objects.h"

#ifdef __HIPTS_KERNEL_LANGUAGE
namespace cuda {

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };
enum class pipeline_role { producer, consumer };

template <size_t Alignment>
struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  explicit constexpr aligned_size_t(size_t bytes) : value(bytes) {}
  constexpr operator size_t() const { return value; }
};

template <thread_scope Scope>
class barrier {
 public:
  using arrival_token = unsigned;

  barrier() = default;
  barrier(const barrier&) = delete;
  __host__ __device__ explicit barrier(ptrdiff_t count) { init(this, count); }
  friend __host__ __device__ void init(barrier* target, ptrdiff_t count) {
    target->expected = target->pending = count;
    target->phase = 0;
  }

  __HIPTS_DEVICE arrival_token arrive(ptrdiff_t count = 1) {
    const unsigned current = __atomic_load_n(&phase, __ATOMIC_RELAXED);
    if (__atomic_sub_fetch(&pending, count, __ATOMIC_ACQ_REL) == 0) {
      __atomic_store_n(&pending, __atomic_load_n(&expected, __ATOMIC_RELAXED), __ATOMIC_RELAXED);
      __atomic_store_n(&phase, current + 1, __ATOMIC_RELEASE);
    }
    return current;
  }
  __HIPTS_DEVICE void wait(arrival_token token) const {
    while (__atomic_load_n(&phase, __ATOMIC_ACQUIRE) == token) __nanosleep(0);
  }
  __HIPTS_DEVICE void wait_parity(bool parity) const {
    while ((__atomic_load_n(&phase, __ATOMIC_ACQUIRE) & 1) == parity) __nanosleep(0);
  }
  __HIPTS_DEVICE void arrive_and_wait() { wait(arrive()); }
  __HIPTS_DEVICE void arrive_and_drop() {
    __atomic_sub_fetch(&expected, 1, __ATOMIC_RELAXED);
    arrive();
  }

 private:
  unsigned expected, pending, phase;
};

template <thread_scope Scope>
struct __pipeline_stage {
  barrier<Scope> produced, consumed;
};

template <thread_scope Scope, unsigned char Stages>
struct pipeline_shared_state {
  __pipeline_stage<Scope> __stages[Stages];
  unsigned __producers, __consumers;
};

// A thread's own place in a ring of stages that its group shares.
template <thread_scope Scope>
struct pipeline {
  __pipeline_stage<Scope>* __stages;
  unsigned __count, __head, __tail;

  __HIPTS_DEVICE void producer_acquire() { __stages[__head % __count].consumed.wait_parity(~(__head / __count) & 1); }
  __HIPTS_DEVICE void producer_commit() { __stages[__head++ % __count].produced.arrive(); }
  __HIPTS_DEVICE void consumer_wait() { __stages[__tail % __count].produced.wait_parity(__tail / __count & 1); }
  __HIPTS_DEVICE void consumer_release() { __stages[__tail++ % __count].consumed.arrive(); }
};

template <>
struct pipeline<thread_scope_thread> {
  __HIPTS_DEVICE void producer_acquire() {}
  __HIPTS_DEVICE void producer_commit() {}
  __HIPTS_DEVICE void consumer_wait() {}
  __HIPTS_DEVICE void consumer_release() {}
};

template <unsigned char Prior>
__HIPTS_DEVICE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>&) {}

__HIPTS_DEVICE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <class Group, thread_scope Scope, unsigned char Stages>
__HIPTS_DEVICE pipeline<Scope> __join_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state,
                                               bool produces, bool consumes) {
  if (group.thread_rank() == 0) state->__producers = state->__consumers = 0;
  group.sync();
  atomicAdd(&state->__producers, produces);
  atomicAdd(&state->__consumers, consumes);
  group.sync();
  for (unsigned stage = group.thread_rank(); stage < Stages; stage += group.size()) {
    init(&state->__stages[stage].produced, state->__producers);
    init(&state->__stages[stage].consumed, state->__consumers);
  }
  group.sync();
  return {state->__stages, Stages, 0, 0};
}

template <class Group, class State>
__HIPTS_DEVICE auto make_pipeline(const Group& group, State* state) {
  return __join_pipeline(group, state, true, true);
}
template <class Group, class State>
__HIPTS_DEVICE auto make_pipeline(const Group& group, State* state, pipeline_role role) {
  return __join_pipeline(group, state, role == pipeline_role::producer, role == pipeline_role::consumer);
}
template <class Group, class State>
__HIPTS_DEVICE auto make_pipeline(const Group& group, State* state, size_t producers) {
  return __join_pipeline(group, state, group.thread_rank() < producers, group.thread_rank() >= producers);
}

// The last argument is the barrier or the pipeline that would wait for the copy.
template <class Waiter>
__HIPTS_DEVICE void memcpy_async(void* to, const void* from, size_t bytes, Waiter&) {
  memcpy(to, from, bytes);
}

template <class Group, class Waiter>
__HIPTS_DEVICE void memcpy_async(const Group& group, void* to, const void* from, size_t bytes, Waiter&) {
  const size_t share = (bytes + group.size() - 1) / group.size(), start = share * group.thread_rank();
  if (start >= bytes) return;
  memcpy(static_cast<char*>(to) + start, static_cast<const char*>(from) + start, min(share, bytes - start));
}

}  // namespace cuda
#endif
