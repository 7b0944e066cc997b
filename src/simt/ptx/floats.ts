// PTX's floating-point arithmetic and its conversions. An `.approx` form gives the accurate result.
import type { Builder } from "../ir/builder.js";
import { int, real, type Value } from "../ir/model.js";
import { bitsOf, double, float, half, i16, i32, intType, type Type } from "../ir/types.js";
import { clamp, extend, field } from "./integers.js";
import { expect } from "./parse.js";
import { type PtxType, reinterpret, type Step, type Translate, type Translations } from "./step.js";

type Compute = (builder: Builder, ...inputs: [Value, Value, Value]) => Value;

const roundingFunctions = { rni: "rint", rzi: "trunc", rmi: "floor", rpi: "ceil" } as const;

function toPrecision(builder: Builder, value: Value, type: Type): Value {
  return builder.cast(bitsOf(type) < bitsOf(value.type) ? "fptrunc" : "fpext", value, type);
}

/** What `.ftz` does to a float's subnormal values. */
export function flushed(builder: Builder, value: Value): Value {
  if (value.type !== float) return value;
  const isTiny = builder.compare("olt", builder.intrinsic("fabs", value), real(float, 2 ** -126));
  return builder.select(isTiny, builder.intrinsic("copysign", real(float, 0), value), value);
}

/** What `.sat` does: a limit to [0, 1], with NaN as 0. */
function saturated(builder: Builder, value: Value): Value {
  const [least, most] = [real(value.type, 0), real(value.type, 1)];
  const raised = builder.select(builder.compare("ogt", value, least), value, least);
  return builder.select(builder.compare("olt", raised, most), raised, most);
}

function packHalves(builder: Builder, low: Value, high: Value): Value {
  return builder.binary(
    "or",
    reinterpret(builder, low, i32),
    builder.binary("shl", reinterpret(builder, high, i32), 16),
  );
}

function arithmetic(count: number, compute: Compute): Translate {
  return (step) => {
    const { builder } = step;
    const type = step.type();
    expect(!type.name.startsWith("bf"));
    step.skip(/^(rn|approx|full)$/);
    const [flushes, saturates] = [type.name.startsWith("f16") ? undefined : step.take("ftz"), step.take("sat")];
    const apply = (values: Value[]): Value => {
      const inputs = flushes ? values.map((value) => flushed(builder, value)) : values;
      const result = compute(builder, ...(inputs as [Value, Value, Value]));
      return saturates ? saturated(builder, result) : flushes ? flushed(builder, result) : result;
    };
    const applyToHalves = (values: Value[]): Value =>
      toPrecision(builder, apply(values.map((value) => toPrecision(builder, value, double))), half);
    const inputs = step.inputs(type, count);
    if (type.name !== "f16x2") return step.write(0, type.ir === half ? applyToHalves(inputs) : apply(inputs));
    const halvesAt = (start: number): Value[] =>
      inputs.map((pair) => builder.bitcast(field(builder, pair, start, 16, false, 16), half));
    step.write(0, packHalves(builder, applyToHalves(halvesAt(0)), applyToHalves(halvesAt(16))));
  };
}

function binary(op: "fadd" | "fsub" | "fmul" | "fdiv"): Translate {
  return arithmetic(2, (builder, left, right) => builder.binary(op, left, right));
}

function builtIn(name: string, count: number): Translate {
  return arithmetic(count, (builder, ...inputs) => builder.intrinsic(name, ...inputs));
}

function reciprocal(builder: Builder, value: Value): Value {
  return builder.binary("fdiv", real(value.type, 1), value);
}

/** Unlike LLVM's own, these put -0 below +0. */
function minOrMax(name: "minnum" | "maxnum"): Translate {
  return arithmetic(2, (builder, left, right) => {
    const bits = [left, right].map((value) => reinterpret(builder, value, intType(bitsOf(value.type))));
    const ofEquals = builder.bitcast(builder.binary(name === "minnum" ? "or" : "and", bits[0]!, bits[1]!), left.type);
    return builder.select(builder.compare("oeq", left, right), ofEquals, builder.intrinsic(name, left, right));
  });
}

