// Execution spaces belong to a function, whichever of its declarations has them.
#include <cstdio>

__device__ int countBits(int);
int countBits(int x) { return __popc(x); }

int halve(int);
__device__ int halve(int x) { return x / 2; }

namespace shapes {
template <class T>
struct Row {
  T cells[2];
  __host__ __device__ explicit Row(T);
  __device__ ~Row();
  __device__ const T* last() const;
  __host__ __device__ T& operator[](int);
  template <int Factor>
  __device__ T scaled() const;
  T onlyHere() const;
};
}  // namespace shapes

template <class T>
shapes::Row<T>::Row(T first) : cells{first, first + 1} {}
template <class T>
shapes::Row<T>::~Row() { printf("destroyed in thread %u\n", threadIdx.x); }
template <class T>
const T* shapes::Row<T>::last() const { return cells + __popc(1); }
template <class T>
T& shapes::Row<T>::operator[](int i) { return cells[i]; }
template <class T>
template <int Factor>
T shapes::Row<T>::scaled() const { return Factor * cells[0]; }
template <class T>
__device__ T shapes::Row<T>::onlyHere() const { return cells[1]; }

template <class T>
__device__ int kindOf(T) { return 1; }
template int kindOf<int>(int);
template <>
int kindOf<float>(float) { return __popc(3); }

template <class T>
int sideOf(T) { return 10; }
template <>
__device__ int sideOf<char>(char) { return __popc(7); }

class Secret {
  int value = 9;
  friend int reveal(Secret);
};
__device__ int reveal(Secret secret) { return secret.value; }

struct Plain {
  __host__ Plain() = default;
  __device__ Plain(const Plain&) = default;
  int x = 6;
};

__global__ void show(Plain given) {
  shapes::Row<int> row(4);
  Plain made;
  printf("%d %d\n", countBits(255), halve(14));
  printf("%d %d %d %d\n", *row.last(), row[0], row.scaled<3>(), row.onlyHere());
  printf("%d %d %d\n", kindOf(0), kindOf(0.f), sideOf('a'));
  printf("%d %d\n", reveal(Secret()), made.x + given.x);
}

int main() {
  Plain first;
  Plain second = first;
  printf("host %d\n", sideOf(0));
  show<<<1, 1>>>(second);
  return cudaDeviceSynchronize();
}
