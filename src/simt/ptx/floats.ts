// PTX's floating-point arithmetic. An `.approx` form gives the accurate result, but for the special cases in the ISA.
import type { Builder } from "../ir/builder.js";
import {
  asBits,
  compareSize,
  fastDivisor,
  flushed,
  isNotANumber,
  negated,
  realLike,
  toPrecision,
} from "../ir/floats.js";
import type { BinaryOp } from "../ir/instructions.js";
import { int, real, type Value } from "../ir/model.js";
import { double, float, i32 } from "../ir/types.js";
import { type Format, formatOf, holding, isNarrow, leastNormal, readNumbers, rectified, saturated } from "./formats.js";
import { expect } from "./parse.js";
import {
  type Exact,
  exactFused,
  exactQuotient,
  exactRoot,
  type RoundingMode,
  rounded,
  roundingModes,
} from "./rounding.js";
import type { Step, Translate, Translations } from "./step.js";

type Compute = (...inputs: [Value, Value, Value]) => Value;

/** Takes the modifiers that are an instruction's own, and returns what it computes from each list of inputs. */
type Prepare = (step: Step, format: Format, flushes: boolean) => Compute;

const allFormats: readonly Format[] = ["f16", "bf16", "f32", "f64"];
const wideFormats: readonly Format[] = ["f32", "f64"];

/** What all of these instructions share: the type, pairs, and `.ftz`, which applies to inputs and to the result. */
function arithmetic(count: number, formats: readonly Format[], prepare: Prepare): Translate {
  return (step) => {
    const { builder } = step;
    const type = step.type();
    const format = formatOf(type);
    expect(formats.includes(format));
    const flushes = mayFlush(step.name, format) && step.take("ftz") !== undefined;
    const compute = prepare(step, format, flushes);
    const results = readNumbers(step, type, count, flushes).map((inputs) => {
      const result = compute(...(inputs as [Value, Value, Value]));
      return flushes ? flushed(builder, result, leastNormal[format]) : result;
    });
    step.write(0, holding(builder, results, format));
  };
}

function mayFlush(name: string, format: Format): boolean {
  if (name === "copysign" || name === "tanh") return false;
  if (format === "f64") return name === "rcp" || name === "rsqrt";
  return name === "ex2" ? format !== "f16" : format !== "bf16";
}

function modesFor(format: Format): RoundingMode[] {
  return isNarrow(format) ? ["rn"] : [...roundingModes];
}

/** Takes `.sat`, where the format has it. */
function saturating(step: Step, format: Format, compute: Compute): Compute {
  const saturates = (format === "f16" || format === "f32") && step.take("sat");
  return saturates ? (...inputs) => saturated(step.builder, compute(...inputs)) : compute;
}

/** Terms that cancel give -0 when rounding down and otherwise +0, so rounding down is rounding up, mirrored. */
function roundedFused(builder: Builder, [a, b, c]: [Value, Value, Value], format: Format, mode: RoundingMode): Value {
  if (mode !== "rm") return rounded(builder, exactFused(builder, a, b, c), format, mode);
  return negated(builder, roundedFused(builder, [negated(builder, a), b, negated(builder, c)], format, "rp"));
}

/** `add`, `sub` and `mul`. One with no rounding modifier may be fused with another, as in C++. */
function basic(op: BinaryOp): Translate {
  return arithmetic(2, allFormats, (step, format) => {
    const { builder } = step;
    const mode = step.take(...modesFor(format));
    const flags = mode === undefined && step.machine.fuses && !isNarrow(format) ? ["contract"] : [];
    return saturating(step, format, (left, right) => {
      // A float is wide enough for a sum or product of 16-bit numbers to be rounded twice.
      if (mode === undefined || mode === "rn") {
        return rounded(builder, { near: builder.emit(op, left.type, [left, right], { flags }) }, format, "rn");
      }
      if (op === "fmul") return rounded(builder, exactFused(builder, left, right, realLike(left, -0)), format, mode);
      return roundedFused(builder, [right, realLike(left, op === "fadd" ? 1 : -1), left], format, mode);
    });
  });
}

function fused(formats: readonly Format[]): Translate {
  return arithmetic(3, formats, (step, format) => {
    const { builder } = step;
    const mode = step.require(...modesFor(format));
    const compute: Compute = (...inputs) =>
      mode === "rn" && !isNarrow(format)
        ? builder.intrinsic("fma", ...inputs)
        : roundedFused(builder, inputs, format, mode);
    if (isNarrow(format) && step.take("relu")) return (...inputs) => rectified(builder, compute(...inputs));
    return saturating(step, format, compute);
  });
}

/** Takes a rounding mode, unless the instruction has been found to be an approximation. */
function directed(
  step: Step,
  format: Format,
  isApproximate: boolean,
  nearest: Compute,
  exact: (...inputs: Parameters<Compute>) => Exact,
): Compute {
  const mode = isApproximate ? "rn" : step.require(...roundingModes);
  return mode === "rn" ? nearest : (...inputs) => rounded(step.builder, exact(...inputs), format, mode);
}

function inverse(builder: Builder, value: Value): Value {
  return builder.binary("fdiv", realLike(value, 1), value);
}

/** The `.approx.ftz` forms for doubles read only the upper word of their input, and give only that of their result. */
function onUpperWord(builder: Builder, compute: (value: Value) => Value): Compute {
  const upperWord = (value: Value): Value =>
    builder.bitcast(builder.binary("and", asBits(builder, value), -(2n ** 32n)), double);
  return (value) => upperWord(compute(upperWord(value)));
}

