// The workloads of simulation.hip, in ISPC.
#include "tasks.isph"
#include "transpose.isph"

static const uniform int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const uniform int cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const uniform int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const uniform float shares[9] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                                        1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

static task void lbmTask(uniform int width, uniform int height, uniform float omega, const uniform int solid[],
                         const uniform float input[], uniform float out[]) {
  const uniform int cells = width * height;
  FOR_SHARE(y, height) {
    const uniform int ys[3] = {y == height - 1 ? 0 : y + 1, y, y == 0 ? height - 1 : y - 1};
    for (uniform int x = 0; x < width; x += programCount) {
      float f[9];
#pragma unroll
      for (uniform int q = 0; q < 9; q++) {
        const uniform float* uniform row = input + q * cells + ys[cy[q] + 1] * width;
        // One lane at each end of a row wraps round. Its load from beyond the row is still inside the array.
        f[q] = (row + x - cx[q])[programIndex];
        if (cx[q] == 1 && x == 0) f[q] = insert(f[q], 0, row[width - 1]);
        if (cx[q] == -1 && x + programCount == width) f[q] = insert(f[q], programCount - 1, row[0]);
      }
      float density = f[0] + f[1] + f[2] + f[3] + f[4] + f[5] + f[6] + f[7] + f[8];
      float ux = (f[1] - f[3] + f[5] - f[6] - f[7] + f[8]) / density;
      float uy = (f[2] - f[4] + f[5] + f[6] - f[7] - f[8]) / density;
      bool isSolid = solid[y * width + x + programIndex] != 0;
#pragma unroll
      for (uniform int q = 0; q < 9; q++) {
        float along = 3 * cx[q] * ux + 3 * cy[q] * uy;
        float equilibrium = shares[q] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        out[q * cells + y * width + x + programIndex] =
            select(isSolid, f[opposite[q]], f[q] + omega * (equilibrium - f[q]));
      }
    }
  }
}

export void lbm(uniform int width, uniform int height, uniform float omega, const uniform int solid[],
                const uniform float input[], uniform float out[]) {
  launch[TASKS] lbmTask(width, height, omega, solid, input, out);
}

// A task marches a band of eight rows along z, so that the planes it reads again are in the cache.
static task void waveTask(uniform int n, const uniform float weights[], const uniform float input[],
                          uniform float out[]) {
  const uniform int pitch = n + 8;
  const uniform int slice = pitch * pitch;
  const uniform float w[5] = {weights[0], weights[1], weights[2], weights[3], weights[4]};
  for (uniform int z = 4; z < n + 4; z++) {
    for (uniform int y = 4 + 8 * taskIndex; y < 12 + 8 * taskIndex; y++) {
      for (uniform int i = z * slice + y * pitch + 4; i < z * slice + y * pitch + 4 + n; i += programCount) {
        const uniform float* uniform p = input + i;
        float sum = w[0] * p[programIndex];
        for (uniform int k = 1; k <= 4; k++) {
          sum += w[k] * (((p - k * slice)[programIndex] + (p + k * slice)[programIndex]) +
                         ((p - k * pitch)[programIndex] + (p + k * pitch)[programIndex]) +
                         ((p - k)[programIndex] + (p + k)[programIndex]));
        }
        out[i + programIndex] = sum;
      }
    }
  }
}

export void wave(uniform int n, const uniform float weights[], const uniform float input[], uniform float out[]) {
  launch[n / 8] waveTask(n, weights, input, out);
}

static task void forcesTask(uniform int n, uniform float cutoffSquared, const uniform float positions[],
                            const uniform int counts[], const uniform int neighbours[], uniform float out[]) {
  for (uniform int start = SHARE_START(n); start < SHARE_END(n); start += programCount) {
    int own = 4 * (start + programIndex);
    float x = positions[own], y = positions[own + 1], z = positions[own + 2], fx = 0, fy = 0, fz = 0, energy = 0;
    int count = counts[start + programIndex];
    // A list's unused places hold valid indices, so the loads need no mask.
    for (uniform int k = 0; any(k < count); k++) {
      int j = 4 * neighbours[k * n + start + programIndex];
      float dx = x - positions[j], dy = y - positions[j + 1], dz = z - positions[j + 2];
      float r2 = dx * dx + dy * dy + dz * dz;
      float inverse2 = select((k < count) & (r2 < cutoffSquared), 1.f / r2, 0.f);
      float inverse6 = inverse2 * inverse2 * inverse2;
      float strength = inverse2 * inverse6 * (48.f * inverse6 - 24.f);
      fx += dx * strength;
      fy += dy * strength;
      fz += dz * strength;
      energy += 4.f * inverse6 * (inverse6 - 1.f);
    }
    out[own] = fx;
    out[own + 1] = fy;
    out[own + 2] = fz;
    out[own + 3] = energy;
  }
}

