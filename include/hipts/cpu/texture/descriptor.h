// What a texture or surface object points to. src/backends/cpu/textures.ts writes it.
#pragma once

#include "../../base.h"
#include "../../spellings.h"

namespace __hipts {
namespace texture {

// Filter weights and levels of detail count in 256ths.
constexpr int weightBits = 8, fullWeight = 1 << weightBits;

enum class NumberKind { signedInteger, unsignedInteger, floatingPoint };
enum class AddressMode { wrap, clamp, mirror, border };

struct Level {
  char* data;
  int size[3];  // In texels; layers and cube faces count as depth.
  unsigned pitch;
  unsigned coordinateBits;  // How many a normalized coordinate keeps after the point.

  __HIPTS_DEVICE size_t offsetOfRow(unsigned y, unsigned z) const { return size_t{z * size[1] + y} * pitch; }
};

struct Descriptor {
  NumberKind kind;
  unsigned channelBytes, channels;
  int normalizedRead, normalizedCoordinates, linearFilter, linearMipmapFilter;
  int detailBias, leastDetail, mostDetail;
  AddressMode addressModes[3];
  unsigned border[4];
  Level levels[32];  // Only those that exist are there.
};

#ifdef __HIPTS_VENDORS_API
// CUDA's objects are integers, and HIP's are pointers.
struct Object {
  unsigned long long address;
  __HIPTS_DEVICE Object(unsigned long long number) : address(number) {}
  __HIPTS_DEVICE operator unsigned long long() const { return address; }
  template <class Opaque>
  __HIPTS_DEVICE Object(Opaque* pointer) : address(reinterpret_cast<unsigned long long>(pointer)) {}
};
#else
using Object = unsigned long long;
#endif

__HIPTS_DEVICE const Descriptor& descriptorOf(unsigned long long object) {
  return *reinterpret_cast<const Descriptor*>(object);
}

}  // namespace texture
}  // namespace __hipts

// Take the brackets off a list. There are two, since a macro does not expand inside itself.
#define __HIPTS_LIST(...) __VA_ARGS__
#define __HIPTS_UNPACK(...) __VA_ARGS__
