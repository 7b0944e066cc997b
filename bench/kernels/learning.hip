// Workloads from machine learning and data processing. learning.cl and learning.ispc have the same.

constexpr unsigned fullWarp = 0xffffffff;

static __device__ float warpSum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_xor_sync(fullWarp, value, offset);
  return value;
}

static __device__ float warpMax(float value) {
  for (int offset = 16; offset > 0; offset /= 2) value = fmaxf(value, __shfl_xor_sync(fullWarp, value, offset));
  return value;
}

// A block for each row.
extern "C" __global__ void softmax(int columns, const float* __restrict__ in, float* __restrict__ out) {
  __shared__ float maxima[32], sums[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
  const float* x = in + (size_t)blockIdx.x * columns;
  float* y = out + (size_t)blockIdx.x * columns;

  float highest = -INFINITY;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) highest = fmaxf(highest, x[i]);
  highest = warpMax(highest);
  if (lane == 0) maxima[warp] = highest;
  __syncthreads();
  highest = warpMax(lane < warps ? maxima[lane] : -INFINITY);

  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) {
    const float e = expf(x[i] - highest);
    y[i] = e;
    sum += e;
  }
  sum = warpSum(sum);
  if (lane == 0) sums[warp] = sum;
  __syncthreads();
  const float scale = 1.f / warpSum(lane < warps ? sums[lane] : 0.f);
  for (int i = threadIdx.x; i < columns; i += blockDim.x) y[i] *= scale;
}

// A warp for each row.
extern "C" __global__ void layernorm(int rows, int columns, const float* __restrict__ in,
                                     const float* __restrict__ weight, const float* __restrict__ bias,
                                     float* __restrict__ out) {
  const int lane = threadIdx.x % 32, row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  if (row >= rows) return;
  const float* x = in + row * columns;
  float sum = 0;
  for (int i = lane; i < columns; i += 32) sum += x[i];
  const float mean = warpSum(sum) / columns;
  float squares = 0;
  for (int i = lane; i < columns; i += 32) squares += (x[i] - mean) * (x[i] - mean);
  const float scale = rsqrtf(warpSum(squares) / columns + 1e-5f);
  for (int i = lane; i < columns; i += 32) out[row * columns + i] = (x[i] - mean) * scale * weight[i] + bias[i];
}

// Each holds 32 values. Byte j of `nibbles` has weight j in its low half and weight j + 16 in its high half, plus 8.
struct WeightBlock {
  float scale;
  int nibbles[4];
};
struct InputBlock {
  float scale, sum;
  int bytes[8];
};

// A matrix of 4-bit weights times a vector of 8-bit values. A warp takes a row, and two lanes share each block of it.
extern "C" __global__ void qdot(int blocks, const void* __restrict__ matrix, const void* __restrict__ vector,
                                float* __restrict__ out) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y, first = 2 * (threadIdx.x % 2);
  const WeightBlock* weights = (const WeightBlock*)matrix + row * blocks;
  const InputBlock* inputs = (const InputBlock*)vector;
  float total = 0;
  for (int b = threadIdx.x / 2; b < blocks; b += 16) {
    int dot = 0;
#pragma unroll
    for (int i = 0; i < 2; i++) {
      const int packed = weights[b].nibbles[first + i];
      dot = __dp4a(packed & 0x0f0f0f0f, inputs[b].bytes[first + i], dot);
      dot = __dp4a((packed >> 4) & 0x0f0f0f0f, inputs[b].bytes[first + i + 4], dot);
    }
    total += weights[b].scale * inputs[b].scale * (dot - 4 * inputs[b].sum);
  }
  total = warpSum(total);
  if (threadIdx.x == 0) out[row] = total;
}

// Attention with an online softmax. A thread keeps one query in registers, and the block shares tiles of keys and
// values.
extern "C" __global__ void attention(int length, const float* __restrict__ Q, const float* __restrict__ K,
                                     const float* __restrict__ V, float* __restrict__ out) {
  constexpr int depth = 32, tile = 16;
  __shared__ float keys[tile][depth], values[tile][depth];
  const int head = blockIdx.y * length * depth, query = head + (blockIdx.x * blockDim.x + threadIdx.x) * depth;
  float q[depth], sums[depth] = {}, highest = -INFINITY, total = 0;
#pragma unroll
  for (int d = 0; d < depth; d++) q[d] = Q[query + d] * rsqrtf(depth);

  for (int start = 0; start < length; start += tile) {
    for (int i = threadIdx.x; i < tile * depth; i += blockDim.x) {
      keys[i / depth][i % depth] = K[head + start * depth + i];
      values[i / depth][i % depth] = V[head + start * depth + i];
    }
    __syncthreads();
    float scores[tile], newHighest = highest;
#pragma unroll
    for (int j = 0; j < tile; j++) {
      scores[j] = 0;
#pragma unroll
      for (int d = 0; d < depth; d++) scores[j] += q[d] * keys[j][d];
      newHighest = fmaxf(newHighest, scores[j]);
    }
    const float shrink = expf(highest - newHighest);
    highest = newHighest;
    total *= shrink;
#pragma unroll
    for (int d = 0; d < depth; d++) sums[d] *= shrink;
#pragma unroll
    for (int j = 0; j < tile; j++) {
      const float weight = expf(scores[j] - highest);
      total += weight;
#pragma unroll
      for (int d = 0; d < depth; d++) sums[d] += weight * values[j][d];
    }
    __syncthreads();
  }
#pragma unroll
  for (int d = 0; d < depth; d++) out[query + d] = sums[d] / total;
}