export void forces(uniform int n, uniform float cutoffSquared, const uniform float positions[],
                   const uniform int counts[], const uniform int neighbours[], uniform float out[]) {
  launch[TASKS] forcesTask(n, cutoffSquared, positions, counts, neighbours, out);
}

typedef float<3> Vector;
struct Sphere {
  float x, y, z, radius;
};

static inline float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Vector unit(Vector a) { return a * rsqrt(dot(a, a)); }

static inline int trace(Vector origin, Vector direction, const uniform Sphere spheres[], uniform int count,
                        float& distance) {
  int hit = -1;
  float nearest = 1e30f;
  for (uniform int s = 0; s < count; s++) {
    const uniform Sphere sphere = spheres[s];
    Vector offset = {sphere.x - origin.x, sphere.y - origin.y, sphere.z - origin.z};
    float along = dot(offset, direction);
    float discriminant = along * along - dot(offset, offset) + sphere.radius * sphere.radius;
    if (none(discriminant >= 0)) continue;
    // A lane that misses has a NaN here, which fails both tests.
    float t = along - sqrt(discriminant);
    bool isNearer = (t > 0.01f) & (t < nearest);
    nearest = select(isNearer, t, nearest);
    hit = select(isNearer, s, hit);
  }
  distance = nearest;
  return hit;
}

static task void raycastTask(uniform int n, uniform int count, const uniform Sphere spheres[], uniform float image[]) {
  foreach_tiled (y = 8 * taskIndex... 8 * taskIndex + 8, x = 0 ... n) {
    const Vector light = {0.48f, 0.6f, -0.64f};
    Vector origin = {0, 0, 0}, direction = {(x + 0.5f) / n - 0.5f, (y + 0.5f) / n - 0.5f, 1};
    direction = unit(direction);
    float brightness = 0, weight = 1;
    for (int bounce = 0; bounce < 3; bounce++) {
      float distance;
      int hit = trace(origin, direction, spheres, count, distance);
      if (hit < 0) {
        brightness += weight * (0.3f + 0.2f * direction.y);
        break;
      }
      origin = origin + direction * distance;
      Vector centre = {spheres[hit].x, spheres[hit].y, spheres[hit].z};
      Vector normal = unit(origin - centre);
      float facing = dot(normal, light);
      if (facing > 0) {
        if (trace(origin, light, spheres, count, distance) < 0) brightness += weight * facing;
      }
      direction = direction - normal * (2 * dot(direction, normal));
      weight *= 0.5f;
    }
    image[y * n + x] = brightness;
  }
}

export void raycast(uniform int n, uniform int count, const uniform Sphere spheres[], uniform float image[]) {
  launch[n / 8] raycastTask(n, count, spheres, image);
}

static inline void philox(uint32 counter[4], uniform uint32 key0, uniform uint32 key1) {
#pragma unroll
  for (uniform int round = 0; round < 10; round++) {
    uint32 high0 = ((uint64)counter[0] * 0xD2511F53ull) >> 32, high1 = ((uint64)counter[2] * 0xCD9E8D57ull) >> 32;
    uint32 low0 = counter[0] * 0xD2511F53u, low1 = counter[2] * 0xCD9E8D57u;
    counter[0] = high1 ^ counter[1] ^ key0;
    counter[1] = low1;
    counter[2] = high0 ^ counter[3] ^ key1;
    counter[3] = low0;
    key0 += 0x9E3779B9u;
    key1 += 0xBB67AE85u;
  }
}

static task void montecarloTask(uniform int steps, uniform int seed, uniform float drift, uniform float volatility,
                                uniform float payoffs[], uniform int paths) {
  foreach (path = SHARE(paths)) {
    float price = 100, sum = 0;
    for (uniform int step = 0; step < steps; step += 4) {
      uint32 bits[4] = {step, path, 0, 0};
      philox(bits, seed, 0);
      for (uniform int i = 0; i < 4; i += 2) {
        float radius = sqrt(-2.f * log(((int)(bits[i] >> 8) + 1) * 0x1p-24f)), sine, cosine;
        sincos((int)(bits[i + 1] >> 8) * (6.2831853f * 0x1p-24f), &sine, &cosine);
        price *= exp(drift + volatility * (radius * sine));
        sum += price;
        price *= exp(drift + volatility * (radius * cosine));
        sum += price;
      }
    }
    payoffs[path] = max(sum / steps - 95, 0.f);
  }
}

export void montecarlo(uniform int steps, uniform int seed, uniform float drift, uniform float volatility,
                       uniform float payoffs[], uniform int paths) {
  launch[TASKS] montecarloTask(steps, seed, drift, volatility, payoffs, paths);
}

