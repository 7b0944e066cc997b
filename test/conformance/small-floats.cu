// The floats of 8, 6 and 4 bits, on the device and on the host. Each line has digests of one conversion over all values
// of its source. For floats and doubles those are all values of the upper 16 bits, with the next number on either side.
// The inline PTX needs compute capability 8.9.
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

#include <cstdio>
#include <cstring>

typedef unsigned long long u64;
#define ANYWHERE __host__ __device__ inline

template <class To, class From>
ANYWHERE To as(From from) {
  To to = To();
  memcpy((void*)&to, &from, sizeof(From) < sizeof(To) ? sizeof(From) : sizeof(To));
  return to;
}
template <class Value>
ANYWHERE u64 bits(Value value) { return as<u64>(value); }
// The bits of a NaN that is a float or a double are left out.
ANYWHERE u64 bits(float value) { return value != value ? 1 : as<u64>(value); }
ANYWHERE u64 bits(double value) { return value != value ? 1 : as<u64>(value); }
ANYWHERE u64 bits(float2 pair) { return bits(pair.x) * 31 + bits(pair.y); }
ANYWHERE u64 bits(float4 four) { return (bits(make_float2(four.x, four.y)) * 31 + bits(four.z)) * 31 + bits(four.w); }

ANYWHERE __half_raw halfAt(unsigned i) { __half_raw raw; raw.x = i; return raw; }
ANYWHERE __nv_bfloat16_raw brainAt(unsigned i) { __nv_bfloat16_raw raw; raw.x = i; return raw; }
ANYWHERE __half2_raw halvesAt(unsigned i) { __half2_raw raw; raw.x = i * 251, raw.y = i * 13; return raw; }
ANYWHERE __nv_bfloat162_raw brainsAt(unsigned i) { __nv_bfloat162_raw raw; raw.x = 0x3c00 + i, raw.y = i * 67; return raw; }
ANYWHERE float floatAt(unsigned i) { return as<float>((i / 3 << 16) + i % 3 - 1); }
ANYWHERE double doubleAt(unsigned i) { return as<double>((u64(i / 3) << 48) + i % 3 - 1); }
ANYWHERE float nearOne(unsigned i) { return (int(i * 37 % 1024) - 512) / 64.0f; }

