// From coordinates to texel indices, filter weights and levels of detail, with the fixed-point steps of NVIDIA's
// texture units. test/textures holds a GPU's answers, which these reproduce.
#pragma once

#include "descriptor.h"

namespace __hipts {
namespace texture {

// The two texels around a coordinate, or -1 for the border, and the weight of the second.
struct Neighbours {
  int first, second, weight;
};

__HIPTS_DEVICE int addressed(AddressMode mode, int index, int size) {
  if (unsigned(index) < unsigned(size)) return index;
  if (mode == AddressMode::border) return -1;
  if (mode == AddressMode::wrap) return index < 0 ? size - 1 : 0;
  return index < 0 ? 0 : mode == AddressMode::clamp ? size - 1 : max(2 * size - 1 - index, 0);
}

// A normalized coordinate, cut to the hardware's precision and brought within one period.
__HIPTS_DEVICE float reduced(AddressMode mode, float coordinate, int bits) {
  coordinate = floorf(coordinate * math::twoToThe<float>(bits)) * math::twoToThe<float>(-bits);
  if (mode == AddressMode::wrap) return coordinate - floorf(coordinate);
  if (mode == AddressMode::mirror) return coordinate - 2 * floorf(coordinate / 2);
  return math::clamp(coordinate, -1, 2);
}

__HIPTS_DEVICE Neighbours locate(AddressMode mode, bool normalized, bool linear, float coordinate, int size, int bits) {
  if (!normalized && mode != AddressMode::border) mode = AddressMode::clamp;
  coordinate = fabsf(coordinate) >= math::Format<float>::smallestNormal ? math::clamp(coordinate, -1e9f, 1e9f) : 0;
  const double texels =
      normalized ? double(reduced(mode, coordinate, bits)) * size : math::clamp(coordinate, -1, size + 1);
  const int position = floor(fma(texels, double(fullWeight), linear ? 0.5 - fullWeight / 2 : 0));
  const int index = position >> weightBits;
  const bool blends = linear && (mode != AddressMode::clamp || unsigned(index) < size - 1u);
  return {addressed(mode, index, size), addressed(mode, index + 1, size), blends ? position & (fullWeight - 1) : 0};
}

__HIPTS_DEVICE int weighted(int share, int weight) { return (share * weight + fullWeight / 2) >> weightBits; }

// Divides a share of the weight among four texels, x fastest. The parts always add up to it.
__HIPTS_DEVICE int4 splitWeight(int share, int alongX, int alongY) {
  const int right = weighted(share, alongX), left = share - right;
  const int first = weighted(left, fullWeight - alongY), last = weighted(right, alongY);
  return {first, right - last, left - first, last};
}

struct FacePoint {
  float s, t;
  int face;
};

__HIPTS_DEVICE float largestComponent(float3 v) { return fmaxf(fabsf(v.x), fmaxf(fabsf(v.y), fabsf(v.z))); }

__HIPTS_DEVICE FacePoint onCube(float3 direction) {
  const float x = direction.x, y = direction.y, z = direction.z, largest = largestComponent(direction);
  FacePoint point = {x < 0 ? z : -z, -y, x < 0 ? 1 : 0};
  if (fabsf(y) == largest) point = {x, y < 0 ? -z : z, y < 0 ? 3 : 2};
  if (fabsf(z) == largest) point = {z < 0 ? -x : x, -y, z < 0 ? 5 : 4};
  // Cut first to the precision of `reduced`, so that the sum is exact.
  constexpr float steps = 1 << 21;
  const float scale = largest == 0 ? 0 : 1 / largest;
  return {floorf(point.s * scale * (steps / 2)) / steps + 0.5f, floorf(point.t * scale * (steps / 2)) / steps + 0.5f,
          point.face};
}

// The hardware's estimate of a vector's length.
__HIPTS_DEVICE float roughLength(float3 v) {
  const float x = fabsf(v.x), y = fabsf(v.y), z = fabsf(v.z);
  const float middle = fmaxf(fminf(x, y), fminf(fmaxf(x, y), z));
  return largestComponent(v) + middle * (11.0f / 32) + fminf(x, fminf(y, z)) / 4;
}

// From the steps, in texels, to the two neighbouring pixels. The diagonals count too.
__HIPTS_DEVICE float detailOfSteps(float3 a, float3 b) {
  const float diagonal =
      fmaxf(roughLength({a.x + b.x, a.y + b.y, a.z + b.z}), roughLength({a.x - b.x, a.y - b.y, a.z - b.z}));
  return log2f(fmaxf(fmaxf(roughLength(a), roughLength(b)), diagonal * (11.0f / 16))) + 0.5f / fullWeight;
}

__HIPTS_DEVICE float3 stepInTexels(const Descriptor& texture, float x, float y, float z) {
  const int* size = texture.levels[0].size;
  return {x * size[0], y * size[1], z * size[2]};
}

__HIPTS_DEVICE float3 stepOnCube(const Descriptor& texture, float3 from, float4 step) {
  const float3 to = {from.x + step.x, from.y + step.y, from.z + step.z};
  const float half = texture.levels[0].size[0] / 2.0f, before = half / largestComponent(from),
              after = half / largestComponent(to);
  return {to.x * after - from.x * before, to.y * after - from.y * before, to.z * after - from.z * before};
}

}  // namespace texture
}  // namespace __hipts
