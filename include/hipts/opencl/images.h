// OpenCL's images and samplers, with the specification's formulas for addressing, filtering and conversion.
//
// An image's format is known only when a kernel runs, so it is data: every work-item takes the same branches on it.
// Textures share the addressing of indices. Their filter is not used, because it rounds as NVIDIA's hardware does.
#pragma once

#include "../cpu/texture/addressing.h"
#include "conversions.h"
#include "image_arguments.h"

namespace __hipts::opencl {

// A sampler is no pointer, but these bits in the place of one.
enum : unsigned { normalisedCoordinates = 1, addressingBits = 14, linearFilter = 0x20 };
enum : unsigned { clampToEdge = 2, repeat = 6, mirroredRepeat = 8 };

__HIPTS_DEVICE void* translate_sampler_initializer(int bits) { return reinterpret_cast<void*>(long(bits)); }

__HIPTS_DEVICE int get_image_width(ImageArgument* image) { return imageOf(image).size[0]; }
__HIPTS_DEVICE int get_image_height(ImageArgument* image) { return imageOf(image).size[1]; }
__HIPTS_DEVICE int get_image_depth(ImageArgument* image) { return imageOf(image).size[2]; }
__HIPTS_DEVICE int get_image_channel_order(ImageArgument* image) { return imageOf(image).channelOrder; }
__HIPTS_DEVICE int get_image_channel_data_type(ImageArgument* image) { return imageOf(image).channelType; }

using Place = Vector<int, 4>;

// Null outside the image.
template <int axes>
__HIPTS_DEVICE char* pixelAt(const Image& image, Place place) {
  long offset = 0;
  bool isInside = true;
  Components<axes>::visit([&](int axis) {
    offset += place[axis] * image.strides[axis];
    isInside &= unsigned(place[axis]) < unsigned(image.size[axis]);
  });
  return isInside ? image.data + offset : nullptr;
}

template <class Element>
__HIPTS_DEVICE Element decodeChannel(const Image& image, const char* channel) {
  const int bytes = image.channelBytes, spare = 32 - 8 * bytes;
  const unsigned bits = bytes == 4   ? *reinterpret_cast<const unsigned*>(channel)
                        : bytes == 2 ? *reinterpret_cast<const unsigned short*>(channel)
                                     : *reinterpret_cast<const unsigned char*>(channel);
  const int whole = image.isSigned ? int(bits << spare) >> spare : int(bits);
  if constexpr (__is_integral(Element)) {
    return whole;
  } else {
    if (image.scale != 0) return ::fmaxf(whole / image.scale, -1);
    return bytes == 2 ? HalfFormat::toFloat(bits) : bitCast<float>(bits);
  }
}

template <class Element>
__HIPTS_DEVICE void encodeChannel(const Image& image, char* channel, Element value) {
  const int bytes = image.channelBytes;
  const long highest = (1l << (8 * bytes - image.isSigned)) - 1, lowest = image.isSigned ? ~highest : 0;
  unsigned bits;
  if constexpr (__is_integral(Element)) {
    bits = value < lowest ? lowest : value > highest ? highest : value;
  } else if (image.scale != 0) {
    bits = value != value ? 0 : int(::rintf(::fminf(::fmaxf(value * image.scale, lowest), highest)));
  } else {
    bits = bytes == 2 ? HalfFormat::nearest(value) : bitCast<unsigned>(value);
  }
  if (bytes == 4) *reinterpret_cast<unsigned*>(channel) = bits;
  if (bytes == 2) *reinterpret_cast<unsigned short*>(channel) = bits;
  if (bytes == 1) *channel = bits;
}

// A null pixel has the border's colour, which is that of a pixel of zeros.
template <class Element>
__HIPTS_DEVICE Vector<Element, 4> colourOf(const Image& image, const char* pixel) {
  return Components<4>::gather([&](int index) {
    const int channel = image.channels[index];
    if (channel < 0) return Element(index == 3);
    return pixel ? decodeChannel<Element>(image, pixel + channel * image.channelBytes) : Element(0);
  });
}

__HIPTS_DEVICE int within(int index, int size) { return ::min(::max(index, 0), size - 1); }

// How the textures' code is to address an index. A mirrored coordinate has already been folded into the image.
__HIPTS_DEVICE texture::AddressMode addressModeOf(unsigned sampler) {
  const unsigned mode = sampler & addressingBits;
  if (mode == repeat) return texture::AddressMode::wrap;
  return mode == clampToEdge || mode == mirroredRepeat ? texture::AddressMode::clamp : texture::AddressMode::border;
}

// In pixels.
__HIPTS_DEVICE float unnormalised(float coordinate, int size, unsigned sampler) {
  const unsigned mode = sampler & addressingBits;
  if (mode == repeat) return (coordinate - ::floorf(coordinate)) * size;
  if (mode == mirroredRepeat) return ::fabsf(coordinate - 2 * ::rintf(0.5f * coordinate)) * size;
  return ::fminf(::fmaxf(sampler & normalisedCoordinates ? coordinate * size : coordinate, -2), size + 2);
}

// The functions for one kind of image. An array has one more coordinate than `axes`.
template <int axes, bool isArray>
struct ImageKind {
  static __HIPTS_DEVICE size_t get_image_array_size(ImageArgument* image) { return imageOf(image, axes).size[axes]; }

