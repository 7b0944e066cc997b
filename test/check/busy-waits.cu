// Launches one kernel for so long that the checker builds and loads its vector code, among calls that wait for other
// things.
#include <chrono>
#include <cstdio>

enum { COUNT = 16384 };

__global__ void fill(int* data, int value) { data[blockIdx.x * blockDim.x + threadIdx.x] = value; }

int main() {
  int *data, wrong = 0;
  cudaMalloc(&data, COUNT * sizeof(int));
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  for (int round = 1; std::chrono::steady_clock::now() < end; round++) {
    fill<<<COUNT / 256, 256>>>(data, round);
    int last = 0;
    wrong += cudaMemcpy(&last, data + COUNT - 1, sizeof last, cudaMemcpyDeviceToHost) != cudaSuccess || last != round;
  }
  printf("%d wrong\n", wrong);
}
