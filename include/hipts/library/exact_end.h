// Undoes exact_begin.h. GPU targets have no `#pragma float_control(pop)`.
#if defined(__HIPTS_NEVER_FUSES)
#pragma clang fp contract(off)
#elif __clang_major__ >= 22
#pragma STDC FP_CONTRACT DEFAULT
#else
#pragma clang fp contract(fast)  // The default for kernels, which older versions take DEFAULT to turn off.
#endif
#ifdef __FAST_MATH__
#pragma clang fp reassociate(on) reciprocal(on)
#endif
