// PTX's modifiers: rounding, flushing, saturation and the rest. Each line is a digest of one instruction's results over
// edge cases and mixed bits. With any argument, the program also prints every input and result.
// Some of the instructions need compute capability 9.0.
#include <cstdio>

typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;

struct Inputs {
  float f[3];
  double d[3];
  u32 halves[3], brains[3], word[3];
  u64 wide;
};

// The bits of a NaN are left out, as the ISA does not give them for most instructions.
__device__ u64 bitsOf(float value) { return value != value ? 1 : __float_as_uint(value); }
__device__ u64 bitsOf(double value) { return value != value ? 1 : __double_as_longlong(value); }
__device__ u32 pairBits(u32 pair, u32 infinity) {
  return ((pair & 0x7fff) > infinity ? 0x7fff : pair & 0xffff) | ((pair >> 16 & 0x7fff) > infinity ? 0x7fff : pair >> 16) << 16;
}
__device__ u64 classOf(double value) { return value != value ? 1 : 2 + !!signbit(value) + 2 * (value == 0) + 4 * !!isinf(value); }

// A case is named for its result's type and then its inputs'.
#define FROM_F "f"(in.f[0]), "f"(in.f[1]), "f"(in.f[2])
#define FROM_D "d"(in.d[0]), "d"(in.d[1]), "d"(in.d[2])
#define FROM_H "r"(in.halves[0]), "r"(in.halves[1]), "r"(in.halves[2]), "h"(u16(in.halves[0])), "h"(u16(in.halves[1]))
#define FROM_B "r"(in.brains[0]), "r"(in.brains[1]), "r"(in.brains[2]), "h"(u16(in.brains[0])), "h"(u16(in.brains[1]))
#define FROM_I "r"(in.word[0]), "r"(in.word[1]), "r"(in.word[2]), "l"(in.wide)
#define ASM(Type, constraint, bits, from, text) CASE(text, Type d; asm(text : constraint(d) : FROM_##from); result = bits)
#define F(from, text) ASM(float, "=f", bitsOf(d), from, text)
#define D(from, text) ASM(double, "=d", bitsOf(d), from, text)
#define H(from, text) ASM(u16, "=h", pairBits(d, 0x7c00), from, text)
#define B(from, text) ASM(u16, "=h", pairBits(d, 0x7f80), from, text)
#define H2(from, text) ASM(u32, "=r", pairBits(d, 0x7c00), from, text)
#define B2(from, text) ASM(u32, "=r", pairBits(d, 0x7f80), from, text)
#define R(from, text) ASM(u32, "=r", d, from, text)
#define L(from, text) ASM(u64, "=l", d, from, text)
#define TF32(text) ASM(u32, "=r", in.f[0] != in.f[0] ? 1 : d, F, text)
#define TEST(from, text) R(from, "{.reg .pred p, q; setp.eq.u32 q, 0, 1; " text " selp.u32 %0, 1, 0, p; @q add.u32 %0, %0, 2;}")
// Of an approximation, only whether it is zero, infinite or NaN, and its sign.
#define ABOUT_F(text) ASM(float, "=f", classOf(d), F, text)
#define ABOUT_D(text) ASM(double, "=d", classOf(d) + 16 * (__double2loint(d) != 0), D, text)

#define DIRECTED(mode) \
  F(F, "add." mode ".f32 %0, %1, %2;") F(F, "mul." mode ".f32 %0, %1, %2;") F(F, "fma." mode ".f32 %0, %1, %2, %3;") \
  F(F, "div." mode ".f32 %0, %1, %2;") F(F, "sqrt." mode ".f32 %0, %1;") \
  D(D, "sub." mode ".f64 %0, %1, %2;") D(D, "mul." mode ".f64 %0, %1, %2;") D(D, "mad." mode ".f64 %0, %1, %2, %3;") \
  D(D, "div." mode ".f64 %0, %1, %2;") D(D, "sqrt." mode ".f64 %0, %1;") \
  F(D, "cvt." mode ".f32.f64 %0, %1;") H(F, "cvt." mode ".f16.f32 %0, %1;") H(D, "cvt." mode ".f16.f64 %0, %1;") \
  F(I, "cvt." mode ".f32.s32 %0, %1;") F(I, "cvt." mode ".f32.u64 %0, %4;") D(I, "cvt." mode ".f64.s64 %0, %4;") \
  H(I, "cvt." mode ".f16.s32 %0, %1;")

