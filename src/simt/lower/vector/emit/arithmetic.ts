// Generates code for instructions that touch no memory: once for each part of an affine result, or as one vector.

import { type Call, type Instruction, withOperands } from "../../../ir/instructions.js";
import { llvmIntrinsicOf } from "../../../ir/intrinsics.js";
import { isConstant, real, type Value } from "../../../ir/model.js";
import { bitsOf, double, mangled } from "../../../ir/types.js";
import { isUniform, varying } from "../analysis/shape.js";
import { range, type Warp } from "./warp.js";

/** LLVM's intrinsics that work on each element of a vector. */
const elementwise = new Set([
  ...["fabs", "copysign", "sqrt", "fma", "fmuladd", "canonicalize", "minnum", "maxnum", "minimum", "maximum"],
  ...["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"],
  ...["smin", "smax", "umin", "umax", "ctpop", "bswap", "bitreverse", "fshl", "fshr"],
  ...["sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"],
]);
/** And those whose last operand stays a scalar. */
const elementwiseWithOption = new Set(["abs", "ctlz", "cttz", "is.fpclass"]);

/** These flags promise something about the lanes that are on, and would make poison of the others. */
const promises = new Set(["nsw", "nuw", "exact", "disjoint", "nneg", "inbounds"]);

export function emitArithmetic(warp: Warp, each: Instruction): Value[] {
  const shape = warp.shapeOf(each);
  const flags = each.flags.filter((flag) => !promises.has(flag));
  if (shape === varying) return [emitVector(warp, { ...each, flags })];
  if (shape.knownBits === shape.bits) return [];
  const operands = each.operands.map((operand) => warp.basesOf(operand, shape.parts));
  const isWhole = each.operands.every((operand) => isUniform(warp.shapeOf(operand))) && shape.parts === 1;
  return range(shape.parts).map((part) =>
    warp.builder.append({
      ...withOperands(
        each,
        operands.map((bases) => bases[part]!),
      ),
      flags: isWhole ? each.flags : flags,
    }),
  );
}

function emitVector(warp: Warp, each: Instruction): Value {
  const { builder } = warp;
  const { op, operands } = each;
  const type = warp.wide(each.type);
  if (each.op === "call") return emitCall(warp, each)!;
  if (/^[su](div|rem)$/.test(op) && !isConstant(operands[1]!) && bitsOf(each.type) <= 32) return divide(warp, each);
  if (each.op === "offset") {
    const index = warp.compactOf(operands[1]!);
    const base = index.type.kind === "vector" ? warp.compactOf(operands[0]!) : warp.vectorOf(operands[0]!);
    return builder.offset(base, index, each.scale);
  }
  const vectors = operands.map((operand, index) =>
    op === "select" && index === 0 ? warp.compactOf(operand) : warp.vectorOf(operand),
  );
  return builder.append({ ...withOperands(each, vectors), type });
}

/** No processor divides vectors of integers, and a double holds a 32-bit quotient exactly. */
function divide(warp: Warp, { op, type, operands }: Instruction): Value {
  const { builder } = warp;
  const toDouble = (value: Value): Value => builder.cast(op[0] === "s" ? "sitofp" : "uitofp", value, double);
  const [dividend, divisor] = [warp.vectorOf(operands[0]!), warp.compactOf(operands[1]!)];
  // A reciprocal that is a little too large cannot fall short of a whole quotient, nor reach the next.
  const reciprocal = (): Value => warp.splat(builder.binary("fdiv", real(double, 1 + 2 ** -50), toDouble(divisor)));
  const exact =
    divisor.type === type
      ? builder.binary("fmul", toDouble(dividend), reciprocal())
      : builder.binary("fdiv", toDouble(dividend), toDouble(divisor));
  const quotient = builder.cast(op[0] === "s" ? "fptosi" : "fptoui", exact, type);
  if (op.endsWith("div")) return quotient;
  return builder.binary("sub", dividend, builder.binary("mul", quotient, warp.vectorOf(operands[1]!)));
}

/** A call of one of LLVM's intrinsics, with no result or with operands that differ between lanes. */
export function emitCall(warp: Warp, call: Call): Value | undefined {
  const name = llvmIntrinsicOf(call) ?? "";
  if (name === "prefetch" && isUniform(warp.shapeOf(call.operands[0]!)))
    return warp.builder.append({ ...call, operands: call.operands.map((operand) => warp.scalarOf(operand)) });
  const hasOption = elementwiseWithOption.has(name);
  if (!elementwise.has(name) && !hasOption) {
    warp.noteSlow("scalar call", call);
    const operands = call.operands.map((operand) => warp.compactOf(operand));
    return warp.forEachLane(operands, call.type, (scalars) => warp.builder.append({ ...call, operands: scalars }));
  }
  const operands = call.operands.map((operand, index) => (hasOption && index > 0 ? operand : warp.vectorOf(operand)));
  const callee = `llvm.${name}.${mangled(operands[0]!.type)}`;
  return warp.builder.append({ ...call, type: warp.wide(call.type), callee, operands });
}
