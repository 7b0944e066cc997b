// PTX's logic, shifts and bit fields. A shift by the width or more moves every bit out, as a later pass arranges.
import { type Builder, constantLike } from "../ir/builder.js";
import { int, type Value } from "../ir/model.js";
import { i1, i32, i64 } from "../ir/types.js";
import { extend, packed, total, typed } from "./integers.js";
import { type PtxType, type Step, type Translations, u32 } from "./step.js";

function not(builder: Builder, value: Value): Value {
  return builder.binary("xor", value, -1);
}

function atMost(builder: Builder, value: Value, limit: number): Value {
  return builder.intrinsic("umin", value, constantLike(value, limit));
}

function lowBits(builder: Builder, count: Value): Value {
  return not(builder, builder.binary("shl", constantLike(count, -1), count));
}

function leadingZeros(builder: Builder, value: Value): Value {
  return builder.resize(builder.intrinsic("ctlz", value, int(i1, 0)), i32);
}

/** A bit field's position or length, of which only the low byte counts. */
function byteOperand(step: Step, index: number, { ir }: PtxType): Value {
  return step.builder.resize(step.builder.binary("and", step.read(index, u32), 255), ir);
}

/** With `.wrap` an amount is taken modulo 32, and with `.clamp` it stops at 32. */
function limitedAmount(step: Step, mode: "wrap" | "clamp", index: number): Value {
  const amount = step.read(index, u32);
  return mode === "wrap" ? step.builder.binary("and", amount, 31) : atMost(step.builder, amount, 32);
}

const logic = typed((step, type, builder) => builder.binary(step.name as "and", ...step.inputs(type, 2)));

const shift = typed((step, type, builder) => {
  const amount = builder.resize(atMost(builder, step.read(2, u32), type.bits), type.ir);
  return builder.binary(step.name === "shl" ? "shl" : type.isSigned ? "ashr" : "lshr", step.read(1, type), amount);
});

const extractField = typed((step, type, builder) => {
  const [start, length] = [byteOperand(step, 2, type), byteOperand(step, 3, type)];
  const moved = builder.binary(type.isSigned ? "ashr" : "lshr", step.read(1, type), start);
  if (!type.isSigned) return builder.binary("and", moved, lowBits(builder, length));
  const unused = builder.binary("sub", int(type.ir, type.bits), atMost(builder, length, type.bits));
  return builder.binary("ashr", builder.binary("shl", moved, unused), unused);
});

const insertField = typed((step, type, builder) => {
  const [inserted, base] = step.inputs(type, 2);
  const start = byteOperand(step, 3, type);
  const mask = builder.binary("shl", lowBits(builder, byteOperand(step, 4, type)), start);
  const placed = builder.binary("and", builder.binary("shl", inserted, start), mask);
  return builder.binary("or", placed, builder.binary("and", base, not(builder, mask)));
});

const findHighestBit = typed((step, type, builder) => {
  const value = step.read(1, type);
  const bits = type.isSigned ? builder.binary("xor", value, builder.binary("ashr", value, type.bits - 1)) : value;
  const zeros = leadingZeros(builder, bits);
  const found = step.take("shiftamt") ? zeros : builder.binary("sub", int(i32, type.bits - 1), zeros);
  return builder.select(builder.compare("eq", bits, 0), int(i32, -1), found);
});

/** The last operand is the truth table of a function of three bits. */
const lookUpLogic = typed((step, type, builder) => {
  const inputs = step.inputs(type, 3);
  const table = step.read(4, u32);
  const rows = Array.from({ length: 8 }, (_, row) =>
    inputs.reduce(
      (matches, input, index) => builder.binary("and", matches, row & (4 >> index) ? input : not(builder, input)),
      extend(builder, builder.resize(builder.binary("lshr", table, row), i1), 32, true),
    ),
  );
  return total(builder, "or", int(i32, 0), rows);
});

/** A mode of `prmt` has four selectors of 16 bits, the first the lowest, of which the operand's two low bits pick one. */
const permutations: Readonly<Record<string, bigint>> = {
  f4e: 0x6543_5432_4321_3210n,
  b4e: 0x0123_7012_6701_5670n,
  rc8: 0x3333_2222_1111_0000n,
  ecl: 0x3333_3222_3211_3210n,
  ecr: 0x3210_2210_1110_0000n,
  rc16: 0x3232_1010_3232_1010n,
};

function takeSelector(step: Step, control: Value): Value {
  const { builder } = step;
  const selectors = permutations[step.take(...Object.keys(permutations)) ?? ""];
  if (selectors === undefined) return control;
  const start = builder.resize(builder.binary("shl", builder.binary("and", control, 3), 4), i64);
  return builder.resize(builder.binary("lshr", int(i64, selectors), start), i32);
}

/** Each nibble of the selector picks one of eight bytes, or with its top bit set, that byte's sign. */
const permuteBytes = typed((step, type, builder) => {
  const [low, high, control] = step.inputs(type, 3);
  const selector = takeSelector(step, control);
  const source = packed(builder, [low, high]);
  const bytes = [0, 1, 2, 3].map((place) => {
    const nibble = builder.binary("lshr", selector, 4 * place);
    const start = builder.resize(builder.binary("shl", builder.binary("and", nibble, 7), 3), i64);
    const atTop = builder.binary("shl", builder.resize(builder.binary("lshr", source, start), i32), 24);
    const wantsSign = builder.compare("ne", builder.binary("and", nibble, 8), 0);
    const byte = builder.binary("lshr", builder.select(wantsSign, builder.binary("ashr", atTop, 31), atTop), 24);
    return builder.binary("shl", byte, 8 * place);
  });
  return total(builder, "or", int(i32, 0), bytes);
});

const funnelShift = typed((step, type, builder) => {
  const both = packed(builder, step.inputs(type, 2));
  const amount = builder.resize(limitedAmount(step, step.require("wrap", "clamp"), 3), i64);
  const isLeft = step.require("l", "r") === "l";
  const moved = builder.binary(isLeft ? "shl" : "lshr", both, amount);
  return builder.resize(builder.binary("lshr", moved, isLeft ? 32 : 0), i32);
});

export const bitOperations: Translations = {
  ...{ and: logic, or: logic, xor: logic, lop3: lookUpLogic, shl: shift, shr: shift, shf: funnelShift },
  ...{ bfe: extractField, bfi: insertField, bfind: findHighestBit, prmt: permuteBytes },
  not: typed((step, type, builder) => not(builder, step.read(1, type))),
  cnot: typed((step, type, builder) => builder.resize(builder.compare("eq", step.read(1, type), 0), type.ir)),
  popc: typed((step, type, builder) => builder.resize(builder.intrinsic("ctpop", step.read(1, type)), i32)),
  clz: typed((step, type, builder) => leadingZeros(builder, step.read(1, type))),
  brev: typed((step, type, builder) => builder.intrinsic("bitreverse", step.read(1, type))),
  bmsk: typed((step, _, builder) => {
    const mode = step.require("wrap", "clamp");
    return builder.binary("shl", lowBits(builder, limitedAmount(step, mode, 2)), limitedAmount(step, mode, 1));
  }),
};
