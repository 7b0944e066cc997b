// Version 3.2 opens libcuda.so.1 by name, and takes cuGetProcAddress from it. Outside `hipts exec` that
// would find nothing, or NVIDIA's driver. A program that hipts builds is linked with the function already.
#pragma once

#ifdef HIPTS_CPU
#include <cuda.h>
#include <dlfcn.h>

#define dlopen(name, flags) __hipts::driverEntry()
#define dlsym(library, name) __hipts::driverEntry()

namespace __hipts {
inline void* driverEntry() { return reinterpret_cast<void*>(&cuGetProcAddress_v2); }
}  // namespace __hipts

#include_next <cuda/__driver/driver_api.h>
#undef dlopen
#undef dlsym
#else
#include_next <cuda/__driver/driver_api.h>
#endif
