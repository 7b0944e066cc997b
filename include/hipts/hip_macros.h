// The macros by which programs recognise HIP's compiler. A CUDA program loses them, and gets them back with HIP's
// headers, so this file may be included again.
#if defined(__HIPTS_KERNEL_LANGUAGE) && !defined(__HIPCC__)
#define __HIPCC__ 1
#endif
#if defined(__HIPTS_DEVICE_PASS) && !defined(__HIP_DEVICE_COMPILE__)
#define __HIP_DEVICE_COMPILE__ 1
#endif
