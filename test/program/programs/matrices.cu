// Warp matrix products, barriers and pipelines. Each line says how many results differ from the host's.
#include <cooperative_groups.h>
#include <mma.h>

#include <cuda/barrier>
#include <cuda/pipeline>

using namespace nvcuda::wmma;

constexpr int stride = 32;

template <class Value>
Value* matrix(int seed) {
  Value* values;
  cudaMallocManaged(&values, stride * stride * sizeof(Value));
  for (int i = 0; i < stride * stride; i++) values[i] = Value(float((i * seed + i / 7) % 9 - 4));
  return values;
}

template <int rows, int columns, int depth, class Input, class LayoutOfA, class LayoutOfB, class Stored, class Sum>
__global__ void multiply(const Stored* a, const Stored* b, const Sum* c, Sum* d) {
  fragment<matrix_a, rows, columns, depth, Input, LayoutOfA> left;
  fragment<matrix_b, rows, columns, depth, Input, LayoutOfB> right;
  fragment<accumulator, rows, columns, depth, Sum> sum, addend;
  load_matrix_sync(left, a, stride);
  load_matrix_sync(right, b, stride);
  load_matrix_sync(addend, c, stride, mem_col_major);
  fill_fragment(sum, 1);
  mma_sync(sum, left, right, sum);
  for (int i = 0; i < sum.num_elements; i++) sum.x[i] += addend.x[i];
  store_matrix_sync(d, sum, stride, mem_row_major);
}

template <int rows, int columns, int depth, class Input, class LayoutOfA, class LayoutOfB, class Stored, class Sum>
void checkProduct(const char* name) {
  Stored *a = matrix<Stored>(2), *b = matrix<Stored>(5);
  Sum *c = matrix<Sum>(7), *d = matrix<Sum>(0);
  multiply<rows, columns, depth, Input, LayoutOfA, LayoutOfB><<<1, 32>>>(a, b, c, d);
  int wrong = cudaDeviceSynchronize();
  const auto at = [](Stored* values, bool byRows, int row, int column) {
    return float(values[byRows ? row * stride + column : column * stride + row]);
  };
  for (int cell = 0; cell < rows * columns; cell++) {
    const int row = cell / columns, column = cell % columns;
    float sum = 1 + float(c[column * stride + row]);
    for (int k = 0; k < depth; k++) {
      sum +=
          at(a, std::is_same_v<LayoutOfA, row_major>, row, k) * at(b, std::is_same_v<LayoutOfB, row_major>, k, column);
    }
    wrong += sum != float(d[row * stride + column]);
  }
  printf("%s %d\n", name, wrong);
}

// The first warp feeds the second through two stages, and then both swap results across a barrier.
__global__ void relay(const int* values, int* sums) {
  __shared__ int stages[2][32], totals[64];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  const int lane = threadIdx.x % 32;
  if (threadIdx.x == 0) init(&barrier, 64);
  auto pipeline = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state, 32);
  totals[threadIdx.x] = 0;
  for (int round = 0; round < 7; round++) {
    if (threadIdx.x < 32) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&stages[round % 2][lane], values + round * 32 + lane, sizeof(int), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      totals[threadIdx.x] += stages[round % 2][31 - lane];
      pipeline.consumer_release();
    }
  }
  barrier.arrive_and_wait();
  if (threadIdx.x < 32) sums[lane] = totals[63 - lane];
}

int main() {
  checkProduct<16, 16, 16, half, row_major, col_major, half, float>("half");
  checkProduct<32, 8, 16, signed char, col_major, row_major, signed char, int>("bytes");
  checkProduct<16, 16, 8, precision::tf32, row_major, row_major, float, float>("tf32");
  checkProduct<8, 8, 4, double, col_major, col_major, double, double>("double");

  int *values = matrix<int>(4), *sums = matrix<int>(0);
  relay<<<1, 64>>>(values, sums);
  int wrong = cudaDeviceSynchronize();
  for (int i = 0; i < 7 * 32; i++) sums[i % 32] -= values[i];
  for (int lane = 0; lane < 32; lane++) wrong += sums[lane] != 0;
  printf("relay %d\n", wrong);
}
