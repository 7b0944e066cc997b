// OpenCL's work-item functions, barriers, group copies and atomics.
#pragma once

#include "lanes.h"

namespace __hipts::opencl {

__HIPTS_DEVICE size_t along(unsigned axis, dim3 values, size_t beyond) {
  return axis == 0 ? values.x : axis == 1 ? values.y : axis == 2 ? values.z : beyond;
}

__HIPTS_DEVICE size_t get_local_id(unsigned axis) { return along(axis, threadIdx, 0); }
__HIPTS_DEVICE size_t get_group_id(unsigned axis) { return along(axis, blockIdx, 0); }
__HIPTS_DEVICE size_t get_local_size(unsigned axis) { return along(axis, blockDim, 1); }
__HIPTS_DEVICE size_t get_num_groups(unsigned axis) { return along(axis, gridDim, 1); }
__HIPTS_DEVICE size_t get_global_size(unsigned axis) { return get_num_groups(axis) * get_local_size(axis); }
__HIPTS_DEVICE size_t get_global_offset(unsigned) { return 0; }
__HIPTS_DEVICE size_t get_global_id(unsigned axis) {
  return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}
__HIPTS_DEVICE unsigned get_work_dim() { return get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1; }

__HIPTS_DEVICE void barrier(unsigned) { __syncthreads(); }

// Local memory is seen only by its own group, which runs on one thread of the host.
constexpr unsigned globalMemoryFence = 2;
__HIPTS_DEVICE void mem_fence(unsigned flags) { (flags & globalMemoryFence) ? __threadfence() : __threadfence_block(); }
__HIPTS_DEVICE void read_mem_fence(unsigned flags) { mem_fence(flags); }
__HIPTS_DEVICE void write_mem_fence(unsigned flags) { mem_fence(flags); }

// The group's work-items share out a copy at once, so waiting for it is a barrier.
template <class Element>
__HIPTS_DEVICE void* copyTogether(Element* to, size_t toStride, Element* from, size_t fromStride, size_t count) {
  const unsigned first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  for (size_t index = first; index < count; index += blockDim.x * blockDim.y * blockDim.z) {
    to[index * toStride] = from[index * fromStride];
  }
  return to;
}

template <class Element>
__HIPTS_DEVICE void* async_work_group_copy(Element* to, Element* from, size_t count, void*) {
  return copyTogether(to, 1, from, 1, count);
}

// The stride is that of the side in global memory.
template <bool toLocal, class Element>
__HIPTS_DEVICE void* async_work_group_strided_copy(Element* to, Element* from, size_t count, size_t stride, void*) {
  return copyTogether(to, toLocal ? 1 : stride, from, toLocal ? stride : 1, count);
}

__HIPTS_DEVICE void wait_group_events(int, void**) { __syncthreads(); }
__HIPTS_DEVICE void prefetch(const void*, size_t) {}

#define __HIPTS_ATOMIC_AS(name, function, ...)                           \
  template <class Value, class... Operands>                              \
  __HIPTS_DEVICE Value atomic_##name(Value* address, Operands... rest) { \
    return ::function(address, rest..., ##__VA_ARGS__);                  \
  }
// clang-format off
__HIPTS_ATOMIC_AS(add, atomicAdd) __HIPTS_ATOMIC_AS(sub, atomicSub)
__HIPTS_ATOMIC_AS(inc, atomicAdd, 1) __HIPTS_ATOMIC_AS(dec, atomicSub, 1)
__HIPTS_ATOMIC_AS(min, atomicMin) __HIPTS_ATOMIC_AS(max, atomicMax)
__HIPTS_ATOMIC_AS(and, atomicAnd) __HIPTS_ATOMIC_AS(or, atomicOr) __HIPTS_ATOMIC_AS(xor, atomicXor)
__HIPTS_ATOMIC_AS(xchg, atomicExch) __HIPTS_ATOMIC_AS(cmpxchg, atomicCAS)

}  // namespace __hipts::opencl
