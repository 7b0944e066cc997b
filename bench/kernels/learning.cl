// The workloads of learning.hip. Its warp operations are here those of sub-groups, whose size the runtime chooses.

static float blockSum(float value, local float* partial) {
  value = sub_group_reduce_add(value);
  if (get_sub_group_local_id() == 0) partial[get_sub_group_id()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (uint i = get_sub_group_local_id(); i < get_num_sub_groups(); i += get_sub_group_size()) sum += partial[i];
  return sub_group_reduce_add(sum);
}

static float blockMax(float value, local float* partial) {
  value = sub_group_reduce_max(value);
  if (get_sub_group_local_id() == 0) partial[get_sub_group_id()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_sub_group_local_id(); i < get_num_sub_groups(); i += get_sub_group_size()) {
    value = fmax(value, partial[i]);
  }
  return sub_group_reduce_max(value);
}

kernel void softmax(int columns, global const float* restrict in, global float* restrict out) {
  local float maxima[256], sums[256];
  const int t = get_local_id(0), threads = get_local_size(0);
  global const float* x = in + get_group_id(0) * columns;
  global float* y = out + get_group_id(0) * columns;

  float highest = -INFINITY;
  for (int i = t; i < columns; i += threads) highest = fmax(highest, x[i]);
  highest = blockMax(highest, maxima);

  float sum = 0;
  for (int i = t; i < columns; i += threads) {
    const float e = exp(x[i] - highest);
    y[i] = e;
    sum += e;
  }
  const float scale = 1.f / blockSum(sum, sums);
  for (int i = t; i < columns; i += threads) y[i] *= scale;
}

// A work-group has 8 rows, which its sub-groups share out.
kernel void layernorm(int rows, int columns, global const float* restrict in, global const float* restrict weight,
                      global const float* restrict bias, global float* restrict out) {
  const int lane = get_sub_group_local_id(), lanes = get_sub_group_size(), first = get_group_id(0) * 8;
  for (int row = first + get_sub_group_id(); row < min(first + 8, rows); row += get_num_sub_groups()) {
    global const float* x = in + row * columns;
    float sum = 0;
    for (int i = lane; i < columns; i += lanes) sum += x[i];
    const float mean = sub_group_reduce_add(sum) / columns;
    float squares = 0;
    for (int i = lane; i < columns; i += lanes) squares += (x[i] - mean) * (x[i] - mean);
    const float scale = rsqrt(sub_group_reduce_add(squares) / columns + 1e-5f);
    for (int i = lane; i < columns; i += lanes) out[row * columns + i] = (x[i] - mean) * scale * weight[i] + bias[i];
  }
}

typedef struct {
  float scale;
  int nibbles[4];
} WeightBlock;
typedef struct {
  float scale, sum;
  int bytes[8];
} InputBlock;

static int dp4a(int a, int b, int sum) {
  const char4 x = as_char4(a), y = as_char4(b);
  return sum + x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
}

// The sub-groups share out the work-group's rows.
kernel void qdot(int blocks, global const WeightBlock* restrict matrix, global const InputBlock* restrict inputs,
                 global float* restrict out) {
  const int lane = get_sub_group_local_id(), first = 2 * (lane % 2), rows = get_local_size(1);
  for (int r = get_sub_group_id(); r < rows; r += get_num_sub_groups()) {
    const int row = get_group_id(0) * rows + r;
    global const WeightBlock* weights = matrix + row * blocks;
    float total = 0;
    for (int b = lane / 2; b < blocks; b += get_sub_group_size() / 2) {
      int dot = 0;
#pragma unroll
      for (int i = 0; i < 2; i++) {
        const int packed = weights[b].nibbles[first + i];
        dot = dp4a(packed & 0x0f0f0f0f, inputs[b].bytes[first + i], dot);
        dot = dp4a((packed >> 4) & 0x0f0f0f0f, inputs[b].bytes[first + i + 4], dot);
      }
      total += weights[b].scale * inputs[b].scale * (dot - 4 * inputs[b].sum);
    }
    total = sub_group_reduce_add(total);
    if (lane == 0) out[row] = total;
  }
}

kernel void attention(int length, global const float* restrict Q, global const float* restrict K,
                      global const float* restrict V, global float* restrict out) {
  enum { depth = 32, tile = 16 };
  local float keys[tile][depth], values[tile][depth];
  const int head = get_group_id(1) * length * depth, query = head + get_global_id(0) * depth;
  float q[depth], sums[depth] = {0}, highest = -INFINITY, total = 0;
#pragma unroll
  for (int d = 0; d < depth; d++) q[d] = Q[query + d] * rsqrt((float)depth);

  for (int start = 0; start < length; start += tile) {
    for (int i = get_local_id(0); i < tile * depth; i += get_local_size(0)) {
      keys[i / depth][i % depth] = K[head + start * depth + i];
      values[i / depth][i % depth] = V[head + start * depth + i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float scores[tile], newHighest = highest;
#pragma unroll
    for (int j = 0; j < tile; j++) {
      scores[j] = 0;
#pragma unroll
      for (int d = 0; d < depth; d++) scores[j] += q[d] * keys[j][d];
      newHighest = fmax(newHighest, scores[j]);
    }
    const float shrink = exp(highest - newHighest);
    highest = newHighest;
    total *= shrink;
#pragma unroll
    for (int d = 0; d < depth; d++) sums[d] *= shrink;
#pragma unroll
    for (int j = 0; j < tile; j++) {
      const float weight = exp(scores[j] - highest);
      total += weight;
#pragma unroll
      for (int d = 0; d < depth; d++) sums[d] += weight * values[j][d];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int d = 0; d < depth; d++) out[query + d] = sums[d] / total;
}

kernel void sgemm(int n, float alpha, global const float* restrict A, global const float* restrict B,
                  global float* restrict C) {
  local float As[8][128], Bs[8][128];
  const int t = get_local_id(0), top = t / 16 * 8, left = t % 16 * 8;
  const int rowOfA = t / 2, columnOfA = t % 2 * 4, rowOfB = t / 32, columnOfB = t % 32 * 4;
  A += get_group_id(1) * 128 * n;
  B += get_group_id(0) * 128;
  C += get_group_id(1) * 128 * n + get_group_id(0) * 128;
  float sums[8][8] = {{0}};

  for (int start = 0; start < n; start += 8) {
    const float4 loaded = vload4(0, &A[rowOfA * n + start + columnOfA]);
    As[columnOfA][rowOfA] = loaded.x;
    As[columnOfA + 1][rowOfA] = loaded.y;
    As[columnOfA + 2][rowOfA] = loaded.z;
    As[columnOfA + 3][rowOfA] = loaded.w;
    vstore4(vload4(0, &B[(start + rowOfB) * n + columnOfB]), 0, &Bs[rowOfB][columnOfB]);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < 8; k++) {
      float a[8], b[8];
#pragma unroll
      for (int i = 0; i < 8; i++) {
        a[i] = As[k][top + i];
        b[i] = Bs[k][left + i];
      }
#pragma unroll
      for (int i = 0; i < 8; i++) {
#pragma unroll
        for (int j = 0; j < 8; j++) sums[i][j] += a[i] * b[j];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int i = 0; i < 8; i++) {
#pragma unroll
    for (int j = 0; j < 8; j += 4) {
      const float4 four = {sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]};
      vstore4(alpha * four, 0, &C[(top + i) * n + left + j]);
    }
  }
}

kernel void conv(int n, global const float* restrict in, global const float* restrict filter,
                 global float* restrict out) {
  enum { radius = 3, width = 2 * radius + 1, side = 16 + 2 * radius };
  local float tile[side][side];
  const int tx = get_local_id(0), ty = get_local_id(1), left = get_group_id(0) * 16, top = get_group_id(1) * 16;
  for (int i = ty * 16 + tx; i < side * side; i += 256) {
    const int x = left + i % side - radius, y = top + i / side - radius;
    tile[i / side][i % side] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0.f;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
#pragma unroll
  for (int dy = 0; dy < width; dy++) {
#pragma unroll
    for (int dx = 0; dx < width; dx++) sum += tile[ty + dy][tx + dx] * filter[dy * width + dx];
  }
  out[(top + ty) * n + left + tx] = sum;
}

// OpenCL C has no atomic addition of floats.
#define DEFINE_ADD(name, space)                                                         \
  static void name(volatile space float* address, float value) {                        \
    int seen = as_int(*address), expected;                                              \
    do {                                                                                \
      expected = seen;                                                                  \
      const int sum = as_int(as_float(expected) + value);                               \
      seen = atomic_cmpxchg((volatile space int*)address, expected, sum);               \
    } while (seen != expected);                                                         \
  }
DEFINE_ADD(addLocal, local)
DEFINE_ADD(addGlobal, global)

kernel void kmeans(int n, global const float* restrict points, global const float* restrict centres,
                   global int* restrict labels, global float* restrict totals) {
  enum { features = 8, clusters = 32, columns = features + 1 };
  local float partial[clusters * columns];
  for (int i = get_local_id(0); i < clusters * columns; i += get_local_size(0)) partial[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    float point[features], least = INFINITY;
    for (int f = 0; f < features; f++) point[f] = points[f * n + i];
    int nearest = 0;
    for (int c = 0; c < clusters; c++) {
      float distance = 0;
      for (int f = 0; f < features; f++) {
        const float difference = point[f] - centres[c * features + f];
        distance += difference * difference;
      }
      if (distance < least) {
        least = distance;
        nearest = c;
      }
    }
    labels[i] = nearest;
    for (int f = 0; f < features; f++) addLocal(&partial[nearest * columns + f], point[f]);
    addLocal(&partial[nearest * columns + features], 1.f);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_local_id(0); i < clusters * columns; i += get_local_size(0)) addGlobal(&totals[i], partial[i]);
}

kernel void compact(float threshold, global const float* restrict in, global float* restrict out,
                    global int* restrict counts) {
  local int groupCounts[256];
  const int t = get_local_id(0), start = get_group_id(0) * get_local_size(0);
  const float value = in[start + t];
  const int keep = value > threshold;
  int rank = sub_group_scan_exclusive_add(keep);
  if (get_sub_group_local_id() == get_sub_group_size() - 1) groupCounts[get_sub_group_id()] = rank + keep;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint earlier = 0; earlier < get_sub_group_id(); earlier++) rank += groupCounts[earlier];
  if (keep) out[start + rank] = value;
  if (t == get_local_size(0) - 1) counts[get_group_id(0)] = rank + keep;
}