/** As (e^2x - 1) / (e^2x + 1) in double, which is accurate enough for a float wherever x is not its own tanh. */
function hyperbolicTangent(builder: Builder, value: Value): Value {
  const size = toPrecision(builder, builder.intrinsic("fabs", value), double);
  const power = builder.intrinsic("exp2", builder.binary("fmul", size, real(double, -2 * Math.LOG2E)));
  const one = real(double, 1);
  const ratio = builder.binary("fdiv", builder.binary("fsub", one, power), builder.binary("fadd", one, power));
  const signed = builder.intrinsic("copysign", toPrecision(builder, ratio, value.type), value);
  return builder.select(builder.compare("olt", size, real(double, 2 ** -14)), value, signed);
}

export const floatOperations: Translations = {
  ...{ add: binary("fadd"), sub: binary("fsub"), mul: binary("fmul"), div: binary("fdiv") },
  ...{ fma: builtIn("fma", 3), mad: builtIn("fma", 3), abs: builtIn("fabs", 1), sqrt: builtIn("sqrt", 1) },
  ...{ ex2: builtIn("exp2", 1), lg2: builtIn("log2", 1), sin: builtIn("sin", 1), cos: builtIn("cos", 1) },
  ...{ min: minOrMax("minnum"), max: minOrMax("maxnum"), rcp: arithmetic(1, reciprocal) },
  tanh: arithmetic(1, hyperbolicTangent),
  neg: arithmetic(1, (builder, value) => builder.emit("fneg", value.type, [value])),
  rsqrt: arithmetic(1, (builder, value) => reciprocal(builder, builder.intrinsic("sqrt", value))),
  copysign: arithmetic(2, (builder, sign, size) => builder.intrinsic("copysign", size, sign)),
};

/** `cvt`. Where a result must be rounded to a float, only `.rn` is understood. */
export function convert(step: Step): void {
  const { builder } = step;
  const [to, from] = [step.type(), step.type()];
  if (to.name.endsWith("x2")) {
    step.require("rn");
    const [high, low] = step.inputs(from, 2).map((value) => toFloat(builder, value, to));
    step.write(0, packHalves(builder, low!, high!));
    return;
  }
  const result = from.isFloat ? convertFloat(step, to, from) : convertInteger(step, to, from);
  step.write(0, result, to.isSigned);
}

function convertInteger(step: Step, to: PtxType, from: PtxType): Value {
  const { builder } = step;
  const value = step.read(1, from);
  if (to.isFloat) {
    step.require("rn");
    expect(to.ir.kind === "float");
    return builder.cast(from.isSigned ? "sitofp" : "uitofp", value, to.ir);
  }
  if (!step.take("sat")) return extend(builder, value, to.bits, from.isSigned);
  const exact = extend(builder, value, 2 * Math.max(from.bits, to.bits), from.isSigned);
  return builder.resize(clamp(builder, exact, to.bits, to.isSigned), to.ir);
}

function convertFloat(step: Step, to: PtxType, from: PtxType): Value {
  const { builder } = step;
  let value = step.read(1, from);
  if (from.name === "bf16") value = builder.bitcast(builder.binary("shl", builder.resize(value, i32), 16), float);
  if (from.name === "f16") value = toPrecision(builder, value, float);
  expect(value.type.kind === "float");
  const flushes = step.take("ftz");
  if (flushes) value = flushed(builder, value);
  const rounding = step.take("rni", "rzi", "rmi", "rpi");
  if (rounding) value = builder.intrinsic(roundingFunctions[rounding], value);
  const saturates = step.take("sat");
  if (to.isFloat) {
    step.skip(/^rn$/);
    const result = toFloat(builder, saturates ? saturated(builder, value) : value, to);
    return flushes ? flushed(builder, result) : result;
  }
  expect(rounding);
  // A later pass makes these conversions saturate.
  if (to.bits >= 32) return builder.cast(to.isSigned ? "fptosi" : "fptoui", value, to.ir);
  return builder.resize(clamp(builder, builder.cast("fptosi", value, i32), to.bits, to.isSigned), to.ir);
}

/** Rounds to the nearest value of `to`, or of its elements. */
function toFloat(builder: Builder, value: Value, to: PtxType): Value {
  if (!to.name.startsWith("bf16")) return toPrecision(builder, value, to.name === "f16x2" ? half : to.ir);
  expect(value.type === float);
  const bits = builder.bitcast(value, i32);
  const tie = builder.binary("add", field(builder, bits, 16, 1, false), 0x7fff);
  const rounded = field(builder, builder.binary("add", bits, tie), 16, 16, false, 16);
  return builder.select(builder.compare("uno", value, value), int(i16, 0x7fff), rounded);
}
