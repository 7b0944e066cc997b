// The surface functions on the CPU. As on a GPU, x counts bytes, and values are copied without conversion.
#pragma once

#include "descriptor.h"

namespace __hipts {
namespace texture {

// A boundary mode, by HIP's number. Where CUDA has an enum of its own, that numbers them differently.
struct Boundary {
  int mode;
  __HIPTS_DEVICE Boundary(int number) : mode(number) {}
#ifdef __HIPTS_VENDORS_API
  __HIPTS_DEVICE Boundary(cudaSurfaceBoundaryMode named)
      : mode(named == cudaBoundaryModeClamp  ? hipBoundaryModeClamp
             : named == cudaBoundaryModeTrap ? hipBoundaryModeTrap
                                             : hipBoundaryModeZero) {}
#endif
};

// Null where the access is to be dropped.
template <class Texel>
__HIPTS_DEVICE Texel* onSurface(Object object, int x, int y, int z, int mode) {
  const Descriptor& surface = descriptorOf(object);
  const Level& level = surface.levels[0];
  const int count = level.pitch / sizeof(Texel);
  if (x % int(sizeof(Texel)) != 0 || count == 0) __trap();
  const int column = x / int(sizeof(Texel));
  const int3 nearest = {math::clamp(column, 0, count - 1), math::clamp(y, 0, level.size[1] - 1),
                        math::clamp(z, 0, level.size[2] - 1)};
  if (mode != hipBoundaryModeClamp && (nearest.x != column || nearest.y != y || nearest.z != z)) {
    if (mode == hipBoundaryModeTrap) __trap();
    return nullptr;
  }
  return reinterpret_cast<Texel*>(level.data + level.offsetOfRow(nearest.y, nearest.z)) + nearest.x;
}

}  // namespace texture
}  // namespace __hipts

#define __HIPTS_SURFACE(name, parameters, ...)                                                                     \
  template <class Texel>                                                                                           \
  __HIPTS_DEVICE Texel name##read(__hipts::texture::Object object, __HIPTS_LIST parameters,                        \
                                  __hipts::texture::Boundary boundary = hipBoundaryModeTrap) {                     \
    const Texel* address = __hipts::texture::onSurface<Texel>(object, __VA_ARGS__, boundary.mode);                 \
    return address ? *address : Texel();                                                                           \
  }                                                                                                                \
  template <class Texel, class... Place>                                                                           \
  __HIPTS_DEVICE void name##read(Texel* texel, __hipts::texture::Object object, Place... place) {                  \
    *texel = name##read<Texel>(object, place...);                                                                  \
  }                                                                                                                \
  template <class Texel>                                                                                           \
  __HIPTS_DEVICE void name##write(Texel texel, __hipts::texture::Object object, __HIPTS_LIST parameters,           \
                                  __hipts::texture::Boundary boundary = hipBoundaryModeTrap) {                     \
    if (Texel* address = __hipts::texture::onSurface<Texel>(object, __VA_ARGS__, boundary.mode)) *address = texel; \
  }

__HIPTS_SURFACE(surf1D, (int x), x, 0, 0)
__HIPTS_SURFACE(surf2D, (int x, int y), x, y, 0)
__HIPTS_SURFACE(surf3D, (int x, int y, int z), x, y, z)
__HIPTS_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
__HIPTS_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
__HIPTS_SURFACE(surfCubemap, (int x, int y, int face), x, y, face)
__HIPTS_SURFACE(surfCubemapLayered, (int x, int y, int layerFace), x, y, layerFace)
