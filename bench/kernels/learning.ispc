// The workloads of learning.hip, in ISPC.
#include "multiply.isph"
#include "tasks.isph"

#define FLOAT_MAX 3.4e38f

static task void softmaxTask(uniform int columns, const uniform float input[], uniform float out[], uniform int rows) {
  FOR_SHARE(row, rows) {
    const uniform float* uniform x = input + row * columns;
    uniform float* uniform y = out + row * columns;
    float maxima = -FLOAT_MAX, sums = 0;
    foreach (i = 0 ... columns) maxima = max(maxima, x[i]);
    const uniform float highest = reduce_max(maxima);
    foreach (i = 0 ... columns) {
      float e = exp(x[i] - highest);
      y[i] = e;
      sums += e;
    }
    const uniform float scale = 1.f / reduce_add(sums);
    foreach (i = 0 ... columns) y[i] *= scale;
  }
}

export void softmax(uniform int columns, const uniform float input[], uniform float out[], uniform int threads) {
  launch[TASKS] softmaxTask(columns, input, out, threads / 256);
}

static task void layernormTask(uniform int rows, uniform int columns, const uniform float input[],
                               const uniform float weight[], const uniform float bias[], uniform float out[]) {
  FOR_SHARE(row, rows) {
    const uniform float* uniform x = input + row * columns;
    float sums = 0, squares = 0;
    foreach (i = 0 ... columns) sums += x[i];
    const uniform float mean = reduce_add(sums) / columns;
    foreach (i = 0 ... columns) squares += (x[i] - mean) * (x[i] - mean);
    const uniform float scale = rsqrt(reduce_add(squares) / columns + 1e-5f);
    foreach (i = 0 ... columns) out[row * columns + i] = (x[i] - mean) * scale * weight[i] + bias[i];
  }
}

export void layernorm(uniform int rows, uniform int columns, const uniform float input[], const uniform float weight[],
                      const uniform float bias[], uniform float out[]) {
  launch[TASKS] layernormTask(rows, columns, input, weight, bias, out);
}

struct WeightBlock {
  float scale;
  uint8 nibbles[16];
};
struct InputBlock {
  float scale, sum;
  int8 bytes[32];
};

// The lanes take the bytes of one block, so that no load is a gather. The sum of two products fits in 16 bits.
static task void qdotTask(uniform int blocks, const uniform WeightBlock matrix[], const uniform InputBlock inputs[],
                          uniform float out[], uniform int rows) {
  FOR_SHARE(row, rows) {
    const uniform WeightBlock* uniform w = matrix + row * blocks;
    float total = 0;
    for (const uniform InputBlock* uniform x = inputs; x < inputs + blocks; x++, w++) {
      int dot = 0;
      foreach (i = 0 ... 16) {
        int16 packed = w->nibbles[i];
        int16 low = (packed & (int16)15) - (int16)8;
        int16 high = (packed >> (int16)4) - (int16)8;
        dot += (int16)(low * x->bytes[i] + high * x->bytes[i + 16]);
      }
      total += w->scale * x->scale * dot;
    }
    out[row] = reduce_add(total);
  }
}

export void qdot(uniform int blocks, const uniform WeightBlock matrix[], const uniform InputBlock inputs[],
                 uniform float out[], uniform int threads) {
  launch[TASKS] qdotTask(blocks, matrix, inputs, out, threads / 32);
}

#define DEPTH 32
#define TILE 16

// Each lane has a query. Both products keep four sums in registers at a time.
static task void attentionTask(uniform int length, const uniform float Q[], const uniform float K[],
                               const uniform float V[], uniform float out[]) {
  const uniform int head = taskIndex1 * length * DEPTH;
  int query = head + (taskIndex0 * programCount + programIndex) * DEPTH;
  float q[DEPTH], sums[DEPTH], scores[TILE], highest = -FLOAT_MAX, total = 0;
  for (uniform int d = 0; d < DEPTH; d++) {
    q[d] = Q[query + d] * rsqrt((uniform float)DEPTH);
    sums[d] = 0;
  }
  for (uniform int start = 0; start < length; start += TILE) {
    const uniform float* uniform keys = K + head + start * DEPTH;
    const uniform float* uniform values = V + head + start * DEPTH;
    float newHighest = highest;
    for (uniform int j = 0; j < TILE; j += 4) {
      const uniform float* uniform key = keys + j * DEPTH;
      float four[4] = {0, 0, 0, 0};
#pragma unroll 2
      for (uniform int d = 0; d < DEPTH; d++, key++) {
        for (uniform int i = 0; i < 4; i++) four[i] += q[d] * key[i * DEPTH];
      }
      for (uniform int i = 0; i < 4; i++) {
        scores[j + i] = four[i];
        newHighest = max(newHighest, four[i]);
      }
    }
    float shrink = exp(highest - newHighest);
    highest = newHighest;
    total *= shrink;
    for (uniform int j = 0; j < TILE; j++) {
      scores[j] = exp(scores[j] - highest);
      total += scores[j];
    }
    for (uniform int d = 0; d < DEPTH; d += 4) {
      const uniform float* uniform value = values + d;
      float four[4];
      for (uniform int i = 0; i < 4; i++) four[i] = sums[d + i] * shrink;
#pragma unroll 2
      for (uniform int j = 0; j < TILE; j++, value += DEPTH) {
        for (uniform int i = 0; i < 4; i++) four[i] += scores[j] * value[i];
      }
      for (uniform int i = 0; i < 4; i++) sums[d + i] = four[i];
    }
  }
  for (uniform int d = 0; d < DEPTH; d++) out[query + d] = sums[d] / total;
}

