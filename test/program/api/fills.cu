// Every function that sets memory to a value.
#include <string>

#include "values.h"

static cudaStream_t stream;
static char* memory;
static CUdeviceptr address;

// The 16 bytes, which are then set back to dots.
static std::string take() {
  std::string text(16, ' ');
  OK(cudaMemcpy(&text[0], memory, 16, cudaMemcpyDeviceToHost));
  OK(cudaMemset(memory, '.', 16));
  return text;
}

#define FILLS(call, expected) \
  do {                        \
    OK(call);                 \
    TRUE(take() == expected); \
  } while (0)

static const unsigned short ab = 'a' | 'b' << 8;
static const unsigned abcd = ab | 'c' << 16 | 'd' << 24;

static void lines() {
  FILLS(cudaMemset(memory + 1, 0x100 + 'x', 2), ".xx.............");
  FILLS(cuMemsetD8(address + 1, 'x', 3), ".xxx............");
  FILLS(cuMemsetD8Async(address + 15, 'x', 1, stream), "...............x");
  FILLS(cuMemsetD16(address + 2, ab, 2), "..abab..........");
  FILLS(cuMemsetD16Async(address, ab, 1, stream), "ab..............");
  FILLS(cuMemsetD32Async(address + 4, abcd, 2, stream), "....abcdabcd....");
  EQUAL(cuMemsetD16(address + 1, ab, 1), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemsetD32(address + 2, abcd, 1), CUDA_ERROR_INVALID_VALUE);
  EQUAL(cuMemsetD32(address, abcd, 5), CUDA_ERROR_INVALID_VALUE);
  OK(cudaMemset(nullptr, 0, 0));
}

static void rows() {
  FILLS(cudaMemset2D(memory, 8, 'x', 3, 2), "xxx.....xxx.....");
  FILLS(cudaMemset2DAsync(memory + 1, 4, 'x', 1, 3, stream), ".x...x...x......");
  FILLS(cuMemsetD2D8(address, 8, 'x', 1, 2), "x.......x.......");
  FILLS(cuMemsetD2D8Async(address, 4, 'x', 2, 2, stream), "xx..xx..........");
  FILLS(cuMemsetD2D16(address, 8, ab, 2, 2), "abab....abab....");
  FILLS(cuMemsetD2D16Async(address + 2, 4, ab, 1, 2, stream), "..ab..ab........");
  FILLS(cuMemsetD2D32(address, 8, abcd, 1, 2), "abcd....abcd....");
  FILLS(cuMemsetD2D32Async(address + 4, 8, abcd, 1, 2, stream), "....abcd....abcd");
  FILLS(cudaMemset2D(memory, 2, 'x', 3, 1), "xxx.............");
  EQUAL(cudaMemset2D(memory, 2, 'x', 3, 2), cudaErrorInvalidValue);
  EQUAL(cudaMemset2D(memory, 8, 'x', 3, 3), cudaErrorInvalidValue);
  EQUAL(cuMemsetD2D32(address, 6, abcd, 1, 2), CUDA_ERROR_INVALID_VALUE);
}

static void boxes() {
  const cudaPitchedPtr volume = make_cudaPitchedPtr(memory, 4, 4, 2);
  FILLS(cudaMemset3D(volume, 'x', make_cudaExtent(2, 1, 2)), "xx......xx......");
  FILLS(cudaMemset3DAsync(volume, 'x', make_cudaExtent(1, 2, 2), stream), "x...x...x...x...");
  FILLS(cudaMemset3D(volume, 'x', make_cudaExtent(1, 0, 2)), "................");
  EQUAL(cudaMemset3D(volume, 'x', make_cudaExtent(1, 2, 3)), cudaErrorInvalidValue);
}

int main() {
  OK(cudaStreamCreate(&stream));
  OK(cudaMalloc(&memory, 16));
  address = (CUdeviceptr)memory;
  take();
  lines();
  rows();
  boxes();
  return finish();
}
