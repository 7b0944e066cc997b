// nvcc: --extended-lambda
// A call to the wrong side only draws a warning, so a program that never makes it is right.
#include <cstdio>
#include <string>
#include <vector>

static __constant__ int weights[2];
static __device__ int unreadByKernels;

int logged(int x) { return std::to_string(x).size(); }

template <class Label>
struct Named {
  Label label;
};

struct Counter {
  int* total;
  __host__ __device__ ~Counter() { *total += 100; }
};

template <class Label>
__host__ __device__ int lengthOf(bool isWanted) {
  if (!isWanted) return 1;
  Named<Label> named;
  return named.label.size();
}

__host__ __device__ int checked(int x) { return x < 0 ? logged(x) : x * weights[1]; }

template <class Store>
struct Table {
  Store store;
  __host__ __device__ int first() const;
};
template <class Store>
__host__ __device__ int Table<Store>::first() const { return store[0]; }
template struct Table<std::vector<int>>;

struct OnDevice {
  __device__ int operator[](int) const { return 20 + threadIdx.x; }
};

template <class Source>
__host__ __device__ int readIf(bool isWanted, Source source) { return isWanted ? source[0] : -1; }

inline __device__ int unused(int x) { return logged(x); }
__device__ short narrow(int x) { return x; }

template <class Body>
__global__ void run(Body body) { body(); }

__global__ void show(int zero) {
  int total = 0;
  { Named<Counter> counted{{&total}}; }
  decltype(logged(0)) sum = lengthOf<std::string>(zero) + checked(zero + 2);
  printf("device %d %d %d %d\n", sum, total, Table<OnDevice>().first(), readIf(true, OnDevice()));
}

int main(int count, char**) {
  const int given[] = {3, 5};
  int back = 0;
  cudaMemcpyToSymbol(weights, given, sizeof given);
  cudaMemcpyToSymbol(unreadByKernels, given, sizeof(int));
  cudaMemcpyFromSymbol(&back, unreadByKernels, sizeof back);
  printf("host %d %d %d\n", back, checked(-12), Table<std::vector<int>>{{8}}.first());
  printf("host %d %d\n", readIf(count > 5, OnDevice()), int(sizeof(narrow(0))));
  show<<<1, 1>>>(count - 1);
  run<<<1, 1>>>([=] __host__ __device__() { printf("lambda %d\n", count > 5 ? logged(count) : 0); });
  return cudaDeviceSynchronize();
}
