// A 16-bit floating-point type, its pair, and their functions. Included once for half and once for bfloat16, with:
//   __HIPTS_ONE and __HIPTS_TWO   the two types, and with _RAW their plain counterparts
//   __HIPTS_FORMAT                the format, from float16.h
//   __HIPTS_NAME(before, after)   a name with "half" or "bfloat16" in the middle

#define __HIPTS_ARITHMETIC __hipts::Float16Arithmetic<__HIPTS_FORMAT>

struct __align__(2) __HIPTS_ONE_RAW {
  unsigned short x;
};

struct __align__(4) __HIPTS_TWO_RAW {
  unsigned short x, y;
};

struct __align__(2) __HIPTS_ONE {
  // libcu++ reaches the bits by this name.
  unsigned short __x;

  __HIPTS_ONE() = default;
  constexpr __HIPTS_ANYWHERE __HIPTS_ONE(__HIPTS_ONE_RAW raw) : __x(raw.x) {}
  // Takes any of the built-in numbers.
  template <class Number, class = __hipts::IfNumber<Number>>
  __HIPTS_ANYWHERE __HIPTS_ONE(Number x) : __x(__hipts::toFloat16<__HIPTS_FORMAT>(__hipts::Rounding::rn, x)) {}

  __HIPTS_ANYWHERE operator float() const { return __HIPTS_FORMAT::toFloat(__x); }
  // These saturate, as in CUDA. By way of a float, the result would be cut from 32 bits.
  template <class Integer, class = typename __hipts::NarrowInteger<Integer>::type>
  __HIPTS_ANYWHERE operator Integer() const {
    return __hipts::toInteger<Integer>(__HIPTS_FORMAT::toFloat(__x));
  }
  __HIPTS_ANYWHERE operator __HIPTS_ONE_RAW() const { return {__x}; }
};

struct __align__(4) __HIPTS_TWO {
  __HIPTS_ONE x, y;

  __HIPTS_TWO() = default;
  constexpr __HIPTS_ANYWHERE __HIPTS_TWO(__HIPTS_ONE low, __HIPTS_ONE high) : x(low), y(high) {}
  constexpr __HIPTS_ANYWHERE __HIPTS_TWO(__HIPTS_TWO_RAW raw) : x(__HIPTS_ONE_RAW{raw.x}), y(__HIPTS_ONE_RAW{raw.y}) {}
#ifndef __HIPTS_ONLY_CUDA
  // AMD's pair holds one of clang's vectors, to which a number converts by filling both halves.
  template <class Number, class = __hipts::IfNumber<Number>>
  __HIPTS_ANYWHERE explicit __HIPTS_TWO(Number both) : x(both), y(both) {}
#endif
  __HIPTS_ANYWHERE operator __HIPTS_TWO_RAW() const { return {x.__x, y.__x}; }
};

// Bits.

__HIPTS_ANYWHERE __HIPTS_ONE __HIPTS_NAME(__ushort_as_, )(unsigned short bits) { return __HIPTS_ONE_RAW{bits}; }
__HIPTS_ANYWHERE __HIPTS_ONE __HIPTS_NAME(__short_as_, )(short bits) { return __hipts::bitCast<__HIPTS_ONE>(bits); }
__HIPTS_ANYWHERE unsigned short __HIPTS_NAME(__, _as_ushort)(__HIPTS_ONE a) { return a.__x; }
__HIPTS_ANYWHERE short __HIPTS_NAME(__, _as_short)(__HIPTS_ONE a) { return a.__x; }

// Conversions.

#define __HIPTS_FLOAT16_FROM(Number, prefix, suffix, mode)                                  \
  __HIPTS_ANYWHERE __HIPTS_ONE __HIPTS_NAME(prefix, suffix)(Number x) {                     \
    return __HIPTS_ONE_RAW{__hipts::toFloat16<__HIPTS_FORMAT>(__hipts::Rounding::mode, x)}; \
  }
