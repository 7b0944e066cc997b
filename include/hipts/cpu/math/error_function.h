// The error function and its kin.
#pragma once

#include "exponential.h"

namespace __hipts {
namespace math {

// erf(x) / x - 1 in terms of x^2, for |x| <= 1.
__HIPTS_ANYWHERE float erfTail(float square) {
  return polynomial(square, 7.92036226e-05f, -0.00080307608f, 0.00519073382f, -0.026855126f, 0.112836182f,
                    -0.376126289f, 0.128379166f);
}
__HIPTS_ANYWHERE double erfTail(double square) {
  return polynomial(square, -7.57464028585647e-10, 1.3599415158456804e-08, -1.6180136389636597e-07,
                    1.6443670091669518e-06, -1.4924428980129693e-05, 0.00012055278733719697, -0.00085483254319844,
                    0.00522397759578017, -0.026866170641864785, 0.11283791670936526, -0.3761263890318334,
                    0.12837916709551256);
}

// (1 + 2x) erfcx(x) - 1 in terms of q = (x - 3) / (x + 3), for x >= 0.
__HIPTS_ANYWHERE float erfcxTail(float q) {
  return polynomial(q, -9.16567151e-05f, -0.000514556363f, 0.00187287224f, 0.00228810124f, -0.0237616617f,
                    0.0684083924f, -0.11927595f, 0.129627839f, -0.0475620739f, -0.135620266f, 0.253008068f);
}
__HIPTS_ANYWHERE double erfcxTail(double q) {
  return polynomial(q, 8.768251787834998e-10, 1.0048893363814597e-09, -8.45669860154072e-09, -1.3418583276846044e-08,
                    4.173315056653543e-08, 1.0209669359402315e-07, -1.4155480206841466e-07, -6.169672574296291e-07,
                    3.5686590382998186e-07, 3.4726941625428715e-06, -7.31578787913312e-07, -2.0100728412427134e-05,
                    4.94953827957933e-06, 0.00012509941276504734, -0.00010515982248667013, -0.0007798322867045777,
                    0.0018886903647802825, 0.002529391818211668, -0.02377051491943396, 0.06830802734380657,
                    -0.11927366341525117, 0.12964515870276644, -0.04756229435345243, -0.1356211061245812,
                    0.25300805826972966);
}

template <class Real>
__HIPTS_ANYWHERE Real positiveErfcx(Real x) {
  if (x > Format<Real>::firstIntegral) return Real(M_2_SQRTPI / 2) / x;
  const Real q = (exactSum(x, -3) / exactSum(x, 3)).rounded();
  return (orderedSum(Real(1), erfcxTail(q)) / exactSum(2 * x, 1)).rounded();
}

template <class Real>
__HIPTS_ANYWHERE Real erfcx(Real x) {
  const Real positive = positiveErfcx(fabs(x));
  return x < 0 ? wideExp(exactProduct(x, x), 1) - positive : positive;
}

// erfc(x) * 2^exponent, given x^2 more exactly than x.
template <class Real>
__HIPTS_ANYWHERE Real scaledErfc(Real x, Wide<Real> square, int exponent) {
  const Real positive = positiveErfcx(fabs(x)) * wideExp(-square, exponent);
  return x < 0 ? twoToThe<Real>(exponent + 1) - positive : positive;
}

template <class Real>
__HIPTS_ANYWHERE Real erfc(Real x) {
  return scaledErfc(x, exactProduct(x, x), 0);
}

template <class Real>
__HIPTS_ANYWHERE Real normcdf(Real x) {
  return scaledErfc((sqrtHalf<Real>() * -clamp(x, -64, 64)).rounded(), exactProduct(x / 2, x), -1);
}

template <class Real>
__HIPTS_ANYWHERE Real erf(Real x) {
  if (fabs(x) < 1) return fma(erfTail(x * x), x, x);
  if (sizeof x == 8) return copysign(1 - math::erfc(fabs(x)), x);
  // ln erfc(1 + t) for t in [0, 3], weighted by erfc.
  const float t = clamp<float>(fabs(x), 1, 4) - 1;
  return copysign(Real(1 - math::exp(polynomial(t, 0.000122445563f, -0.00157366996f, 0.00954322517f, -0.0412985086f,
                                                -0.843166769f, -2.63896298f, -1.84960556f))),
                  x);
}

// The inverses are computed in double for both formats.

// The x with erf(x) = p and erfc(|x|) = tail. The caller gives the smaller of the two exactly.
template <int = 0>
__HIPTS_ANYWHERE double inverseErf(double p, double tail) {
  // erfinv(p) / p - 1 in terms of p^2, for |p| <= 1/2.
  if (tail >= 0.5)
    return fma(p,
               polynomial(p * p, 0.1141325093171759, -0.07768060640907774, 0.074602738268067, 0.007964876085712561,
                          0.03172281259009734, 0.031121731798424944, 0.036525915948845945, 0.04283232919114391,
                          0.051731499190847116, 0.06495961080865231, 0.08655212937391768, 0.1275561753042826,
                          0.23201366653465963, -0.11377307454724199),
               p);
  if (!(tail > 0)) return tail == 0 ? p * infinity : notANumber;
  const Wide<double> target = wideLog(tail);
  const double t = sqrt(-target.high);
  // x / t in terms of 1 / t, to start Newton's method on ln erfc.
  double x = t * polynomial(1 / t, -0.1617695838038632, 0.7552755283997352, -1.5232217147783045, 1.7583767835394164,
                            -1.1355167208590038, -0.05749254230198793, 1.0010106631293858);
#pragma nounroll
  for (int step = 0; step < 3; step++) {
    const double ratio = positiveErfcx(x);
    x = fma((wideLog(ratio) + -(exactProduct(x, x) + target)).high, ratio * (1 / M_2_SQRTPI), x);
  }
  return copysign(x, p);
}

template <class Real>
__HIPTS_ANYWHERE Real erfinv(Real p) {
  return inverseErf(p, 1.0 - fabs(p));
}

template <class Real>
__HIPTS_ANYWHERE Real erfcinv(Real y) {
  return inverseErf(1.0 - y, y > 1 ? 2.0 - y : y);
}

template <class Real>
__HIPTS_ANYWHERE Real normcdfinv(Real p) {
  return -M_SQRT2 * math::erfcinv(2.0 * p) + 0;
}

}  // namespace math
}  // namespace __hipts
