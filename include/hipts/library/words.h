// The unsigned type of each size that the device can load or store in one access.
#pragma once

#include "../base.h"

namespace __hipts {

template <int Bytes>
struct WordOfSize;
template <>
struct WordOfSize<1> : EnableIf<true, unsigned char> {};
template <>
struct WordOfSize<2> : EnableIf<true, unsigned short> {};
template <>
struct WordOfSize<4> : EnableIf<true, unsigned> {};
template <>
struct WordOfSize<8> : EnableIf<true, unsigned long long> {};

// NVRTC has 128-bit integers only on request, and its own overloads for the vectors that would need one.
#ifdef HIPTS_NVIDIA
constexpr int widestWordBytes = 8;
#else
constexpr int widestWordBytes = 16;
template <>
struct WordOfSize<16> : EnableIf<true, __uint128_t> {};
#endif

}  // namespace __hipts
