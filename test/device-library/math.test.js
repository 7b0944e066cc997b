// The math functions, within the error bounds that CUDA documents.
import {
  anyReal,
  between,
  double,
  exact,
  float,
  nearest,
  one,
  over,
  root,
  rounded,
  roundToEven,
  times,
  upTo,
  withinUlps,
} from "./numbers.js";
import { testTable } from "./support.js";

const toNumber = (value) => rounded(double, "rn", value);

// Power series in fixed point, with 400 bits after it.
const unit = 1n << 400n;
const fixed = (x) => (exact(x) * unit) / one;
const unfixed = (value) => toNumber((value * one) / unit);

function series(first, factor, divisorOf, weightOf = () => 1n) {
  let sum = 0n;
  for (let k = 0n, term = first; term !== 0n; term = (term * factor) / unit / divisorOf(++k)) sum += term / weightOf(k);
  return sum;
}

const inverseArctan = (n) =>
  series(
    unit / n,
    -unit,
    () => n * n,
    (k) => 2n * k + 1n,
  );
const rootOfPi = (root(((16n * inverseArctan(5n) - 4n * inverseArctan(239n)) * one) / unit) * unit) / one;
const fixedErf = (x) =>
  (2n *
    unit *
    series(
      x,
      -(x * x) / unit,
      (k) => k,
      (k) => 2n * k + 1n,
    )) /
  rootOfPi;
const erf = (x) => unfixed(fixedErf(fixed(x)));
const erfc = (x) => unfixed(unit - fixedErf(fixed(x)));
const erfcx = (x) => unfixed(((unit - fixedErf(fixed(x))) * series(unit, fixed(x) ** 2n / unit, (k) => k)) / unit);
const rootOfHalf = (root(one / 2n) * unit) / one;
const normcdf = (x) => unfixed((unit + fixedErf((fixed(x) * rootOfHalf) / unit)) / 2n);

function bessel(order, sign) {
  return (x) => {
    let first = unit;
    for (let k = 1n; k <= order; k++) first = (first * fixed(x)) / unit / (2n * k);
    return unfixed(series(first, (sign * fixed(x) ** 2n) / unit / 4n, (k) => k * (k + order)));
  };
}

/** At multiples of a half. */
function gamma(x) {
  let [at, value] = Number.isInteger(x) ? [1, one] : [0.5, (rootOfPi * one) / unit];
  for (; at < x; at++) value = times(value, exact(at));
  for (; at > x; at--) value = over(value, exact(at - 1));
  return toNumber(value);
}

function sinpi(x) {
  const rest = x - 2 * Math.round(x / 2);
  if (Number.isInteger(rest)) return x * 0;
  return Math.sin(Math.PI * (Math.abs(rest) > 0.5 ? Math.sign(rest) - rest : rest));
}

function pow(x, y) {
  return x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y;
}

function remainder(x, y) {
  const rest = Math.abs(x % (2 * y));
  const size = Math.abs(y);
  const [short, odd] = rest >= size ? [rest - size, true] : [rest, false];
  const result = short > size - short || (short === size - short && odd) ? short - size : short;
  return x < 0 || Object.is(x, -0) ? -result : result;
}

const ignoringNan = (choose) => (x, y) =>
  Number.isNaN(x) ? y : Number.isNaN(y) ? x : x === y ? undefined : choose(x, y);
const exponentOf = (x) => exact(Math.abs(x)).toString(2).length - one.toString(2).length;
const ifOrdinary = (reference) => (x) => (Number.isFinite(x) && x !== 0 ? reference(x) : undefined);

