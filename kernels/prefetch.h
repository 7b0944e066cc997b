#pragma once

// Starts to bring elements into the cache, whether or not they exist. A GPU hides the wait with other warps instead.
template <class Element>
__device__ void prefetch(const Element* start, int count) {
#ifdef HIPTS_CPU
#pragma unroll
  for (int at = 0; at < count; at += 64 / sizeof(Element)) __builtin_prefetch(start + at);
#endif
}