  static __HIPTS_DEVICE auto get_image_dim(ImageArgument* image) {
    return Components < axes == 3 ? 4
                                  : 2 > ::gather([=](int axis) { return axis < 3 ? imageOf(image).size[axis] : 0; });
  }

  template <class Element, class Coordinates>
  static __HIPTS_DEVICE Vector<Element, 4> read(ImageArgument* argument, void* samplerBits, Coordinates coordinates) {
    const Image image = imageOf(argument, axes);
    constexpr bool isWhole = __is_integral(ElementOf<Coordinates>);
    const unsigned sampler = reinterpret_cast<size_t>(samplerBits);
    const bool blends = !isWhole && !__is_integral(Element) && (sampler & linearFilter);
    Place first = 0;
    Vector<float, 4> shares = 0;
    Components<axes>::visit([&](int axis) {
      if constexpr (isWhole) {
        first[axis] = component(coordinates, axis);
      } else {
        const float position =
            unnormalised(component(coordinates, axis), image.size[axis], sampler) - (blends ? 0.5f : 0);
        first[axis] = int(::floorf(position));
        shares[axis] = position - ::floorf(position);
      }
    });
    if constexpr (isArray)
      first[axes] = within(convertScalar<int, Rounding::rn, true>(component(coordinates, axes)), image.size[axes]);

    Vector<Element, 4> sum = 0;
    // One copy of the decoding serves every corner.
#pragma unroll 1
    for (int corner = 0; corner < (blends ? 1 << axes : 1); corner++) {
      Place place = first;
      float weight = 1;
      Components<axes>::visit([&](int axis) {
        const int step = corner >> axis & 1;
        place[axis] = texture::addressed(addressModeOf(sampler), first[axis] + step, image.size[axis]);
        weight *= step ? shares[axis] : 1 - shares[axis];
      });
      const Vector<Element, 4> colour = colourOf<Element>(image, pixelAt<axes + isArray>(image, place));
      if (blends)
        sum += Element(weight) * colour;
      else
        sum = colour;
    }
    return sum;
  }

  template <class Element, class Coordinates>
  static __HIPTS_DEVICE Vector<Element, 4> read(ImageArgument* image, Coordinates coordinates) {
    return read<Element>(image, nullptr, coordinates);
  }

  // A write outside the image is dropped.
  template <class Element, class Coordinates, class Colour>
  static __HIPTS_DEVICE void write(ImageArgument* argument, Coordinates coordinates, Colour colour) {
    const Image image = imageOf(argument, axes);
    Place place = 0;
    Components<axes + isArray>::visit([&](int axis) { place[axis] = component(coordinates, axis); });
    if constexpr (isArray) place[axes] = within(place[axes], image.size[axes]);
    char* const pixel = pixelAt<axes + isArray>(image, place);
    if (pixel == nullptr) return;
    // Backwards, so that red is what stays in a channel which stands for several.
    Components<4>::visit([&](int index) {
      const int channel = image.channels[3 - index];
      if (channel >= 0) encodeChannel(image, pixel + channel * image.channelBytes, Element(colour[3 - index]));
    });
  }
};

}  // namespace __hipts::opencl
