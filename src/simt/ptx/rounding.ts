// Rounds in each of PTX's modes, while the processor itself always rounds to nearest.
//
// An exact result is held as a value near it and an *excess*, which has the sign of the exact result less that value.
// A directed mode moves the nearest value's bits by one step, or not at all, according to the excess.
// *Rounding to odd* truncates, and sets the last bit if anything was lost. What it gives can be rounded again, to a
// format with at least two bits fewer, with the result that one rounding would have had.
import type { Builder } from "../ir/builder.js";
import { asBits, compareSize, negated, realLike, toPrecision } from "../ir/floats.js";
import { int, real, type Value } from "../ir/model.js";
import { bitsOf, double, float, i1, i64 } from "../ir/types.js";
import { decoded, encoded, type Format } from "./formats.js";

/** To nearest, towards zero, towards minus infinity and towards plus infinity. */
export const roundingModes = ["rn", "rz", "rm", "rp"] as const;
export type RoundingMode = (typeof roundingModes)[number];

export interface Exact {
  /** A float or a double. */
  readonly near: Value;
  /** Zero, NaN or left out if `near` is exact. */
  readonly excess?: Value;
}

function stepped(builder: Builder, bits: Value, excess: Value, mode: Exclude<RoundingMode, "rn">): Value {
  const isNegative = builder.compare("slt", bits, 0);
  const excessIs = (predicate: string): Value => builder.compare(predicate, excess, realLike(excess, 0));
  const [above, below] = [excessIs("ogt"), excessIs("olt")];
  const by = (condition: Value, step: number): Value =>
    builder.select(condition, int(bits.type, step), int(bits.type, 0));
  // Adding one to the bits moves a number away from zero, whatever its sign.
  const ifNegative = mode === "rm" ? by(below, 1) : by(above, -1);
  const ifPositive = mode === "rp" ? by(above, 1) : by(below, -1);
  return builder.binary("add", bits, builder.select(isNegative, ifNegative, ifPositive));
}

function roundedToOdd(builder: Builder, { near, excess }: Exact): Value {
  if (!excess) return near;
  const truncated = stepped(builder, asBits(builder, near), excess, "rz");
  const isInexact = builder.compare("one", excess, realLike(excess, 0));
  return builder.bitcast(builder.binary("or", truncated, builder.resize(isInexact, truncated.type)), near.type);
}

function asFloat(builder: Builder, value: Value): Exact {
  if (value.type === float) return { near: value };
  const near = toPrecision(builder, value, float);
  return { near, excess: builder.binary("fsub", value, toPrecision(builder, near, double)) };
}

/** The number in `format` that the mode selects, as a float or a double. */
export function rounded(builder: Builder, exact: Exact, format: Format, mode: RoundingMode): Value {
  const { near, excess } = format === "f64" ? exact : asFloat(builder, roundedToOdd(builder, exact));
  if (format === "f32" || format === "f64") {
    if (mode === "rn" || !excess) return toPrecision(builder, near, format === "f32" ? float : double);
    return builder.bitcast(stepped(builder, asBits(builder, near), excess, mode), near.type);
  }
  const odd = roundedToOdd(builder, excess ? { near, excess } : { near });
  const bits = encoded(builder, odd, format);
  const nearest = decoded(builder, bits, format);
  if (mode === "rn") return nearest;
  return decoded(builder, stepped(builder, bits, builder.binary("fsub", odd, nearest), mode), format);
}

/** Knuth's two-sum, whose excess is the exact error. */
function exactSum(builder: Builder, left: Value, right: Value): Required<Exact> {
  const minus = (a: Value, b: Value): Value => builder.binary("fsub", a, b);
  const near = builder.binary("fadd", left, right);
  const rightPart = minus(near, left);
  return { near, excess: builder.binary("fadd", minus(left, minus(near, rightPart)), minus(right, rightPart)) };
}

export function exactInteger(builder: Builder, value: Value, isSigned: boolean): Exact {
  const toDouble = (part: Value): Value => builder.cast(isSigned ? "sitofp" : "uitofp", part, double);
  if (bitsOf(value.type) < 64) return { near: toDouble(value) };
  const [high, low] = [builder.binary("and", value, -(2n ** 32n)), builder.binary("and", value, 2n ** 32n - 1n)];
  return exactSum(builder, toDouble(high), toDouble(low));
}

