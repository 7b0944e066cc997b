// Expression templates over small matrices, with the standard containers in host code, as a numerical library has.
#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

template <class Derived>
struct Expression {
  __host__ __device__ const Derived& self() const { return static_cast<const Derived&>(*this); }
};

template <class Number, int Size>
struct Matrix : Expression<Matrix<Number, Size>> {
  static constexpr int size = Size;
  Number elements[Size * Size];

  template <int Row, int Column>
  __host__ __device__ Number at() const {
    return elements[Row * Size + Column];
  }

  template <class Source, int... Indices>
  __host__ __device__ void assign(const Source& source, std::integer_sequence<int, Indices...>) {
    ((elements[Indices] = source.template at<Indices / Size, Indices % Size>()), ...);
  }
};

template <class Left, class Right>
struct Sum : Expression<Sum<Left, Right>> {
  static constexpr int size = Left::size;
  const Left& left;
  const Right& right;

  template <int Row, int Column>
  __host__ __device__ auto at() const {
    return left.template at<Row, Column>() + right.template at<Row, Column>();
  }
};

template <class Left, class Right>
struct Product : Expression<Product<Left, Right>> {
  static constexpr int size = Left::size;
  const Left& left;
  const Right& right;

  template <int Row, int Column, int... Steps>
  __host__ __device__ auto dot(std::integer_sequence<int, Steps...>) const {
    return ((left.template at<Row, Steps>() * right.template at<Steps, Column>()) + ...);
  }
  template <int Row, int Column>
  __host__ __device__ auto at() const {
    return dot<Row, Column>(std::make_integer_sequence<int, size>());
  }
};

template <class Left, class Right>
__host__ __device__ Sum<Left, Right> operator+(const Expression<Left>& left, const Expression<Right>& right) {
  return {{}, left.self(), right.self()};
}
template <class Left, class Right>
__host__ __device__ Product<Left, Right> operator*(const Expression<Left>& left, const Expression<Right>& right) {
  return {{}, left.self(), right.self()};
}

template <class Number, int Size>
__global__ void combine(Matrix<Number, Size>* matrices) {
  const Matrix<Number, Size> first = matrices[2 * threadIdx.x], second = matrices[2 * threadIdx.x + 1];
  matrices[2 * threadIdx.x].assign(first * second + second * first + first,
                                   std::make_integer_sequence<int, Size * Size>());
}

using Tests = std::map<std::string, std::function<bool()>>;

template <class Number, int Size>
bool combinesOnes() {
  std::vector<Matrix<Number, Size>> matrices(64);
  for (auto& matrix : matrices) std::fill_n(matrix.elements, Size * Size, Number(1));
  const size_t bytes = matrices.size() * sizeof matrices[0];
  Matrix<Number, Size>* address;
  cudaMalloc(&address, bytes);
  const std::shared_ptr<Matrix<Number, Size>> memory(address, cudaFree);
  cudaMemcpy(address, matrices.data(), bytes, cudaMemcpyHostToDevice);
  combine<<<1, 32>>>(address);
  cudaMemcpy(matrices.data(), address, bytes, cudaMemcpyDeviceToHost);
  return matrices[0].elements[0] == 2 * Size + 1;
}

template <class Number, int... Sizes>
void add(Tests& tests, const std::string& name) {
  (tests.emplace(name + std::to_string(Sizes), combinesOnes<Number, Sizes>), ...);
}

int main() {
  Tests tests;
  add<int, 2, 3, 4, 5>(tests, "int");
  add<float, 2, 3, 4, 5>(tests, "float");
  add<double, 2, 3, 4, 5>(tests, "double");
  return !std::all_of(tests.begin(), tests.end(), [](const auto& test) { return test.second(); });
}
