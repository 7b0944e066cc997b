// PTX's floating-point formats, and the reading and writing of operands that hold one number or a packed pair.
//
// Whatever its format, a number is worked on as a float, or as a double if it is one. Both hold it exactly.
import type { Builder } from "../ir/builder.js";
import { asBits, flushed, isNotANumber, leastNormalFloat, realLike, toPrecision } from "../ir/floats.js";
import { int, type Value } from "../ir/model.js";
import { float, half, i16, i32 } from "../ir/types.js";
import { field, packed } from "./integers.js";
import { expect } from "./parse.js";
import { type PtxType, reinterpret, type Step } from "./step.js";

export type Format = "f16" | "bf16" | "f32" | "f64";

export const leastNormal: Readonly<Record<Format, number>> = {
  f16: 2 ** -14,
  bf16: leastNormalFloat,
  f32: leastNormalFloat,
  f64: 2 ** -1022,
};

/** The format of a type, or of each half of a pair. */
export function formatOf({ name }: PtxType): Format {
  const format = (["f16", "bf16", "f32", "f64"] as const).find((each) => name.startsWith(each));
  expect(format);
  return format;
}

export function isNarrow(format: Format): format is "f16" | "bf16" {
  return format === "f16" || format === "bf16";
}

export function isPair({ name }: PtxType): boolean {
  return name.endsWith("x2");
}

/** The float that 16 bits stand for. */
export function decoded(builder: Builder, bits: Value, format: "f16" | "bf16"): Value {
  if (format === "f16") return toPrecision(builder, builder.bitcast(bits, half), float);
  return builder.bitcast(builder.binary("shl", builder.resize(bits, i32), 16), float);
}

/** The 16 bits of the number nearest to a float. Every NaN becomes the GPU's one. */
export function encoded(builder: Builder, value: Value, format: "f16" | "bf16"): Value {
  const nearest =
    format === "f16"
      ? asBits(builder, toPrecision(builder, value, half))
      : field(builder, roundedToEven(builder, asBits(builder, value), 16), 16, 16, false, 16);
  return builder.select(isNotANumber(builder, value), int(i16, 0x7fff), nearest);
}

/** Adds to an integer what makes it round to nearest, with ties to even, once its lowest `dropped` bits are cut off. */
export function roundedToEven(builder: Builder, bits: Value, dropped: number): Value {
  const increment = builder.binary("add", field(builder, bits, dropped, 1, false), 2 ** (dropped - 1) - 1);
  return builder.binary("add", bits, increment);
}

/** The one or two numbers in a value of `type`, the lower first. */
export function numbersIn(builder: Builder, value: Value, type: PtxType): Value[] {
  const format = formatOf(type);
  if (!isNarrow(format)) return [value];
  const bits = reinterpret(builder, value, i32);
  return (isPair(type) ? [0, 16] : [0]).map((start) =>
    decoded(builder, field(builder, bits, start, 16, false, 16), format),
  );
}

/** The opposite of `numbersIn`, which gives 16-bit numbers as their bits. */
export function holding(builder: Builder, numbers: readonly Value[], format: Format): Value {
  return packed(builder, isNarrow(format) ? numbers.map((each) => encoded(builder, each, format)) : numbers);
}

/** The first `count` operands after the destination: one list of numbers, or for pairs, a list for each half. */
export function readNumbers(step: Step, type: PtxType, count: number, flushes: boolean): Value[][] {
  const { builder } = step;
  const lists: Value[][] = isPair(type) ? [[], []] : [[]];
  for (const input of step.inputs(type, count)) {
    for (const [index, number] of numbersIn(builder, input, type).entries()) {
      lists[index]?.push(flushes ? flushed(builder, number, leastNormal[formatOf(type)]) : number);
    }
  }
  return lists;
}

/** What `.sat` does: it limits a number to [0, 1], and takes NaN as 0. */
export function saturated(builder: Builder, value: Value): Value {
  const [least, most] = [realLike(value, 0), realLike(value, 1)];
  const raised = builder.select(builder.compare("ogt", value, least), value, least);
  return builder.select(builder.compare("olt", raised, most), raised, most);
}

/** What `.relu` does: it raises a negative number to 0, and keeps NaN. */
export function rectified(builder: Builder, value: Value): Value {
  return builder.select(builder.compare("ugt", value, realLike(value, 0)), value, realLike(value, 0));
}
