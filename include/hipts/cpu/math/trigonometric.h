// The trigonometric functions and their inverses.
#pragma once

#include "wide.h"

namespace __hipts {
namespace math {

// (sin(r) - r) / r^3 and (cos(r) - 1) / r^2 in terms of r^2, for |r| a little past pi / 4.
__HIPTS_ANYWHERE float sinTail(float square) {
  return polynomial(square, -0.000195064087f, 0.00833209977f, -0.166666538f);
}
__HIPTS_ANYWHERE double sinTail(double square) {
  return longPolynomial(square, 1.5896711381270617e-10, -2.5050757210134133e-08, 2.755731369057326e-06,
                        -0.000198412698298211, 0.008333333333322462, -0.16666666666666632);
}
__HIPTS_ANYWHERE float cosTail(float square) {
  return polynomial(square, 2.44306648e-05f, -0.00138873013f, 0.0416666456f, -0.5f);
}
__HIPTS_ANYWHERE double cosTail(double square) {
  const double rest = longPolynomial(square, -1.1359928228999841e-11, 2.0875729197376016e-09, -2.75573144006508e-07,
                                     2.480158728967098e-05, -0.0013888888888874474, 0.0416666666666666);
  return fma(rest, square, -0.5);
}

// `rest` radians past a whole number of quarter turns.
template <class Real>
struct Angle {
  Real rest;
  Bits<Real> quarters;
};

// Multiplies by as many bits of 2 / pi as a large x needs, piece by piece, dropping whole turns as they appear.
template <class Real>
__HIPTS_ANYWHERE Angle<Real> reduceLargeAngle(Real x) {
  // They sum to 2^200 * 2 / pi; the scale keeps the last from underflowing.
  static constexpr double pieces[] = {
      0x1.45f306dc9c883p+199,  -0x1.6b01ec5417056p+145, -0x1.6447e493ad4cep+91,  0x1.e21c820ff28b2p+37,
      -0x1.508510ea79237p-18,  0x1.b8e909374b802p-74,   -0x1.b6d115f62e6dep-128, -0x1.80f10a71a76b3p-183,
      0x1.cfba208d7d4bbp-238,  -0x1.2edec598e3f65p-294, -0x1.741037d8cdc54p-349, 0x1.cc1a99cfa4e42p-403,
      0x1.7e2ef7e4a0ec8p-458,  -0x1.da00087e99fc0p-518, -0x1.0d0ee74a5f593p-572, 0x1.f6d367ecf27cbp-628,
      0x1.36e9e8c7ecd3dp-685,  -0x1.00ae9456c229cp-739, -0x1.41a0e84c2f8c6p-796, -0x1.0eb5ada2b2809p-853,
      -0x1.0277039517bd5p-907, 0x1.98237e3db5d60p-967,  -0x1.e6087beca1794p-1021};
  constexpr int count = sizeof x == 4 ? 4 : sizeof pieces / sizeof *pieces;
  Wide<double> fraction = {0, 0};
  double quarters = 0;
#pragma nounroll
  for (int i = 0; i < 2 * count; i++) {
    const Wide<double> product = exactProduct(x * 0x1p-200, pieces[i / 2]);
    const double part = i % 2 ? product.low : product.high, whole = rint(part);
    fraction = fraction + Wide<double>{part - whole, 0};
    const double carry = rint(fraction.high);
    fraction = orderedSum(fraction.high - carry, fraction.low);
    quarters += fma(floor(whole / 4), -4.0, whole) + carry;
  }
  return {Real((fraction * pi<double>()).rounded() / 2), Bits<Real>(nearestToProduct(quarters, 1).integer)};
}

template <class Real>
__HIPTS_ANYWHERE Angle<Real> reduceAngle(Real x) {
  constexpr bool isFloat = sizeof x == 4;
  // pi / 2 in three parts. All are positive, so that a zero keeps its sign.
  constexpr Real first = isFloat ? 0x1.921fb4p0 : 0x1.921fb54442d18p0;
  constexpr Real second = isFloat ? 0x1.4442dp-24 : 0x1.1a62633145c06p-54;
  constexpr Real third = isFloat ? 0x1.84698ap-48 : 0x1.c1cd129024e09p-107;
  const Nearest<Real> n = nearestToProduct(x, M_2_PI);
  Angle<Real> angle = {fma(n.value, -third, fma(n.value, -second, fma(n.value, -first, x))), Bits<Real>(n.integer)};
  if (__builtin_expect(fabs(x) > Real(isFloat ? 0x1p17 : 0x1p31), false)) angle = reduceLargeAngle(x);
  return angle;
}

template <class Real>
struct SineAndCosine {
  Real sine, cosine;

