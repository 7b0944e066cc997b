// Workloads from simulation, graphics and other sciences. simulation.cl and simulation.ispc have the same.

// One step of a D2Q9 lattice Boltzmann fluid on a torus: each cell pulls from its neighbours, then collides or
// reflects.
extern "C" __global__ void lbm(int width, int height, float omega, const int* __restrict__ solid,
                               const float* __restrict__ in, float* __restrict__ out) {
  const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  const int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
  const float weights[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const int cells = width * height, cell = y * width + x;
  const int xs[3] = {x == width - 1 ? 0 : x + 1, x, x == 0 ? width - 1 : x - 1};
  const int ys[3] = {y == height - 1 ? 0 : y + 1, y, y == 0 ? height - 1 : y - 1};
  float f[9], density = 0, ux = 0, uy = 0;
#pragma unroll
  for (int q = 0; q < 9; q++) {
    f[q] = in[q * cells + ys[cy[q] + 1] * width + xs[cx[q] + 1]];
    density += f[q];
    ux += cx[q] * f[q];
    uy += cy[q] * f[q];
  }
  if (solid[cell]) {
#pragma unroll
    for (int q = 0; q < 9; q++) out[q * cells + cell] = f[opposite[q]];
    return;
  }
  ux /= density;
  uy /= density;
#pragma unroll
  for (int q = 0; q < 9; q++) {
    const float along = 3 * (cx[q] * ux + cy[q] * uy);
    const float equilibrium = weights[q] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
    out[q * cells + cell] = f[q] + omega * (equilibrium - f[q]);
  }
}

// A 25-point stencil on a cube with a border. A block marches along z, with a plane in shared memory and a column in
// registers.
extern "C" __global__ void wave(int n, const float* __restrict__ weights, const float* __restrict__ in,
                                float* __restrict__ out) {
  constexpr int radius = 4, tileX = 32, tileY = 8;
  __shared__ float plane[tileY + 2 * radius][tileX + 2 * radius];
  const int pitch = n + 2 * radius, slice = pitch * pitch, tx = threadIdx.x + radius, ty = threadIdx.y + radius;
  int i = (blockIdx.y * tileY + ty) * pitch + blockIdx.x * tileX + tx;
  float column[2 * radius + 1];
#pragma unroll
  for (int k = 1; k <= 2 * radius; k++) column[k] = in[i + (k - 1) * slice];
  i += radius * slice;

  for (int z = 0; z < n; z++, i += slice) {
#pragma unroll
    for (int k = 0; k < 2 * radius; k++) column[k] = column[k + 1];
    column[2 * radius] = in[i + radius * slice];
    __syncthreads();
    if (threadIdx.y < radius) {
      plane[threadIdx.y][tx] = in[i - radius * pitch];
      plane[ty + tileY][tx] = in[i + tileY * pitch];
    }
    if (threadIdx.x < radius) {
      plane[ty][threadIdx.x] = in[i - radius];
      plane[ty][tx + tileX] = in[i + tileX];
    }
    plane[ty][tx] = column[radius];
    __syncthreads();
    float sum = weights[0] * column[radius];
#pragma unroll
    for (int k = 1; k <= radius; k++) {
      sum += weights[k] * (column[radius - k] + column[radius + k] + plane[ty - k][tx] + plane[ty + k][tx] +
                           plane[ty][tx - k] + plane[ty][tx + k]);
    }
    out[i] = sum;
  }
}

// Lennard-Jones forces from a neighbour list, in which atom i's neighbours are n apart.
extern "C" __global__ void forces(int n, float cutoffSquared, const float4* __restrict__ positions,
                                  const int* __restrict__ counts, const int* __restrict__ neighbours,
                                  float4* __restrict__ out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float4 own = positions[i];
  float4 force = make_float4(0, 0, 0, 0);
  for (int k = 0; k < counts[i]; k++) {
    const float4 other = positions[neighbours[k * n + i]];
    const float dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z, r2 = dx * dx + dy * dy + dz * dz;
    if (r2 < cutoffSquared) {
      const float inverse2 = 1.f / r2, inverse6 = inverse2 * inverse2 * inverse2;
      const float strength = inverse2 * inverse6 * (48.f * inverse6 - 24.f);
      force.x += dx * strength;
      force.y += dy * strength;
      force.z += dz * strength;
      force.w += 4.f * inverse6 * (inverse6 - 1.f);
    }
  }
  out[i] = force;
}

struct Vector {
  float x, y, z;
  __device__ Vector operator+(Vector b) const { return {x + b.x, y + b.y, z + b.z}; }
  __device__ Vector operator-(Vector b) const { return {x - b.x, y - b.y, z - b.z}; }
  __device__ Vector operator*(float s) const { return {x * s, y * s, z * s}; }
};
static __device__ float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static __device__ Vector unit(Vector a) { return a * rsqrtf(dot(a, a)); }
static __device__ Vector centreOf(float4 sphere) { return {sphere.x, sphere.y, sphere.z}; }

// The index of the nearest sphere that the ray hits, or -1.
static __device__ int trace(Vector origin, Vector direction, const float4* spheres, int count, float& distance) {
  int hit = -1;
  distance = 1e30f;
  for (int s = 0; s < count; s++) {
    const Vector offset = centreOf(spheres[s]) - origin;
    const float along = dot(offset, direction);
    const float discriminant = along * along - dot(offset, offset) + spheres[s].w * spheres[s].w;
    if (discriminant < 0) continue;
    const float t = along - sqrtf(discriminant);
    if (t > 0.01f && t < distance) {
      distance = t;
      hit = s;
    }
  }
  return hit;
}

// Shiny spheres under a distant light, with shadows and two reflections.
extern "C" __global__ void raycast(int n, int count, const float4* __restrict__ spheres, float* __restrict__ image) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  const Vector light = {0.48f, 0.6f, -0.64f};
  Vector origin = {0, 0, 0}, direction = unit({(x + 0.5f) / n - 0.5f, (y + 0.5f) / n - 0.5f, 1});
  float brightness = 0, weight = 1;
  for (int bounce = 0; bounce < 3; bounce++) {
    float distance;
    const int hit = trace(origin, direction, spheres, count, distance);
    if (hit < 0) {
      brightness += weight * (0.3f + 0.2f * direction.y);
      break;
    }
    origin = origin + direction * distance;
    const Vector normal = unit(origin - centreOf(spheres[hit]));
    const float facing = dot(normal, light);
    if (facing > 0 && trace(origin, light, spheres, count, distance) < 0) brightness += weight * facing;
    direction = direction - normal * (2 * dot(direction, normal));
    weight *= 0.5f;
  }
  image[y * n + x] = brightness;
}

