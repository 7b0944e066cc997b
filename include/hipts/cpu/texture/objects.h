// The types of texture and surface objects. Valid in C and in plain C++ too.
#pragma once

#include "../../spellings.h"

typedef unsigned long long hipTextureObject_t, cudaTextureObject_t;
typedef unsigned long long hipSurfaceObject_t, cudaSurfaceObject_t;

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
