// Reads and filters texels, with the precision of NVIDIA's texture units.
#pragma once

#include "addressing.h"

namespace __hipts {
namespace texture {

// A channel of a texel, widened to 32 bits. Negative indices stand for the border.
__HIPTS_DEVICE unsigned readChannel(const Descriptor& texture, const Level& level, int x, int y, int z,
                                    unsigned channel) {
  if (channel >= texture.channels) return 0;
  if ((x | y | z) < 0) return texture.border[channel];
  // Only whole words can be gathered as a vector. Rows need not start at one, but allocations end at one.
  const uintptr_t address =
      uintptr_t(level.data) + level.offsetOfRow(y, z) + (x * texture.channels + channel) * texture.channelBytes;
  const unsigned word = *reinterpret_cast<const unsigned*>(address & ~uintptr_t{3});
  if (texture.channelBytes == 4) return word;
  const unsigned spare = 32 - 8 * texture.channelBytes, top = word << (spare - 8 * (unsigned(address) & 3));
  if (texture.kind == NumberKind::floatingPoint) return __float_as_uint(bitCast<_Float16>(uint16_t(top >> 16)));
  return texture.kind == NumberKind::signedInteger ? int(top) >> spare : top >> spare;
}

__HIPTS_DEVICE unsigned normalizedBits(const Descriptor& texture, int value, unsigned bytes) {
  const float most = ((1 << 8 * bytes) - 1) >> (texture.kind == NumberKind::signedInteger);
  return __float_as_uint(fmaxf(value / most, -1));
}

// The bits that a kernel gets for a channel that is not filtered.
__HIPTS_DEVICE unsigned unfiltered(const Descriptor& texture, unsigned channel) {
  return texture.normalizedRead ? normalizedBits(texture, channel, texture.channelBytes) : channel;
}

// The sum of four channels times their weights. Floats are first cut to four bits below the precision of the largest.
__HIPTS_DEVICE double weightedSum(const Descriptor& texture, const unsigned (&channels)[4], int4 shares) {
  const int weights[] = {shares.x, shares.y, shares.z, shares.w};
  if (texture.kind != NumberKind::floatingPoint) {
    return int(channels[0] * weights[0] + channels[1] * weights[1] + channels[2] * weights[2] +
               channels[3] * weights[3]);
  }
  float values[4];
  unsigned exponent = 0;
#pragma unroll
  for (int i = 0; i < 4; i++) {
    const bool counts = weights[i] != 0 && (channels[i] & 0x7f800000) != 0;
    values[i] = __uint_as_float(counts ? channels[i] : weights[i] != 0 ? channels[i] & 0x80000000 : 0x80000000);
    exponent = max(exponent, __float_as_uint(values[i]) >> 23 & 0xff);
  }
  const int lowestBit = int(exponent) - math::Format<float>::bias - (texture.channelBytes == 4 ? 27 : 14);
  double sum = -0.0;
#pragma unroll
  for (int i = 0; i < 4; i++) sum = fma(trunc(values[i] * math::twoToThe<double>(-lowestBit)), double(weights[i]), sum);
  return sum * math::twoToThe<double>(lowestBit);
}

// The bits that a kernel gets for a weighted sum: rounded to the texel's own float format, or to a 16-bit integer.
__HIPTS_DEVICE unsigned filtered(const Descriptor& texture, double sum) {
  if (texture.kind == NumberKind::floatingPoint) {
    const bool isHalf = texture.channelBytes == 2;
    const double value = sum / fullWeight, subnormalHalfStep = 1.0 / (1 << 24);
    if (isHalf && fabs(value) < 1024 * subnormalHalfStep)
      return __float_as_uint(round(value / subnormalHalfStep) * subnormalHalfStep);
    const uint64_t halfStep = isHalf ? 1ull << 41 : 1ull << 28;
    const float rounded = bitCast<double>((bitCast<uint64_t>(value) + halfStep) & -(2 * halfStep));
    return __float_as_uint(fabsf(rounded) < math::Format<float>::smallestNormal ? copysignf(0, rounded) : rounded);
  }
  const int total = sum;
  if (texture.channelBytes == 2) return normalizedBits(texture, weighted(total, 1), 2);
  if (texture.kind == NumberKind::unsignedInteger) return normalizedBits(texture, total + weighted(total, 1), 2);
  // Times 32767 / (127 * 256), as near as the hardware comes to it.
  return normalizedBits(texture, total + ((total + (total >> 12) * 16 + 64) >> 7), 2);
}

// Where to sample. A 1-D texture is a 2-D one, read at y = 0, or if it has layers at y = 1/2.
struct Point {
  float x, y, z;
  unsigned slice;  // The layer or face, where there is no z.
  float detail;
};

struct Footprint {
  Neighbours x, y, z;
};

template <bool Volume>
__HIPTS_DEVICE Footprint footprint(const Descriptor& texture, const Level& level, Point point, bool normalized,
                                   bool linear) {
  const auto along = [&](int axis, float coordinate) __attribute__((always_inline)) {
    return locate(texture.addressModes[axis], normalized, linear, coordinate, level.size[axis], level.coordinateBits);
  };
  const int slice = min(point.slice, level.size[2] - 1u);
  return {along(0, point.x), along(1, point.y), Volume ? along(2, point.z) : Neighbours{slice, slice, 0}};
}

__HIPTS_DEVICE void readSquare(const Descriptor& texture, const Level& level, Footprint at, int z, unsigned channel,
                               unsigned (&square)[4]) {
  square[0] = readChannel(texture, level, at.x.first, at.y.first, z, channel);
  square[1] = readChannel(texture, level, at.x.second, at.y.first, z, channel);
  square[2] = readChannel(texture, level, at.x.first, at.y.second, z, channel);
  square[3] = readChannel(texture, level, at.x.second, at.y.second, z, channel);
}

// Builds the scalar or vector that a kernel asked for from the bits of its channels.
template <class Texel, class = void>
struct Result {
  static constexpr int channels = 1;
  static_assert(sizeof(Texel) <= 4 && __is_arithmetic(Texel), "a texel has 1, 2 or 4 channels of at most 32 bits");
  static __HIPTS_DEVICE Texel from(const unsigned* bits) {
    return IsSame<Texel, float>::value ? Texel(__uint_as_float(bits[0])) : Texel(bits[0]);
  }
};
template <class Texel>
struct Result<Texel, typename EnableIf<(VectorTraits<Texel>::length > 0)>::type> {
  static constexpr int channels = VectorTraits<Texel>::length;
  static __HIPTS_DEVICE Texel from(const unsigned* bits) {
    ScalarOf<Texel> scalars[channels];
#pragma unroll
    for (int c = 0; c < channels; c++) scalars[c] = Result<ScalarOf<Texel>>::from(bits + c);
    return __builtin_bit_cast(Texel, scalars);
  }
};

template <class Texel>
__HIPTS_DEVICE Texel readTexel(const Descriptor& texture, const Level& level, int x, int y, int z) {
  unsigned bits[Result<Texel>::channels];
#pragma unroll
  for (int c = 0; c < Result<Texel>::channels; c++)
    bits[c] = unfiltered(texture, readChannel(texture, level, x, y, z, c));
  return Result<Texel>::from(bits);
}

// A lookup with no level of detail of its own ignores the bias, and so reads the same levels in every lane.
template <class Texel, bool Volume, bool HasDetail>
__HIPTS_DEVICE Texel sample(const Descriptor& texture, Point point, bool normalized) {
  constexpr int channels = Result<Texel>::channels;
  const int asked = HasDetail ? int(math::clamp(point.detail, -64, 64) * fullWeight) + texture.detailBias : 0;
  const int detail = min(max(asked, texture.leastDetail), texture.mostDetail);
  const bool twoLevels = texture.linearMipmapFilter && texture.mostDetail > 0 &&
                         (texture.kind == NumberKind::floatingPoint || texture.normalizedRead);
  const int finer = twoLevels ? detail >> weightBits : weighted(detail, 1),
            coarserShare = twoLevels ? detail % fullWeight : 0;

  if (!texture.linearFilter && !twoLevels) {
    const Footprint at = footprint<Volume>(texture, texture.levels[finer], point, normalized, false);
    return readTexel<Texel>(texture, texture.levels[finer], at.x.first, at.y.first, at.z.first);
  }

  double sums[channels];
#pragma unroll
  for (int c = 0; c < channels; c++) sums[c] = -0.0;
#pragma nounroll
  for (int pass = 0; pass < (1 + twoLevels) << Volume; pass++) {
    const bool coarser = pass >> Volume, deeper = Volume && pass % 2;
    const Level& level = texture.levels[finer + (coarser && coarserShare > 0)];
    const Footprint at = footprint<Volume>(texture, level, point, normalized, texture.linearFilter);
    const int levelShare = coarser ? coarserShare : fullWeight - coarserShare;
    const int deeperShare =
        coarser ? weighted(levelShare, at.z.weight) : levelShare - weighted(levelShare, fullWeight - at.z.weight);
    const int4 weights = splitWeight(deeper ? deeperShare : levelShare - deeperShare, at.x.weight, at.y.weight);
#pragma unroll
    for (int c = 0; c < channels; c++) {
      unsigned square[4];
      readSquare(texture, level, at, deeper ? at.z.second : at.z.first, c, square);
      sums[c] += weightedSum(texture, square, weights);
    }
  }
  unsigned bits[channels];
#pragma unroll
  for (int c = 0; c < channels; c++) bits[c] = filtered(texture, sums[c]);
  return Result<Texel>::from(bits);
}

}  // namespace texture
}  // namespace __hipts
