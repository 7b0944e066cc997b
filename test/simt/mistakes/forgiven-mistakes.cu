// Code that C++ leaves undefined, and that does what its author meant when nvcc builds it.
#include <climits>
#include <cstdio>

__device__ int seen[16];
__managed__ long long results[32];
__managed__ int resultCount;
__device__ void keep(long long value) { results[resultCount++] = value; }

__device__ int nextRandom(int* seed) {
  *seed = *seed * 1103515245 + 12345;
  return *seed / 65536 % 32768;
}

__global__ void signedOverflow(int most, int least) {
  int seed = threadIdx.x + 3;
  const int hash = seed * 1103515245 + 12345;
  keep(hash < 0), keep(hash % 100), keep(hash / 7), keep(hash >> 16), keep(abs(hash) % 10), keep(hash),
      keep(float(hash));
  for (int round = 0; round < 4; round++) keep(nextRandom(&seed));
  int bucket = hash % 13;
  if (bucket < 0) bucket += 13;
  seen[bucket] = 1;
  keep(bucket), keep(abs(least)), keep(least / (most - INT_MAX - 1));
}

__global__ void divisionByZero(int value, int zero) {
  int sum = 0, count = 0;
  for (int at = 0; at < zero; at++) sum += seen[at], count++;
  int mean = sum / count;
  if (count == 0) mean = -7;
  keep(mean);
  int divisor = 0;
  if (value > 100) divisor = seen[3], seen[4] = 1;
  seen[5] = value / divisor;
  keep(divisor), keep(value / zero), keep(__clz(zero)), keep(__builtin_clz(zero) == 32);
}

enum Side { left, right };
struct Node {
  int value;
  __device__ int valueOr(int otherwise) { return this ? value : otherwise; }
};
__device__ int valueOr(int& value, int otherwise) { return &value ? value : otherwise; }

// The flags hold the bytes 2 and 255.
__global__ void valuesOutOfRange(bool* flags, Side* side, Node* none) {
  keep(flags[0] ? 5 : 7), keep(!flags[0]), keep(flags[1] ? 5 : 7), keep(flags[0] && flags[1]),
      keep(flags[0] + flags[1]);
  keep(*side > right), keep(*side == left ? 1 : *side == right ? 2 : 3);
  keep(none->valueOr(-1)), keep(valueOr(*(int*)none, -2));
}

struct Counted {
  int copies;
  __device__ Counted(int start) : copies(start) {}
  __device__ Counted(const Counted& other) : copies(other.copies + 1) {}
  __device__ Counted& operator=(const Counted& other) { copies = other.copies + 1; }
};
__device__ Counted returnsNoObject(int value) { keep(value); }
__device__ float4 returnsNoVector(int value) { keep(value + 1); }
__device__ bool returnsNothingAfterLoop(int count) {
  for (int at = 0; at < count; at++) keep(at);
}
#define DEFINE_IN_ONE_PLACE(name) \
  __device__ int name(int value) { keep(value + 2); }
DEFINE_IN_ONE_PLACE(fromMacro)

__global__ void missingReturns(int value) {
  returnsNoObject(value), returnsNoVector(value), fromMacro(value);
  if (returnsNothingAfterLoop(value)) seen[0]++;
  Counted first(1), second(value);
  first = second;
  keep(first.copies);
  [&](int given) -> int {
    if (given > 100) return 1;
    keep(given + 3);
  }(value);
}

__global__ void uninitialised(int count) {
  int never, choice, some[4], onlyFirst, bestAt;
  float best;
  if (never)
    seen[1] = 1;
  else
    seen[2] = 1;
  switch (choice) {
    case 1: seen[3] = 1; break;
    case 2: seen[4] = 2;
  }
  if (some[1] > 0) seen[5] = 1;
  if (threadIdx.x == 0) onlyFirst = seen[15] + 9;
  keep(__shfl_sync(1, onlyFirst, 0));
  for (int at = 0; at < count; at++) {
    if (at == 0 || at * (4 - at) > best) best = at * (4 - at), bestAt = at;
  }
  keep(bestAt);
}

struct Header {
  int length, data[1];
};

__global__ void pastMembers(Header* header, int two) {
  header->data[two] = 5;
  keep(header->data[two]);
  struct {
    int first[2], second[2];
  } halves = {{1, 2}, {3, 4}};
  const float3 point = {6, 7, 8};
  keep(halves.first[two]), keep((&point.x)[two]);
  int square[2][2] = {{1, 2}, {3, 4}}, sum = 0;
  for (int at = 0; at < 4; at++) sum += square[0][at];
  keep(sum);
}

// A write just past one of these reaches the next, and never an earlier one.
__global__ void sharedNeighbours(int zero) {
  __shared__ int count, first[64], second[64], last[3];
  __shared__ double wide[2];
  count = first[zero] = second[zero] = last[zero] = wide[zero] = 1;
  const long long places[] = {(long long)&count, (long long)first, (long long)second, (long long)last, (long long)wide};
  keep(places[0] < places[1]), keep(places[2] - places[1]), keep(places[3] - places[2]), keep(places[3] < places[4]);
}

int show(const char* title) {
  printf("%s, %s:", title, cudaGetErrorName(cudaDeviceSynchronize()));
  for (int at = 0; at < resultCount; at++) printf(" %lld", results[at]);
  printf("\n");
  return resultCount = 0;
}

int main() {
  int* memory;
  cudaMallocManaged(&memory, 64);
  memory[0] = 0xff02, memory[1] = 7;
  signedOverflow<<<1, 1>>>(INT_MAX, INT_MIN), show("signed overflow");
  divisionByZero<<<1, 1>>>(7, 0), show("division by zero");
  valuesOutOfRange<<<1, 1>>>((bool*)memory, (Side*)memory + 1, nullptr), show("values out of range");
  missingReturns<<<1, 1>>>(2), show("missing returns");
  uninitialised<<<1, 1>>>(4), show("uninitialised");
  pastMembers<<<1, 1>>>((Header*)memory, 2), show("past members");
  sharedNeighbours<<<1, 1>>>(0), show("shared neighbours");
}
