// The types of texture and surface objects. Valid in C and in plain C++ too.
#pragma once

typedef unsigned long long hipTextureObject_t, cudaTextureObject_t;
typedef unsigned long long hipSurfaceObject_t, cudaSurfaceObject_t;

typedef enum hipSurfaceBoundaryMode {
  hipBoundaryModeZero,
  hipBoundaryModeTrap,
  hipBoundaryModeClamp
} hipSurfaceBoundaryMode;
#define cudaSurfaceBoundaryMode hipSurfaceBoundaryMode
#define cudaBoundaryModeZero hipBoundaryModeZero
#define cudaBoundaryModeTrap hipBoundaryModeTrap
#define cudaBoundaryModeClamp hipBoundaryModeClamp
