// Kernels whose signatures must read the same from every compiler.
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

enum Plain { first, second };
enum Negative { below = -1 };
enum Small : signed char { tiny };
enum class Scoped { a };
enum class Flags : unsigned { none };
enum class Wide : long long { none };

struct Base {
  int id;
  char tag;
};
struct Empty {};
struct Derived : Base, Empty {
  double weight;
  union {
    int whole;
    float real;
  };
  struct {
    short low, high;
  } range;
  static constexpr int shared = 1;
  float grid[2][3];
  __device__ int get() const { return id; }
};
class Reused {
  int hidden;

 public:
  char last;
  __device__ Reused() {}
};
struct InPadding : Reused {
  char next;
};
struct Hiding : Base {
  float id;
};
struct Bits {
  unsigned a : 3;
  int b : 7;
  unsigned : 2;
  unsigned long long c : 40;
  bool d : 1;
  char after;
};
union Either {
  double real;
  int parts[3];
};
struct __attribute__((packed)) Packed {
  char c;
  int i;
  short s;
};
#pragma pack(push, 2)
struct PackedToTwo {
  char c;
  double d;
};
#pragma pack(pop)
struct alignas(16) Aligned {
  float x;
};
struct HoldsAligned {
  char c;
  alignas(16) int v[2];
  float4 colour;
};
struct Tree;
struct Node {
  Node* next;
  const Tree* tree;
};
struct Tree {
  Node root;
};
struct OnlyPointedTo {
  int a;
  float b;
};
struct Incomplete;
typedef struct {
  int q;
} Anonymous;

namespace geo {
struct Ray {
  float3 origin;
};
typedef Ray Beam;
template <class Item, int count>
struct Box {
  Item low[count];
};
template <class Item, int count>
__global__ void fit(Box<Item, count> box, const Item* __restrict__ items) {}
namespace inner {
__global__ void nested(Ray ray) {}
}  // namespace inner
__device__ Ray sun;
}  // namespace geo
namespace other {
struct Ray {
  int id;
};
}  // namespace other
namespace {
__global__ void unnamedSpace(int) {}
}  // namespace

#define DEFINE(name, type) \
  __global__ void name##Made(type value) {}
DEFINE(macro, unsigned short)
static __global__ void fileLocal() {}
__global__ void overloaded(int x) {}
__global__ void overloaded(Aligned x) {}
template <bool flag, class... Items>
__global__ void pack(Items... items) {}

extern "C" {
__global__ void scalars(bool a, char b, unsigned char c, short d, unsigned e, long f, size_t g, float h, double i) {}
__global__ void enums(Plain a, Negative b, Small c, Scoped d, Flags e, Wide* f) {}
__global__ void pointers(void* a, const void* b, const float* const* c, volatile int* d, void (*e)(int),
                         const float (*f)[4]) {}
__global__ void vectors(char a, float4 b, float3 c, uchar2 d, double2 e, dim3 f, const int4* g) {}
__global__ void halves(__half a, __half2 b, const __half* c) {}
__global__ void classes(Derived a, InPadding b, Hiding c, Empty d, int e) {}
__global__ void layouts(Bits a, Either b, Packed c, PackedToTwo d, HoldsAligned e) {}
__global__ void graphs(Node* a, const OnlyPointedTo* b, Incomplete* c, Anonymous d) {}
__global__ void handles(hipTextureObject_t a, cudaSurfaceObject_t b, unsigned long long c) {}
__global__ void namesakes(const geo::Beam* a, other::Ray b) {}
}

__device__ int counter = 3;
__constant__ float table[4][2];
__managed__ int shared[3];
constexpr int width = 2;
__constant__ const float fixed[2] = {1, 2};
__global__ void useGlobals(float* out) {
  __shared__ float tile[32];
  static int calls;
  tile[threadIdx.x] = table[counter][++calls & 1] + geo::sun.origin.x + fixed[shared[1] % width];
  *out = tile[3];
}
