// Prints, as JSON, the microseconds that HIP calls take: the least mean of several batches.
#include <algorithm>
#include <chrono>
#include <cstdio>

__global__ void store(int* to, int value) {
  if (blockIdx.x == 0) *to = value;
}

__global__ void spin(volatile int* flags) {
  flags[1] = 1;
  while (!flags[0]) {
  }
}

// A batch ends when its work has.
template <class Call, class Finish>
double microsecondsOf(Call call, Finish finish) {
  constexpr int calls = 2000;
  double least = 1e9;
  for (int batch = 0; batch < 20; batch++) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++) call(i);
    finish();
    const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
    least = std::min(least, taken.count() / calls);
  }
  return least;
}

int main() {
  cudaStream_t stream;
  volatile int* flags;
  int *word, lanes, copy;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMallocHost((void**)&flags, 2 * sizeof(int));
  cudaMalloc(&word, sizeof *word);
  flags[0] = flags[1] = 0;
  // The runtime answers this call. Some others, such as a repeated query, never leave the calling thread.
  const auto ask = [&](int) { cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0); };
  const auto launch = [&](int value) { store<<<1, 1, 0, stream>>>(word, value); };
  const auto wait = [&] { cudaStreamSynchronize(stream); };
  const auto nothing = [] {};

  printf("{\"idle\": %f", microsecondsOf(ask, nothing));
  printf(", \"launchAndWait\": %f", microsecondsOf([&](int value) { launch(value), wait(); }, nothing));
  printf(", \"repeatedLaunch\": %f", microsecondsOf(launch, wait));
  printf(", \"changingGrid\": %f", microsecondsOf([&](int i) { store<<<1 + i % 3, 1, 0, stream>>>(word, i); }, wait));
  printf(", \"copy\": %f", microsecondsOf([&](int) { cudaMemcpy(&copy, word, 4, cudaMemcpyDeviceToHost); }, nothing));
  spin<<<1, 1, 0, stream>>>(flags);
  while (!flags[1]) cudaStreamQuery(stream);
  printf(", \"busy\": %f}\n", microsecondsOf(ask, nothing));
  flags[0] = 1;
  return cudaDeviceSynchronize();
}
