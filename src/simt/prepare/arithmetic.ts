// Gives a GPU's result to arithmetic that C++ leaves undefined and kernels rely on, before the optimiser exploits it.
//
// Each such instruction becomes a few that are defined for all operands. They fold away where the operands are known.
// What clang's front end has already folded is out of this pass's reach.
import { type Builder, constantLike } from "../ir/builder.js";
import { rewrite } from "../ir/edit.js";
import { isNotANumber } from "../ir/floats.js";
import { type Binary, isOp } from "../ir/instructions.js";
import { llvmIntrinsicOf } from "../ir/intrinsics.js";
import { type IrFunction, int, isConstant, type Value, zero } from "../ir/model.js";
import { bitsOf, elementOf, i1, i32, mangled, shapedLike, type Type } from "../ir/types.js";

export function defineArithmetic(fn: IrFunction): void {
  rewrite(fn, (each, builder) => {
    if (isOp(each, "shl", "lshr", "ashr")) return shift(builder, each);
    if (isOp(each, "sdiv", "udiv", "srem", "urem")) return divide(builder, each);
    const name = llvmIntrinsicOf(each) ?? each.op;
    const [first] = each.operands;
    if (first && /^fpto[su]i(\.sat)?$/.test(name)) return toInteger(builder, first, each.type, name.slice(0, 6));
    // Their last operand says whether the result is undefined for zero, or for the least integer.
    if (name === "ctlz" || name === "cttz" || name === "abs") each.operands[1] = int(i1, 0);
    return undefined;
  });
}

/**
 * A conversion saturates, and a narrow result is cut from 32 bits. NaN gives the integer with only its top bit set if
 * either type has 64 bits, and otherwise 0.
 */
function toInteger(builder: Builder, value: Value, type: Type, op: string): Value {
  const wide = bitsOf(elementOf(type)) < 32 ? shapedLike(type, i32) : type;
  const bits = bitsOf(elementOf(wide));
  let result: Value = builder.call(`llvm.${op}.sat.${mangled(wide)}.${mangled(value.type)}`, wide, value);
  if (bits >= 64 || bitsOf(elementOf(value.type)) === 64) {
    result = builder.select(isNotANumber(builder, value), constantLike(result, 1n << BigInt(bits - 1)), result);
  }
  return builder.resize(result, elementOf(type));
}

/** A shift by the width or more moves every bit out. */
function shift(builder: Builder, { op, type, operands: [value, amount] }: Binary): Value | undefined {
  const bits = bitsOf(elementOf(type));
  if (amount.kind === "int" ? amount.value >= 0 && amount.value < bits : isConstant(amount)) return undefined;
  if (op === "ashr") return builder.binary(op, value, builder.intrinsic("umin", amount, constantLike(value, bits - 1)));
  return builder.select(builder.compare("ult", amount, bits), builder.binary(op, value, amount), zero(type));
}

/**
 * Dividing by zero gives all ones, and leaves the dividend as the remainder. Left undefined, it would let the optimiser
 * delete each path on which the divisor is zero, even where the kernel then discards the quotient.
 */
function divide(builder: Builder, { op, flags, operands: [dividend, divisor] }: Binary): Value | undefined {
  if (divisor.kind === "int" && divisor.value !== 0n) return undefined;
  const isZero = builder.compare("eq", divisor, 0);
  const result = builder.emit(
    op,
    dividend.type,
    [dividend, builder.select(isZero, constantLike(divisor, 1), divisor)],
    { flags },
  );
  return builder.select(isZero, op.endsWith("rem") ? dividend : constantLike(divisor, -1), result);
}
