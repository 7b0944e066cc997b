// Every shape and type of `mma.sync`. Each line is a digest of one instruction's results in all lanes.
// The operands are chosen so that every sum is exact, since the ISA leaves the rounding of sums open, except in double.
// Some of the instructions need compute capability 9.0.
#include <cuda_fp16.h>

#include <cstdio>

typedef unsigned long long u64;

enum Kind { HALF, BRAIN, TF32, E4M3, E5M2, BITS, FLOAT, DOUBLE, NEAR_LIMIT, ODD_HALF, TINY_BRAIN, ZERO };

__device__ unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352d;
  x = (x ^ x >> 15) * 0x846ca68b;
  return x ^ x >> 16;
}
__device__ float small(unsigned bits) { return (int(bits % 13) - 6) * 0.5f; }
__device__ unsigned halfOf(unsigned bits) { return __half_as_ushort(__float2half(small(bits))); }

__device__ u64 operand(Kind kind, unsigned index) {
  const unsigned bits = mix(threadIdx.x * 64 + index + 1), more = mix(bits);
  switch (kind) {
    case HALF: return halfOf(bits) | halfOf(more) << 16;
    case BRAIN: return __float_as_uint(small(bits)) >> 16 | __float_as_uint(small(more));
    // The 13 lowest bits must not count.
    case TF32: return __float_as_uint(small(bits) + 4) | (more & 0x1fff);
    case E4M3: return (bits & 0x8f8f8f8f) | 0x30303030;
    case E5M2: return (bits & 0x87878787) | 0x38383838;
    case FLOAT: return __float_as_uint(small(bits) * 8);
    case DOUBLE: return (u64(bits) << 32 | more) & 0x803fffffffffffff | 0x3fc0000000000000;
    case NEAR_LIMIT: return 0x80000000 + int(bits) / 0x8000;
    // Subnormal numbers, and in two lanes an infinity and a NaN.
    case ODD_HALF: return index == 0 && threadIdx.x % 22 == 5 ? 0x7c00 + threadIdx.x / 22 : bits & 0x803f803f;
    case TINY_BRAIN: return bits & 0x803f803f;
    case ZERO: return 0;
    default: return bits;
  }
}

struct Registers {
  unsigned r[8];
  float f[8];
  double d[8];
};

__device__ __noinline__ Registers operands(Kind kind, unsigned first) {
  Registers made;
  for (int i = 0; i < 8; i++) {
    const u64 bits = operand(kind, first + i);
    made.r[i] = bits, made.f[i] = __uint_as_float(bits), made.d[i] = __longlong_as_double(bits);
  }
  return made;
}

// The sign of a zero and the bits of a NaN are left out.
__device__ __noinline__ void digest(u64* total, Registers result) {
  u64 sum = threadIdx.x;
  for (int i = 0; i < 8; i++) {
    const float single = result.f[i];
    sum = sum * 0x100000001b3 + mix(result.r[i] + mix(single != single ? 1 : single == 0 ? 0 : __float_as_uint(single)));
    sum = sum * 0x100000001b3 + __double_as_longlong(result.d[i]);
  }
  atomicAdd(total, (sum ^ sum >> 29) * (2 * threadIdx.x + 1));
}

// D is %0 to %7, A is %8 to %15, B is %16 to %19 and C is %20 to %27. A shape names as many of each as it needs.
#define D1 "{%0}"
#define D2 "{%0,%1}"
#define D4 "{%0,%1,%2,%3}"
#define D8 "{%0,%1,%2,%3,%4,%5,%6,%7}"
#define A1 "{%8}"
#define A2 "{%8,%9}"
#define A4 "{%8,%9,%10,%11}"
#define A8 "{%8,%9,%10,%11,%12,%13,%14,%15}"
#define B1 "{%16}"
#define B2 "{%16,%17}"
#define B4 "{%16,%17,%18,%19}"
#define C2 "{%20,%21}"
#define C4 "{%20,%21,%22,%23}"
#define C8 "{%20,%21,%22,%23,%24,%25,%26,%27}"
#define FOUR(how, list, first) how(list[first]), how(list[first + 1]), how(list[first + 2]), how(list[first + 3])
#define EIGHT(how, list) FOUR(how, list, 0), FOUR(how, list, 4)
#define OUT_r "+r"
#define OUT_f "+f"
#define OUT_d "+d"