static __device__ uint4 philox(uint4 counter, uint2 key) {
#pragma unroll
  for (int round = 0; round < 10; round++) {
    const unsigned high0 = __umulhi(0xD2511F53, counter.x), high1 = __umulhi(0xCD9E8D57, counter.z);
    counter = make_uint4(high1 ^ counter.y ^ key.x, 0xCD9E8D57 * counter.z, high0 ^ counter.w ^ key.y,
                         0xD2511F53 * counter.x);
    key.x += 0x9E3779B9;
    key.y += 0xBB67AE85;
  }
  return counter;
}

static __device__ float2 boxMuller(unsigned a, unsigned b) {
  const float radius = sqrtf(-2.f * logf(((a >> 8) + 1) * 0x1p-24f));
  float sine, cosine;
  sincosf((b >> 8) * (6.2831853f * 0x1p-24f), &sine, &cosine);
  return make_float2(radius * sine, radius * cosine);
}

// The payoff of an Asian option on one random path for each thread.
extern "C" __global__ void montecarlo(int steps, int seed, float drift, float volatility, float* __restrict__ payoffs) {
  const int path = blockIdx.x * blockDim.x + threadIdx.x;
  float price = 100, sum = 0;
  for (int step = 0; step < steps; step += 4) {
    const uint4 bits = philox(make_uint4(step, path, 0, 0), make_uint2(seed, 0));
    const float2 first = boxMuller(bits.x, bits.y), second = boxMuller(bits.z, bits.w);
    const float normals[4] = {first.x, first.y, second.x, second.y};
    for (int i = 0; i < 4; i++) {
      price *= expf(drift + volatility * normals[i]);
      sum += price;
    }
  }
  payoffs[path] = fmaxf(sum / steps - 95, 0);
}