#define ROUNDING DIRECTED("rz") DIRECTED("rm") DIRECTED("rp") \
  F(F, "sub.rm.f32 %0, %1, %2;") F(F, "rcp.rp.f32 %0, %1;") D(D, "rcp.rm.f64 %0, %1;") D(D, "add.rm.f64 %0, %1, %2;") \
  H(D, "cvt.rn.f16.f64 %0, %1;") H(I, "cvt.rn.f16.u64 %0, %4;") F(I, "cvt.rn.f32.s64 %0, %4;") \
  F(F, "{.reg .f32 t; mul.f32 t, %1, %2; add.f32 %0, t, %3;}") \
  D(D, "{.reg .f64 t; mul.f64 t, %1, %2; sub.rn.f64 %0, t, %3;}")

#define LIMITS \
  F(F, "add.ftz.f32 %0, %1, %2;") F(F, "mul.ftz.f32 %0, %1, %2;") F(F, "fma.rn.ftz.f32 %0, %1, %2, %3;") \
  F(F, "mul.rp.ftz.f32 %0, %1, %2;") F(F, "fma.rm.ftz.sat.f32 %0, %1, %2, %3;") F(F, "mul.ftz.sat.f32 %0, %1, %2;") \
  F(F, "div.rz.ftz.f32 %0, %1, %2;") F(F, "neg.ftz.f32 %0, %1;") F(F, "abs.ftz.f32 %0, %1;") \
  F(F, "min.NaN.f32 %0, %1, %2;") F(F, "max.ftz.f32 %0, %1, %2;") F(F, "max.xorsign.abs.f32 %0, %1, %2;") \
  F(F, "min.ftz.NaN.xorsign.abs.f32 %0, %1, %2;") D(D, "min.f64 %0, %1, %2;") D(D, "max.f64 %0, %1, %2;") \
  F(F, "slct.ftz.f32.f32 %0, %1, %2, %3;") F(F, "set.gt.ftz.f32.f32 %0, %1, %2;") TEST(F, "setp.equ.ftz.f32 p|q, %1, %2;") \
  TEST(F, "testp.normal.f32 p, %1; testp.subnormal.f32 q, %1;") TEST(D, "testp.finite.f64 p, %1; testp.notanumber.f64 q, %1;") \
  TEST(F, "testp.infinite.f32 p, %1; testp.number.f32 q, %1;") \
  ABOUT_F("div.approx.f32 %0, %1, 0f7F000000;") ABOUT_F("div.approx.ftz.f32 %0, 0f40800000, %1;") \
  ABOUT_F("div.full.f32 %0, 0f3F800000, %1;") ABOUT_F("rcp.approx.ftz.f32 %0, %1;") ABOUT_F("sqrt.approx.ftz.f32 %0, %1;") \
  ABOUT_F("rsqrt.approx.ftz.f32 %0, %1;") ABOUT_F("rsqrt.approx.f32 %0, %1;") ABOUT_F("ex2.approx.ftz.f32 %0, %1;") \
  ABOUT_F("tanh.approx.f32 %0, %1;") ABOUT_D("rcp.approx.ftz.f64 %0, %1;") ABOUT_D("rsqrt.approx.ftz.f64 %0, %1;")

