// What `<<<...>>>` calls. clang compiles every file as HIP, so it pushes a configuration, and the kernel's stub pops it
// and calls the symbol `hipLaunchKernel`. A file that needs CUDA's rules, or the per-thread default stream, defines
// that symbol for itself, as a static function which calls the right one.
#pragma once

#if defined(__HIPTS_KERNEL_LANGUAGE) && defined(__cplusplus)

#if defined(__HIPTS_MERGED_API) || defined(HIP_INCLUDE_HIP_HIP_RUNTIME_API_H)
#define __HIPTS_STATUS hipError_t
#define __HIPTS_STREAM hipStream_t
#else
#define __HIPTS_LAUNCHES_AS_CUDA 1
#define __HIPTS_STATUS cudaError_t
#define __HIPTS_STREAM cudaStream_t
#endif

__HIPTS_BEGIN_API
__HIPTS_STATUS __hipPushCallConfiguration(dim3, dim3, size_t = 0, __HIPTS_STREAM = 0);
__HIPTS_STATUS __hipPopCallConfiguration(dim3*, dim3*, size_t*, __HIPTS_STREAM*);
// clang takes the parameters' types from this declaration.
#pragma push_macro("hipLaunchKernel")
#undef hipLaunchKernel
__HIPTS_STATUS hipLaunchKernel(const void*, dim3, dim3, void**, size_t, __HIPTS_STREAM);
#pragma pop_macro("hipLaunchKernel")
__HIPTS_END_API

#if !defined(__HIPTS_DEVICE_PASS) && \
    (defined(__HIPTS_MERGED_API) || defined(__HIPTS_LAUNCHES_AS_CUDA) || defined(__HIPTS_PER_THREAD))
#if defined(__HIPTS_MERGED_API)
// hip.h sets this as the program starts, since a file may include it after the headers that every file gets.
static bool __hiptsFileUsesHip;
#define __HIPTS_FILE_USES_HIP __hiptsFileUsesHip
#define __HIPTS_LAUNCHER(...) (__hiptsFileUsesHip ? hipLaunchKernel(__VA_ARGS__) : cudaLaunchKernel(__VA_ARGS__))
#elif defined(__HIPTS_LAUNCHES_AS_CUDA)
#define __HIPTS_LAUNCHER cudaLaunchKernel
#else
#define __HIPTS_LAUNCHER hipLaunchKernel
#endif

static __HIPTS_STATUS __hiptsLaunch(const void*, dim3, dim3, void**, size_t, __HIPTS_STREAM) __asm__("hipLaunchKernel");
__attribute__((used, nodebug)) static __HIPTS_STATUS __hiptsLaunch(const void* _kernel, dim3 _grid, dim3 _block,
                                                                   void** _arguments, size_t _shared,
                                                                   __HIPTS_STREAM _stream) {
  return __HIPTS_LAUNCHER(_kernel, _grid, _block, _arguments, _shared, _stream);
}
#endif

#endif
