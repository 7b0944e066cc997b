// The means by which the headers accept code that was written for CUDA 12.
#pragma once

// Marks what CUDA 13 has dropped. Many projects still use it, and run on GPUs, so it is accepted. hipts's `nvcc` warns
// of it, but a host compiler does not, since `-Werror` would fail a build that CUDA 12 passes.
#define __HIPTS_DROPPED "CUDA 13 has dropped this, so on a GPU it needs CUDA 12"
#if defined(HIPTS_ONLY_CUDA_13)
#define __HIPTS_CUDA_12 __attribute__((unavailable(__HIPTS_DROPPED)))
#elif defined(__CUDACC__) && defined(__HIPTS_VENDORS_API)
#define __HIPTS_CUDA_12 __attribute__((deprecated(__HIPTS_DROPPED)))
#else
#define __HIPTS_CUDA_12
#endif

#define __HIPTS_OLD_FORM(Status, name, parameters, call) \
  __HIPTS_CUDA_12 static __inline__ Status name parameters { return call; }

// Each calls `old` if it is given that many arguments, and otherwise `now`. Unlike an overload, such a macro works in
// C, and leaves the function's name with one meaning where a program takes its address.
#define __HIPTS_THIRTEENTH(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, chosen, ...) chosen
#define __HIPTS_OLD_IF_3(old, now, ...) \
  __HIPTS_THIRTEENTH(__VA_ARGS__, now, now, now, now, now, now, now, now, now, old, now, now, ~)(__VA_ARGS__)
#define __HIPTS_OLD_IF_4(old, now, ...) \
  __HIPTS_THIRTEENTH(__VA_ARGS__, now, now, now, now, now, now, now, now, old, now, now, now, ~)(__VA_ARGS__)
#define __HIPTS_OLD_IF_5(old, now, ...) \
  __HIPTS_THIRTEENTH(__VA_ARGS__, now, now, now, now, now, now, now, old, now, now, now, now, ~)(__VA_ARGS__)