#define HALVES \
  H2(H, "add.f16x2 %0, %1, %2;") H2(H, "sub.ftz.f16x2 %0, %1, %2;") \
  H2(H, "fma.rn.f16x2 %0, %1, %2, %3;") H2(H, "fma.rn.relu.f16x2 %0, %1, %2, %3;") \
  H2(H, "{.reg .b32 t; mul.rn.f16x2 t, %1, %2; add.f16x2 %0, t, %3;}") \
  H(H, "neg.ftz.f16 %0, %4;") H2(H, "abs.f16x2 %0, %1;") H2(H, "max.ftz.f16x2 %0, %1, %2;") \
  H2(H, "min.NaN.xorsign.abs.f16x2 %0, %1, %2;") B2(B, "fma.rn.bf16x2 %0, %1, %2, %3;") \
  B2(B, "fma.rn.relu.bf16x2 %0, %1, %2, %3;") B(B, "neg.bf16 %0, %4;") B2(B, "min.bf16x2 %0, %1, %2;") B(B, "max.NaN.bf16 %0, %4, %5;") \
  B2(B, "add.rn.bf16x2 %0, %1, %2;") B2(B, "mul.bf16x2 %0, %1, %2;") TEST(B, "setp.ltu.bf16x2 p|q, %1, %2;") \
  TEST(H, "setp.lt.ftz.f16 p, %4, %5;") TEST(H, "setp.geu.f16x2 p|q, %1, %2;") R(H, "set.eq.ftz.u32.f16x2 %0, %1, %2;") \
  R(H, "set.le.f16x2.f16x2 %0, %1, %2;") H(F, "set.ne.f16.f32 %0, %1, %2;") R(H, "set.gt.s32.f16 %0, %4, %5;")

#define CONVERSIONS \
  H(F, "cvt.rn.relu.f16.f32 %0, %1;") H2(F, "cvt.rz.relu.f16x2.f32 %0, %1, %2;") H2(F, "cvt.rn.satfinite.f16x2.f32 %0, %1, %2;") \
  B(F, "cvt.rz.bf16.f32 %0, %1;") B2(F, "cvt.rn.relu.satfinite.bf16x2.f32 %0, %1, %2;") \
  TF32("cvt.rna.tf32.f32 %0, %1;") TF32("cvt.rna.satfinite.tf32.f32 %0, %1;") \
  F(D, "cvt.rn.ftz.f32.f64 %0, %1;") D(F, "cvt.ftz.f64.f32 %0, %1;") F(F, "cvt.rpi.ftz.f32.f32 %0, %1;") \
  F(F, "cvt.sat.f32.f32 %0, %1;") D(D, "cvt.sat.f64.f64 %0, %1;") F(I, "cvt.rn.sat.f32.s32 %0, %1;") H(H, "cvt.rmi.f16.f16 %0, %4;") \
  F(H, "cvt.ftz.f32.f16 %0, %4;") R(F, "cvt.rpi.ftz.s32.f32 %0, %1;") R(F, "cvt.rzi.s8.f32 %0, %1;") R(F, "cvt.rni.u16.f32 %0, %1;") \
  L(F, "cvt.rzi.s64.f32 %0, %1;") L(F, "cvt.rmi.u64.f32 %0, %1;") R(D, "cvt.rni.s32.f64 %0, %1;") R(D, "cvt.rzi.u32.f64 %0, %1;") \
  R(D, "cvt.rzi.s16.f64 %0, %1;") R(D, "cvt.rzi.u16.f64 %0, %1;") R(D, "cvt.rzi.s8.f64 %0, %1;") R(D, "cvt.rzi.u8.f64 %0, %1;") \
  L(D, "cvt.rpi.u64.f64 %0, %1;") R(H, "cvt.rzi.s16.f16 %0, %4;") R(H, "cvt.rni.u32.f16 %0, %4;") L(H, "cvt.rzi.s64.f16 %0, %4;") \
  B(D, "cvt.rn.bf16.f64 %0, %1;") B(F, "cvt.rm.bf16.f32 %0, %1;") B(I, "cvt.rp.bf16.s64 %0, %4;") H(B, "cvt.rz.f16.bf16 %0, %4;") \
  F(B, "cvt.ftz.f32.bf16 %0, %4;") L(B, "cvt.rzi.u64.bf16 %0, %4;") TF32("cvt.rn.tf32.f32 %0, %1;") TF32("cvt.rz.relu.tf32.f32 %0, %1;") \
  R(I, "prmt.b32.f4e %0, %1, %2, %3;") R(I, "prmt.b32.b4e %0, %1, %2, %3;") R(I, "prmt.b32.rc8 %0, %1, %2, %3;") \
  R(I, "prmt.b32.ecl %0, %1, %2, %3;") R(I, "prmt.b32.ecr %0, %1, %2, %3;") R(I, "prmt.b32.rc16 %0, %1, %2, %3;") \
  R(I, "mad.hi.sat.s32 %0, %1, %2, %3;") R(I, "mad24.hi.sat.s32 %0, %1, %2, %3;") R(I, "vsub.u32.s32.u32.sat %0, %1, %2;") \
  R(I, "{.reg .pred p; setp.lt.s32 p, %1, -5; vote.sync.uni.pred p, p, -1; selp.u32 %0, 1, 0, p;}")

