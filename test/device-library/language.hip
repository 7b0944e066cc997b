// Real C++ in a kernel, with both vendors' spellings and the usual standard headers.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>

#include <cuda_runtime.h>
#include <hip/hip_runtime.h>

struct Affine {
  std::int16_t scale;
  double offset;
  __device__ double operator()(int x) const { return scale * x + offset; }
};

static_assert(offsetof(Affine, offset) == 8 && sizeof(float3) == 12 && alignof(float4) == 16 && alignof(uchar2) == 2);
static_assert(std::is_same_v<std::decay_t<const int&>, int> &&
              std::is_same<std::make_unsigned_t<int>, unsigned>::value);
static_assert(std::is_signed_v<float> && !std::is_signed_v<Affine> && std::is_trivially_copyable_v<Affine>);
static_assert(std::numeric_limits<int>::min() == INT32_MIN && std::numeric_limits<std::uint64_t>::max() == UINT64_MAX);
static_assert(std::numeric_limits<float>::infinity() > FLT_MAX &&
              std::numeric_limits<double>::epsilon() == DBL_EPSILON);
static_assert(HIP_VERSION_MAJOR >= 6 && CUDART_VERSION >= 12000);

template <class Number>
class Accumulator {
 public:
  template <class... Terms>
  __device__ Accumulator& add(Terms&&... terms) {
    ((total_ += std::forward<Terms>(terms)), ...);
    return *this;
  }
  __device__ Number total() const { return total_; }

 private:
  Number total_{};
};

template <class Number, std::enable_if_t<std::is_integral<Number>::value, int> = 0>
__host__ __device__ __forceinline__ constexpr Number twice(Number x) {
  return 2 * x;
}

template <std::size_t... Indices>
__device__ int sumOfIndices(std::index_sequence<Indices...>) {
  return (Indices + ...);
}

#ifndef HIPTS_AMD
// A program's own operators and atomics take the place of the built-in ones.
__device__ float2 operator*(float2 a, float2 b) { return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
template <class Pair, std::enable_if_t<std::is_same_v<Pair, float2>, int> = 0>
__device__ Pair operator+(const Pair& a, const decltype(Pair::x)& b) {
  return {a.x + b, a.y};
}
__device__ float atomicMax(float*, float) { return 42; }
#endif

__constant__ int primes[] = {2, 3, 5, 7};

extern "C" __global__ void __launch_bounds__(64) language(Affine affine, double* out) {
  __shared__ int fixed[64];
  HIP_DYNAMIC_SHARED(int, dynamic)
  const int t = hipThreadIdx_x;
  const dim3 size = blockDim;
  fixed[t] = t;
  dynamic[t] = primes[t % 4];
  __syncthreads();
  if (t != 5) return;

  const auto put = [&out](auto value) { *out++ = value; };
  put(affine(fixed[size.x - 1]) + dynamic[3]);
  put(Accumulator<long long>().add(t, 2u, twice(short(t))).total());
  put(sumOfIndices(std::make_index_sequence<5>()));

  std::array<int, 3> numbers = {t, 1, 9};
  numbers = {numbers.back(), numbers[1], std::move(numbers[0])};
  auto [least, most] = std::make_pair(std::min(numbers[0], numbers[2]), std::max({numbers[0], numbers[1], 3}));
  for (int factor : {2, 3}) least *= factor;
  put(least + most + std::clamp(t, 0, 2));

  put(std::sqrt(t * 5) + std::floor(t / 2.0f) + std::abs(-t) + std::fmax(t, 0.5) + std::isnan(NAN));
  put(std::lround(std::pow(2, t) + std::exp(std::log(float(t)))));

  float copy = 0;
  const std::uint32_t bits = 0x40400000;
  std::memcpy(&copy, &bits, sizeof copy);
  put(copy);

  float4 vector = make_float4(1, 2, 3, t) * 2.0f + make_float4(1, 1, 1, 1);
  vector -= -vector;
  put(vector.x + vector.w);
  put((make_int3(t, 2, 3) % 3 == make_int3(2, 2, 0)) + 2 * (make_uchar2(t, 1) != make_uchar2(t, 1)));

#ifndef HIPTS_AMD
  const float2 complex = make_float2(1, t) * make_float2(0, 1) + 2;
  put(complex.x * 10 + complex.y + atomicMax(&copy, 0));
#endif
}
