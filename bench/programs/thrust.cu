// Thrust's algorithms beside the C++ library's, on 4 million random integers. Prints the least milliseconds, as JSON.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

template <class Work>
void measure(double& least, Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  least = std::min(least, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
}

struct Times {
  double thrust = 1e9, standard = 1e9;
};

bool areEqual(const thrust::device_vector<unsigned>& onDevice, const std::vector<unsigned>& expected) {
  std::vector<unsigned> got(onDevice.size());
  thrust::copy(onDevice.begin(), onDevice.end(), got.begin());
  return got == expected;
}

// Each algorithm runs once for a start-to-result time, or with any argument, often enough to be timed itself.
int main(int argumentCount, char**) {
  const int count = 4'000'000, rounds = argumentCount > 1 ? 9 : 1;
  std::vector<unsigned> input(count), expected(count);
  std::generate(input.begin(), input.end(), std::mt19937());
  const thrust::device_vector<unsigned> in(input.begin(), input.end());
  thrust::device_vector<unsigned> out(count);
  Times reduce, scan, sort;
  for (int round = 0; round < rounds; round++) {
    unsigned sum, expectedSum;
    measure(reduce.thrust, [&] { sum = thrust::reduce(in.begin(), in.end()); });
    measure(reduce.standard, [&] { expectedSum = std::reduce(input.begin(), input.end()); });
    if (sum != expectedSum) return 1;

    measure(scan.thrust, [&] { thrust::inclusive_scan(in.begin(), in.end(), out.begin()); });
    measure(scan.standard, [&] { std::inclusive_scan(input.begin(), input.end(), expected.begin()); });
    if (!areEqual(out, expected)) return 2;

    out = in;
    expected = input;
    measure(sort.thrust, [&] { thrust::sort(out.begin(), out.end()); });
    measure(sort.standard, [&] { std::sort(expected.begin(), expected.end()); });
    if (!areEqual(out, expected)) return 3;
  }
  printf(R"({"reduce": [%g, %g], "scan": [%g, %g], "sort": [%g, %g]})", reduce.thrust, reduce.standard, scan.thrust,
         scan.standard, sort.thrust, sort.standard);
}