#define CASES ROUNDING LIMITS HALVES CONVERSIONS

enum { count = 4096 };

__global__ void run(const Inputs* inputs, u64* results) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const Inputs in = inputs[index];
  results += index;
#define CASE(name, ...) { u64 result; __VA_ARGS__; *results = result; results += count; }
  CASES
#undef CASE
}

u64 state = 1;
u64 randomBits() {
  state = state * 6364136223846793005 + 1442695040888963407;
  const u64 mixed = (state ^ state >> 31) * 0x9e3779b97f4a7c15;
  return mixed ^ mixed >> 29;
}

// Favours the ends of the exponent's range and its middle, and fractions with few bits set or few clear.
u64 randomReal(int exponentBits, int fractionBits) {
  const u64 top = (1ull << exponentBits) - 1, bias = top / 2, all = (1ull << fractionBits) - 1;
  const u64 bits = randomBits(), shift = randomBits() % fractionBits, near = randomBits() % 32;
  const u64 exponents[] = {0, 0, 1, top, top - 1, bias, bias - 1, bias + near, bias - near, bias + 2 * near, bias / 2, bias - 120 - near, bits >> 53};
  const u64 fractions[] = {0, 0, all, 1, bits, bits, bits << shift, bits << shift, 1ull << shift};
  const u64 exponent = exponents[randomBits() % 13] & top, fraction = fractions[randomBits() % 9] & all;
  return ((randomBits() & 1) << exponentBits | exponent) << fractionBits | fraction;
}

u32 randomPair(int exponentBits) {
  const u32 low = randomReal(exponentBits, 15 - exponentBits);
  return low | randomReal(exponentBits, 15 - exponentBits) << 16;
}

u64 randomInteger(int bits) {
  const u64 drawn = randomBits() >> (64 - bits), magnitude = drawn >> randomBits() % bits;
  return randomBits() % 2 ? magnitude : -magnitude;
}

int main(int argc, char**) {
#define CASE(name, ...) name,
  const char* names[] = {CASES};
  const int cases = sizeof names / sizeof *names;
  Inputs* inputs;
  u64* results;
  cudaMallocManaged(&inputs, count * sizeof *inputs);
  cudaMallocManaged(&results, cases * count * sizeof *results);
  for (Inputs* in = inputs; in < inputs + count; in++) {
    for (int at = 0; at < 3; at++) {
      const u32 single = randomReal(8, 23);
      const u64 twice = randomReal(11, 52);
      memcpy(&in->f[at], &single, 4);
      memcpy(&in->d[at], &twice, 8);
      in->halves[at] = randomPair(5);
      in->brains[at] = randomPair(8);
      in->word[at] = randomInteger(32);
    }
    in->wide = randomInteger(64);
    // Terms that cancel.
    if (randomBits() % 8 == 0) in->f[2] = -(in->f[0] * in->f[1]), in->d[2] = -(in->d[0] * in->d[1]);
    if (randomBits() % 16 == 0) in->f[1] = -in->f[0], in->d[1] = -in->d[0];
  }
  run<<<count / 128, 128>>>(inputs, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (const Inputs* in = inputs; argc > 1 && in < inputs + count; in++) {
    printf("%a %a %a | %a %a %a | %x %x %x | %x %x %x | %x %x %x %llx\n", in->f[0], in->f[1], in->f[2], in->d[0], in->d[1], in->d[2],
           in->halves[0], in->halves[1], in->halves[2], in->brains[0], in->brains[1], in->brains[2], in->word[0], in->word[1], in->word[2], in->wide);
  }
  for (int each = 0; each < cases; each++) {
    u64 digest = 0;
    for (int index = 0; index < count; index++) {
      digest = (digest ^ digest >> 32 ^ results[each * count + index]) * 6364136223846793005 + 1;
      if (argc > 1) printf("%llx ", results[each * count + index]);
    }
    printf("%016llx %s\n", digest, names[each]);
  }
}
