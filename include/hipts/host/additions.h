// What the headers of both runtime APIs define, and their libraries do not. It is included once for each API, with
// __HIPTS_API(Malloc) standing for `hipMalloc` or `cudaMalloc`, and three more macros for what is irregular.

static __inline__ __host__ __device__ struct __HIPTS_API(Extent)
    __HIPTS_MAKE(Extent)(size_t _width, size_t _height, size_t _depth) {
  const struct __HIPTS_API(Extent) _extent = {_width, _height, _depth};
  return _extent;
}

static __inline__ __host__ __device__ struct __HIPTS_API(Pos) __HIPTS_MAKE(Pos)(size_t _x, size_t _y, size_t _z) {
  const struct __HIPTS_API(Pos) _position = {_x, _y, _z};
  return _position;
}

static __inline__ struct __HIPTS_API(PitchedPtr)
    __HIPTS_MAKE(PitchedPtr)(void* _address, size_t _pitch, size_t _width, size_t _height) {
  const struct __HIPTS_API(PitchedPtr) _pitched = {_address, _pitch, _width, _height};
  return _pitched;
}

#ifdef __cplusplus
extern "C++" {
#include "overloads.h"
}
#endif

#undef __HIPTS_API
#undef __HIPTS_MAKE
#undef __HIPTS_CACHE_PREFERENCE
#undef __HIPTS_COOPERATIVE_BYTES