#define PRODUCT(name, dIn, dCount, abIn, aCount, bCount, cIn, cCount, aKind, bKind, cKind)                        \
  CASE(name " of " #aKind ", " #cKind, {                                                                         \
    const Registers a = operands(aKind, 0), b = operands(bKind, 8), c = operands(cKind, 16);                     \
    Registers out = {};                                                                                          \
    asm("mma.sync.aligned." name " " D##dCount "," A##aCount "," B##bCount "," C##cCount ";"                     \
        : EIGHT(OUT_##dIn, out.dIn)                                                                              \
        : EIGHT(#abIn, a.abIn), FOUR(#abIn, b.abIn, 0), EIGHT(#cIn, c.cIn));                                     \
    digest(total, out);                                                                                          \
  })
#define FLOATS(shape, types, aCount, bCount, aKind, bKind) \
  PRODUCT(shape ".row.col.f32." types ".f32", f, 4, r, aCount, bCount, f, 4, aKind, bKind, FLOAT)
#define HALVES(shape, aCount, bCount) \
  PRODUCT(shape ".row.col.f16.f16.f16.f16", r, 2, r, aCount, bCount, r, 2, HALF, HALF, HALF)
#define DOUBLES(shape, count, aCount, bCount) \
  PRODUCT(shape ".row.col.f64.f64.f64.f64", d, count, d, aCount, bCount, d, count, DOUBLE, DOUBLE, DOUBLE)
#define INTEGERS(name, count, aCount, bCount) PRODUCT(name, r, count, r, aCount, bCount, r, count, BITS, BITS, NEAR_LIMIT)
#define EACH_SIGN(shape, bits, count, aCount, bCount)                                    \
  INTEGERS(shape ".row.col.s32.s" bits ".s" bits ".s32", count, aCount, bCount)          \
  INTEGERS(shape ".row.col.s32.u" bits ".u" bits ".s32", count, aCount, bCount)          \
  INTEGERS(shape ".row.col.satfinite.s32.s" bits ".u" bits ".s32", count, aCount, bCount)
#define QUAD_PAIRS(layouts) PRODUCT("m8n8k4." layouts ".f32.f16.f16.f32", f, 8, r, 2, 2, f, 8, HALF, HALF, FLOAT)

#define CASES                                                                                        \
  FLOATS("m16n8k8", "f16.f16", 2, 1, HALF, HALF) FLOATS("m16n8k16", "f16.f16", 4, 2, HALF, HALF)     \
  HALVES("m16n8k8", 2, 1) HALVES("m16n8k16", 4, 2)                                                   \
  FLOATS("m16n8k8", "bf16.bf16", 2, 1, BRAIN, BRAIN) FLOATS("m16n8k16", "bf16.bf16", 4, 2, BRAIN, BRAIN) \
  FLOATS("m16n8k4", "tf32.tf32", 2, 1, TF32, TF32) FLOATS("m16n8k8", "tf32.tf32", 4, 2, TF32, TF32)  \
  FLOATS("m16n8k32", "e4m3.e4m3", 4, 2, E4M3, E4M3) FLOATS("m16n8k32", "e5m2.e4m3", 4, 2, E5M2, E4M3) \
  PRODUCT("m16n8k16.row.col.f32.f16.f16.f32", f, 4, r, 4, 2, f, 4, ODD_HALF, HALF, ZERO)             \
  PRODUCT("m16n8k16.row.col.f32.bf16.bf16.f32", f, 4, r, 4, 2, f, 4, TINY_BRAIN, BRAIN, ZERO)        \
  DOUBLES("m8n8k4", 2, 1, 1) DOUBLES("m16n8k4", 4, 2, 1) DOUBLES("m16n8k8", 4, 4, 2) DOUBLES("m16n8k16", 4, 8, 4) \
  EACH_SIGN("m8n8k16", "8", 2, 1, 1) EACH_SIGN("m16n8k16", "8", 4, 2, 1) EACH_SIGN("m16n8k32", "8", 4, 4, 2) \
  EACH_SIGN("m8n8k32", "4", 2, 1, 1) EACH_SIGN("m16n8k32", "4", 4, 2, 1) EACH_SIGN("m16n8k64", "4", 4, 4, 2) \
  INTEGERS("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", 2, 1, 1)                                       \
  INTEGERS("m16n8k128.row.col.s32.b1.b1.s32.and.popc", 4, 2, 1)                                      \
  INTEGERS("m16n8k256.row.col.s32.b1.b1.s32.xor.popc", 4, 4, 2)                                      \
  QUAD_PAIRS("row.col") QUAD_PAIRS("col.row") QUAD_PAIRS("row.row") QUAD_PAIRS("col.col")            \
  PRODUCT("m8n8k4.row.col.f16.f16.f16.f16", r, 4, r, 2, 2, r, 4, HALF, HALF, HALF)                   \
  PRODUCT("m8n8k4.row.col.f32.f16.f16.f16", f, 8, r, 2, 2, r, 4, HALF, HALF, HALF)

__global__ void multiply(u64* total) {
#define CASE(name, ...) __VA_ARGS__ total++;
  CASES
#undef CASE
}

int main() {
#define CASE(name, ...) name,
  const char* names[] = {CASES};
  const int count = sizeof names / sizeof *names;
  u64* totals;
  cudaMallocManaged(&totals, count * sizeof(u64));
  cudaMemset(totals, 0, count * sizeof(u64));
  multiply<<<1, 32>>>(totals);
  if (cudaDeviceSynchronize()) return 1;
  for (int i = 0; i < count; i++) printf("%016llx %s\n", totals[i], names[i]);
}
