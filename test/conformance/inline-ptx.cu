// Inline PTX: a digest of each instruction's results over edge cases and mixed bits, in every lane of two warps.
#include <cstdio>
#include <cstring>

typedef unsigned u32;
typedef unsigned long long u64;

__device__ u32 wordOf(u32 index) {
  const u32 edges[] = {0, 1, 2, 7, 16, 31, 32, 33, 63, 64, 255, 0x8000, 0xffff, 0x800000, 0x7fffffff, 0x80000000,
                       0xffffffff, 0xfffffffe, 0x3f800000, 0xbfc00000, 0x40200000, 0x7f800000, 0xff800000, 0x4f000000};
  u32 mixed = index * 2654435761u;
  mixed = (mixed ^ mixed >> 15) * 2246822519u;
  mixed ^= mixed >> 13;
  return mixed % 2 ? edges[mixed / 2 % 24] : mixed * 3266489917u ^ mixed >> 7;
}

// The bits of a NaN are not specified.
__device__ u64 bitsOf(float value) { return value != value ? 1 : __float_as_uint(value); }
__device__ u64 bitsOf(double value) { return value != value ? 1 : __double_as_longlong(value); }
__device__ u64 bitsOf(u32 value) { return value; }
__device__ u64 bitsOf(u64 value) { return value; }

__device__ u32 addFirst(u32 a, u32 b) { asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }
__device__ u32 addLast(u32 a, u32 b) { asm volatile("addc.u32 %0, %0, %1;" : "+r"(a) : "r"(b)); return a; }

#define R(text) CASE(text, u32, asm volatile(text : "=r"(d) : "r"(a), "r"(b), "r"(c), "r"(e)))
#define L(text) CASE(text, u64, asm volatile(text : "=l"(d) : "l"(wide), "l"(other), "r"(b), "r"(c)))
#define F(text) CASE(text, float, asm volatile(text : "=f"(d) : "f"(x), "f"(y), "f"(z), "r"(a)))
#define D(text) CASE(text, double, asm volatile(text : "=d"(d) : "d"((double)x), "d"(y * 1.1), "l"(wide)))
#define FR(text) CASE(text, u32, asm volatile(text : "=r"(d) : "f"(x), "f"(y), "f"(finite), "r"(halves)))
#define NEAR(text, exact) \
  CASE(text, u32, float near; asm(text : "=f"(near) : "f"(small)); d = fabsf(near - exact) < 2e-3f * (1 + fabsf(near)))
#define MEMORY(text) \
  CASE(text, u32, mine[0] = a; mine[1] = b; mine[2] = c; mine[3] = e; ours[0] = b; ours[1] = c; ours[2] = ours[3] = 0; \
       asm volatile(text : "=r"(d) : "l"(mine), "r"((u32)__cvta_generic_to_shared(ours)), "r"(c), "r"(e) : "memory"); \
       d += 3 * mine[0] + 5 * mine[1] + 7 * mine[3] + 11 * ours[0] + 13 * ours[1] + 17 * ours[3])

