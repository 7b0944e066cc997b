// OpenCL's vector types, and how a function of scalars is applied to each of a vector's components.
#pragma once

#include "../device.h"

namespace __hipts::opencl {

template <class Element, int width>
using Vector = Element __attribute__((ext_vector_type(width)));

template <class Type>
struct Shape {
  using Element = Type;
  static constexpr int width = 1;
};
template <class Component, int count>
struct Shape<Vector<Component, count>> {
  using Element = Component;
  static constexpr int width = count;
};
template <class Pointee>
struct Shape<Pointee*> : Shape<Pointee> {};

template <class Type>
using ElementOf = typename Shape<Type>::Element;
template <class Type>
constexpr int widthOf = Shape<Type>::width;

// A scalar beside vectors stands for each component, and a pointer to a vector for a pointer to each.
template <class Value>
__HIPTS_DEVICE auto component(Value value, int index) {
  if constexpr (widthOf<Value> == 1) {
    return value;
  } else if constexpr (__is_pointer(Value)) {
    return reinterpret_cast<ElementOf<Value>*>(value) + index;
  } else {
    return ElementOf<Value>(value[index]);
  }
}

template <class Index, Index... indices>
struct Indices {
  template <class Function>
  static __HIPTS_DEVICE auto gather(Function make) {
    using Element = decltype(make(0));
    if constexpr (sizeof...(indices) == 1) {
      return make(0);
    } else if constexpr (__is_same(Element, bool)) {
      // In a vector, true has every bit set.
      return Vector<int, sizeof...(indices)>{-int(make(indices))...};
    } else {
      return Vector<Element, sizeof...(indices)>{make(indices)...};
    }
  }

  template <class Function>
  static __HIPTS_DEVICE void visit(Function act) {
    (act(indices), ...);
  }
};

template <int width>
using Components = __make_integer_seq<Indices, int, width>;

template <class Function, class... Values>
__HIPTS_DEVICE auto each(Function function, Values... values) {
  constexpr int width = [] {
    int widest = 1;
    ((widest = widthOf<Values> > widest ? widthOf<Values> : widest), ...);
    return widest;
  }();
  return Components<width>::gather([=](int index) { return function(component(values, index)...); });
}

// Narrows a result to the type that OpenCL gives it, so that the functions need not undo C++'s promotions.
template <class Result, class Value>
__HIPTS_DEVICE Result resultAs(Value value) {
  if constexpr (widthOf<Result> == 1) {
    return Result(value);
  } else {
    return __builtin_convertvector(value, Result);
  }
}

}  // namespace __hipts::opencl

// Defines `name` for scalars and vectors, from a generic lambda on scalars.
#define __HIPTS_EACH(name, ...)                \
  template <class... Values>                   \
  __HIPTS_DEVICE auto name(Values... values) { \
    return each(__VA_ARGS__, values...);       \
  }
