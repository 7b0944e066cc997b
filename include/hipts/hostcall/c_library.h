// Gives printf, assert, malloc, free, new and delete their usual names, in place of a vendor's.
#pragma once

#include "heap.h"
#include "print.h"

#if defined(HIPTS_NVIDIA) || defined(HIPTS_AMD)
// The vendor's functions cannot be overloaded away. The definitions below get the new names too.
#define printf __hipts_printf
#define malloc __hipts_malloc
#define free __hipts_free
#define __assert_fail __hipts_assert_fail
#undef assert
#ifdef NDEBUG
#define assert(...) void(0)
#else
#define assert(...) ((__VA_ARGS__) ? void(0) : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif
#else
#include <assert.h>
#endif

template <class... Values>
__HIPTS_DEVICE int printf(const char* format, Values... values) {
  return __hipts::print(format, values...);
}

template <int Instance = 0>
[[noreturn]] __HIPTS_DEVICE void __assert_fail(const char* expression, const char* file, unsigned line,
                                               const char* function) {
  __hipts::failAssertion<Instance>(expression, file, line, function);
}

// These are no templates, so that host code can still take the address of its own `free`.
__HIPTS_DEVICE void* malloc(size_t bytes) { return __hipts::allocate<0>(bytes); }
__HIPTS_DEVICE void free(void* pointer) { __hipts::deallocate<0>(pointer); }

#if defined(HIPTS_NVIDIA) || defined(HIPTS_AMD)
namespace std {
using ::free;
using ::malloc;
using ::printf;
}  // namespace std
#endif

#if defined(HIPTS_NVIDIA)
__device__ inline void* operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void operator delete(void* pointer) noexcept { free(pointer); }
__device__ inline void operator delete[](void* pointer) noexcept { free(pointer); }
__device__ inline void operator delete(void* pointer, size_t) noexcept { free(pointer); }
__device__ inline void operator delete[](void* pointer, size_t) noexcept { free(pointer); }
#elif (defined(__HIP_DEVICE_COMPILE__) && !defined(HIPTS_PROGRAM)) || defined(HIPTS_AMD)
// clang's own <new> defines the operators, as it does in every program. Without it these stand in, by their symbols.
#define __HIPTS_OPERATOR(symbol, Result, parameters, call)              \
  __device__ inline Result __hipts##symbol parameters __asm__(#symbol); \
  __device__ inline Result __hipts##symbol parameters { return call; }
__HIPTS_OPERATOR(_Znwm, void*, (size_t bytes), malloc(bytes))
__HIPTS_OPERATOR(_Znam, void*, (size_t bytes), malloc(bytes))
__HIPTS_OPERATOR(_ZdlPv, void, (void* pointer), free(pointer))
__HIPTS_OPERATOR(_ZdaPv, void, (void* pointer), free(pointer))
__HIPTS_OPERATOR(_ZdlPvm, void, (void* pointer, size_t), free(pointer))
__HIPTS_OPERATOR(_ZdaPvm, void, (void* pointer, size_t), free(pointer))
#endif