#define __HIPTS_FLOAT16_INTEGER(Integer, name, mode, toWhole)                    \
  __HIPTS_FLOAT16_FROM(Integer, __##name##2, _##mode, mode)                      \
  __HIPTS_ANYWHERE Integer __HIPTS_NAME(__, 2##name##_##mode)(__HIPTS_ONE a) {   \
    return __hipts::wholeToInteger<Integer>(__HIPTS_FLOAT_FUNCTION(toWhole)(a)); \
  }
#define __HIPTS_FLOAT16_CONVERSIONS(mode, toWhole)               \
  __HIPTS_FLOAT16_FROM(float, __float2, _##mode, mode)           \
  __HIPTS_FLOAT16_INTEGER(short, short, mode, toWhole)           \
  __HIPTS_FLOAT16_INTEGER(unsigned short, ushort, mode, toWhole) \
  __HIPTS_FLOAT16_INTEGER(int, int, mode, toWhole)               \
  __HIPTS_FLOAT16_INTEGER(unsigned, uint, mode, toWhole)         \
  __HIPTS_FLOAT16_INTEGER(long long, ll, mode, toWhole)          \
  __HIPTS_FLOAT16_INTEGER(unsigned long long, ull, mode, toWhole)
#ifdef HIPTS_NVIDIA
#define __HIPTS_FLOAT_FUNCTION(name) name
#else
#define __HIPTS_FLOAT_FUNCTION(name) __builtin_##name
#endif
__HIPTS_FLOAT16_CONVERSIONS(rn, rintf)
__HIPTS_FLOAT16_CONVERSIONS(rz, truncf)
__HIPTS_FLOAT16_CONVERSIONS(rd, floorf)
__HIPTS_FLOAT16_CONVERSIONS(ru, ceilf)
__HIPTS_FLOAT16_FROM(float, __float2, , rn)
__HIPTS_FLOAT16_FROM(double, __double2, , rn)
__HIPTS_ANYWHERE float __HIPTS_NAME(__, 2float)(__HIPTS_ONE a) { return a; }

__HIPTS_ANYWHERE signed char __HIPTS_NAME(__, 2char_rz)(__HIPTS_ONE a) { return a; }
__HIPTS_ANYWHERE unsigned char __HIPTS_NAME(__, 2uchar_rz)(__HIPTS_ONE a) { return a; }

// Pairs.

__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(make_, 2)(__HIPTS_ONE x, __HIPTS_ONE y) { return {x, y}; }
__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(__halves2, 2)(__HIPTS_ONE x, __HIPTS_ONE y) { return {x, y}; }
__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(__float2, 2_rn)(float x) { return {x, x}; }
__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
__HIPTS_ANYWHERE float2 __HIPTS_NAME(__, 22float2)(__HIPTS_TWO a) { return make_float2(a.x, a.y); }
__HIPTS_ANYWHERE __HIPTS_ONE __HIPTS_NAME(__low2, )(__HIPTS_TWO a) { return a.x; }
__HIPTS_ANYWHERE __HIPTS_ONE __HIPTS_NAME(__high2, )(__HIPTS_TWO a) { return a.y; }
__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(__low2, 2)(__HIPTS_TWO a) { return {a.x, a.x}; }
__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(__high2, 2)(__HIPTS_TWO a) { return {a.y, a.y}; }
__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(__lows2, 2)(__HIPTS_TWO a, __HIPTS_TWO b) { return {a.x, b.x}; }
__HIPTS_ANYWHERE __HIPTS_TWO __HIPTS_NAME(__highs2, 2)(__HIPTS_TWO a, __HIPTS_TWO b) { return {a.y, b.y}; }
__HIPTS_ANYWHERE __HIPTS_TWO __lowhigh2highlow(__HIPTS_TWO a) { return {a.y, a.x}; }
__HIPTS_ANYWHERE float __low2float(__HIPTS_TWO a) { return a.x; }
__HIPTS_ANYWHERE float __high2float(__HIPTS_TWO a) { return a.y; }

// Arithmetic.

#define __HIPTS_WORD(pair) __hipts::bitCast<unsigned>(pair)
#define __HIPTS_PAIR(word) __hipts::bitCast<__HIPTS_TWO>(word)

__HIPTS_ANYWHERE __HIPTS_ONE __hneg(__HIPTS_ONE a) { return __HIPTS_NAME(__ushort_as_, )(a.__x ^ 0x8000); }
__HIPTS_ANYWHERE __HIPTS_TWO __hneg2(__HIPTS_TWO a) { return __HIPTS_PAIR(__HIPTS_WORD(a) ^ 0x80008000); }
__HIPTS_ANYWHERE __HIPTS_ONE __habs(__HIPTS_ONE a) { return __HIPTS_NAME(__ushort_as_, )(a.__x & 0x7fff); }
__HIPTS_ANYWHERE __HIPTS_TWO __habs2(__HIPTS_TWO a) { return __HIPTS_PAIR(__HIPTS_WORD(a) & 0x7fff7fff); }

namespace __hipts {
__HIPTS_ANYWHERE __HIPTS_ONE saturated(__HIPTS_ONE a) { return float(a) > 0 ? (float(a) < 1 ? float(a) : 1.0f) : 0.0f; }
__HIPTS_ANYWHERE __HIPTS_TWO saturated(__HIPTS_TWO a) { return {saturated(a.x), saturated(a.y)}; }
}  // namespace __hipts

#define __HIPTS_FLOAT16_OPERATOR(Type, op, value)                                   \
  __HIPTS_ANYWHERE Type operator op(const Type& a, const Type& b) { return value; } \
  __HIPTS_ANYWHERE Type& operator op##=(Type & a, const Type & b) { return a = value; }
#define __HIPTS_FLOAT16_BINARY(Type, name, op, value)                                         \
  __HIPTS_ANYWHERE Type name(Type a, Type b) { return value; }                                \
  __HIPTS_ANYWHERE Type name##_rn(Type a, Type b) { return name(a, b); }                      \
  __HIPTS_ANYWHERE Type name##_sat(Type a, Type b) { return __hipts::saturated(name(a, b)); } \
  __HIPTS_FLOAT16_OPERATOR(Type, op, name(a, b))
__HIPTS_FLOAT16_BINARY(__HIPTS_ONE, __hadd, +, __HIPTS_ONE_RAW{__HIPTS_ARITHMETIC::add(a.__x, b.__x)})
__HIPTS_FLOAT16_BINARY(__HIPTS_ONE, __hsub, -, __hadd(a, __hneg(b)))
__HIPTS_FLOAT16_BINARY(__HIPTS_ONE, __hmul, *, __HIPTS_ONE_RAW{__HIPTS_ARITHMETIC::multiply(a.__x, b.__x)})
__HIPTS_FLOAT16_BINARY(__HIPTS_TWO, __hadd2, +,
                       __HIPTS_PAIR(__HIPTS_ARITHMETIC::addPairs(__HIPTS_WORD(a), __HIPTS_WORD(b))))
__HIPTS_FLOAT16_BINARY(__HIPTS_TWO, __hsub2, -, __hadd2(a, __hneg2(b)))
__HIPTS_FLOAT16_BINARY(__HIPTS_TWO, __hmul2, *,
                       __HIPTS_PAIR(__HIPTS_ARITHMETIC::multiplyPairs(__HIPTS_WORD(a), __HIPTS_WORD(b))))

__HIPTS_ANYWHERE __HIPTS_ONE __hdiv(__HIPTS_ONE a, __HIPTS_ONE b) { return float(a) / float(b); }
__HIPTS_ANYWHERE __HIPTS_TWO __h2div(__HIPTS_TWO a, __HIPTS_TWO b) { return {__hdiv(a.x, b.x), __hdiv(a.y, b.y)}; }
__HIPTS_FLOAT16_OPERATOR(__HIPTS_ONE, /, __hdiv(a, b))
__HIPTS_FLOAT16_OPERATOR(__HIPTS_TWO, /, __h2div(a, b))

__HIPTS_ANYWHERE __HIPTS_ONE __hfma(__HIPTS_ONE a, __HIPTS_ONE b, __HIPTS_ONE c) {
  return __HIPTS_ONE_RAW{__HIPTS_ARITHMETIC::fuse(a.__x, b.__x, c.__x)};
}
__HIPTS_ANYWHERE __HIPTS_TWO __hfma2(__HIPTS_TWO a, __HIPTS_TWO b, __HIPTS_TWO c) {
  return __HIPTS_PAIR(__HIPTS_ARITHMETIC::fusePairs(__HIPTS_WORD(a), __HIPTS_WORD(b), __HIPTS_WORD(c)));
}
// a * b + c as complex numbers.
__HIPTS_ANYWHERE __HIPTS_TWO __hcmadd(__HIPTS_TWO a, __HIPTS_TWO b, __HIPTS_TWO c) {
  return __hfma2({__hneg(a.y), a.y}, {b.y, b.x}, __hfma2({a.x, a.x}, b, c));
}

// -0 is less than +0. A NaN loses, or in the _nan forms wins.
#define __HIPTS_FLOAT16_EXTREME(name, op, combineSigns)                                                           \
  __HIPTS_ANYWHERE __HIPTS_ONE name(__HIPTS_ONE a, __HIPTS_ONE b) {                                               \
    const float p = a, q = b;                                                                                     \
    return p == q ? __HIPTS_NAME(__ushort_as_, )(a.__x combineSigns b.__x) : p op q || q != q ? a : b;            \
  }                                                                                                               \
  __HIPTS_ANYWHERE __HIPTS_ONE name##_nan(__HIPTS_ONE a, __HIPTS_ONE b) {                                         \
    return __hisnan(a) || __hisnan(b) ? __HIPTS_NAME(__ushort_as_, )(__hipts::float16Nan) : name(a, b);           \
  }                                                                                                               \
  __HIPTS_ANYWHERE __HIPTS_TWO name##2(__HIPTS_TWO a, __HIPTS_TWO b) { return {name(a.x, b.x), name(a.y, b.y)}; } \
  __HIPTS_ANYWHERE __HIPTS_TWO name##2_nan(__HIPTS_TWO a, __HIPTS_TWO b) {                                        \
    return {name##_nan(a.x, b.x), name##_nan(a.y, b.y)};                                                          \
  }
__HIPTS_ANYWHERE bool __hisnan(__HIPTS_ONE a) { return __habs(a).__x > __HIPTS_FORMAT::infinity; }
__HIPTS_ANYWHERE int __hisinf(__HIPTS_ONE a) {
  return __habs(a).__x != __HIPTS_FORMAT::infinity ? 0 : a.__x >> 15 ? -1 : 1;
}
__HIPTS_ANYWHERE __HIPTS_TWO __hisnan2(__HIPTS_TWO a) { return {float(__hisnan(a.x)), float(__hisnan(a.y))}; }
__HIPTS_FLOAT16_EXTREME(__hmin, <, |)
__HIPTS_FLOAT16_EXTREME(__hmax, >, &)

#define __HIPTS_FLOAT16_DERIVED(Type, two, ...)                                                                        \
  __HIPTS_ANYWHERE Type __hfma##two##_sat(Type a, Type b, Type c) { return __hipts::saturated(__hfma##two(a, b, c)); } \
  __HIPTS_ANYWHERE Type __hfma##two##_relu(Type a, Type b, Type c) {                                                   \
    return __hmax##two##_nan(__hfma##two(a, b, c), Type());                                                            \
  }                                                                                                                    \
  __HIPTS_ANYWHERE Type operator+(const Type& a) { return a; }                                                         \
  __HIPTS_ANYWHERE Type operator-(const Type& a) { return __hneg##two(a); }                                            \
  __HIPTS_ANYWHERE Type& operator++(Type& a) { return a += Type(__VA_ARGS__); }                                        \
  __HIPTS_ANYWHERE Type& operator--(Type& a) { return a -= Type(__VA_ARGS__); }                                        \
  __HIPTS_ANYWHERE Type operator++(Type& a, int) {                                                                     \
    const Type before = a;                                                                                             \
    return ++a, before;                                                                                                \
  }                                                                                                                    \
  __HIPTS_ANYWHERE Type operator--(Type& a, int) {                                                                     \
    const Type before = a;                                                                                             \
    return --a, before;                                                                                                \
  }
__HIPTS_FLOAT16_DERIVED(__HIPTS_ONE, , 1.0f)
__HIPTS_FLOAT16_DERIVED(__HIPTS_TWO, 2, 1.0f, 1.0f)

// Comparisons. Those that end in u are also true when either side is NaN.

#define __HIPTS_FLOAT16_RELATION(name, holds)                                           \
  __HIPTS_ANYWHERE bool __h##name(__HIPTS_ONE a, __HIPTS_ONE b) {                       \
    const float p = a, q = b;                                                           \
    return holds;                                                                       \
  }                                                                                     \
  __HIPTS_ANYWHERE bool __hb##name##2(__HIPTS_TWO a, __HIPTS_TWO b) {                   \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                  \
  }                                                                                     \
  __HIPTS_ANYWHERE unsigned __h##name##2_mask(__HIPTS_TWO a, __HIPTS_TWO b) {           \
    return (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0); \
  }                                                                                     \
  __HIPTS_ANYWHERE __HIPTS_TWO __h##name##2(__HIPTS_TWO a, __HIPTS_TWO b) {             \
    return __HIPTS_PAIR(__h##name##2_mask(a, b) & __HIPTS_FORMAT::one * 0x10001u);      \
  }