  __HIPTS_ANYWHERE void store(Real* toSine, Real* toCosine) const { *toSine = sine, *toCosine = cosine; }

  __HIPTS_ANYWHERE SineAndCosine turned(Bits<Real> quarters) const {
    constexpr int toSign = 8 * sizeof(Real) - 2;
    return {fromBits(bitsOf(quarters & 1 ? cosine : sine) ^ (quarters & 2) << toSign),
            fromBits(bitsOf(quarters & 1 ? sine : cosine) ^ ((quarters + 1) & 2) << toSign)};
  }
};

template <class Real>
__HIPTS_ANYWHERE SineAndCosine<Real> sincos(Real x) {
  const Angle<Real> angle = reduceAngle(x);
  const Real r = angle.rest, square = r * r;
  // Adding zero turns a cube of -0 into +0, so that the sine of -0 is -0.
  const Real sine = fma(fma(r, square, Real(0)), sinTail(square), r);
  return SineAndCosine<Real>{sine, fma(square, cosTail(square), Real(1))}.turned(angle.quarters);
}

template <class Real>
__HIPTS_ANYWHERE SineAndCosine<Real> sincospi(Real x) {
  const Real halfTurns = fma(rint(x / 2), Real(-2), x);
  const Nearest<Real> n = nearestToProduct(halfTurns, 2);
  const Wide<Real> r = pi<Real>() * fma(n.value, Real(-0.5), halfTurns);
  const Real square = r.high * r.high;
  const Real sine = r.high + fma(r.high * square, sinTail(square), r.low);
  const Real cosine = 1 + fma(square, cosTail(square), -r.high * r.low);
  const SineAndCosine<Real> result = SineAndCosine<Real>{sine, cosine}.turned(n.integer);
  return {result.sine == 0 ? copysign(Real(0), x) : result.sine, result.cosine + 0};
}

// With an absolute error of about 2^-22 in the first turn, and more beyond.
__HIPTS_ANYWHERE SineAndCosine<float> fastSincos(float x) {
  const float halfTurns = x * float(M_1_PI), r = halfTurns - rint(halfTurns), square = r * r;
  const uint32_t sign = uint32_t(nearestToProduct(halfTurns, 1).integer) << 31;
  // sin(pi r) / r and (cos(pi r) - 1) / r^2 in terms of r^2, for |r| <= 1/2.
  const float sine = r * polynomial(square, 0.0805257559f, -0.599750817f, 2.55031133f, -5.16772223f, 3.14159274f);
  const float cosine = fma(square, polynomial(square, 0.220012814f, -1.3320632f, 4.05844736f, -4.93479538f), 1.0f);
  return {fromBits(bitsOf(sine) ^ sign), fromBits(bitsOf(cosine) ^ sign)};
}

template <class Real>
__HIPTS_ANYWHERE Real tan(Real x) {
  const Angle<Real> angle = reduceAngle(x);
  const Real r = angle.rest, square = r * r;
  const Wide<Real> sine = orderedSum(r, r * square * sinTail(square));
  const Wide<Real> cosine = orderedSum(Real(1), square * cosTail(square));
  const bool odd = angle.quarters & 1;
  return x == 0 ? x : ((odd ? -cosine : sine) / (odd ? sine : cosine)).rounded();
}

// (atan(r) - r) / r^3 in terms of r^2, for |r| <= 1.
__HIPTS_ANYWHERE float atanTail(float square) {
  return polynomial(square, 0.00298074749f, -0.0166062545f, 0.043595273f, -0.0758422911f, 0.106807329f, -0.14214696f,
                    0.199942037f, -0.333331704f);
}
__HIPTS_ANYWHERE double atanTail(double square) {
  return polynomial(square, 1.352054617434174e-05, -0.0001551482972019959, 0.00084529550660522, -0.0029250361195849806,
                    0.007275590420013751, -0.01401403840714873, 0.022107417613420055, -0.030005508940914815,
                    0.036707366592752456, -0.04222466297693374, 0.04723608727601962, -0.05253908539608891,
                    0.058806183486244966, -0.06666419870409264, 0.07692281864200098, -0.0909090718611521,
                    0.11111111018091963, -0.14285714282984796, 0.19999999999959442, -0.33333333333333126);
}

// halves * pi / 2 - angle
template <class Real>
__HIPTS_ANYWHERE Real complement(int halves, Real angle) {
  return pi<Real>().high * halves / 2 - (angle - pi<Real>().low * halves / 2);
}

template <class Real>
__HIPTS_ANYWHERE Real atan2(Real y, Real x) {
  const bool steep = fabs(y) > fabs(x);
  Real ratio = fabs(steep ? x : y) / fabs(steep ? y : x);
  ratio = fabs(x) == fabs(y) ? Real(x != 0) : ratio;
  const Real square = ratio * ratio, angle = fma(ratio * square, atanTail(square), ratio);
  const Real acute = steep ? complement(1, angle) : angle;
  return copysign(signbit(x) ? complement(2, acute) : acute, y);
}

__HIPTS_ANYWHERE float atan(float x) { return math::atan2(x, 1.0f); }

// Turns the point (1, |x|) back by none, one or two eighths of a turn, after which its slope is at most 1/2.
__HIPTS_ANYWHERE double atan(double x) {
  // The clamp keeps infinity from being multiplied by zero.
  const double size = clamp(fabs(x), -infinity, 0x1p100);
  // These are in proportion to the sine and cosine of the turn. With 1 for 2, LLVM would make slow conversions of them.
  const double sine = fabs(x) > 0.5 ? 2.0 : 0.0, cosine = fabs(x) < 2 ? 2.0 : 0.0;
  const double r = fma(cosine, size, -sine) / fma(sine, size, cosine), square = r * r, sixteenths = sine + 2 - cosine;
  // (atan(r) - r) / r^3 in terms of r^2, for |r| <= 1/2.
  const double tail =
      longPolynomial(square, 0.010117198741354234, -0.027435484245472867, 0.041865399956033604, -0.05122019494878236,
                     0.05858302259552967, -0.06663811156602407, 0.07692073970699767, -0.09090896248856421,
                     0.11111110659820309, -0.1428571427639064, 0.1999999999990317, -0.3333333333333298);
  const double angle = r + fma(r * square, tail, sixteenths * (pi<double>().low / 8));
  return copysign(fma(sixteenths, pi<double>().high / 8, angle), x);
}

// (asin(r) - r) / r^3 in terms of r^2, for |r| <= 0.57.
__HIPTS_ANYWHERE float asinTail(float square) {
  return polynomial(square, 0.0490526259f, 0.00537899183f, 0.0344476253f, 0.044169452f, 0.0750248358f, 0.16666624f);
}
__HIPTS_ANYWHERE double asinTail(double square) {
  return polynomial(square, 0.06438410546498455, -0.08656635267035968, 0.07800858483986584, -0.026957134215986042,
                    0.019421993079053027, 0.0072802915331476, 0.01194775492566762, 0.013920052968244969,
                    0.017356302905479345, 0.022371969820289238, 0.03038195094401702, 0.04464285701195197,
                    0.07500000000130823, 0.16666666666666227);
}

// Where `steep`, acos |x|; elsewhere asin |x|.
template <class Real>
__HIPTS_ANYWHERE Real nearerArc(Real x, bool steep) {
  const Real square = steep ? (1 - fabs(x)) / 2 : x * x, r = steep ? sqrt(square) : fabs(x);
  return fma(r * square, asinTail(square), r) * (steep ? 2 : 1);
}

template <class Real>
__HIPTS_ANYWHERE Real asin(Real x) {
  const bool steep = fabs(x) > Real(0.57);
  const Real arc = nearerArc(x, steep);
  return copysign(steep ? complement(1, arc) : arc, x);
}

template <class Real>
__HIPTS_ANYWHERE Real acos(Real x) {
  const bool steep = fabs(x) > Real(0.57);
  const Real arc = nearerArc(x, steep);
  return !steep ? complement(1, copysign(arc, x)) : x < 0 ? complement(2, arc) : arc;
}

}  // namespace math
}  // namespace __hipts
