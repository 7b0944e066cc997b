// PTX's comparisons, selections, moves and jumps.
import { flushed, realLike } from "../ir/floats.js";
import { real, type Value } from "../ir/model.js";
import { float, intType } from "../ir/types.js";
import { convert } from "./conversions.js";
import { formatOf, holding, isPair, readNumbers } from "./formats.js";
import { field, packed, typed } from "./integers.js";
import { expect } from "./parse.js";
import { type PtxType, predicate, type Step, type Translations, typeNamed } from "./step.js";

const orders = ["eq", "ne", "lt", "le", "gt", "ge"];
const unsignedOrders: Readonly<Record<string, string>> = { lo: "ult", ls: "ule", hi: "ugt", hs: "uge" };

/** LLVM's name for the comparison. */
function takeComparison(step: Step, { isFloat, isSigned }: PtxType): string {
  if (isFloat) {
    const name = step.require(...orders, ...orders.map((order) => `${order}u`), "num", "nan");
    if (name === "num" || name === "nan") return name === "num" ? "ord" : "uno";
    return orders.includes(name) ? `o${name}` : `u${name.slice(0, 2)}`;
  }
  const name = step.require(...orders, ...Object.keys(unsignedOrders));
  if (name === "eq" || name === "ne") return name;
  return unsignedOrders[name] ?? `${isSigned ? "s" : "u"}${name}`;
}

/** The comparison's outcome, or for pairs, that of each half. */
function compare(step: Step, type: PtxType): Value[] {
  const flushes = /^f(16|32)/.test(type.name) && step.take("ftz") !== undefined;
  const comparison = takeComparison(step, type);
  const lists = type.isFloat ? readNumbers(step, type, 2, flushes) : [step.inputs(type, 2)];
  return lists.map((inputs) => step.builder.compare(comparison, ...(inputs as [Value, Value])));
}

/** Takes the operation that combines an outcome with a further predicate, if there is one. */
function takeCombination(step: Step): (outcome: Value) => Value {
  const op = step.take("and", "or", "xor");
  return (outcome) => (op ? step.builder.binary(op, outcome, step.read(3, predicate)) : outcome);
}

/** The second destination gets the outcome of the upper halves, or where there are none, the opposite outcome. */
function setPredicates(step: Step): void {
  const [outcome, upper] = compare(step, step.type());
  const combined = takeCombination(step);
  expect(outcome);
  step.writePair(combined(outcome), () => combined(upper ?? step.builder.binary("xor", outcome, 1)));
}

/** True is 1.0 in a floating-point result, and all ones in an integer. */
const setValue = typed((step, type, builder) => {
  const source = step.type();
  expect(!type.isFloat || (isPair(type) === isPair(source) && type.bits <= 32));
  const outcomes = compare(step, source).map(takeCombination(step));
  if (type.isFloat) {
    const numbers = outcomes.map((outcome) => builder.select(outcome, real(float, 1), real(float, 0)));
    return holding(builder, numbers, formatOf(type));
  }
  return packed(
    builder,
    outcomes.map((outcome) => builder.resize(outcome, intType(type.bits / outcomes.length), "sext")),
  );
});

/** It also packs `{a, b}` into one register, and unpacks one. */
function move(step: Step): void {
  const { builder } = step;
  const type = step.type();
  const [targets, sources] = [step.members(0), step.members(1)];
  const bits = type.bits / Math.max(targets.length, sources.length);
  if (bits === type.bits) {
    step.write(targets[0]!, step.read(sources[0]!, type), type.isSigned);
    return;
  }
  const partType = typeNamed(`b${bits}`);
  expect(partType && type.ir.kind === "int" && Math.min(targets.length, sources.length) === 1);
  if (targets.length > 1) {
    const whole = step.read(1, type);
    for (const [index, target] of targets.entries()) {
      step.write(target, field(builder, whole, index * bits, bits, false, bits));
    }
    return;
  }
  step.write(
    0,
    packed(
      builder,
      sources.map((source) => step.read(source, partType)),
    ),
  );
}

export const moveOperations: Translations = {
  mov: move,
  cvt: convert,
  bra(step) {
    step.skip(/^uni$/);
    step.machine.jump(step.text(0));
  },
  setp: setPredicates,
  set: setValue,
  selp: typed((step, type, builder) => builder.select(step.read(3, predicate), ...step.inputs(type, 2))),
  slct: typed((step, type, builder) => {
    const testType = step.type();
    const test = step.read(3, testType);
    expect(testType.bits === 32 && !isPair(testType));
    const holds = testType.isFloat
      ? builder.compare("oge", step.take("ftz") ? flushed(builder, test) : test, realLike(test, 0))
      : builder.compare("sge", test, 0);
    return builder.select(holds, ...step.inputs(type, 2));
  }),
};
