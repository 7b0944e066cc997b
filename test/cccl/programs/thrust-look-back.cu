// Thrust's algorithms in which a block waits for the blocks before it: a radix sort, a scan and a selection.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

#include "common.h"

struct IsOdd {
  __host__ __device__ bool operator()(int x) const { return x % 2; }
};

int main() {
  std::vector<int> host = randomInts(40009, 1 << 15), expected(host.size());
  thrust::device_vector<int> values(host.begin(), host.end()), out(host.size());
  const auto downloaded = [&](size_t count) { return download(out.data().get(), count); };

  thrust::inclusive_scan(values.begin(), values.end(), out.begin());
  std::partial_sum(host.begin(), host.end(), expected.begin());
  report("inclusive_scan", downloaded(host.size()), expected);

  const size_t count = thrust::copy_if(values.begin(), values.end(), out.begin(), IsOdd()) - out.begin();
  expected.erase(std::copy_if(host.begin(), host.end(), expected.begin(), IsOdd()), expected.end());
  report("copy_if", downloaded(count), expected);

  out = values;
  thrust::sort(out.begin(), out.end());
  std::sort(host.begin(), host.end());
  report("sort", downloaded(host.size()), host);
}