/** Name, bounds in ulps for float and double, reference, and the range that most inputs come from. */
const elementary = [
  ["exp", 2, 1, Math.exp, -110, 90],
  ["exp2", 2, 1, (x) => 2 ** x, -160, 130],
  ["exp10", 2, 1, (x) => 10 ** x, -46, 39],
  ["expm1", 1, 1, Math.expm1],
  ["log", 1, 1, Math.log, 0, 4],
  ["log2", 1, 1, Math.log2, 0, 4],
  ["log10", 2, 1, Math.log10, 0, 4],
  ["log1p", 1, 1, Math.log1p, -1, 2],
  ["sin", 2, 2, Math.sin, -2e5, 2e5],
  ["cos", 2, 2, Math.cos],
  ["tan", 4, 2, Math.tan],
  ["sinpi", 1, 2, sinpi],
  ["asin", 2, 2, Math.asin, -1, 1],
  ["acos", 2, 2, Math.acos, -1, 1],
  ["atan", 2, 2, Math.atan],
  ["sinh", 3, 2, Math.sinh],
  ["cosh", 2, 1, Math.cosh],
  ["tanh", 2, 1, Math.tanh],
  ["asinh", 3, 3, Math.asinh],
  ["acosh", 4, 3, Math.acosh, 1, 4],
  ["atanh", 3, 2, Math.atanh, -1, 1],
  ["cbrt", 1, 1, Math.cbrt],
  ["rcbrt", 1, 1, (x) => 1 / Math.cbrt(x)],
  ["rsqrt", 2, 1, (x) => 1 / Math.sqrt(x), 0, 4],
  ["pow", 4, 2, pow, -9, 9],
  ["atan2", 3, 2, Math.atan2],
  ["hypot", 3, 2, Math.hypot],
];

const exactly = {
  sqrt: Math.sqrt,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  rint: roundToEven,
  round: (x) => Math.sign(x) * Math.round(Math.abs(x)),
  logb: ifOrdinary(exponentOf),
  fmod: (x, y) => x % y,
  remainder,
  fmin: ignoringNan(Math.min),
  fmax: ignoringNan(Math.max),
  fdim: (x, y) => (x <= y ? 0 : x - y),
};

/** As `elementary`, but only within the range. */
const special = [
  ["erf", 2, 2, erf, -5, 5],
  ["erfc", 4, 5, erfc, -3, 9],
  ["erfcx", 4, 4, erfcx, -3, 9],
  ["normcdf", 5, 5, normcdf, -9, 5],
  ["j0", 9, 7, bessel(0n, -1n), -2.3, 2.3],
  ["j1", 9, 7, bessel(1n, -1n), -3.7, 3.7],
  ["cyl_bessel_i0", 6, 6, bessel(0n, 1n), -30, 30],
  ["cyl_bessel_i1", 6, 6, bessel(1n, 1n), -30, 30],
];

