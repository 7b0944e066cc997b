// What nvcc takes with at most a warning. The overloads of `pick` show that a repair leaves the rest as it was.
#include <cstdio>

__device__ int pick(long) { return 1; }

struct Later;

template <class T>
__device__ int useLater(Later* all, const Later& one) {
  return all[1].value + (all + 1)->value + one.value + 1000 * pick(0);
}

struct Later {
  int value;
};

__device__ int pick(int) { return 2; }

template <class T>
struct Base {
  __device__ int twice(T x) { return 2 * x; }
};
template <class T>
struct Derived : Base<T> {
  __device__ int run(T x) { return twice(x); }
};

template <class T>
__device__ int lowBits(T value) { return (int)value & 15; }

__device__ [[nodiscard]] int lane() {
  unsigned result;
  asm("{ .reg .u32 %mine; mov.u32 %mine, %laneid; add.u32 %0, %mine, 1; }" : "=r"(result));
  return result;
}

struct Filled {
  int x = 5;
};
struct HostMade {
  int x;
  HostMade() {}
};

__shared__ Filled outside;

template <class T>
__device__ int throughShared() {
  __shared__ alignas(64) T first[2], second;
  first[1].x = 7;
  second.x = 8;
  auto sum = [] { return first[1].x + second.x; };
  return sum() + int(reinterpret_cast<size_t>(first) % 64) + int(sizeof first);
}

__global__ void show(int count) {
  Later all[2] = {{10}, {20}};
  printf("late %d %d\n", useLater<int>(all, all[0]), Derived<int>().run(4));

  alignas(16) char bytes[16] = {1, 2, 3, 4, 5, 6, 7, 8};
  void* place = bytes;
  const void* end = place + 6;
  place += 3;
  printf("bytes %d %d\n", *(char*)place, *(const char*)(end - 1));
  printf("bits %d %d %u\n", lowBits(bytes + 5), lowBits(19.5f), reinterpret_cast<unsigned>(bytes + 2) % 16);

  outside.x = 3;
  printf("shared %d %d %d\n", throughShared<Filled>(), throughShared<HostMade>(), outside.x);

#pragma unroll
  int sum = lane();
#pragma unroll -1
  for (int i = 0; i < count; i++) sum += i;
  printf("sum %d, mask %x\n", sum, (1u << 32) - 1);
}

int main(int count, char**) {
  int zeros[count + 2] = {0};
  printf("%s\n", R"(first
#define KEPT 1)");
  show<<<{1}, {1}, {}, {}>>>(4 + zeros[2]);
  return cudaDeviceSynchronize();
}
