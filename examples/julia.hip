// Ray-marches a quaternion Julia set, with soft shadows: one thread for each pixel.

__device__ float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
__device__ float3 unit(float3 v) { return v * rsqrtf(dot(v, v)); }
__device__ float3 cross(float3 a, float3 b) {
  return make_float3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
__device__ float3 mix(float3 a, float3 b, float share) { return a + (b - a) * share; }

constexpr float floorHeight = -0.95f;

struct Sample {
  float distance;  // a lower bound on how far the set is
  float orbit;     // how near the iteration came to zero, which picks the colour
};

__device__ Sample sampleSet(float3 point, float4 c) {
  float4 z = make_float4(point.x, point.y, point.z, 0.0f);
  float square = dot(point, point), slope = 1.0f, orbit = square;
  for (int step = 0; step < 10 && square < 64.0f; step++) {
    slope *= 4.0f * square;
    z = make_float4(2.0f * z.x * z.x - square, 2.0f * z.x * z.y, 2.0f * z.x * z.z, 2.0f * z.x * z.w) + c;
    square = z.x * z.x + z.y * z.y + z.z * z.z + z.w * z.w;
    orbit = fminf(orbit, square);
  }
  return {0.25f * sqrtf(square / slope) * logf(square), orbit};
}

struct Hit {
  float distance;   // infinite for a miss
  float clearance;  // the narrowest angle by which the ray passed the set
};

__device__ Hit march(float3 from, float3 direction, float4 c) {
  Hit hit = {INFINITY, 1.0f};
  float along = 0.01f;
  for (int step = 0; step < 160 && along < 6.0f; step++) {
    float gap = sampleSet(from + direction * along, c).distance;
    if (gap < 0.0005f) return {along, 0.0f};
    hit.clearance = fminf(hit.clearance, 12.0f * gap / along);
    along += fminf(gap, 0.5f);
  }
  return hit;
}

__device__ float3 normalAt(float3 point, float4 c) {
  float here = sampleSet(point, c).distance, nudge = 0.0005f;
  return unit(make_float3(sampleSet(point + make_float3(nudge, 0, 0), c).distance - here,
                          sampleSet(point + make_float3(0, nudge, 0), c).distance - here,
                          sampleSet(point + make_float3(0, 0, nudge), c).distance - here));
}

__device__ float3 trace(float3 eye, float3 direction, float4 c) {
  const float3 sun = unit(make_float3(0.6f, 0.9f, 0.5f)), sky = make_float3(0.02f, 0.03f, 0.06f);
  float toSet = march(eye, direction, c).distance;
  float toFloor = direction.y < 0.0f ? (floorHeight - eye.y) / direction.y : INFINITY;
  if (fminf(toSet, toFloor) > 20.0f) return sky;

  float3 point = eye + direction * fminf(toSet, toFloor);
  float3 normal = make_float3(0, 1, 0), colour = make_float3(0.16f, 0.19f, 0.27f);
  if (toSet < toFloor) {
    normal = normalAt(point, c);
    float tint = __saturatef(3.0f * sqrtf(sampleSet(point, c).orbit) - 1.3f);
    colour = mix(make_float3(0.02f, 0.3f, 0.5f), make_float3(0.95f, 0.38f, 0.06f), tint);
  }
  float lit = __saturatef(dot(normal, sun)) * march(point + normal * 0.003f, sun, c).clearance;
  float open = __saturatef(0.25f + sampleSet(point + normal * 0.08f, c).distance * 18.0f);
  float gloss = powf(__saturatef(dot(normal, unit(sun - direction))), 48.0f);
  colour = colour * (1.1f * lit + open * (0.22f + 0.12f * normal.y)) + make_float3(1, 1, 1) * (0.7f * gloss * lit);
  return mix(sky, colour, __expf(-0.09f * dot(point, point)));
}

__device__ unsigned char encode(float light) { return 255.0f * powf(__saturatef(light), 1.0f / 2.2f) + 0.5f; }

__global__ void render(uchar4* pixels, int width, int height, float3 eye, float4 c) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  float3 forward = unit(make_float3(0, -0.05f, 0) - eye), right = unit(cross(forward, make_float3(0, 1, 0)));
  float3 up = cross(right, forward), light = make_float3(0, 0, 0);
  for (int sample = 0; sample < 4; sample++) {
    float u = (x + 0.5f * (sample % 2) - 0.5f * width) / height, v = (0.5f * height - y - 0.5f * (sample / 2)) / height;
    light += trace(eye, unit(forward * 1.25f + right * u + up * v), c) * 0.25f;
  }
  pixels[y * width + x] = make_uchar4(encode(light.x), encode(light.y), encode(light.z), 255);
}