for (const format of [float, double]) {
  const f = format === float ? "f" : "";
  const call = (name, count) => `${name}${f}(${["a", "b"].slice(0, count)})`;
  const near = (bound) => (actual, expected) => Math.abs(actual - expected) <= bound[Number(format === double)];
  const any = anyReal(format);
  const halves = { type: format.type, draw: (random) => Math.floor(random() * 50 - 20) + 0.5 };
  const wholes = { type: format.type, draw: (random) => Math.floor(random() * 30 + 1) };

  testTable(`elementary functions of ${format.type}`, [
    ...elementary.map(([name, floatBound, doubleBound, reference, low, high]) => ({
      call: call(name, reference.length),
      inputs: Array(reference.length).fill(anyReal(format, low, high)),
      reference,
      // JavaScript's own functions may be a unit out.
      agree: withinUlps(format, format === float ? floatBound : doubleBound + 1),
    })),
    {
      // The logarithm is least exact near the root of 2, and a large exponent magnifies its error.
      call: `pow${f}(a, b)`,
      inputs: [between(format, 1.38, 1.45), between(format, -1.8 * format.limit, 1.8 * format.limit)],
      reference: pow,
      agree: withinUlps(format, format === float ? 4 : 3),
    },
    {
      // Near a multiple of pi, all but the last bits of the argument cancel.
      call: `sin${f}(a)`,
      inputs: [{ type: format.type, draw: (random) => nearest(format, Math.floor(random() * 40_000) * Math.PI) }],
      reference: Math.sin,
      agree: withinUlps(format, 2),
    },
    ...Object.entries(exactly).map(([name, reference]) => ({
      call: call(name, reference.length),
      inputs: Array(reference.length).fill(any),
      reference,
      agree: withinUlps(format, 0),
    })),
    {
      call: `ldexp${f}(a, b - 200)`,
      inputs: [any, upTo(400)],
      reference: (x, n) => nearest(format, x * 2 ** (Number(n) - 200)),
    },
    {
      call: `[=] { int exponent; return frexp${f}(a, &exponent) * 4 + exponent; }()`,
      inputs: [any],
      reference: ifOrdinary((x) => nearest(format, (x / 2 ** exponentOf(x)) * 2 + (exponentOf(x) + 1))),
    },
    {
      call: `nextafter${f}(a, 0)`,
      inputs: [any],
      reference: ifOrdinary((x) => rounded(format, "rz", exact(x) - BigInt(Math.sign(x)))),
    },
    { call: `llrint${f}(a)`, inputs: [between(format, -1e12, 1e12)], reference: (x) => BigInt(roundToEven(x)) },
    {
      call: "int(isnan(a)) + 2 * bool(isinf(a)) + 4 * bool(isfinite(a))",
      inputs: [any],
      reference: (x) => (Number.isFinite(x) ? 4n : Number.isNaN(x) ? 1n : 2n),
    },
  ]);

  testTable(`special functions of ${format.type}`, [
    ...special.map(([name, floatBound, doubleBound, reference, low, high]) => ({
      call: call(name, 1),
      inputs: [between(format, low, high)],
      reference,
      agree: withinUlps(format, format === float ? floatBound : doubleBound),
    })),
    {
      call: `jn${f}(5, a)`,
      inputs: [between(format, 0, 40)],
      reference: bessel(5n, -1n),
      agree: near([2.2e-6, 5e-12]),
    },
    {
      // A Wronskian.
      call: `(j1${f}(a) * y0${f}(a) - j0${f}(a) * y1${f}(a)) * a`,
      inputs: [between(format, 0.1, 40)],
      reference: () => 2 / Math.PI,
      agree: near([2e-5, 1e-10]),
    },
    {
      call: `erf${f}(erfinv${f}(a))`,
      inputs: [between(format, -1, 1)],
      reference: (x) => x,
      agree: withinUlps(format, 7),
    },
    {
      call: `erfcinv${f}(erfc${f}(a))`,
      inputs: [between(format, 1, 9)],
      reference: (x) => x,
      agree: withinUlps(format, 8),
    },
    {
      call: `tgamma${f}(b & 1 ? a : c)`,
      inputs: [halves, upTo(1), wholes],
      reference: (x, which, y) => gamma(which ? x : y),
      agree: withinUlps(format, 10),
    },
    {
      call: `lgamma${f}(a + 3.5f)`,
      inputs: [wholes],
      reference: (x) => Math.log(gamma(x + 3.5)),
      agree: withinUlps(format, 6),
    },
    { call: `norm3d${f}(a, b, c)`, inputs: [any, any, any], reference: Math.hypot, agree: withinUlps(format, 3) },
  ]);
}

const within = (bound) => (actual, expected) => Math.abs(actual - expected) <= bound;
const angle = between(float, -Math.PI, Math.PI);
testTable("fast intrinsics and mixed arguments", [
  { call: "__sinf(a)", inputs: [angle], reference: Math.sin, agree: within(2 ** -21) },
  { call: "__cosf(a)", inputs: [angle], reference: Math.cos, agree: within(2 ** -21) },
  { call: "__expf(a)", inputs: [angle], reference: Math.exp, agree: withinUlps(float, 5) },
  { call: "__logf(a)", inputs: [between(float, 0.5, 2)], reference: Math.log, agree: within(2 ** -21) },
  { call: "__powf(a, b)", inputs: [between(float, 0.5, 2), angle], reference: pow, agree: withinUlps(float, 16) },
  { call: "__fdividef(a, b)", inputs: [angle, angle], reference: (x, y) => x / y, agree: withinUlps(float, 2) },
  { call: "__saturatef(a)", inputs: [angle], reference: (x) => Math.max(0, Math.min(x, 1)) },
  { call: "sqrt(a)", inputs: [upTo(99)], reference: (n) => Math.sqrt(Number(n)) },
  { call: "pow(2, a)", inputs: [upTo(40)], reference: (n) => 2 ** Number(n), agree: withinUlps(double, 2) },
  { call: "fmax(a, 0.1)", inputs: [angle], reference: (x) => Math.max(x, 0.1) },
  { call: "sizeof(sin(a)) + sizeof(abs(a)) + sizeof(min(a, a))", inputs: [angle], reference: () => 12n },
]);
