// Recognises the instructions whose result varies, but is affine in most warps. ../normalise/speculation.ts uses them.
import type { Builder } from "../../../ir/builder.js";
import { type Binary, type Instruction, isOp, type Select } from "../../../ir/instructions.js";
import { intrinsics, llvmIntrinsicOf } from "../../../ir/intrinsics.js";
import { int, type Value } from "../../../ir/model.js";
import { type Affine, affine, isUniform, largest, type Shape, smallest, varying } from "./shape.js";
import { transfer } from "./transfer.js";

export interface Bet {
  /** Of the result, if the bet is won. */
  readonly shape: Shape;
  /** Generates that result from the operands as `hoist` gives them, and adds what must hold in every lane. */
  place(builder: Builder, hoist: (operand: Value) => Value, conditions: Value[]): Value;
}

type ShapeOf = (value: Value) => Shape;

/** An index with no more values than this counts threads within a block, where a limit mostly falls inside a warp. */
const leastRange = 4096n;

export function betOn(each: Instruction, shapeOf: ShapeOf, lanes: number): Bet | undefined {
  if (each.type.kind !== "int" || each.type.bits < 32) return undefined;
  if (isOp(each, "sdiv", "srem", "udiv", "urem")) return onDivision(each, shapeOf, lanes);
  if (each.op === "select") return onSelect(each, shapeOf);
  const [, sign, extreme] = /^([su])(min|max)$/.exec(llvmIntrinsicOf(each) ?? "") ?? [];
  const sides = extreme ? indexAndLimit(each.operands, shapeOf) : undefined;
  if (!sides) return undefined;
  const [index, limit] = sides;
  return {
    shape: shapeOf(index),
    place(builder, hoist, conditions) {
      conditions.push(builder.compare(`${sign}${extreme === "min" ? "le" : "ge"}`, hoist(index), hoist(limit)));
      return hoist(index);
    },
  };
}

function differs(shape: Shape): shape is Affine & { readonly offsets: readonly bigint[] } {
  return shape !== varying && shape.offsets !== undefined;
}

/** Of two values, one that differs between neighbouring lanes over a wide range, and one that does not. */
function indexAndLimit(values: readonly Value[], shapeOf: ShapeOf): [Value, Value] | undefined {
  const [index, limit] = (differs(shapeOf(values[0]!)) ? values : values.toReversed()) as [Value, Value];
  const [wide, fixed] = [shapeOf(index), shapeOf(limit)];
  return differs(wide) && wide.upperBound > leastRange && fixed !== varying && !fixed.offsets
    ? [index, limit]
    : undefined;
}

/** As in `x == 0 ? n - 1 : x - 1`, `x < 0 ? x + n : x` and `x + (x < 0 ? n : 0)`. */
function onSelect({ operands: [condition, ...sides] }: Select, shapeOf: ShapeOf): Bet | undefined {
  const [index] = (isOp(condition, "icmp") && indexAndLimit(condition.operands, shapeOf)) || [];
  if (!index || sides.some((side) => shapeOf(side) === varying)) return undefined;
  const differing = sides.filter((side) => differs(shapeOf(side)));
  const isUnchanged = (side: Value): boolean => side === index || (side.kind === "int" && side.value === 0n);
  const usual = differing.length === 1 ? differing[0] : sides.find(isUnchanged);
  if (!usual) return undefined;
  return {
    shape: shapeOf(usual),
    place(builder, hoist, conditions) {
      conditions.push(usual === sides[0] ? hoist(condition) : builder.binary("xor", hoist(condition), 1));
      return hoist(usual);
    },
  };
}

function onDivision(each: Binary, shapeOf: ShapeOf, lanes: number): Bet | undefined {
  const [dividend, divisor] = each.operands;
  const [spread, fixed] = [shapeOf(dividend), shapeOf(divisor)];
  if (!differs(spread) || !isUniform(fixed)) return undefined;
  const { bits, offsets } = spread;
  const [isSigned, isRemainder] = [each.op[0] === "s", each.op.endsWith("rem")];

  if (isSigned && divisor.kind === "int" && divisor.value > 0n) {
    const op = isRemainder ? "urem" : "udiv";
    const shape = transfer({ ...each, op }, [spread, fixed], lanes);
    const place: Bet["place"] = (builder, hoist, conditions) => {
      conditions.push(builder.compare("sge", hoist(dividend), 0));
      return builder.binary(op, hoist(dividend), divisor);
    };
    if (shape !== varying) return { shape, place };
  }

  const mostDivisor = (fixed as Affine).upperBound;
  if (spread.parts > 1 || mostDivisor < 2n * (largest(offsets) - smallest(offsets))) return undefined;
  return {
    shape: isRemainder ? affine(bits, { offsets }) : affine(bits),
    place(builder, hoist, conditions) {
      const [value, by] = [hoist(dividend), hoist(divisor)];
      if (isSigned) conditions.push(builder.compare("sge", value, 0), builder.compare("sgt", by, 0));
      // The test may run where the division did not, so it must be safe for any divisor.
      const safe = builder.intrinsic("umax", builder.emit("freeze", each.type, [by]), int(each.type, 1));
      const quotient = builder.binary("udiv", builder.call(intrinsics.inFirstLane, each.type, value), safe);
      const rowStart = builder.binary("mul", quotient, by);
      const remainder = builder.binary("sub", value, rowStart);
      conditions.push(builder.compare("uge", value, rowStart), builder.compare("ult", remainder, by));
      return isRemainder ? remainder : quotient;
    },
  };
}
