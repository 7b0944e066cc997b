// PTX's integer arithmetic, with its carry flag and its packed "video" forms.
import { type Builder, constantLike } from "../ir/builder.js";
import { int, type Value } from "../ir/model.js";
import { bitsOf, i1, i32, i64, intType } from "../ir/types.js";
import { expect } from "./parse.js";
import { type PtxType, type Step, type Translate, type Translations, typeNamed, u32 } from "./step.js";

export function extend(builder: Builder, value: Value, bits: number, isSigned: boolean): Value {
  return builder.resize(value, intType(bits), isSigned ? "sext" : "zext");
}

/** `bits` bits of the value from bit `start`, extended to `width`. */
export function field(
  builder: Builder,
  value: Value,
  start: number,
  bits: number,
  isSigned: boolean,
  width = 32,
): Value {
  return extend(builder, builder.resize(builder.binary("lshr", value, start), intType(bits)), width, isSigned);
}

/** Integers of one size as a single one, the first the lowest. One value of any type is returned as it is. */
export function packed(builder: Builder, parts: readonly Value[]): Value {
  const [first, ...others] = parts;
  expect(first);
  if (others.length === 0) return first;
  const bits = bitsOf(first.type);
  const type = intType(bits * parts.length);
  const placed = others.map((part, index) => builder.binary("shl", builder.resize(part, type), (index + 1) * bits));
  return total(builder, "or", builder.resize(first, type), placed);
}

/** Limits a signed value to the range of a narrower type. */
export function clamp(builder: Builder, value: Value, bits: number, isSigned: boolean): Value {
  const limit = 1n << BigInt(bits - Number(isSigned));
  const raised = builder.intrinsic("smax", value, constantLike(value, isSigned ? -limit : 0));
  return builder.intrinsic("smin", raised, constantLike(value, limit - 1n));
}

export function extreme(builder: Builder, name: string, { isSigned }: PtxType, left: Value, right: Value): Value {
  return builder.intrinsic(`${isSigned ? "s" : "u"}${name}`, left, right);
}

function magnitude(builder: Builder, value: Value): Value {
  return builder.intrinsic("abs", value, int(i1, 0));
}

/** Adds or subtracts. A name that ends in `c` takes the carry in, and `.cc` gives it out. */
function sum(step: Step, op: "add" | "sub", type: PtxType, left: Value, right: Value): Value {
  const { builder, machine } = step;
  if (type.name === "s32" && left.type === i32 && !step.name.endsWith("c") && step.take("sat")) {
    const [wideLeft, wideRight] = [left, right].map((value) => extend(builder, value, 64, true));
    return builder.resize(clamp(builder, builder.binary(op, wideLeft!, wideRight!), 32, true), i32);
  }
  const partial = builder.binary(op, left, right);
  const carryIn = step.name.endsWith("c") ? builder.load(i1, machine.carry()) : int(i1, 0);
  // The hardware subtracts by adding the complement, so its flag is set when there was no borrow.
  const incoming = op === "sub" && step.name.endsWith("c") ? builder.binary("xor", carryIn, 1) : carryIn;
  const result = builder.binary(op, partial, builder.resize(incoming, left.type));
  if (step.take("cc")) {
    const wraps = op === "add" ? "ult" : "ugt";
    const wrapped = builder.binary(
      "or",
      builder.compare(wraps, partial, left),
      builder.compare(wraps, result, partial),
    );
    builder.store(builder.binary("xor", wrapped, Number(op === "sub")), machine.carry());
  }
  return result;
}

function product(step: Step, type: PtxType): Value {
  const { builder } = step;
  const is24 = step.name.endsWith("24");
  const part = is24 || type.bits > 32 ? step.require("lo", "hi") : step.require("lo", "hi", "wide");
  const [left, right] = step.inputs(type, 2);
  if (part === "lo" && !is24) return builder.binary("mul", left, right);
  const widen = (value: Value): Value => field(builder, value, 0, is24 ? 24 : type.bits, type.isSigned, 2 * type.bits);
  const whole = builder.binary("mul", widen(left), widen(right));
  if (part === "wide") return whole;
  return builder.resize(builder.binary("lshr", whole, part === "lo" ? 0 : is24 ? 16 : type.bits), type.ir);
}

export function typed(compute: (step: Step, type: PtxType, builder: Builder) => Value): Translate {
  return (step) => {
    const type = step.type();
    step.write(0, compute(step, type, step.builder), type.isSigned);
  };
}

const add = typed((step, type) => sum(step, "add", type, ...step.inputs(type, 2)));
const subtract = typed((step, type) => sum(step, "sub", type, ...step.inputs(type, 2)));
const multiplyAdd = typed((step, type) => {
  const left = product(step, type);
  return sum(step, "add", type, left, step.read(3, typeNamed(`${type.name[0]}${bitsOf(left.type)}`)!));
});
const divide = typed((step, type, builder) =>
  builder.binary(`${type.isSigned ? "s" : "u"}${step.name as "div" | "rem"}`, ...step.inputs(type, 2)),
);
const minOrMax = typed((step, type, builder) => extreme(builder, step.name, type, ...step.inputs(type, 2)));

