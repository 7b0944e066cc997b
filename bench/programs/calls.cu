// Prints, as JSON, the microseconds that HIP calls take: the least mean of several batches.
#include <algorithm>
#include <chrono>
#include <cstdio>

__global__ void empty() {}
__global__ void spin(volatile int* flags) {
  flags[1] = 1;
  while (!flags[0]) {
  }
}

template <class Call>
double microsecondsOf(Call call) {
  constexpr int calls = 2000;
  double least = 1e9;
  for (int batch = 0; batch < 10; batch++) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++) call();
    const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count() / calls);
  }
  return least;
}

int main() {
  cudaStream_t stream;
  volatile int* flags;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMallocHost((void**)&flags, 2 * sizeof(int));
  flags[0] = flags[1] = 0;
  // The event loop answers this call. Some others, such as a repeated query, never leave the calling thread.
  int lanes;
  const auto ask = [&] { cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0); };

  const double idle = microsecondsOf(ask);
  const double launch = microsecondsOf([=] {
    empty<<<1, 1, 0, stream>>>();
    cudaStreamSynchronize(stream);
  });
  spin<<<1, 1, 0, stream>>>(flags);
  while (!flags[1]) cudaStreamQuery(stream);
  const double busy = microsecondsOf(ask);
  flags[0] = 1;
  printf("{\"idle\": %f, \"busy\": %f, \"launch\": %f}\n", idle, busy, launch);
  return cudaDeviceSynchronize();
}
