// PTX's `cvt`, between any two of its integer and floating-point types.
import type { Builder } from "../ir/builder.js";
import { asBits, compareSize, flushed, isNotANumber, realLike } from "../ir/floats.js";
import { int, type Value } from "../ir/model.js";
import { double, float, i32 } from "../ir/types.js";
import { fromEightBits, toEightBits } from "./eight-bit-floats.js";
import {
  type Format,
  formatOf,
  holding,
  isNarrow,
  isPair,
  numbersIn,
  rectified,
  roundedToEven,
  saturated,
} from "./formats.js";
import { clamp, extend, field, packed } from "./integers.js";
import { expect } from "./parse.js";
import { exactInteger, rounded, roundingModes } from "./rounding.js";
import { type PtxType, type Step, u32 } from "./step.js";

const toWhole = { rni: "rint", rzi: "trunc", rmi: "floor", rpi: "ceil" } as const;
const largestFinite = { f16: 65504, bf16: (2 - 2 ** -7) * 2 ** 127, tf32: (2 - 2 ** -10) * 2 ** 127 };

export function convert(step: Step): void {
  if (step.take("tf32")) {
    step.write(0, toTensorFloat(step));
    return;
  }
  if (convertEightBitPair(step)) return;
  const [to, from] = [step.type(), step.type()];
  expect(!isPair(from));
  if (to.isFloat) step.write(0, holding(step.builder, toFloats(step, to, from), formatOf(to)));
  else step.write(0, from.isFloat ? floatToInteger(step, to, from) : integerToInteger(step, to, from), to.isSigned);
}

/** To or from a pair of 8-bit floats. Returns false for any other conversion. */
function convertEightBitPair(step: Step): boolean {
  const { builder } = step;
  const pairType = step.take("e4m3x2", "e5m2x2");
  if (!pairType) return false;
  const [format, other] = [pairType === "e4m3x2" ? "e4m3" : "e5m2", step.type()] as const;
  step.require("rn");
  const rectify = step.take("relu") ? (value: Value) => rectified(builder, value) : (value: Value) => value;
  // Only narrowing has this modifier, and it must.
  const narrows = step.take("satfinite");
  expect(other.name === "f16x2" || (narrows && other.name === "f32"));
  if (narrows) {
    const numbers = isPair(other) ? numbersIn(builder, step.read(1, other), other) : step.inputs(other, 2).toReversed();
    const bytes = numbers.map((number) => toEightBits(builder, rectify(number), format));
    step.write(0, packed(builder, bytes));
  } else {
    const bytes = [0, 8].map((start) => field(builder, step.read(1, u32), start, 8, false, 8));
    const numbers = bytes.map((byte) => rectify(fromEightBits(builder, byte, format)));
    step.write(0, holding(builder, numbers, "f16"));
  }
  return true;
}

function integerToInteger(step: Step, to: PtxType, from: PtxType): Value {
  const { builder } = step;
  const value = step.read(1, from);
  if (!step.take("sat")) return extend(builder, value, to.bits, from.isSigned);
  const exact = extend(builder, value, 2 * Math.max(from.bits, to.bits), from.isSigned);
  return builder.resize(clamp(builder, exact, to.bits, to.isSigned), to.ir);
}

/** `.ftz` applies only to what is a float on either side. */
function takeFlush(step: Step, ...types: PtxType[]): (value: Value, type: PtxType) => Value {
  const flushes = types.some(({ name }) => name === "f32") && step.take("ftz");
  return (value, { name }) => (flushes && name === "f32" ? flushed(step.builder, value) : value);
}

function readNumber(step: Step, index: number, type: PtxType): Value {
  const [number] = numbersIn(step.builder, step.read(index, type), type);
  expect(number);
  return number;
}

