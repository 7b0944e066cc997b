// CUDA's warp matrix functions, on the CPU.
//
// CUDA leaves open which lane holds which element. Here a lane holds one row of A, one column of B, and a run of
// elements in its row of the accumulator.
#pragma once

#include "../bfloat16.h"
#include "../half.h"

#ifdef __HIPTS_KERNEL_LANGUAGE
static_assert(HIPTS_WARP_SIZE == 32, "WMMA needs warps of 32 lanes");

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct fragment {
  using element_type = Element;
  using storage_element_type = Element;
  static constexpr int num_elements = __is_same(Use, accumulator) ? Rows * Columns / 32 : Depth;
  static constexpr int num_storage_elements = num_elements;
  Element x[num_elements];
};

template <class Use, int Rows, int Columns, int Depth, class Layout>
struct fragment<Use, Rows, Columns, Depth, precision::tf32, Layout>
    : fragment<Use, Rows, Columns, Depth, float, Layout> {};

// Ten bits of fraction, with ties away from zero.
__HIPTS_DEVICE float __float_to_tf32(float value) {
  return value == value ? __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffu) : value;
}

namespace __detail {
template <int Rows, int Columns>
__HIPTS_DEVICE unsigned firstColumn() {
  return __HIPTS_EXTENSION(__lane_id)() / Rows * (Rows * Columns / 32);
}

template <int Rows, int Columns>
__HIPTS_DEVICE size_t accumulatorIndex(int element, size_t stride, layout_t layout) {
  const size_t row = __HIPTS_EXTENSION(__lane_id)() % Rows, column = firstColumn<Rows, Columns>() + element;
  return layout == mem_row_major ? row * stride + column : column * stride + row;
}

// The type in which products are summed.
template <class Element>
struct Widened {
  using type = float;
};
template <>
struct Widened<double> {
  using type = double;
};
template <>
struct Widened<int> {
  using type = int;
};

// A float is an input only as tf32, whose lowest bits do not count.
template <class Sum, class Element>
__HIPTS_DEVICE Sum factor(Element value) {
  if constexpr (__is_same(Element, float)) return __uint_as_float(__float_as_uint(value) & ~0x1fffu);
  return static_cast<Sum>(value);
}
}  // namespace __detail

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
__HIPTS_DEVICE void fill_fragment(
    fragment<Use, Rows, Columns, Depth, Element, Layout>& target,
    const typename fragment<Use, Rows, Columns, Depth, Element, Layout>::element_type& value) {
#pragma unroll
  for (int i = 0; i < target.num_elements; i++) target.x[i] = value;
}

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout, class Stored>
__HIPTS_DEVICE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Element, Layout>& target, const Stored* from,
                                     unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "loading an accumulator needs a layout");
  constexpr bool isA = __is_same(Use, matrix_a);
  const size_t line = __HIPTS_EXTENSION(__lane_id)() % (isA ? Rows : Columns);
  __syncwarp();
  if constexpr (isA == __is_same(Layout, row_major)) {
    __builtin_memcpy(static_cast<void*>(target.x), __builtin_assume_aligned(from + line * stride, 4), sizeof target.x);
  } else {
#pragma unroll
    for (int i = 0; i < Depth; i++) target.x[i] = from[i * size_t(stride) + line];
  }
  __syncwarp();
}

template <int Rows, int Columns, int Depth, class Element>
__HIPTS_DEVICE void load_matrix_sync(fragment<accumulator, Rows, Columns, Depth, Element>& target, const Element* from,
                                     unsigned stride, layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < target.num_elements; i++)
    target.x[i] = from[__detail::accumulatorIndex<Rows, Columns>(i, stride, layout)];
  __syncwarp();
}

template <int Rows, int Columns, int Depth, class Element>
__HIPTS_DEVICE void store_matrix_sync(Element* to, const fragment<accumulator, Rows, Columns, Depth, Element>& source,
                                      unsigned stride, layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < source.num_elements; i++)
    to[__detail::accumulatorIndex<Rows, Columns>(i, stride, layout)] = source.x[i];
  __syncwarp();
}

// The loop over a lane's results stays rolled, for the sake of build time. Rotating them keeps every index constant.
template <int Rows, int Columns, int Depth, class Result, class A, class B, class Addend>
__HIPTS_DEVICE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result>& d, const A& a, const B& b,
                             const fragment<accumulator, Rows, Columns, Depth, Addend>& c) {
  using Sum = typename __detail::Widened<Addend>::type;
  constexpr int count = Rows * Columns / 32;
  Sum row[Depth], column[Depth], sums[count];
#pragma unroll
  for (int k = 0; k < Depth; k++) row[k] = __detail::factor<Sum>(a.x[k]), column[k] = __detail::factor<Sum>(b.x[k]);
#pragma unroll
  for (int i = 0; i < count; i++) sums[i] = static_cast<Sum>(c.x[i]);
#pragma nounroll
  for (int turn = 0; turn < count; turn++) {
    const int owner = __detail::firstColumn<Rows, Columns>() + turn;
    Sum sum = sums[0];
#pragma unroll
    for (int k = 0; k < Depth; k++) sum += row[k] * __shfl_sync(~0u, column[k], owner);
#pragma unroll
    for (int i = 1; i < count; i++) sums[i - 1] = sums[i];
    sums[count - 1] = sum;
  }
#pragma unroll
  for (int i = 0; i < count; i++) d.x[i] = static_cast<Result>(sums[i]);
}

}  // namespace nvcuda::wmma
#endif
