// The C++ contender of the GPU rows, on the driver API, which is the fastest way to launch.
// It answers the same questions as gpu-launch.bench.js and gpu-copy.bench.js put to hipts.
#include <cuda.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

#include "../kernels/launches.hip"

namespace {

constexpr int maxLaunches = 10000;
CUfunction kernels[4];
CUstream stream;
CUdeviceptr out;
int base = 0;

void require(bool condition, const char* what) {
  if (condition) return;
  std::cerr << "Failed: " << what << '\n';
  exit(1);
}
#define CHECK(call) require((call) == 0, #call)

template <typename Work>
double microsecondsOf(Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

void launch(CUfunction kernel, int index, unsigned grid = 1, unsigned block = 1) {
  float scale = 3;
  void* args[] = {&out, &index, &base, &scale};
  CHECK(cuLaunchKernel(kernel, grid, 1, 1, block, 1, 1, 0, stream, args, nullptr));
}

void launchBurst(int count, int kinds) {
  base++;
  for (int index = 0; index < count; index++) launch(kernels[index % kinds], index * (maxLaunches / count));
}

/// `extraOf` gives what a launch's shape adds to its result.
template <typename Extra>
void checkResults(int count, Extra extraOf) {
  std::vector<int> results(maxLaunches);
  CHECK(cuMemcpyDtoH(results.data(), out, results.size() * sizeof(int)));
  for (int index = 0; index < count; index++) {
    const int place = index * (maxLaunches / count);
    require(results[place] == base + 3 * place + extraOf(index), "a launch's result");
  }
}

int noExtra(int) { return 0; }

/// The median, over `repeats` runs of `work`, of the microseconds for each of its `count` launches.
template <typename Work, typename Extra>
double timeLaunches(int count, int repeats, Work work, Extra extraOf) {
  std::vector<double> times;
  for (int repeat = 0; repeat < repeats; repeat++) {
    times.push_back(microsecondsOf([&] {
      work();
      CHECK(cuStreamSynchronize(stream));
    }));
  }
  checkResults(count, extraOf);
  std::sort(times.begin(), times.end());
  return times[repeats / 2] / count;
}

double burst(int count, int repeats, int kinds) {
  return timeLaunches(count, repeats, [=] { launchBurst(count, kinds); }, noExtra);
}

double changing(int count, int repeats, bool changesBlock) {
  auto gridOf = [](int index) { return 1 + (base + index) % 31; };
  auto blockOf = [=](int index) { return changesBlock ? 1 + (base + index) % 29 : 1; };
  auto work = [=] {
    base++;
    for (int index = 0; index < count; index++) {
      launch(kernels[3], index * (maxLaunches / count), gridOf(index), blockOf(index));
    }
  };
  return timeLaunches(count, repeats, work, [=](int index) { return gridOf(index) + 100 * blockOf(index); });
}

/// Captures a burst as one graph, and launches that `replays` times before each wait.
double replay(int count, int repeats, int kinds, int replays) {
  CUgraph graph;
  CUgraphExec executable;
  CHECK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  launchBurst(count, kinds);
  CHECK(cuStreamEndCapture(stream, &graph));
  CHECK(cuGraphInstantiate(&executable, graph, 0));
  auto replayAll = [&] {
    for (int each = 0; each < replays; each++) CHECK(cuGraphLaunch(executable, stream));
  };
  // The first launch uploads the graph.
  timeLaunches(count, 1, replayAll, noExtra);
  double time = timeLaunches(count, repeats, replayAll, noExtra);
  CHECK(cuGraphExecDestroy(executable));
  CHECK(cuGraphDestroy(graph));
  return time / replays;
}

/// Gigabytes a second, between the device and host memory that has been touched.
double copy(size_t bytes, bool isUpload, bool isPinned) {
  char* source = nullptr;
  if (isPinned)
    CHECK(cuMemAllocHost(reinterpret_cast<void**>(&source), 2 * bytes));
  else
    source = new char[2 * bytes];
  char* target = source + bytes;
  memset(source, 7, bytes);
  memset(target, 0, bytes);
  CUdeviceptr device;
  CHECK(cuMemAlloc(&device, bytes));
  double upload = microsecondsOf([&] {
    CHECK(cuMemcpyHtoD(device, source, bytes));
    CHECK(cuCtxSynchronize());
  });
  double download = microsecondsOf([&] { CHECK(cuMemcpyDtoH(target, device, bytes)); });
  require(memcmp(source, target, bytes) == 0, "a copy's result");
  CHECK(cuMemFree(device));
  if (isPinned)
    CHECK(cuMemFreeHost(source));
  else
    delete[] source;
  return bytes / (isUpload ? upload : download) / 1000;
}

int nextNumber() {
  int number;
  std::cin >> number;
  return number;
}

double answer(const std::string& question) {
  const int size = nextNumber();
  if (question == "upload" || question == "download") return copy(size, question == "upload", false);
  if (question == "pinned-upload" || question == "pinned-download")
    return copy(size, question == "pinned-upload", true);
  const int repeats = nextNumber(), variant = nextNumber();
  if (question == "burst") return burst(size, repeats, variant);
  if (question == "changing") return changing(size, repeats, variant);
  if (question == "graph") return replay(size, repeats, variant, 1);
  return replay(size, repeats, 1, variant);
}

}  // namespace

int main() {
  int index = 0;
  for (auto kernel : {storeSum, storeSumAgain, storeSumOnceMore, storeWithShape}) {
    CHECK(cudaGetFuncBySymbol(&kernels[index++], reinterpret_cast<const void*>(kernel)));
  }
  CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  CHECK(cuMemAlloc(&out, maxLaunches * sizeof(int)));
  for (std::string question; std::cin >> question;) std::cout << answer(question) << std::endl;
}
