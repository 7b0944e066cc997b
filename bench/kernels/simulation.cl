// The workloads of simulation.hip, line for line in OpenCL C.

kernel void lbm(int width, int height, float omega, global const int* restrict solid, global const float* restrict in,
                global float* restrict out) {
  const int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
  const int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
  const float weights[9] = {4.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 9, 1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
  const int x = get_global_id(0), y = get_global_id(1);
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

kernel void wave(int n, global const float* restrict weights, global const float* restrict in,
                 global float* restrict out) {
  enum { radius = 4, tileX = 32, tileY = 8 };
  local float plane[tileY + 2 * radius][tileX + 2 * radius];
  const int pitch = n + 2 * radius, slice = pitch * pitch, tx = get_local_id(0) + radius, ty = get_local_id(1) + radius;
  int i = (get_group_id(1) * tileY + ty) * pitch + get_group_id(0) * tileX + tx;
  float column[2 * radius + 1];
#pragma unroll
  for (int k = 1; k <= 2 * radius; k++) column[k] = in[i + (k - 1) * slice];
  i += radius * slice;

  for (int z = 0; z < n; z++, i += slice) {
#pragma unroll
    for (int k = 0; k < 2 * radius; k++) column[k] = column[k + 1];
    column[2 * radius] = in[i + radius * slice];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(1) < radius) {
      plane[get_local_id(1)][tx] = in[i - radius * pitch];
      plane[ty + tileY][tx] = in[i + tileY * pitch];
    }
    if (get_local_id(0) < radius) {
      plane[ty][get_local_id(0)] = in[i - radius];
      plane[ty][tx + tileX] = in[i + tileX];
    }
    plane[ty][tx] = column[radius];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = weights[0] * column[radius];
#pragma unroll
    for (int k = 1; k <= radius; k++) {
      sum += weights[k] * (column[radius - k] + column[radius + k] + plane[ty - k][tx] + plane[ty + k][tx] +
                           plane[ty][tx - k] + plane[ty][tx + k]);
    }
    out[i] = sum;
  }
}

kernel void forces(int n, float cutoffSquared, global const float4* restrict positions,
                   global const int* restrict counts, global const int* restrict neighbours,
                   global float4* restrict out) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const float4 own = positions[i];
  float4 force = (float4)(0, 0, 0, 0);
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

static float3 unit(float3 a) { return a * rsqrt(dot(a, a)); }

static int trace(float3 origin, float3 direction, global const float4* spheres, int count, float* distance) {
  int hit = -1;
  *distance = 1e30f;
  for (int s = 0; s < count; s++) {
    const float3 offset = spheres[s].xyz - origin;
    const float along = dot(offset, direction);
    const float discriminant = along * along - dot(offset, offset) + spheres[s].w * spheres[s].w;
    if (discriminant < 0) continue;
    const float t = along - sqrt(discriminant);
    if (t > 0.01f && t < *distance) {
      *distance = t;
      hit = s;
    }
  }
  return hit;
}

kernel void raycast(int n, int count, global const float4* restrict spheres, global float* restrict image) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= n || y >= n) return;
  const float3 light = {0.48f, 0.6f, -0.64f};
  float3 origin = {0, 0, 0}, direction = unit((float3)((x + 0.5f) / n - 0.5f, (y + 0.5f) / n - 0.5f, 1));
  float brightness = 0, weight = 1;
  for (int bounce = 0; bounce < 3; bounce++) {
    float distance;
    const int hit = trace(origin, direction, spheres, count, &distance);
    if (hit < 0) {
      brightness += weight * (0.3f + 0.2f * direction.y);
      break;
    }
    origin = origin + direction * distance;
    const float3 normal = unit(origin - spheres[hit].xyz);
    const float facing = dot(normal, light);
    if (facing > 0 && trace(origin, light, spheres, count, &distance) < 0) brightness += weight * facing;
    direction = direction - normal * (2 * dot(direction, normal));
    weight *= 0.5f;
  }
  image[y * n + x] = brightness;
}

static uint4 philox(uint4 counter, uint2 key) {
#pragma unroll
  for (int round = 0; round < 10; round++) {
    const uint high0 = mul_hi(0xD2511F53, counter.x), high1 = mul_hi(0xCD9E8D57, counter.z);
    counter =
        (uint4)(high1 ^ counter.y ^ key.x, 0xCD9E8D57 * counter.z, high0 ^ counter.w ^ key.y, 0xD2511F53 * counter.x);
    key.x += 0x9E3779B9;
    key.y += 0xBB67AE85;
  }
  return counter;
}

static float2 boxMuller(uint a, uint b) {
  const float radius = sqrt(-2.f * log(((a >> 8) + 1) * 0x1p-24f));
  float cosine;
  const float sine = sincos((b >> 8) * (6.2831853f * 0x1p-24f), &cosine);
  return (float2)(radius * sine, radius * cosine);
}

kernel void montecarlo(int steps, int seed, float drift, float volatility, global float* restrict payoffs) {
  const int path = get_global_id(0);
  float price = 100, sum = 0;
  for (int step = 0; step < steps; step += 4) {
    const uint4 bits = philox((uint4)(step, path, 0, 0), (uint2)(seed, 0));
    const float2 first = boxMuller(bits.x, bits.y), second = boxMuller(bits.z, bits.w);
    const float normals[4] = {first.x, first.y, second.x, second.y};
    for (int i = 0; i < 4; i++) {
      price *= exp(drift + volatility * normals[i]);
      sum += price;
    }
  }
  payoffs[path] = fmax(sum / steps - 95, 0.f);
}

static void dct8(local float* v, int stride) {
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

kernel void dct(int width, global const uchar* restrict in, global const float* restrict reciprocals,
                global short* restrict out) {
  local float tile[32][33];
  const int tx = get_local_id(0), top = get_local_id(1) * 8,
            first = (get_group_id(1) * 32 + top) * width + get_group_id(0) * 32 + tx;
#pragma unroll
  for (int row = 0; row < 8; row++) tile[top + row][tx] = in[first + row * width] - 128.f;
  barrier(CLK_LOCAL_MEM_FENCE);
  dct8(&tile[top + tx % 8][tx / 8 * 8], 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  dct8(&tile[top][tx], 33);
#pragma unroll
  for (int row = 0; row < 8; row++) {
    out[first + row * width] = convert_int_rte(tile[top + row][tx] * reciprocals[row * 8 + tx % 8]);
  }
}

kernel void bfs(int n, int level, global const int* restrict starts, global const int* restrict edges,
                global const int* restrict levels, global uchar* restrict next) {
  const int vertex = get_global_id(0);
  if (vertex >= n || levels[vertex] != level) return;
  for (int e = starts[vertex]; e < starts[vertex + 1]; e++) {
    const int neighbour = edges[e];
    if (levels[neighbour] < 0) next[neighbour] = 1;
  }
}

kernel void align(int pairs, global const uchar* restrict reads, global const uchar* restrict references,
                  global int* restrict scores) {
  enum { length = 64, match = 2, mismatch = -1, gap = -2 };
  const int pair = get_global_id(0);
  if (pair >= pairs) return;
  uchar reference[length];
  int row[length], best = 0;
  for (int j = 0; j < length; j++) {
    reference[j] = references[pair * length + j];
    row[j] = 0;
  }
  for (int i = 0; i < length; i++) {
    const uchar base = reads[pair * length + i];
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
