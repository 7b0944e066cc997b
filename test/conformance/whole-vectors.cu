// A volatile, relaxed or cache-global access of up to 16 bytes is one access. One block stores vectors whose words are
// all alike, while another loads them and counts those that are torn.
#include <cstdio>

typedef unsigned long long u64;

#define IN_PTX(Name, store, load) \
  struct Name { \
    static __device__ void put(uint4* place, unsigned x) { \
      asm volatile(store ::"l"(place), "r"(x), "l"(x * 0x100000001ull), "h"((unsigned short)x) : "memory"); \
    } \
    static __device__ bool isWhole(const uint4* place) { \
      unsigned a, b; \
      asm volatile("{.reg .b64 l<2>; .reg .b32 r<4>; .reg .b16 h<4>; " load "}" : "=r"(a), "=r"(b) : "l"(place) : "memory"); \
      return a == b; \
    } \
  };
IN_PTX(Relaxed, "st.relaxed.gpu.v2.u64 [%0], {%2, %2};", "ld.relaxed.gpu.v2.u64 {l0, l1}, [%2]; cvt.u32.u64 %0, l0; cvt.u32.u64 %1, l1;")
IN_PTX(Ordered, "st.release.gpu.v2.u32 [%0], {%1, %1};", "ld.acquire.gpu.v2.u32 {%0, %1}, [%2];")
IN_PTX(Volatile, "st.volatile.global.v4.u32 [%0], {%1, %1, %1, %1};", "ld.volatile.global.v4.u32 {%0, r1, r2, %1}, [%2];")
IN_PTX(Shorts, "st.cg.v4.u16 [%0], {%3, %3, %3, %3};", "ld.cg.v4.u16 {h0, h1, h2, h3}, [%2]; cvt.u32.u16 %0, h0; cvt.u32.u16 %1, h3;")
IN_PTX(Wide, "{.reg .b128 q; mov.b128 q, {%2, %2}; st.relaxed.gpu.b128 [%0], q;}",
       ".reg .b128 q; ld.relaxed.gpu.b128 q, [%2]; mov.b128 {l0, l1}, q; cvt.u32.u64 %0, l0; cvt.u32.u64 %1, l1;")

struct Functions {
  static __device__ void put(uint4* place, unsigned x) { __stcg(place, make_uint4(x, x, x, x)); }
  static __device__ bool isWhole(const uint4* place) {
    asm volatile("" ::: "memory");
    const uint4 got = __ldcg(place);
    return got.x == got.w;
  }
};

struct FloatFunctions {
  static __device__ void put(uint4* place, unsigned x) { __stwt((float2*)place, make_float2(x, x)); }
  static __device__ bool isWhole(const uint4* place) {
    asm volatile("" ::: "memory");
    const float2 got = __ldcv((const float2*)place);
    return got.x == got.y;
  }
};

struct State {
  uint4 places[32];
  unsigned torn, finished;
};

// The writer goes on until the reader has finished, and the reader starts once it sees the writer at work.
template <class Access>
__global__ void race(State* state) {
  uint4* place = &state->places[threadIdx.x];
  if (blockIdx.x == 0) {
    for (unsigned round = 1; round < 100 || atomicAdd(&state->finished, 0) < blockDim.x; round += 100) {
      for (unsigned step = 0; step < 100; step++) Access::put(place, round + step);
    }
    return;
  }
  while (*(volatile unsigned*)place == 0) continue;
  unsigned torn = 0;
  for (int round = 0; round < 10000; round++) torn += !Access::isWhole(place);
  atomicAdd(&state->torn, torn);
  atomicAdd(&state->finished, 1);
}

template <class Access>
void show(const char* name) {
  State *state, result;
  cudaMalloc(&state, sizeof *state);
  cudaMemset(state, 0, sizeof *state);
  race<Access><<<2, 32>>>(state);
  cudaMemcpy(&result, state, sizeof result, cudaMemcpyDeviceToHost);
  printf("%s: %u torn, in %u threads\n", name, result.torn, result.finished);
  cudaFree(state);
}

int main() {
  show<Relaxed>("relaxed");
  show<Ordered>("release and acquire");
  show<Volatile>("volatile");
  show<Shorts>("cache-global");
  show<Wide>("b128");
  show<Functions>("__stcg and __ldcg");
  show<FloatFunctions>("__stwt and __ldcv");
}