#define FROM_EACH(name, ...)                                                            \
  CASE(65536, __nv_cvt_halfraw_to_##name(halfAt(i), __VA_ARGS__))                       \
  CASE(65536, __nv_cvt_bfloat16raw_to_##name(brainAt(i), __VA_ARGS__))                  \
  CASE(3 * 65536, __nv_cvt_float_to_##name(floatAt(i), __VA_ARGS__))                    \
  CASE(3 * 65536, __nv_cvt_double_to_##name(doubleAt(i), __VA_ARGS__))
#define FROM_PAIRS(name, ...)                                                           \
  CASE(1024, __nv_cvt_halfraw2_to_##name##x2(halvesAt(i), __VA_ARGS__))                 \
  CASE(1024, __nv_cvt_bfloat16raw2_to_##name##x2(brainsAt(i), __VA_ARGS__))             \
  CASE(1024, __nv_cvt_float2_to_##name##x2(make_float2(nearOne(i), i), __VA_ARGS__))    \
  CASE(1024, __nv_cvt_double2_to_##name##x2(make_double2(nearOne(i), i), __VA_ARGS__))
#define TO_HALVES(name, format) \
  CASE(256, __nv_cvt_##name##_to_halfraw(i, format)) CASE(256, __nv_cvt_##name##x2_to_halfraw2(i * 259, format))
#define EIGHT_BITS(format) \
  FROM_EACH(fp8, __NV_NOSAT, format) FROM_EACH(fp8, __NV_SATFINITE, format) FROM_PAIRS(fp8, __NV_NOSAT, format) TO_HALVES(fp8, format)
#define FEWER_BITS(name, format)                                                      \
  FROM_EACH(name, format, cudaRoundNearest) FROM_EACH(name, format, cudaRoundZero)    \
  FROM_PAIRS(name, format, cudaRoundNearest) TO_HALVES(name, format)
#define SCALES(...)                                                       \
  CASE(65536, __nv_cvt_bfloat16raw_to_e8m0(brainAt(i), __VA_ARGS__))      \
  CASE(3 * 65536, __nv_cvt_float_to_e8m0(floatAt(i), __VA_ARGS__))        \
  CASE(3 * 65536, __nv_cvt_double_to_e8m0(doubleAt(i), __VA_ARGS__))

#define CLASSES(size, format, codes)                                                                        \
  CASE(1024, __nv_fp##size##_##format(nearOne(i))) CASE(1024, __nv_fp##size##_##format(doubleAt(i * 192 + 1))) \
  CASE(1024, __nv_fp##size##_##format(__half(halfAt(i * 64)))) CASE(1024, __nv_fp##size##_##format(__nv_bfloat16(brainAt(i * 64)))) \
  CASE(1024, __nv_fp##size##_##format(int(i) - 512)) CASE(1024, __nv_fp##size##_##format((1ull << i / 16) + i % 16)) \
  CASE(1024, __nv_fp##size##x2_##format(make_float2(nearOne(i), i))) CASE(1024, __nv_fp##size##x2_##format(__half2(halvesAt(i)))) \
  CASE(1024, __nv_fp##size##x4_##format(make_float4(nearOne(i), i, 1, -3)))                                 \
  CASE(1024, __nv_fp##size##x4_##format(__nv_bfloat162(brainsAt(i)), __nv_bfloat162(brainsAt(i * 3))))      \
  CASE(codes, float(as<__nv_fp##size##_##format>(i))) CASE(codes, __half(as<__nv_fp##size##_##format>(i)))  \
  CASE(codes, __nv_bfloat16(as<__nv_fp##size##_##format>(i))) CASE(codes, bool(as<__nv_fp##size##_##format>(i))) \
  CASE(codes, int(as<__nv_fp##size##_##format>(i))) CASE(codes, (unsigned char)(as<__nv_fp##size##_##format>(i))) \
  CASE(codes, (signed char)(as<__nv_fp##size##_##format>(i))) CASE(codes, short(as<__nv_fp##size##_##format>(i))) \
  CASE(codes, unsigned(as<__nv_fp##size##_##format>(i))) CASE(codes, (long long)(as<__nv_fp##size##_##format>(i))) \
  CASE(codes, u64(as<__nv_fp##size##_##format>(i)))                                                         \
  CASE(256, float2(as<__nv_fp##size##x2_##format>(i * 259))) CASE(256, __half2(as<__nv_fp##size##x2_##format>(i * 259))) \
  CASE(256, float4(as<__nv_fp##size##x4_##format>(i * 0x1070503)))

#ifdef __CUDA_ARCH__
#define PTX(Type, constraint, text, ...) [&] { Type result; asm(text : "=" constraint(result) : __VA_ARGS__); return result; }()
#else
#define PTX(...) 0
#endif
#define INSTRUCTIONS(format)                                                                                             \
  CASE(3 * 65536, PTX(short, "h", "cvt.rn.satfinite." format ".f32 %0, %1, %2;", "f"(floatAt(i)), "f"(nearOne(i))))      \
  CASE(65536, PTX(short, "h", "cvt.rn.satfinite.relu." format ".f16x2 %0, %1;", "r"(i * 0x30001)))                       \
  CASE(256, PTX(int, "r", "cvt.rn.f16x2." format " %0, %1;", "h"(short(i * 259))))                                       \
  CASE(256, PTX(int, "r", "cvt.rn.relu.f16x2." format " %0, %1;", "h"(short(i * 259))))

#define CASES                                                                                          \
  EIGHT_BITS(__NV_E4M3) EIGHT_BITS(__NV_E5M2)                                                          \
  FEWER_BITS(fp6, __NV_E2M3) FEWER_BITS(fp6, __NV_E3M2) FEWER_BITS(fp4, __NV_E2M1)                     \
  SCALES(__NV_NOSAT, cudaRoundZero) SCALES(__NV_NOSAT, cudaRoundPosInf) SCALES(__NV_SATFINITE, cudaRoundZero) \
  SCALES(__NV_SATFINITE, cudaRoundPosInf) CASE(256, __nv_cvt_e8m0_to_bf16raw(i))                       \
  CASE(256, __nv_cvt_e8m0x2_to_bf162raw(i * 259))                                                      \
  CASE(1024, __nv_cvt_float2_to_e8m0x2(make_float2(nearOne(i), i), __NV_NOSAT, cudaRoundZero))         \
  CLASSES(8, e4m3, 256) CLASSES(8, e5m2, 256) CLASSES(8, e8m0, 256) CLASSES(6, e2m3, 64) CLASSES(4, e2m1, 16) \
  INSTRUCTIONS("e4m3x2") INSTRUCTIONS("e5m2x2")

ANYWHERE u64 mixed(unsigned i, u64 value) {
  value = (value + i * 0x9e3779b97f4a7c15) * 0xff51afd7ed558ccd;
  return value ^ value >> 32;
}

// Adds the terms from `first` on, in steps of `stride`, to the digest of the case `which`.
ANYWHERE u64 digest(int which, unsigned first, unsigned stride) {
  u64 sum = 0;
#define CASE(count, ...) \
  if (which-- == 0)      \
    for (unsigned i = first; i < count; i += stride) sum += mixed(i, bits(__VA_ARGS__));
  CASES
#undef CASE
  return sum;
}

__global__ void convert(u64* totals) { atomicAdd(&totals[blockIdx.x], digest(blockIdx.x, threadIdx.x, blockDim.x)); }

int main() {
#define CASE(count, ...) #__VA_ARGS__,
  const char* names[] = {CASES};
  const int count = sizeof names / sizeof *names;
  u64* totals;
  cudaMallocManaged(&totals, count * sizeof(u64));
  cudaMemset(totals, 0, count * sizeof(u64));
  convert<<<count, 32>>>(totals);
  if (cudaDeviceSynchronize()) return 1;
  for (int i = 0; i < count; i++) printf("%08x %08x %.80s\n", unsigned(totals[i]), unsigned(digest(i, 0, 1)), names[i]);
}