/** `a * b + c`. A double holds the product of two floats exactly. */
export function exactFused(builder: Builder, a: Value, b: Value, c: Value): Exact {
  const wide = (value: Value): Value => toPrecision(builder, value, double);
  if (a.type === float) return exactSum(builder, builder.binary("fmul", wide(a), wide(b)), wide(c));
  const near = builder.intrinsic("fma", a, b, c);
  return withOverflow(builder, near, excessOver(builder, near, a, b, c), areFinite(builder, a, b, c));
}

/** An inexact quotient or root of floats lies too far from any float for its nearest double to be one. */
export function exactQuotient(builder: Builder, dividend: Value, divisor: Value): Exact {
  const near = builder.binary("fdiv", toPrecision(builder, dividend, double), toPrecision(builder, divisor, double));
  if (dividend.type === float) return { near };
  const remainder = excessOver(builder, real(double, 0), negated(builder, near), divisor, dividend);
  const excess = builder.binary("fmul", remainder, builder.intrinsic("copysign", real(double, 1), divisor));
  const isOrdinary = builder.binary(
    "and",
    areFinite(builder, dividend, divisor),
    compareSize(builder, "ogt", divisor, 0),
  );
  return withOverflow(builder, near, excess, isOrdinary);
}

export function exactRoot(builder: Builder, value: Value): Exact {
  const near = builder.intrinsic("sqrt", toPrecision(builder, value, double));
  if (value.type === float) return { near };
  const excess = excessOver(builder, real(double, 0), negated(builder, near), near, value);
  return withOverflow(builder, near, excess, areFinite(builder, near));
}

function areFinite(builder: Builder, ...values: Value[]): Value {
  const isBounded = (value: Value): Value => compareSize(builder, "olt", value, Infinity);
  return values.reduce((all, value) => builder.binary("and", all, isBounded(value)), int(i1, 1));
}

/** Unless the operands are ordinary, the result is exact. If they are, an infinite result has overshot. */
function withOverflow(builder: Builder, near: Value, excess: Value, isOrdinary: Value): Exact {
  const ofOrdinary = builder.select(areFinite(builder, near), excess, negated(builder, near));
  return { near, excess: builder.select(isOrdinary, ofOrdinary, real(double, 0)) };
}

/**
 * Has the sign of `a * b + c - near`, for finite doubles, where `near` is that sum rounded, or zero.
 * The larger term is scaled to about 1, so that nothing overflows or underflows. Of a far smaller one only the sign
 * matters, so it is scaled no further than 2^-300.
 */
function excessOver(builder: Builder, near: Value, a: Value, b: Value, c: Value): Value {
  const [left, right, addend] = [split(builder, a), split(builder, b), split(builder, c)];
  const productExponent = builder.binary("add", left.exponent, right.exponent);
  const scale = builder.intrinsic("smax", productExponent, addend.exponent);
  const scaled = ({ significand, exponent }: Split): Value => {
    const raised = builder.intrinsic("smax", builder.binary("sub", exponent, scale), int(i64, -300));
    const biased = builder.binary("add", builder.intrinsic("smin", raised, int(i64, 300)), 1023);
    return builder.binary("fmul", significand, builder.bitcast(builder.binary("shl", biased, 52), double));
  };
  const factor = scaled({ ...left, exponent: productExponent });
  const product = builder.binary("fmul", factor, right.significand);
  const productError = builder.intrinsic("fma", factor, right.significand, negated(builder, product));
  const low = exactSum(builder, scaled(addend), productError);
  const high = exactSum(builder, product, low.near);
  const difference = builder.binary("fsub", high.near, scaled(split(builder, near)));
  return builder.binary("fadd", builder.binary("fadd", difference, high.excess), low.excess);
}

/** `significand * 2^exponent`, with a significand from 1 up to 2. Zero has an exponent below any other's. */
interface Split {
  readonly significand: Value;
  readonly exponent: Value;
}

function split(builder: Builder, value: Value): Split {
  const isSubnormal = compareSize(builder, "olt", value, 2 ** -1022);
  const bits = asBits(
    builder,
    builder.select(isSubnormal, builder.binary("fmul", value, real(double, 2 ** 64)), value),
  );
  const biased = builder.binary("and", builder.binary("lshr", bits, 52), 0x7ff);
  const exponent = builder.binary("sub", biased, builder.select(isSubnormal, int(i64, 1023 + 64), int(i64, 1023)));
  const significand = builder.binary("or", builder.binary("and", bits, ~(0x7ffn << 52n)), 1023n << 52n);
  const isZero = builder.compare("oeq", value, real(double, 0));
  return {
    significand: builder.select(isZero, value, builder.bitcast(significand, double)),
    exponent: builder.select(isZero, int(i64, -4000), exponent),
  };
}
