// Exact arithmetic, rounding to any format, and inputs that favour the awkward cases.
import { pick } from "./support.js";

export const float = { type: "float", precision: 24, least: -149, limit: 128 };
export const double = { type: "double", precision: 53, least: -1074, limit: 1024 };
export const half = { type: "float", precision: 11, least: -24, limit: 16 };
export const bfloat16 = { type: "float", precision: 8, least: -133, limit: 128 };

/** Exact values are bigints that count in 2^-fractionBits, which holds any product of two doubles. */
const fractionBits = 2200n;
export const one = 1n << fractionBits;
export const times = (a, b) => (a * b) >> fractionBits;
const magnitude = (n) => (n < 0n ? -n : n);

export function exact(x) {
  if (typeof x === "bigint") return x * one;
  const [bits] = new BigUint64Array(Float64Array.of(Math.abs(x)).buffer);
  const [exponent, fraction] = [bits >> 52n, BigInt.asUintN(52, bits)];
  const size = exponent === 0n ? fraction : (fraction | (1n << 52n)) << (exponent - 1n);
  return (x < 0 ? -size : size) << (fractionBits - 1074n);
}

/** An inexact quotient or root is made odd, so that it rounds as the true value does. */
export function over(a, b) {
  const quotient = magnitude((a * one) / b) | BigInt((a * one) % b !== 0n);
  return a < 0n !== b < 0n ? -quotient : quotient;
}

export function root(a) {
  const square = a * one;
  let estimate = 1n << BigInt(Math.ceil(square.toString(16).length * 2));
  while (estimate * estimate > square) estimate = (estimate + square / estimate) >> 1n;
  return estimate | BigInt(estimate * estimate !== square);
}

/** `mode` is "rn", "rz", "rd" or "ru". */
export function rounded({ precision, least, limit }, mode, value) {
  const [size, sign] = [magnitude(value), value < 0n ? -1 : 1];
  const exponent = Math.max(size.toString(2).length - Number(fractionBits) - precision, least);
  const step = 1n << (BigInt(exponent) + fractionBits);
  const [whole, rest] = [size / step, size % step];
  const outwards = mode === (sign < 0 ? "rd" : "ru");
  const up = mode === "rn" ? 2n * rest + (whole & 1n) > step : outwards && rest > 0n;
  const result = Number(whole + BigInt(up)) * 2 ** exponent;
  if (result < 2 ** limit) return sign * result;
  return sign * (mode === "rn" || outwards ? Infinity : (2 ** precision - 1) * 2 ** (limit - precision));
}

export function nearest(format, x) {
  return Number.isFinite(x) && x !== 0 ? rounded(format, "rn", exact(x)) : x;
}

/** An `agree` that allows `bound` units in the last place from the nearest value. */
export function withinUlps(format, bound) {
  return (actual, reference) => {
    const expected = nearest(format, reference);
    if (!Number.isFinite(expected) || reference === 0) return Object.is(actual, expected);
    const exponent = Math.max(Math.floor(Math.log2(Math.abs(expected))) + 1 - format.precision, format.least);
    return Math.abs(actual - expected) <= bound * 2 ** exponent;
  };
}

export function between(format, low, high) {
  return { type: format.type, draw: (random) => nearest(format, low + (high - low) * (random() + random() / 2 ** 32)) };
}

/** Mostly from the range, and otherwise of any size, or special. */
export function anyReal(format, low = -4, high = 4) {
  const specials = [
    0,
    -0,
    1,
    -1,
    0.5,
    -2.5,
    2,
    3,
    Infinity,
    -Infinity,
    NaN,
    2 ** format.least,
    2 ** (format.limit - 1),
  ];
  const anySize = (random) => 2 ** Math.floor(format.least + random() * (format.limit - format.least - 1));
  const draws = [
    between(format, low, high).draw,
    between(format, low, high).draw,
    (random) => nearest(format, between(double, -2, 2).draw(random) * anySize(random)),
    (random) => pick(random, specials),
  ];
  return { type: format.type, draw: (random) => pick(random, draws)(random) };
}

export function anyInteger(type, bits, signed) {
  const wrap = (n) => (signed ? BigInt.asIntN(bits, n) : BigInt.asUintN(bits, n));
  const edges = [0n, 1n, -1n, 1n << BigInt(bits - 1), (1n << BigInt(bits - 1)) - 1n, 0x80808080n, 0x7fff8000n];
  const word = (random) => BigInt(Math.floor(random() * 2 ** 32));
  const draw = (random) => {
    const full = wrap((word(random) << 32n) | word(random));
    return pick(random, [full, full, full >> (word(random) % BigInt(bits)), wrap(pick(random, edges))]);
  };
  const least = signed ? -(1n << BigInt(bits - 1)) : 0n;
  return { type, bits, signed, wrap, draw, least, most: least + (1n << BigInt(bits)) - 1n };
}

export const int = anyInteger("int", 32, true);
export const uint = anyInteger("unsigned", 32, false);
export const ll = anyInteger("long long", 64, true);
export const ull = anyInteger("unsigned long long", 64, false);

export function upTo(most) {
  return { type: "int", draw: (random) => BigInt(Math.floor(random() * (most + 1))) };
}

/** These take bigints too. */
export const lesser = (a, b) => (b - a < 0 ? b : a);
export const greater = (a, b) => (b - a > 0 ? b : a);

export function clamp(value, least, most) {
  return lesser(greater(value, least), most);
}

export function roundToEven(x) {
  return Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x);
}

export const toWhole = { rn: roundToEven, rz: Math.trunc, rd: Math.floor, ru: Math.ceil };

/** A reference for `operation` on exact values. Where an input or the result is zero or not finite, `plain` decides. */
export function correctlyRounded(format, mode, operation, plain) {
  return (...values) => {
    if (!values.every(Number.isFinite)) return values.length === 3 ? undefined : plain(...values);
    const value = operation(...values.map(exact));
    if (value) return rounded(format, mode, value);
    return mode === "rd" && value === 0n ? undefined : plain(...values);
  };
}