// The orthonormal DCT of eight values that are `stride` apart, in place.
static __device__ void dct8(float* v, int stride) {
  const float c1 = 0.49039264f, c2 = 0.46193977f, c3 = 0.41573481f, c4 = 0.35355339f;
  const float c5 = 0.27778512f, c6 = 0.19134172f, c7 = 0.09754516f;
  float s[4], d[4];
  for (int i = 0; i < 4; i++) {
    s[i] = v[i * stride] + v[(7 - i) * stride];
    d[i] = v[i * stride] - v[(7 - i) * stride];
  }
  v[0] = c4 * (s[0] + s[3] + (s[1] + s[2]));
  v[2 * stride] = c2 * (s[0] - s[3]) + c6 * (s[1] - s[2]);
  v[4 * stride] = c4 * (s[0] + s[3] - (s[1] + s[2]));
  v[6 * stride] = c6 * (s[0] - s[3]) - c2 * (s[1] - s[2]);
  v[stride] = c1 * d[0] + c3 * d[1] + c5 * d[2] + c7 * d[3];
  v[3 * stride] = c3 * d[0] - c7 * d[1] - c1 * d[2] - c5 * d[3];
  v[5 * stride] = c5 * d[0] - c1 * d[1] + c7 * d[2] + c3 * d[3];
  v[7 * stride] = c7 * d[0] - c5 * d[1] + c3 * d[2] - c1 * d[3];
}

// JPEG's transform and quantisation. Eight threads share an 8 by 8 square, each taking a row and then a column.
extern "C" __global__ void dct(int width, const unsigned char* __restrict__ in, const float* __restrict__ reciprocals,
                               short* __restrict__ out) {
  __shared__ float tile[32][33];
  const int tx = threadIdx.x, top = threadIdx.y * 8, first = (blockIdx.y * 32 + top) * width + blockIdx.x * 32 + tx;
#pragma unroll
  for (int row = 0; row < 8; row++) tile[top + row][tx] = in[first + row * width] - 128.f;
  __syncthreads();
  dct8(&tile[top + tx % 8][tx / 8 * 8], 1);
  __syncthreads();
  dct8(&tile[top][tx], 33);
#pragma unroll
  for (int row = 0; row < 8; row++) {
    out[first + row * width] = __float2int_rn(tile[top + row][tx] * reciprocals[row * 8 + tx % 8]);
  }
}

// One level of a breadth-first search: marks the unvisited neighbours of the vertices at that level.
extern "C" __global__ void bfs(int n, int level, const int* __restrict__ starts, const int* __restrict__ edges,
                               const int* __restrict__ levels, unsigned char* __restrict__ next) {
  const int vertex = blockIdx.x * blockDim.x + threadIdx.x;
  if (vertex >= n || levels[vertex] != level) return;
  for (int e = starts[vertex]; e < starts[vertex + 1]; e++) {
    const int neighbour = edges[e];
    if (levels[neighbour] < 0) next[neighbour] = 1;
  }
}

// The Smith-Waterman score of one pair of sequences for each thread, by dynamic programming over one row.
extern "C" __global__ void align(int pairs, const unsigned char* __restrict__ reads,
                                 const unsigned char* __restrict__ references, int* __restrict__ scores) {
  constexpr int length = 64, match = 2, mismatch = -1, gap = -2;
  const int pair = blockIdx.x * blockDim.x + threadIdx.x;
  if (pair >= pairs) return;
  unsigned char reference[length];
  int row[length], best = 0;
  for (int j = 0; j < length; j++) {
    reference[j] = references[pair * length + j];
    row[j] = 0;
  }
  for (int i = 0; i < length; i++) {
    const unsigned char base = reads[pair * length + i];
    int diagonal = 0, left = 0;
    for (int j = 0; j < length; j++) {
      const int above = row[j];
      left = max(max(diagonal + (base == reference[j] ? match : mismatch), 0), max(above, left) + gap);
      diagonal = above;
      row[j] = left;
      best = max(best, left);
    }
  }
  scores[pair] = best;
}
