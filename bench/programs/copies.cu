// Prints, as JSON, the best rate in GB/s of copying 256 MiB to the device, from it, and with memcpy.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <vector>

constexpr size_t bytes = 256 << 20;

template <class Copy>
void keepBestRate(double& best, Copy copy) {
  const auto start = std::chrono::steady_clock::now();
  copy();
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  best = std::max(best, bytes / taken.count());
}

int main() {
  std::vector<char> first(bytes, 1), second(bytes, 2);
  char* device;
  cudaMalloc(&device, bytes);
  double in = 0, out = 0, plain = 0;
  for (int round = 0; round < 8; round++) {
    keepBestRate(in, [&] { cudaMemcpy(device, first.data(), bytes, cudaMemcpyHostToDevice); });
    keepBestRate(out, [&] { cudaMemcpy(second.data(), device, bytes, cudaMemcpyDeviceToHost); });
    keepBestRate(plain, [&] { memcpy(first.data(), second.data(), bytes); });
  }
  printf("{\"in\": %f, \"out\": %f, \"memcpy\": %f}\n", in, out, plain);
  return first.back() != 1 || cudaGetLastError();
}
