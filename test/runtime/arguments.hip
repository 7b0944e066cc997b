// Kernels that report what they were passed.
enum class Mode : unsigned char { off, on };

struct Mixed {
  signed char small;
  double wide;
  short list[3];
  float3 vector;
  bool flag;
};

struct Span {
  const int* from;
  int* to;
  int length;
};

struct Bits {
  unsigned low : 3;
  int middle : 7;
  unsigned long long high : 40;
};

union Either {
  float real;
  unsigned bits;
};

struct Particle {
  float2 at;
  long long id;
};

__global__ void scalars(double* out, long long* whole, signed char a, unsigned char b, short c, unsigned short d, int e,
                        unsigned f, long long g, unsigned long long h, float i, double j, bool k, Mode mode) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = d, out[4] = e, out[5] = f;
  out[6] = i, out[7] = j, out[8] = k, out[9] = (int)mode;
  whole[0] = g, whole[1] = h;
}

__global__ void aggregates(double* out, char pad, Mixed m, float4 v, Bits bits, Either either) {
  out[0] = pad, out[1] = m.small, out[2] = m.wide, out[3] = m.list[2], out[4] = m.vector.z, out[5] = m.flag;
  out[6] = v.x, out[7] = v.w, out[8] = bits.low, out[9] = bits.middle, out[10] = bits.high, out[11] = either.bits;
}

__global__ void copySpan(Span span) {
  if (threadIdx.x < span.length) span.to[threadIdx.x] = span.from[threadIdx.x];
}

__global__ void pointers(int* out, const void* any, const float4* vectors, const char* text) {
  out[0] = any == nullptr;
  out[1] = vectors ? vectors[0].w : -1;
  out[2] = text ? text[1] : -1;
}

__global__ void advance(Particle* particles, Bits* bits) {
  particles[threadIdx.x].at.x += 0.5f;
  particles[threadIdx.x].id <<= 40;
  bits->middle -= 1;
}
