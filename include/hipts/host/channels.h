// Works out the format of a texel from its C++ type.
#pragma once

namespace __hipts {

struct Channels {
  int bits, count;
  // Numbered as both vendors number the kinds of channel.
  enum { Signed, Unsigned, Float, None } kind;
};

template <class _Scalar>
Channels channelsOfScalars(int _count) {
  const bool _isFloat = _Scalar(0.5) != 0, _isSigned = _Scalar(-1) < _Scalar(1);
  return {int(8 * sizeof(_Scalar)), _count,
          _isFloat    ? Channels::Float
          : _isSigned ? Channels::Signed
                      : Channels::Unsigned};
}

// The second argument ranks these: a vector, then a scalar, then anything else.
template <class _Vector, class _Scalar = decltype(_Vector::x), class = typename EnableIf<!__is_class(_Scalar)>::type>
Channels channelsOf(_Vector*, int) {
  return channelsOfScalars<_Scalar>(sizeof(_Vector) / sizeof(_Scalar));
}
template <class _Scalar, class = typename EnableIf<!__is_class(_Scalar) && !__is_union(_Scalar)>::type>
Channels channelsOf(_Scalar*, long) {
  return channelsOfScalars<_Scalar>(1);
}
inline Channels channelsOf(...) { return {0, 0, Channels::None}; }

}  // namespace __hipts
