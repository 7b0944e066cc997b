// The texture functions on the CPU.
#pragma once

#include "sampler.h"

namespace __hipts {
namespace texture {

template <class Texel, bool HasDetail>
__HIPTS_DEVICE Texel flat(Object object, float x, float y, int layer, float detail = 0) {
  const Descriptor& texture = descriptorOf(object);
  return sample<Texel, false, HasDetail>(texture, {x, y, 0, unsigned(layer), detail}, texture.normalizedCoordinates);
}

template <class Texel, bool HasDetail>
__HIPTS_DEVICE Texel volume(Object object, float x, float y, float z, float detail = 0) {
  const Descriptor& texture = descriptorOf(object);
  return sample<Texel, true, HasDetail>(texture, {x, y, z, 0, detail}, texture.normalizedCoordinates);
}

template <class Texel, bool HasDetail>
__HIPTS_DEVICE Texel cube(Object object, float3 direction, int layer, float detail = 0) {
  const Descriptor& texture = descriptorOf(object);
  const FacePoint point = onCube(direction);
  const unsigned slice = 6 * min(unsigned(layer), texture.levels[0].size[2] / 6 - 1u) + point.face;
  return sample<Texel, false, HasDetail>(texture, {point.s, point.t, 0, slice, detail}, true);
}

__HIPTS_FALLBACK float detailOf(Object object, float4 a, float4 b) {
  const Descriptor& texture = descriptorOf(object);
  return detailOfSteps(stepInTexels(texture, a.x, a.y, a.z), stepInTexels(texture, b.x, b.y, b.z));
}
__HIPTS_FALLBACK float detailOf(Object object, float2 a, float2 b) {
  return detailOf(object, float4{a.x, a.y, 0, 0}, float4{b.x, b.y, 0, 0});
}
__HIPTS_FALLBACK float detailOf(Object object, float a, float b) {
  return detailOf(object, float2{a, 0}, float2{b, 0});
}
__HIPTS_FALLBACK float detailOnCube(Object object, float3 direction, float4 a, float4 b) {
  return detailOfSteps(stepOnCube(descriptorOf(object), direction, a), stepOnCube(descriptorOf(object), direction, b));
}

template <class Texel>
__HIPTS_DEVICE Texel fetch(Object object, int index) {
  const Descriptor& texture = descriptorOf(object);
  return unsigned(index) < unsigned(texture.levels[0].size[0])
             ? readTexel<Texel>(texture, texture.levels[0], index, 0, 0)
             : Texel();
}

// One channel of the four texels that a linear filter would read, anticlockwise from the lower left.
template <class Texel>
__HIPTS_DEVICE Texel gather(Object object, float x, float y, int channel) {
  const Descriptor& texture = descriptorOf(object);
  const Level& level = texture.levels[0];
  unsigned square[4];
  readSquare(texture, level, footprint<false>(texture, level, {x, y, 0, 0, 0}, texture.normalizedCoordinates, true), 0,
             channel, square);
  const unsigned bits[] = {unfiltered(texture, square[2]), unfiltered(texture, square[3]),
                           unfiltered(texture, square[1]), unfiltered(texture, square[0])};
  return Result<Texel>::from(bits);
}

}  // namespace texture
}  // namespace __hipts

// Each function returns the texel, or stores it through a first argument.
#define __HIPTS_TEXTURE(name, parameters, ...)                                              \
  template <class Texel>                                                                    \
  __HIPTS_DEVICE Texel name(__hipts::texture::Object object, __HIPTS_UNPACK parameters) {   \
    return __hipts::texture::__VA_ARGS__;                                                   \
  }                                                                                         \
  template <class Texel, class... Place>                                                    \
  __HIPTS_DEVICE void name(Texel* texel, __hipts::texture::Object object, Place... place) { \
    *texel = name<Texel>(object, place...);                                                 \
  }

// A shape's plain lookup, and those with a level of detail and with gradients, `a` and `b`.
#define __HIPTS_TEXTURE_SHAPE(name, parameters, lookup, place, Gradient, detailOfGradients) \
  __HIPTS_TEXTURE(name, parameters, lookup<Texel, false>(object, __HIPTS_LIST place))       \
  __HIPTS_TEXTURE(name##Lod, (__HIPTS_LIST parameters, float detail),                       \
                  lookup<Texel, true>(object, __HIPTS_LIST place, detail))                  \
  __HIPTS_TEXTURE(name##Grad, (__HIPTS_LIST parameters, Gradient a, Gradient b),            \
                  lookup<Texel, true>(object, __HIPTS_LIST place, __hipts::texture::detailOfGradients))

__HIPTS_TEXTURE_SHAPE(tex1D, (float x), flat, (x, 0, 0), float, detailOf(object, a, b))
__HIPTS_TEXTURE_SHAPE(tex2D, (float x, float y), flat, (x, y, 0), float2, detailOf(object, a, b))
__HIPTS_TEXTURE_SHAPE(tex3D, (float x, float y, float z), volume, (x, y, z), float4, detailOf(object, a, b))
__HIPTS_TEXTURE_SHAPE(tex1DLayered, (float x, int layer), flat, (x, 0.5f, layer), float, detailOf(object, a, b))
__HIPTS_TEXTURE_SHAPE(tex2DLayered, (float x, float y, int layer), flat, (x, y, layer), float2, detailOf(object, a, b))
__HIPTS_TEXTURE_SHAPE(texCubemap, (float x, float y, float z), cube, ({x, y, z}, 0), float4,
                      detailOnCube(object, {x, y, z}, a, b))
__HIPTS_TEXTURE_SHAPE(texCubemapLayered, (float x, float y, float z, int layer), cube, ({x, y, z}, layer), float4,
                      detailOnCube(object, {x, y, z}, a, b))
__HIPTS_TEXTURE(tex1Dfetch, (int index), fetch<Texel>(object, index))
__HIPTS_TEXTURE(tex2Dgather, (float x, float y, int channel = 0), gather<Texel>(object, x, y, channel))
