// `ldmatrix`, `stmatrix` and `movmatrix`, in two warps whose rows lie in a scrambled order. It needs compute capability 9.0.
#include <cstdio>

constexpr int threads = 64, words = 4 * threads;

#define LOAD(form, list) \
  CASE("ldmatrix." form, asm volatile("ldmatrix.sync.aligned.m8n8." form ".shared.b16 " list ", [%4];" : REGISTERS : "r"(row) : "memory"))
#define STORE(form, list) \
  CASE("stmatrix." form, asm volatile("stmatrix.sync.aligned.m8n8." form ".shared.b16 [%4], " list ";" : REGISTERS : "r"(row) : "memory"))
#define REGISTERS "+r"(x[0]), "+r"(x[1]), "+r"(x[2]), "+r"(x[3])
#define EACH_FORM(MOVE)                                                                       \
  MOVE("x1", "{%0}") MOVE("x2", "{%0,%1}") MOVE("x4", "{%0,%1,%2,%3}") MOVE("x1.trans", "{%0}") \
  MOVE("x2.trans", "{%0,%1}") MOVE("x4.trans", "{%0,%1,%2,%3}")
#define CASES                                                                                                    \
  EACH_FORM(LOAD) EACH_FORM(STORE)                                                                               \
  CASE("movmatrix", asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(x[0]) : "r"(x[1])))      \
  CASE("a generic address, with an offset",                                                                      \
       asm volatile("ldmatrix.sync.aligned.x2.m8n8.b16 {%0,%1}, [%4+16];" : REGISTERS : "l"(tile + 4 * (threadIdx.x % 16)) : "memory")) \
  CASE("lanes that give no row may hold any address",                                                            \
       asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4];" : REGISTERS : "r"(threadIdx.x % 32 < 8 ? row : 0) : "memory"))

__global__ void move(unsigned* out) {
  __shared__ __align__(16) unsigned tile[words];
  const unsigned row = __cvta_generic_to_shared(tile + 4 * ((threadIdx.x * 37 + 11) % threads));
  unsigned x[4];
#define CASE(name, instruction)                                                     \
  for (int i = 0; i < 4; i++) {                                                     \
    const unsigned index = 4 * threadIdx.x + i;                                     \
    tile[index] = index * 0x20002 + 0x10000, x[i] = tile[index] + 0x10001000;       \
  }                                                                                 \
  __syncthreads();                                                                  \
  instruction;                                                                      \
  __syncthreads();                                                                  \
  for (int i = 0; i < 4; i++) out[4 * threadIdx.x + i] = x[i], out[words + 4 * threadIdx.x + i] = tile[4 * threadIdx.x + i]; \
  out += 2 * words;
  CASES
#undef CASE
}

int main() {
#define CASE(name, instruction) name,
  const char* names[] = {CASES};
  unsigned* out;
  cudaMallocManaged(&out, sizeof names / sizeof *names * 2 * words * sizeof(unsigned));
  move<<<1, threads>>>(out);
  if (cudaDeviceSynchronize()) return 1;
  for (const char* name : names) {
    unsigned long long digest = 0;
    for (int i = 0; i < 2 * words; i++) digest = (digest ^ digest >> 31 ^ out[i]) * 0x100000001b3;
    printf("%016llx %08x %08x %s\n", digest, out[4 * 13], out[words + 4 * 13], name);
    out += 2 * words;
  }
}