export void attention(uniform int length, const uniform float Q[], const uniform float K[], const uniform float V[],
                      uniform float out[], uniform int queries) {
  launch[length / programCount, queries / length] attentionTask(length, Q, K, V, out);
}

export void sgemm(uniform int n, uniform float alpha, const uniform float A[], const uniform float B[],
                  uniform float C[]) {
  launch[n / PANEL] multiplyPanel(n, alpha, A, B, C);
}

// Each task copies its rows to a buffer with a border of zeros. The image's side is at most 1024.
static task void convTask(uniform int n, const uniform float input[], const uniform float filter[],
                          uniform float out[]) {
  const uniform int top = 16 * taskIndex;
  uniform float band[22][1040];
  for (uniform int row = 0; row < 22; row++) {
    const uniform int y = top + row - 3;
    for (uniform int x = 0; x < 3; x++) band[row][x] = band[row][n + 3 + x] = 0;
    if (y >= 0 && y < n) {
      foreach (x = 0 ... n) band[row][x + 3] = input[y * n + x];
    } else {
      foreach (x = 0 ... n) band[row][x + 3] = 0;
    }
  }
  // Four rows at once give independent sums.
  for (uniform int row = 0; row < 16; row += 4) {
    for (uniform int x = 0; x < n; x += programCount) {
      float sums[4] = {0, 0, 0, 0};
#pragma nounroll
      for (uniform int dx = 0; dx < 7; dx++) {
        const uniform float* uniform column = &band[row][x + dx];
#pragma unroll
        for (uniform int dy = 0; dy < 7; dy++) {
          for (uniform int r = 0; r < 4; r++) sums[r] += (column + (r + dy) * 1040)[programIndex] * filter[dy * 7 + dx];
        }
      }
      for (uniform int r = 0; r < 4; r++) out[(top + row + r) * n + x + programIndex] = sums[r];
    }
  }
}

export void conv(uniform int n, const uniform float input[], const uniform float filter[], uniform float out[]) {
  launch[n / 16] convTask(n, input, filter, out);
}

#define FEATURES 8
#define CLUSTERS 32

static inline void atomicAdd(uniform float* uniform address, uniform float value) {
  uniform uint32 seen = intbits(*address), expected;
  do {
    expected = seen;
    const uniform uint32 sum = intbits(floatbits(expected) + value);
    seen = atomic_compare_exchange_global((uniform uint32 * uniform) address, expected, sum);
  } while (seen != expected);
}

static task void kmeansTask(uniform int n, const uniform float points[], const uniform float centres[],
                            uniform int labels[], uniform float totals[]) {
  uniform float partial[CLUSTERS][FEATURES + 1];
  for (uniform int c = 0; c < CLUSTERS; c++) {
    for (uniform int f = 0; f <= FEATURES; f++) partial[c][f] = 0;
  }
  for (uniform int start = SHARE_START(n); start < SHARE_END(n); start += programCount) {
    float point[FEATURES], least = FLOAT_MAX;
    for (uniform int f = 0; f < FEATURES; f++) point[f] = points[f * n + start + programIndex];
    int nearest = 0;
    const uniform float* uniform centre = centres;
    for (uniform int c = 0; c < CLUSTERS; c++, centre += FEATURES) {
      float distance = 0;
      for (uniform int f = 0; f < FEATURES; f++) distance += (point[f] - centre[f]) * (point[f] - centre[f]);
      nearest = select(distance < least, c, nearest);
      least = min(least, distance);
    }
    labels[start + programIndex] = nearest;
    // Lanes may share a centre, so the additions are scalar.
    const uniform float* uniform lanes = (const uniform float* uniform)&point[0];
    for (uniform int lane = 0; lane < programCount; lane++, lanes++) {
      uniform float* uniform sums = partial[labels[start + lane]];
      for (uniform int f = 0; f < FEATURES; f++) sums[f] += lanes[f * programCount];
      sums[FEATURES] += 1;
    }
  }
  for (uniform int c = 0; c < CLUSTERS; c++) {
    for (uniform int f = 0; f <= FEATURES; f++) atomicAdd(&totals[c * (FEATURES + 1) + f], partial[c][f]);
  }
}

export void kmeans(uniform int n, const uniform float points[], const uniform float centres[], uniform int labels[],
                   uniform float totals[]) {
  launch[TASKS / 4] kmeansTask(n, points, centres, labels, totals);
}

static task void compactTask(uniform float threshold, const uniform float input[], uniform float out[],
                             uniform int counts[], uniform int count) {
  FOR_SHARE(run, count / 256) {
    const uniform float* uniform values = input + 256 * run;
    uniform int32* uniform kept = (uniform int32 * uniform) out + 256 * run;
    uniform int length = 0;
    foreach (i = 0 ... 256) {
      if (values[i] > threshold) length += packed_store_active2(kept + length, (int32)intbits(values[i]));
    }
    // That store may write one element too many.
    if (length < 256) kept[length] = 0;
    counts[run] = length;
  }
}

export void compact(uniform float threshold, const uniform float input[], uniform float out[], uniform int counts[],
                    uniform int count) {
  launch[TASKS] compactTask(threshold, input, out, counts, count);
}
