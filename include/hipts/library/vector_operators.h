// HIP's element-wise operators on the vector types. They are templates, so that a program's own operators win.
#pragma once

#include "../base.h"

namespace __hipts {

#ifdef HIPTS_NVIDIA
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1444  // CUDA 13 deprecates double4 and its kin.
#endif

// Empty for a type that is not one of the vectors.
template <class Vector>
struct VectorTraits {};

template <class Vector, class Element, int Length>
struct VectorOf {
  using Self = Vector;
  using Scalar = Element;
  static constexpr int length = Length;
};

#define __HIPTS_VECTOR_TRAIT(Vector, length) \
  template <>                                \
  struct VectorTraits<Vector> : VectorOf<Vector, decltype(Vector::x), length> {};
#define __HIPTS_VECTOR_TRAITS(name) \
  __HIPTS_VECTOR_TRAIT(name##1, 1)  \
  __HIPTS_VECTOR_TRAIT(name##2, 2) __HIPTS_VECTOR_TRAIT(name##3, 3) __HIPTS_VECTOR_TRAIT(name##4, 4)
__HIPTS_VECTOR_TRAITS(char)
__HIPTS_VECTOR_TRAITS(uchar)
__HIPTS_VECTOR_TRAITS(short)
__HIPTS_VECTOR_TRAITS(ushort)
__HIPTS_VECTOR_TRAITS(int)
__HIPTS_VECTOR_TRAITS(uint)
__HIPTS_VECTOR_TRAITS(long)
__HIPTS_VECTOR_TRAITS(ulong)
__HIPTS_VECTOR_TRAITS(longlong)
__HIPTS_VECTOR_TRAITS(ulonglong)
__HIPTS_VECTOR_TRAITS(float)
__HIPTS_VECTOR_TRAITS(double)
#ifdef HIPTS_NVIDIA
#pragma nv_diagnostic pop
#endif

template <class Vector>
using ScalarOf = typename VectorTraits<Vector>::Scalar;
template <class Left, class Right = Left>
using SameVector = typename EnableIf<IsSame<Left, Right>::value, typename VectorTraits<Left>::Self>::type;

// A scalar beside a vector. Taking it costs a conversion, so a program's own templates win too.
template <class Scalar>
struct Operand {
  Scalar value;
  __HIPTS_ANYWHERE Operand(Scalar scalar) : value(scalar) {}
};

template <int Length>
struct Elements;
#define __HIPTS_ELEMENTS(length, ...)                                                       \
  template <>                                                                               \
  struct Elements<length> {                                                                 \
    template <class Vector, class Operation>                                                \
    static __HIPTS_ANYWHERE Vector zip(const Vector& a, const Vector& b, Operation apply) { \
      return Vector{__VA_ARGS__};                                                           \
    }                                                                                       \
  };
__HIPTS_ELEMENTS(1, apply(a.x, b.x))
__HIPTS_ELEMENTS(2, apply(a.x, b.x), apply(a.y, b.y))
__HIPTS_ELEMENTS(3, apply(a.x, b.x), apply(a.y, b.y), apply(a.z, b.z))
__HIPTS_ELEMENTS(4, apply(a.x, b.x), apply(a.y, b.y), apply(a.z, b.z), apply(a.w, b.w))

}  // namespace __hipts

// CUDA has none of these.
#ifndef __HIPTS_ONLY_CUDA

// `expression` gives an element from `p` and `q`, the elements of `left` and `right`.
#define __HIPTS_ZIP(left, right, expression)                                                                    \
  __hipts::Elements<__hipts::VectorTraits<Vector>::length>::zip(                                                \
      left, right, [&](__hipts::ScalarOf<Vector> p, __hipts::ScalarOf<Vector> q) -> __hipts::ScalarOf<Vector> { \
        return (void)p, (void)q, expression;                                                                    \
      })

#define __HIPTS_VECTOR_OPERATOR(op)                                                                     \
  template <class Vector, class Other>                                                                  \
  __HIPTS_ANYWHERE __hipts::SameVector<Vector, Other> operator op(const Vector & a, const Other & b) {  \
    return __HIPTS_ZIP(a, b, p op q);                                                                   \
  }                                                                                                     \
  template <class Vector>                                                                               \
  __HIPTS_ANYWHERE Vector operator op(const Vector& a, __hipts::Operand<__hipts::ScalarOf<Vector>> b) { \
    return __HIPTS_ZIP(a, a, p op b.value);                                                             \
  }                                                                                                     \
  template <class Vector>                                                                               \
  __HIPTS_ANYWHERE Vector operator op(__hipts::Operand<__hipts::ScalarOf<Vector>> a, const Vector& b) { \
    return __HIPTS_ZIP(b, b, a.value op q);                                                             \
  }                                                                                                     \
  template <class Vector, class Other>                                                                  \
  __HIPTS_ANYWHERE __hipts::SameVector<Vector, Other>& operator op##=(Vector & a, const Other & b) {    \
    return a = a op b;                                                                                  \
  }                                                                                                     \
  template <class Vector>                                                                               \
  __HIPTS_ANYWHERE Vector& operator op##=(Vector & a, __hipts::Operand<__hipts::ScalarOf<Vector>> b) {  \
    return a = a op b.value;                                                                            \
  }
__HIPTS_VECTOR_OPERATOR(+)
__HIPTS_VECTOR_OPERATOR(-)
__HIPTS_VECTOR_OPERATOR(*)
__HIPTS_VECTOR_OPERATOR(/)
__HIPTS_VECTOR_OPERATOR(%)
__HIPTS_VECTOR_OPERATOR(&)
__HIPTS_VECTOR_OPERATOR(|)
__HIPTS_VECTOR_OPERATOR(^)
__HIPTS_VECTOR_OPERATOR(<<)
__HIPTS_VECTOR_OPERATOR(>>)

#define __HIPTS_VECTOR_UNARY(op)                                               \
  template <class Vector>                                                      \
  __HIPTS_ANYWHERE __hipts::SameVector<Vector> operator op(const Vector & a) { \
    return __HIPTS_ZIP(a, a, op p);                                            \
  }
__HIPTS_VECTOR_UNARY(-)
__HIPTS_VECTOR_UNARY(~)

#define __HIPTS_VECTOR_STEP(op, assignment)                                   \
  template <class Vector>                                                     \
  __HIPTS_ANYWHERE __hipts::SameVector<Vector>& operator op(Vector & a) {     \
    return a assignment 1;                                                    \
  }                                                                           \
  template <class Vector>                                                     \
  __HIPTS_ANYWHERE __hipts::SameVector<Vector> operator op(Vector & a, int) { \
    Vector before = a;                                                        \
    op a;                                                                     \
    return before;                                                            \
  }
__HIPTS_VECTOR_STEP(++, +=)
__HIPTS_VECTOR_STEP(--, -=)

template <class Vector, class Other, class = __hipts::SameVector<Vector, Other>>
__HIPTS_ANYWHERE bool operator==(const Vector& a, const Other& b) {
  bool equal = true;
  __HIPTS_ZIP(a, b, equal &= p == q);
  return equal;
}

template <class Vector, class Other, class = __hipts::SameVector<Vector, Other>>
__HIPTS_ANYWHERE bool operator!=(const Vector& a, const Other& b) {
  return !(a == b);
}
#endif