/** dp4a multiplies bytes by bytes, and dp2a halves by the lower or upper bytes. */
function dotProduct(step: Step): void {
  const { builder } = step;
  const count = step.name === "dp4a" ? 4 : 2;
  const start = count === 2 && step.require("lo", "hi") === "hi" ? 16 : 0;
  const [leftType, rightType] = [step.type(), step.type()];
  const [left, right, addend] = step.inputs(u32, 3);
  const terms = Array.from({ length: count }, (_, index) =>
    builder.binary(
      "mul",
      field(builder, left, (index * 32) / count, 32 / count, leftType.isSigned),
      field(builder, right, start + index * 8, 8, rightType.isSigned),
    ),
  );
  step.write(0, total(builder, "add", addend, terms));
}

export function total(builder: Builder, op: "add" | "or", first: Value, terms: readonly Value[]): Value {
  return terms.reduce((sum, term) => builder.binary(op, sum, term), first);
}

/** On values wide enough never to overflow. */
function videoResult(builder: Builder, name: string, left: Value, right: Value): Value {
  if (name === "add" || name === "sub") return builder.binary(name, left, right);
  if (name === "absdiff") return magnitude(builder, builder.binary("sub", left, right));
  return builder.intrinsic(`s${name}`, left, right);
}

/** Such as vabsdiff4: the same operation on each byte or half, with the results packed or summed. */
function packedVideo(step: Step): void {
  const { builder } = step;
  const [count, name] = [Number(step.name.at(-1)), step.name.slice(1, -1)];
  const bits = 32 / count;
  const [resultType, leftType, rightType] = [step.type(), step.type(), step.type()];
  const [left, right, addend] = step.inputs(u32, 3);
  const saturates = step.take("sat");
  const results = Array.from({ length: count }, (_, index) => {
    const leftPart = field(builder, left, index * bits, bits, leftType.isSigned);
    const result = videoResult(builder, name, leftPart, field(builder, right, index * bits, bits, rightType.isSigned));
    return saturates ? clamp(builder, result, bits, resultType.isSigned) : result;
  });
  const place = (result: Value, index: number): Value =>
    builder.binary("shl", field(builder, result, 0, bits, false), index * bits);
  const sums = !saturates && step.take("add");
  step.write(0, sums ? total(builder, "add", addend, results) : total(builder, "or", int(i32, 0), results.map(place)));
}

/** The value has 33 bits with its sign, and a left shift of it can pass 64. So that one cannot saturate. */
function videoShift(step: Step, value: Value, amount: Value): Value {
  const { builder } = step;
  const wraps = step.require("clamp", "wrap") === "wrap";
  const limited = wraps ? builder.binary("and", amount, 31) : builder.intrinsic("umin", amount, int(i64, 32));
  expect(step.name === "vshr" || !step.take("sat"));
  return builder.binary(step.name === "vshl" ? "shl" : "ashr", value, limited);
}

/** Such as `vabsdiff.u32.u32.u32.add d, a.b0, b.h1, c`. */
function scalarVideo(step: Step): void {
  const { builder } = step;
  const resultType = step.type();
  const [left, right] = [1, 2].map((index) => {
    const [, name, unit, place = 0] = /^(.*?)(?:\.([bh])(\d))?$/.exec(step.text(index))!;
    const bits = unit === undefined ? 32 : unit === "b" ? 8 : 16;
    return field(builder, step.read(name!, u32), Number(place) * bits, bits, step.type().isSigned, 64);
  });
  const exact = step.name.startsWith("vsh")
    ? videoShift(step, left!, right!)
    : videoResult(builder, step.name.slice(1), left!, right!);
  const result = step.take("sat") ? clamp(builder, exact, 32, resultType.isSigned) : exact;
  const adds = step.take("add");
  expect(step.operands.length === (adds ? 4 : 3));
  const last = adds ? builder.binary("add", result, builder.resize(step.read(3, u32), i64)) : result;
  step.write(0, builder.resize(last, i32));
}

export const integerOperations: Translations = {
  ...{ add, addc: add, sub: subtract, subc: subtract, div: divide, rem: divide, min: minOrMax, max: minOrMax },
  ...{ mul: typed(product), mul24: typed(product), mad: multiplyAdd, madc: multiplyAdd, mad24: multiplyAdd },
  abs: typed((step, type, builder) => magnitude(builder, step.read(1, type))),
  neg: typed((step, type, builder) => builder.binary("sub", int(type.ir, 0), step.read(1, type))),
  sad: typed((step, type, builder) => {
    const [left, right, addend] = step.inputs(type, 3);
    const [most, least] = ["max", "min"].map((name) => extreme(builder, name, type, left, right));
    return builder.binary("add", builder.binary("sub", most!, least!), addend);
  }),
  ...{ vshl: scalarVideo, vshr: scalarVideo },
  dp4a: dotProduct,
  dp2a: dotProduct,
  ...Object.fromEntries(
    ["vadd", "vsub", "vabsdiff", "vmin", "vmax"].flatMap((name) => [
      [name, scalarVideo],
      [`${name}2`, packedVideo],
      [`${name}4`, packedVideo],
    ]),
  ),
};
