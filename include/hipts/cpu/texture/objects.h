// The types of texture and surface objects. Valid in C and in plain C++ too.
#pragma once

#include "../../spellings.h"

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
#ifdef __HIPTS_VENDORS_API
typedef struct __hip_texture* hipTextureObject_t;
typedef struct __hip_surface* hipSurfaceObject_t;
#else
typedef unsigned long long hipTextureObject_t, hipSurfaceObject_t;
#endif

typedef enum hipSurfaceBoundaryMode {
  hipBoundaryModeZero,
  hipBoundaryModeTrap,
  hipBoundaryModeClamp
} hipSurfaceBoundaryMode;

#ifdef __HIPTS_VENDORS_API
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
#else
#define cudaSurfaceBoundaryMode hipSurfaceBoundaryMode
#define cudaBoundaryModeZero hipBoundaryModeZero
#define cudaBoundaryModeTrap hipBoundaryModeTrap
#define cudaBoundaryModeClamp hipBoundaryModeClamp
#endif
