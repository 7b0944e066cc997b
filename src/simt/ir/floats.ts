// Builds the small operations on floats and doubles that several passes need. Each takes scalars or vectors.
import type { Builder } from "./builder.js";
import { real, type Value } from "./model.js";
import { bitsOf, elementOf, float, intType, type Type } from "./types.js";

/** The least positive float that is not subnormal. */
export const leastNormalFloat = 2 ** -126;

/** A constant of `model`'s type, the same in every element of a vector. It must be exact in that type. */
export function realLike({ type }: Value, value: number): Value {
  if (type.kind !== "vector") return real(type, value);
  return { kind: "aggregate", type, elements: Array(type.length).fill(real(type.element, value)) };
}

/** The number that a float or double constant holds. Undefined for any other value. */
export function numberIn(value: Value): number | undefined {
  if (value.kind === "zero") return 0;
  if (value.kind !== "float") return undefined;
  if (/^0x[\dA-F]{1,16}$/.test(value.text))
    return Buffer.from(value.text.slice(2).padStart(16, "0"), "hex").readDoubleBE();
  return value.text.startsWith("0x") ? undefined : Number(value.text);
}

export function asBits(builder: Builder, value: Value): Value {
  return builder.cast("bitcast", value, intType(bitsOf(elementOf(value.type))));
}

/** Widens exactly, or narrows to the nearest value. */
export function toPrecision(builder: Builder, value: Value, element: Type): Value {
  return builder.cast(bitsOf(element) < bitsOf(elementOf(value.type)) ? "fptrunc" : "fpext", value, element);
}

export function negated(builder: Builder, value: Value): Value {
  return builder.emit("fneg", value.type, [value]);
}

/** Compares the value's magnitude with a limit. */
export function compareSize(builder: Builder, predicate: string, value: Value, limit: number): Value {
  return builder.compare(predicate, builder.intrinsic("fabs", value), realLike(value, limit));
}

export function isNotANumber(builder: Builder, value: Value): Value {
  return builder.compare("uno", value, value);
}

/** Replaces a subnormal value by a zero of the same sign. */
export function flushed(builder: Builder, value: Value, leastNormal = leastNormalFloat): Value {
  const bits = asBits(builder, value);
  const zero = builder.bitcast(builder.binary("and", bits, 1n << BigInt(bitsOf(elementOf(bits.type)) - 1)), value.type);
  // A test of the exponent's bits takes one vector instruction, and a comparison of the magnitude two.
  const isTiny =
    elementOf(value.type) === float && leastNormal === leastNormalFloat
      ? builder.compare("eq", builder.binary("and", bits, 0x7f800000), 0)
      : compareSize(builder, "olt", value, leastNormal);
  return builder.select(isTiny, zero, value);
}

/**
 * The divisor that gives a true division the special cases of a GPU's fast one. That multiplies by the reciprocal,
 * which it takes as zero where it would be subnormal.
 */
export function fastDivisor(builder: Builder, divisor: Value): Value {
  const infinite = builder.intrinsic("copysign", realLike(divisor, Infinity), divisor);
  return builder.select(compareSize(builder, "ogt", divisor, 1 / leastNormalFloat), infinite, divisor);
}