#define CASES \
  R("add.sat.s32 %0, %1, %2;") R("sub.s32 %0, %1, -5;") R("mul.hi.s32 %0, %1, %2;") R("mul.hi.u32 %0, %1, %2;") \
  R("mad.lo.u32 %0, %1, %2, %3;") R("mad.hi.s32 %0, %1, %2, %3;") R("mul24.lo.s32 %0, %1, %2;") \
  R("mad24.hi.u32 %0, %1, %2, %3;") R("sad.s32 %0, %1, %2, %3;") R("min.s32 %0, %1, %2;") R("max.u32 %0, %1, %2;") \
  R("abs.s32 %0, %1;") R("neg.s32 %0, %1;") R("div.s32 %0, %1, -7;") R("rem.u32 %0, %1, 0x11;") \
  R("{.reg .u32 t; add.cc.u32 t, %1, %2; addc.cc.u32 t, t, %3; addc.u32 %0, t, %4;}") \
  R("{.reg .u32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, t, %3; subc.u32 %0, t, %4;}") \
  R("{.reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.cc.u32 t, %1, %2, %4; addc.u32 %0, t, 0;}") \
  CASE("a carry between functions", u32, d = addFirst(a, b); d ^= addLast(c, e)) \
  R("dp4a.s32.u32 %0, %1, %2, %3;") R("dp2a.hi.u32.s32 %0, %1, %2, %3;") \
  R("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;") R("vadd2.s32.s32.s32.sat %0, %1, %2, %3;") \
  R("vmax4.u32.u32.u32 %0, %1, %2, %3;") R("vabsdiff.u32.u32.u32.add %0, %1.b1, %2.h1, %3;") \
  R("popc.b32 %0, %1;") R("clz.b32 %0, %1;") R("brev.b32 %0, %1;") R("cnot.b32 %0, %1;") R("not.b32 %0, %1;") \
  R("bfind.u32 %0, %1;") R("bfind.shiftamt.s32 %0, %1;") R("bfe.u32 %0, %1, %2, %3;") R("bfe.s32 %0, %1, %2, %3;") \
  R("bfi.b32 %0, %1, %2, %3, %4;") R("bmsk.clamp.b32 %0, %1, %2;") R("lop3.b32 %0, %1, %2, %3, 0xE2;") \
  R("prmt.b32 %0, %1, %2, %3;") R("shl.b32 %0, %1, %2;") R("shr.s32 %0, %1, %2;") R("shr.u32 %0, %1, %2;") \
  R("shf.l.wrap.b32 %0, %1, %2, %3;") R("shf.r.clamp.b32 %0, %1, %2, %3;") R("cvt.sat.s8.s32 %0, %1;") \
  R("cvt.s32.s16 %0, %1;") R("cvt.sat.u32.s32 %0, %1;") R("slct.u32.s32 %0, %1, %2, %3;") R("set.lt.u32.s32 %0, %1, %2;") \
  R("{.reg .pred p, q; setp.ne.u32 q, %3, 0; setp.hi.and.u32 p|q, %1, %2, !q; selp.u32 %0, 3, 4, p; @q add.u32 %0, %0, 9;}") \
  R("{.reg .b16 h<2>; mov.b32 {h0, h1}, %1; mov.b32 %0, {h1, h0};}") \
  R("{.reg .u32 n, s; .reg .pred p; and.b32 n, %1, 7; mov.u32 s, 0; again: add.u32 s, s, n; // a loop\n" \
    "sub.s32 n, n, 1; setp.gt.s32 p, n, 0; @p bra again; mov.u32 %0, s;}") \
  L("mul.wide.s32 %0, %3, %4;") L("mad.wide.u32 %0, %3, %4, %1;") L("mul.hi.u64 %0, %1, %2;") L("mul.hi.s64 %0, %1, %2;") \
  L("{.reg .u64 t; add.cc.u64 t, %1, %2; addc.u64 %0, t, %1;}") L("shr.s64 %0, %1, %3;") L("bfe.s64 %0, %1, 30, 9;") \
  L("mov.b64 %0, {%3, %4};") L("cvt.s64.s32 %0, %3;") L("xor.b64 %0, %1, %2;") \
  F("add.rn.f32 %0, %1, %2;") F("mul.ftz.f32 %0, %1, %2;") F("fma.rn.f32 %0, %1, %2, %3;") F("add.sat.f32 %0, %1, 0.25;") \
  F("div.rn.f32 %0, %1, %2;") F("sqrt.rn.f32 %0, %1;") F("rcp.rn.f32 %0, %1;") F("min.f32 %0, %1, %2;") \
  F("max.f32 %0, %1, 0f80000000;") F("copysign.f32 %0, 0fBF800000, %2;") F("cvt.rni.f32.f32 %0, %1;") \
  F("cvt.rn.f32.u32 %0, %4;") F("{.reg .f16 h; cvt.rn.f16.f32 h, %1; cvt.f32.f16 %0, h;}") \
  D("fma.rn.f64 %0, %1, %2, %1;") D("cvt.rn.f64.s64 %0, %3;") D("cvt.rmi.f64.f64 %0, %2;") \
  FR("cvt.rzi.s32.f32 %0, %1;") FR("cvt.rpi.u32.f32 %0, %1;") FR("cvt.rni.sat.u8.f32 %0, %3;") \
  FR("cvt.rn.bf16x2.f32 %0, %3, %3;") FR("fma.rn.f16x2 %0, %4, %4, %4;") FR("set.ltu.u32.f32 %0, %1, %2;") \
  NEAR("ex2.approx.ftz.f32 %0, %1;", exp2f(small)) NEAR("lg2.approx.f32 %0, %1;", log2f(small)) \
  NEAR("sin.approx.f32 %0, %1;", sinf(small)) NEAR("cos.approx.f32 %0, %1;", cosf(small)) \
  NEAR("rsqrt.approx.f32 %0, %1;", rsqrtf(small)) NEAR("tanh.approx.f32 %0, %1;", tanhf(small)) \
  R("mov.u32 %0, %%laneid;") R("mov.u32 %0, %%lanemask_le;") R("mov.u32 %0, %%lanemask_gt;") R("mov.u32 %0, %%tid.x;") \
  R("mov.u32 %0, %%nctaid.x;") R("mov.u32 %0, WARP_SZ;") R("{bar.warp.sync 0xffffffff; activemask.b32 %0;}") \
  R("shfl.sync.idx.b32 %0, %1, %2, 0x181f, -1;") R("shfl.sync.bfly.b32 %0, %1, 5, 31, 0xffffffff;") \
  R("{.reg .pred p; .reg .u32 t; shfl.sync.up.b32 t|p, %1, 3, 0x1000, -1; @p add.u32 t, t, %1; mov.u32 %0, t;}") \
  R("shfl.sync.down.b32 %0, %1, 4, 0x101f, -1;") R("redux.sync.min.s32 %0, %1, -1;") R("redux.sync.add.u32 %0, %1, -1;") \
  R("match.any.sync.b32 %0, %1, -1;") R("{.reg .pred p; setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, !p, -1;}") \
  R("{.reg .pred p; setp.ne.u32 p, %1, 7; vote.sync.all.pred p, p, -1; selp.u32 %0, 1, 0, p;}") \
  R("{.reg .pred p; bar.sync 0; setp.lt.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p;}") \
  MEMORY("ld.global.cg.s8 %0, [%1+5];") MEMORY("{.reg .u32 t; ld.volatile.global.v2.u32 {t, %0}, [%1+8];}") \
  MEMORY("{st.global.v2.u32 [%1], {%3, %4}; membar.gl; ld.acquire.gpu.u32 %0, [%1];}") \
  MEMORY("{st.shared.u16 [%2+2], %4; fence.acq_rel.cta; ld.shared.u32 %0, [%2];}") \
  MEMORY("atom.global.inc.u32 %0, [%1], %3;") MEMORY("atom.shared.cas.b32 %0, [%2+4], %3, %4;") \
  MEMORY("{red.relaxed.gpu.global.max.s32 [%1], %3; prefetch.global.L2 [%1]; mov.u32 %0, 0;}") \
  MEMORY("{cp.async.cg.shared.global [%2], [%1], 16, 8; cp.async.commit_group; cp.async.wait_all; mov.u32 %0, 0;}")