// C = alpha A B. A block computes 128 by 128 elements, and each of its threads 8 by 8 in registers.
extern "C" __global__ void __launch_bounds__(256)
    sgemm(int n, float alpha, const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C) {
  __shared__ __align__(16) float As[8][128], Bs[8][128];
  const int t = threadIdx.x, top = t / 16 * 8, left = t % 16 * 8;
  const int rowOfA = t / 2, columnOfA = t % 2 * 4, rowOfB = t / 32, columnOfB = t % 32 * 4;
  A += blockIdx.y * 128 * n;
  B += blockIdx.x * 128;
  C += blockIdx.y * 128 * n + blockIdx.x * 128;
  float sums[8][8] = {};

  for (int start = 0; start < n; start += 8) {
    const float4 loaded = *reinterpret_cast<const float4*>(&A[rowOfA * n + start + columnOfA]);
    As[columnOfA][rowOfA] = loaded.x;
    As[columnOfA + 1][rowOfA] = loaded.y;
    As[columnOfA + 2][rowOfA] = loaded.z;
    As[columnOfA + 3][rowOfA] = loaded.w;
    *reinterpret_cast<float4*>(&Bs[rowOfB][columnOfB]) =
        *reinterpret_cast<const float4*>(&B[(start + rowOfB) * n + columnOfB]);
    __syncthreads();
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
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; i++) {
#pragma unroll
    for (int j = 0; j < 8; j += 4) {
      *reinterpret_cast<float4*>(&C[(top + i) * n + left + j]) =
          make_float4(alpha * sums[i][j], alpha * sums[i][j + 1], alpha * sums[i][j + 2], alpha * sums[i][j + 3]);
    }
  }
}

// A 7 by 7 convolution, with zeros outside the image. The block loads its tile and the halo together.
extern "C" __global__ void conv(int n, const float* __restrict__ in, const float* __restrict__ filter,
                                float* __restrict__ out) {
  constexpr int radius = 3, width = 2 * radius + 1, side = 16 + 2 * radius;
  __shared__ float tile[side][side];
  const int tx = threadIdx.x, ty = threadIdx.y, left = blockIdx.x * 16, top = blockIdx.y * 16;
  for (int i = ty * 16 + tx; i < side * side; i += 256) {
    const int x = left + i % side - radius, y = top + i / side - radius;
    tile[i / side][i % side] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0.f;
  }
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int dy = 0; dy < width; dy++) {
#pragma unroll
    for (int dx = 0; dx < width; dx++) sum += tile[ty + dy][tx + dx] * filter[dy * width + dx];
  }
  out[(top + ty) * n + left + tx] = sum;
}

// One round of k-means: finds each point's nearest centre, and adds the point and a 1 to that centre's totals.
extern "C" __global__ void kmeans(int n, const float* __restrict__ points, const float* __restrict__ centres,
                                  int* __restrict__ labels, float* __restrict__ totals) {
  constexpr int features = 8, clusters = 32, columns = features + 1;
  __shared__ float partial[clusters * columns];
  for (int i = threadIdx.x; i < clusters * columns; i += blockDim.x) partial[i] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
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
    for (int f = 0; f < features; f++) atomicAdd(&partial[nearest * columns + f], point[f]);
    atomicAdd(&partial[nearest * columns + features], 1.f);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < clusters * columns; i += blockDim.x) atomicAdd(&totals[i], partial[i]);
}

// Moves the values above a threshold to the front of each block's part of `out`, in order, and counts them.
extern "C" __global__ void compact(float threshold, const float* __restrict__ in, float* __restrict__ out,
                                   int* __restrict__ counts) {
  __shared__ int warpCounts[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, start = blockIdx.x * blockDim.x;
  const float value = in[start + threadIdx.x];
  const bool keep = value > threshold;
  const unsigned kept = __ballot_sync(fullWarp, keep);
  if (lane == 0) warpCounts[warp] = __popc(kept);
  __syncthreads();
  int rank = __popc(kept & ((1u << lane) - 1));
  for (int earlier = 0; earlier < warp; earlier++) rank += warpCounts[earlier];
  if (keep) out[start + rank] = value;
  if (threadIdx.x == blockDim.x - 1) counts[blockIdx.x] = rank + keep;
}
