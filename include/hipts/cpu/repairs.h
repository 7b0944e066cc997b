// What src/toolkit/dialect writes into a source that nvcc accepts and clang does not. A repair of a template holds for
// all of its instances, so each function here leaves alone the values that need none.
#pragma once

#include "../base.h"

namespace __hipts {

// Holds `__shared__` variables whose constructors and destructors must not run.
template <class Variables>
union Unconstructed {
  Variables value;
  __host__ __device__ Unconstructed() {}
  __host__ __device__ ~Unconstructed() {}
};

// What follows a value of this type and a comma is checked only when the template that holds it is instantiated.
template <class Dependent>
using DependentVoid = typename Select<true, void, Dependent>::type;

template <class Value>
struct IsAddress {
  static constexpr bool value = __is_pointer(__decay(Value));
};

// The operand of a cast to an integer type that may be narrower than a pointer.
template <class Value>
__HIPTS_ANYWHERE decltype(auto) addressAsInteger(Value&& value) {
  if constexpr (IsAddress<Value>::value) {
    return reinterpret_cast<unsigned long>(+value);
  } else {
    return static_cast<Value&&>(value);
  }
}

// A pointer to void that moves in bytes, as in GNU C++. `Stored` is a reference if the operand was an lvalue.
template <class Stored>
struct BytePointer {
  using Pointer = __decay(Stored);
  Stored pointer;

  __HIPTS_ANYWHERE char* bytes() const { return static_cast<char*>(const_cast<void*>(pointer)); }
  __HIPTS_ANYWHERE Pointer operator+(long count) const { return bytes() + count; }
  __HIPTS_ANYWHERE Pointer operator-(long count) const { return bytes() - count; }
  template <class Other>
  __HIPTS_ANYWHERE long operator-(BytePointer<Other> other) const {
    return bytes() - other.bytes();
  }
  friend __HIPTS_ANYWHERE Pointer operator+(long count, BytePointer self) { return self + count; }
  __HIPTS_ANYWHERE Stored operator+=(long count) const { return pointer = *this + count; }
  __HIPTS_ANYWHERE Stored operator-=(long count) const { return pointer = *this - count; }
};

template <class Value>
__HIPTS_ANYWHERE decltype(auto) countingBytes(Value&& value) {
  if constexpr (IsAddress<Value>::value && __is_void(__remove_pointer(__decay(Value)))) {
    return BytePointer<Value>{value};
  } else {
    return static_cast<Value&&>(value);
  }
}

}  // namespace __hipts
