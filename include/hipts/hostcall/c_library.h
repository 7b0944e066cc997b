// Gives printf, assert, malloc, free, new and delete their usual names, in place of a vendor's.
#pragma once

#include "heap.h"
#include "print.h"

// OpenCL's built-in functions are compiled without the math library that this needs.
#if defined(HIPTS_NVIDIA) && !defined(__HIPTS_OPENCL_ON_GPU)
#define __HIPTS_FORMATS_LINES 1
#include "line.h"
#endif

#if defined(HIPTS_NVIDIA) || defined(HIPTS_AMD)
// The vendor's functions cannot be overloaded away. The definitions below get the new names too.
#define printf __hipts_printf
#define malloc __hipts_malloc
#define free __hipts_free
#define __nv_aligned_device_malloc __hipts_aligned_malloc
#define __assert_fail __hipts_assert_fail
#undef assert
#ifdef NDEBUG
#define assert(...) void(0)
#else
#define assert(...) ((__VA_ARGS__) ? void(0) : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __func__))
#endif
#elif !defined(__HIPTS_ONLY_CUDA)
#include <assert.h>
#endif

__HIPTS_BEGIN_EXTENSIONS
// As in CUDA, this returns the number of arguments.
template <class... Values>
__HIPTS_DEVICE int printf(const char* format, Values... values) {
  namespace own = __hipts;
  if (format == nullptr) return -1;
  own::Message<2 + 2 * sizeof...(Values), (1 + ... + own::IsPointer<Values>::value)> message;
  const bool fits =
      own::leaves::composePrint<own::IsPointer<Values>::value...>(&message, format, own::promoted(values)...);
#ifdef __HIPTS_FORMATS_LINES
  own::postLine<own::instanceFor<Values...>>(own::activeLanes(), &message.cursor, fits);
#else
  own::post<own::instanceFor<Values...>>(own::printService, own::activeLanes(), &message.cursor, fits);
#endif
  return sizeof...(Values);
}
__HIPTS_END_EXTENSIONS

template <int Instance = 0>
[[noreturn]] __HIPTS_OUTLINED void __assert_fail(const char* expression, const char* file, unsigned line,
                                                 const char* function) {
  __hipts::failAssertion<Instance>(expression, file, line, function);
}

// These are no templates, so that host code can still take the address of its own `free`.
__HIPTS_DEVICE void* malloc(size_t bytes) { return __hipts::allocate<0>(bytes); }
__HIPTS_DEVICE void free(void* pointer) { __hipts::deallocate<0>(pointer); }

__HIPTS_FALLBACK void* __nv_aligned_device_malloc(size_t bytes, size_t alignment) {
  const bool isPowerOfTwo = alignment != 0 && (alignment & (alignment - 1)) == 0;
  return isPowerOfTwo ? __hipts::allocateAligned<0>(bytes, alignment) : nullptr;
}

#if defined(HIPTS_NVIDIA) || defined(HIPTS_AMD)
namespace std {
using ::free;
using ::malloc;
using ::printf;
}  // namespace std
#endif

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Winline-new-delete"
#endif
__device__ inline void* operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void operator delete(void* pointer) noexcept { free(pointer); }
__device__ inline void operator delete[](void* pointer) noexcept { free(pointer); }
__device__ inline void operator delete(void* pointer, size_t) noexcept { free(pointer); }
__device__ inline void operator delete[](void* pointer, size_t) noexcept { free(pointer); }
#ifdef __clang__
#pragma clang diagnostic pop
#endif

#ifdef HIPTS_CPU
__device__ inline void* operator new(size_t, void* place) noexcept { return place; }
__device__ inline void* operator new[](size_t, void* place) noexcept { return place; }
__device__ inline void operator delete(void*, void*) noexcept {}
__device__ inline void operator delete[](void*, void*) noexcept {}
#endif