function floatToInteger(step: Step, to: PtxType, from: PtxType): Value {
  const { builder } = step;
  const value = takeFlush(step, from)(readNumber(step, 1, from), from);
  const whole = builder.intrinsic(toWhole[step.require("rni", "rzi", "rmi", "rpi")], value);
  // The conversion saturates with `.sat` or without. `define-arithmetic` makes these casts do so, and gives NaN its result.
  step.take("sat");
  if (to.bits >= 32) return builder.cast(to.isSigned ? "fptosi" : "fptoui", whole, to.ir);
  const narrow = builder.resize(clamp(builder, builder.cast("fptosi", whole, i32), to.bits, to.isSigned), to.ir);
  return from.name === "f64"
    ? builder.select(isNotANumber(builder, whole), int(to.ir, 2 ** (to.bits - 1)), narrow)
    : narrow;
}

/** A pair is made of two floats, of which the first goes in the upper half. */
function toFloats(step: Step, to: PtxType, from: PtxType): Value[] {
  const { builder } = step;
  const format = formatOf(to);
  expect(!isPair(to) || from.name === "f32");
  const flush = takeFlush(step, to, from);
  const round = takeRounding(step, format, from);
  const isFromSingle = isNarrow(format) && from.name === "f32";
  const [rectifies, staysFinite] = isFromSingle ? [step.take("relu"), step.take("satfinite")] : [];
  const saturates = step.take("sat");
  return (isPair(to) ? [2, 1] : [1]).map((index) => {
    let result = flush(round(from.isFloat ? flush(readNumber(step, index, from), from) : step.read(index, from)), to);
    if (staysFinite && isNarrow(format)) result = keptFinite(builder, result, largestFinite[format]);
    if (rectifies) result = rectified(builder, result);
    return saturates ? saturated(builder, result) : result;
  });
}

/** A conversion that can lose precision needs a rounding mode. One that keeps the format may round to a whole number. */
function takeRounding(step: Step, format: Format, from: PtxType): (value: Value) => Value {
  const { builder } = step;
  if (from.name === format) {
    const mode = step.take("rni", "rzi", "rmi", "rpi");
    return (value) => (mode ? builder.intrinsic(toWhole[mode], value) : value);
  }
  const isExact = from.isFloat && (format === "f64" || (format === "f32" && from.name !== "f64"));
  const isOptional = from.name === "bf16" || (from.name === "f16" && !isExact);
  const mode = isOptional ? (step.take(...roundingModes) ?? "rn") : isExact ? "rn" : step.require(...roundingModes);
  return (value) => {
    if (from.isFloat) return rounded(builder, { near: value }, format, mode);
    if (mode !== "rn" || isNarrow(format))
      return rounded(builder, exactInteger(builder, value, from.isSigned), format, mode);
    return builder.cast(from.isSigned ? "sitofp" : "uitofp", value, format === "f32" ? float : double);
  };
}

function keptFinite(builder: Builder, value: Value, largest: number): Value {
  const limit = builder.intrinsic("copysign", realLike(value, largest), value);
  return builder.select(compareSize(builder, "ogt", value, largest), limit, value);
}

/** A tf32 is a float whose 13 lowest bits are zero. `.rna` rounds to nearest, with ties away from zero. */
function toTensorFloat(step: Step): Value {
  const { builder } = step;
  const from = step.type();
  expect(from.name === "f32");
  const [value, mode] = [step.read(1, from), step.require("rna", "rn", "rz")];
  const bits = asBits(builder, value);
  const raised =
    mode === "rn" ? roundedToEven(builder, bits, 13) : builder.binary("add", bits, mode === "rna" ? 0x1000 : 0);
  const kept = builder.binary(
    "and",
    builder.select(isNotANumber(builder, value), int(i32, 0x7fffffff), raised),
    ~0x1fff,
  );
  const result = builder.bitcast(kept, from.ir);
  const finite = step.take("satfinite") ? keptFinite(builder, result, largestFinite.tf32) : result;
  return mode !== "rna" && step.take("relu") ? rectified(builder, finite) : finite;
}