enum { threads = 64, rounds = 64, mostCases = 200 };
__device__ u64 digests[mostCases][threads];
__device__ __align__(16) u32 scratch[threads][4];

__global__ void run(int round) {
  __shared__ __align__(16) u32 shared[threads][4];
  u32 *mine = scratch[threadIdx.x], *ours = shared[threadIdx.x];
  const u32 seed = (round * threads + threadIdx.x) * 4;
  const u32 a = wordOf(seed), b = wordOf(seed + 1), c = wordOf(seed + 2), e = wordOf(seed + 3);
  const u32 halves = a & 0xbfffbfff;
  const u64 wide = (u64)a << 32 | b, other = (u64)c << 32 | e;
  const float x = __uint_as_float(a), y = __uint_as_float(b), z = __uint_as_float(c);
  const float finite = (int)(a % 4000 - 1000) * 0.125f, small = (a % 1000 + 1) / 256.0f;
  u64* digest = &digests[0][threadIdx.x];
#define CASE(name, Result, ...) { Result d; __VA_ARGS__; *digest = (*digest + bitsOf(d)) * 6364136223846793005 + 1; digest += threads; }
  CASES
#undef CASE
}

int main() {
  for (int round = 0; round < rounds; round++) run<<<1, threads>>>(round);
  static u64 results[mostCases][threads];
  if (cudaMemcpyFromSymbol(results, digests, sizeof results) != cudaSuccess) return 1;
#define CASE(name, ...) name,
  const char* names[] = {CASES};
  for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
    u64 digest = 0;
    for (u64 each : results[index]) digest = digest * 31 + each;
    printf("%016llx %.*s\n", digest, (int)strcspn(names[index], "\n"), names[index]);
  }
}
