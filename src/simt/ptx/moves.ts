// PTX's comparisons, selections, moves and jumps.
import { int, real, type Value } from "../ir/model.js";
import { intType } from "../ir/types.js";
import { convert, flushed } from "./floats.js";
import { field, total, typed } from "./integers.js";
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

/** The comparison's outcome and its opposite, each combined with any further predicate. */
function compare(step: Step, type: PtxType): [Value, Value] {
  const { builder } = step;
  expect(type.isFloat === (type.ir.kind === "float"));
  const flushes = step.take("ftz");
  const [left, right] = step.inputs(type, 2).map((value) => (flushes ? flushed(builder, value) : value));
  const outcome = builder.compare(takeComparison(step, type), left!, right!);
  const op = step.take("and", "or", "xor");
  const combined = (value: Value): Value => (op ? builder.binary(op, value, step.read(3, predicate)) : value);
  return [combined(outcome), combined(builder.binary("xor", outcome, 1))];
}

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
  const parts = sources.map((source, index) =>
    builder.binary("shl", builder.resize(step.read(source, partType), intType(type.bits)), index * bits),
  );
  step.write(0, total(builder, "or", int(type.ir, 0), parts));
}

export const moveOperations: Translations = {
  mov: move,
  cvt: convert,
  bra(step) {
    step.skip(/^uni$/);
    step.machine.jump(step.text(0));
  },
  setp(step) {
    const [outcome, opposite] = compare(step, step.type());
    step.writePair(outcome, () => opposite);
  },
  set: typed((step, type, builder) => {
    expect(type.bits === 32 && type.isFloat === (type.ir.kind === "float"));
    const [outcome] = compare(step, step.type());
    return type.isFloat ? builder.cast("uitofp", outcome, type.ir) : builder.resize(outcome, type.ir, "sext");
  }),
  selp: typed((step, type, builder) => builder.select(step.read(3, predicate), ...step.inputs(type, 2))),
  slct: typed((step, type, builder) => {
    const testType = step.type();
    const test = step.read(3, testType);
    const holds = testType.isFloat ? builder.compare("oge", test, real(test.type, 0)) : builder.compare("sge", test, 0);
    return builder.select(holds, ...step.inputs(type, 2));
  }),
};