#define __HIPTS_FLOAT16_COMPARISON(name, op, operatorName, holds)                                                   \
  __HIPTS_FLOAT16_RELATION(name, holds)                                                                             \
  __HIPTS_FLOAT16_RELATION(name##u, p != p || q != q || holds)                                                      \
  __HIPTS_ANYWHERE bool operator op(const __HIPTS_ONE& a, const __HIPTS_ONE& b) { return __h##operatorName(a, b); } \
  __HIPTS_ANYWHERE bool operator op(const __HIPTS_TWO& a, const __HIPTS_TWO& b) { return __hb##operatorName##2(a, b); }
__HIPTS_FLOAT16_COMPARISON(eq, ==, eq, p == q)
__HIPTS_FLOAT16_COMPARISON(ne, !=, neu, p<q || p> q)
__HIPTS_FLOAT16_COMPARISON(lt, <, lt, p < q)
__HIPTS_FLOAT16_COMPARISON(le, <=, le, p <= q)
__HIPTS_FLOAT16_COMPARISON(gt, >, gt, p > q)
__HIPTS_FLOAT16_COMPARISON(ge, >=, ge, p >= q)

// Math, in float.

#ifdef __HIPTS_KERNEL_LANGUAGE
#define __HIPTS_FLOAT16_MATH(name, function)                                       \
  __HIPTS_DEVICE __HIPTS_ONE h##name(__HIPTS_ONE a) { return function(float(a)); } \
  __HIPTS_DEVICE __HIPTS_TWO h2##name(__HIPTS_TWO a) { return {h##name(a.x), h##name(a.y)}; }
__HIPTS_FLOAT16_MATH(ceil, ceilf)
__HIPTS_FLOAT16_MATH(floor, floorf)
__HIPTS_FLOAT16_MATH(rint, rintf)
__HIPTS_FLOAT16_MATH(trunc, truncf)
__HIPTS_FLOAT16_MATH(rcp, 1 /)
__HIPTS_FLOAT16_MATH(sqrt, sqrtf)
__HIPTS_FLOAT16_MATH(rsqrt, rsqrtf)
__HIPTS_FLOAT16_MATH(exp, expf)
__HIPTS_FLOAT16_MATH(exp2, exp2f)
__HIPTS_FLOAT16_MATH(exp10, exp10f)
__HIPTS_FLOAT16_MATH(log, logf)
__HIPTS_FLOAT16_MATH(log2, log2f)
__HIPTS_FLOAT16_MATH(log10, log10f)
__HIPTS_FLOAT16_MATH(sin, sinf)
__HIPTS_FLOAT16_MATH(cos, cosf)
__HIPTS_FLOAT16_MATH(tanh, tanhf)
__HIPTS_FLOAT16_MATH(tanh_approx, tanhf)
#endif

#ifdef __HIPTS_ONLY_CUDA
__HIPTS_CUDA_SHUFFLES(__HIPTS_ONE)
__HIPTS_CUDA_SHUFFLES(__HIPTS_TWO)
__HIPTS_CUDA_ACCESSES(__HIPTS_ONE)
__HIPTS_CUDA_ACCESSES(__HIPTS_TWO)
#endif

#undef __HIPTS_ONE
#undef __HIPTS_TWO
#undef __HIPTS_ONE_RAW
#undef __HIPTS_TWO_RAW
#undef __HIPTS_FORMAT
#undef __HIPTS_NAME