const divide = arithmetic(2, wideFormats, (step, format) => {
  const { builder } = step;
  const approximation = format === "f32" ? step.take("approx", "full") : undefined;
  const nearest: Compute = (dividend, divisor) =>
    builder.binary("fdiv", dividend, approximation === "approx" ? fastDivisor(builder, divisor) : divisor);
  return directed(step, format, approximation !== undefined, nearest, (dividend, divisor) =>
    exactQuotient(builder, dividend, divisor),
  );
});

const reciprocal = arithmetic(1, wideFormats, (step, format, flushes) => {
  const { builder } = step;
  const isApproximate = step.take("approx") !== undefined;
  const nearest = (value: Value): Value => inverse(builder, value);
  expect(format === "f32" || isApproximate === flushes);
  if (format === "f64" && isApproximate) return onUpperWord(builder, nearest);
  return directed(step, format, isApproximate, nearest, (value) => exactQuotient(builder, realLike(value, 1), value));
});

const squareRoot = arithmetic(1, wideFormats, (step, format) => {
  const { builder } = step;
  const isApproximate = format === "f32" && step.take("approx") !== undefined;
  const nearest: Compute = (value) => builder.intrinsic("sqrt", value);
  return directed(step, format, isApproximate, nearest, (value) => exactRoot(builder, value));
});

function approximate(formats: readonly Format[], compute: (builder: Builder, value: Value) => Value): Translate {
  return arithmetic(1, formats, (step, format, flushes) => {
    step.require("approx");
    const accurate = (value: Value): Value => compute(step.builder, value);
    return format === "f64" && flushes ? onUpperWord(step.builder, accurate) : accurate;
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

/** A NaN loses to a number, or with `.NaN` wins. `.xorsign.abs` compares magnitudes, and multiplies the signs. */
function minOrMax(name: "minnum" | "maxnum"): Translate {
  return arithmetic(2, allFormats, (step, format) => {
    const { builder } = step;
    const keepsNan = format !== "f64" && step.take("NaN");
    const ofMagnitudes = format !== "f64" && step.take("xorsign") && step.require("abs");
    const extreme = (left: Value, right: Value): Value => {
      if (!ofMagnitudes) return builder.intrinsic(name, left, right);
      const sign = builder.bitcast(builder.binary("xor", asBits(builder, left), asBits(builder, right)), left.type);
      const size = builder.intrinsic(name, builder.intrinsic("fabs", left), builder.intrinsic("fabs", right));
      return builder.intrinsic("copysign", size, sign);
    };
    if (!keepsNan) return extreme;
    return (left, right) =>
      builder.select(builder.compare("uno", left, right), canonicalNan(builder), extreme(left, right));
  });
}

function canonicalNan(builder: Builder): Value {
  return builder.bitcast(int(i32, 0x7fffffff), float);
}

/** `testp`, which counts zero as a normal number. */
function classify(step: Step): void {
  const { builder } = step;
  const type = step.type();
  expect(wideFormats.includes(formatOf(type)));
  const value = step.read(1, type);
  const isSubnormal = (): Value =>
    builder.binary(
      "and",
      compareSize(builder, "olt", value, leastNormal[formatOf(type)]),
      compareSize(builder, "ogt", value, 0),
    );
  const isBounded = (): Value => compareSize(builder, "olt", value, Infinity);
  const tests = {
    finite: isBounded,
    infinite: () => compareSize(builder, "oeq", value, Infinity),
    number: () => builder.compare("ord", value, value),
    notanumber: () => isNotANumber(builder, value),
    normal: () => builder.binary("xor", isBounded(), isSubnormal()),
    subnormal: isSubnormal,
  };
  step.write(0, tests[step.require(...(Object.keys(tests) as (keyof typeof tests)[]))]());
}

export const floatOperations: Translations = {
  ...{ add: basic("fadd"), sub: basic("fsub"), mul: basic("fmul"), fma: fused(allFormats), mad: fused(wideFormats) },
  ...{
    div: divide,
    rcp: reciprocal,
    sqrt: squareRoot,
    min: minOrMax("minnum"),
    max: minOrMax("maxnum"),
    testp: classify,
  },
  abs: arithmetic(
    1,
    allFormats,
    ({ builder }) =>
      (value) =>
        builder.intrinsic("fabs", value),
  ),
  neg: arithmetic(
    1,
    allFormats,
    ({ builder }) =>
      (value) =>
        negated(builder, value),
  ),
  copysign: arithmetic(
    2,
    wideFormats,
    ({ builder }) =>
      (sign, size) =>
        builder.intrinsic("copysign", size, sign),
  ),
  rsqrt: approximate(wideFormats, (builder, value) => inverse(builder, builder.intrinsic("sqrt", value))),
  sin: approximate(["f32"], (builder, value) => builder.intrinsic("sin", value)),
  cos: approximate(["f32"], (builder, value) => builder.intrinsic("cos", value)),
  lg2: approximate(["f32"], (builder, value) => builder.intrinsic("log2", value)),
  ex2: approximate(["f16", "bf16", "f32"], (builder, value) => builder.intrinsic("exp2", value)),
  tanh: approximate(["f16", "bf16", "f32"], hyperbolicTangent),
};