static inline void dct8(float v[8]) {
  const uniform float c1 = 0.49039264f, c2 = 0.46193977f, c3 = 0.41573481f, c4 = 0.35355339f;
  const uniform float c5 = 0.27778512f, c6 = 0.19134172f, c7 = 0.09754516f;
  float s[4], d[4];
  for (uniform int i = 0; i < 4; i++) {
    s[i] = v[i] + v[7 - i];
    d[i] = v[i] - v[7 - i];
  }
  v[0] = c4 * (s[0] + s[3] + (s[1] + s[2]));
  v[2] = c2 * (s[0] - s[3]) + c6 * (s[1] - s[2]);
  v[4] = c4 * (s[0] + s[3] - (s[1] + s[2]));
  v[6] = c6 * (s[0] - s[3]) - c2 * (s[1] - s[2]);
  v[1] = c1 * d[0] + c3 * d[1] + c5 * d[2] + c7 * d[3];
  v[3] = c3 * d[0] - c7 * d[1] - c1 * d[2] - c5 * d[3];
  v[5] = c5 * d[0] - c1 * d[1] + c7 * d[2] + c3 * d[3];
  v[7] = c7 * d[0] - c5 * d[1] + c3 * d[2] - c1 * d[3];
}

// A gang holds eight rows of one or more squares, and transposes them in registers between the two passes.
static task void dctTask(uniform int width, const uniform uint8 input[], const uniform float reciprocals[],
                         uniform int16 out[]) {
  float scales[8];
  for (uniform int row = 0; row < 8; row++) scales[row] = reciprocals[row * 8 + (programIndex & 7)];
  for (uniform int x = 0; x < width; x += programCount) {
    const uniform int first = 8 * taskIndex * width + x;
    float rows[8];
    for (uniform int row = 0; row < 8; row++) rows[row] = (int)input[first + row * width + programIndex] - 128;
    transposeSquares(rows, 8);
    dct8(rows);
    transposeSquares(rows, 8);
    dct8(rows);
    for (uniform int row = 0; row < 8; row++) {
      out[first + row * width + programIndex] = (int)round(rows[row] * scales[row]);
    }
  }
}

export void dct(uniform int width, const uniform uint8 input[], const uniform float reciprocals[], uniform int16 out[],
                uniform int threads) {
  launch[threads / width] dctTask(width, input, reciprocals, out);
}

// The gang packs the frontier's vertices into a list, and scalar code walks their edges.
static task void bfsTask(uniform int n, uniform int level, const uniform int starts[], const uniform int edges[],
                         const uniform int levels[], uniform uint8 next[]) {
  uniform int frontier[1025];
  uniform uint8 unused;
  FOR_SHARE(run, n / 1024) {
    uniform int count = 0;
    foreach (vertex = 1024 * run... 1024 * run + 1024) {
      if (levels[vertex] == level) count += packed_store_active2(frontier + count, vertex);
    }
    for (uniform int i = 0; i < count; i++) {
      const uniform int end = starts[frontier[i] + 1];
      for (uniform int e = starts[frontier[i]]; e < end; e++) {
        const uniform int neighbour = edges[e];
        // A branch here could not be predicted.
        uniform uint8* uniform targets[2] = {&unused, next + neighbour};
        *targets[(uniform uint32)levels[neighbour] >> 31] = 1;
      }
    }
  }
}

export void bfs(uniform int n, uniform int level, const uniform int starts[], const uniform int edges[],
                const uniform int levels[], uniform uint8 next[]) {
  launch[TASKS] bfsTask(n, level, starts, edges, levels, next);
}

#define LENGTH 64

static task void alignTask(uniform int pairs, const uniform uint8 reads[], const uniform uint8 references[],
                           uniform int scores[]) {
  for (uniform int start = SHARE_START(pairs); start < SHARE_END(pairs); start += programCount) {
    const int match = 2, mismatch = -1, zero = 0;
    int pair = start + programIndex, reference[LENGTH], row[LENGTH], best = 0;
    for (uniform int j = 0; j < LENGTH; j++) {
      reference[j] = references[pair * LENGTH + j];
      row[j] = 0;
    }
    for (uniform int i = 0; i < LENGTH; i++) {
      int base = reads[pair * LENGTH + i], diagonal = 0, left = 0;
      for (uniform int j = 0; j < LENGTH; j++) {
        int above = row[j];
        left = max(max(diagonal + select(base == reference[j], match, mismatch), zero), max(above, left) - 2);
        diagonal = above;
        row[j] = left;
        best = max(best, left);
      }
    }
    scores[start + programIndex] = best;
  }
}

export void align(uniform int pairs, const uniform uint8 reads[], const uniform uint8 references[],
                  uniform int scores[]) {
  launch[TASKS] alignTask(pairs, reads, references, scores);
}
