// Generates atomic updates: one for the warp where its lanes can be combined, and otherwise one for each lane.

import { type AtomicUpdate, type CompareAndSwap, withOperands } from "../../../ir/instructions.js";
import { type Constant, int, real, type Value } from "../../../ir/model.js";
import { bitsOf, double, float, i1, mangled, structType, voidType } from "../../../ir/types.js";
import { isShared } from "../../common/kernel.js";
import { plainUpdate } from "../../common/plain-atomics.js";
import { isUniform } from "../analysis/shape.js";
import { range, type Warp } from "./warp.js";

/** For each operation, the reduction of its operands, and the operand that changes nothing. */
function reductionFor({ operation, type }: AtomicUpdate): { name: string; neutral: Constant } | undefined {
  if (operation === "fadd" && (type === float || type === double)) return { name: "fadd", neutral: real(type, -0) };
  const signBit = 1n << BigInt(bitsOf(type) - 1);
  const reductions: Record<string, [string, bigint]> = {
    add: ["add", 0n],
    sub: ["add", 0n],
    and: ["and", -1n],
    or: ["or", 0n],
    xor: ["xor", 0n],
    max: ["smax", signBit],
    min: ["smin", signBit - 1n],
    umax: ["umax", 0n],
    umin: ["umin", -1n],
  };
  const found = reductions[operation];
  return found && { name: found[0], neutral: int(type, found[1]) };
}

export function emitAtomic(warp: Warp, atomic: AtomicUpdate | CompareAndSwap, isUsed: boolean): Value | undefined {
  const { builder } = warp;
  const address = atomic.operands[0];
  const isPrivate = isShared(warp.kernel, address);
  const update = (operands: Value[]): Value => {
    const type = atomic.op === "cmpxchg" ? structType([atomic.type, i1]) : atomic.type;
    const scalar = { ...withOperands(atomic, operands), type };
    const result = (isPrivate && plainUpdate(scalar, operands, builder)) || builder.append(scalar);
    return atomic.op === "cmpxchg" ? builder.emit("extractvalue", atomic.type, [result], { indices: [0] }) : result;
  };
  if (isUniform(warp.shapeOf(atomic)))
    return update(atomic.operands.map((operand) => warp.inLane(operand, () => warp.firstLane())));

  const reduction = atomic.op === "atomicrmw" && isUniform(warp.shapeOf(address)) ? reductionFor(atomic) : undefined;
  if (atomic.op === "cmpxchg" || !reduction || (isUsed && reduction.name !== "add")) {
    const operands = atomic.operands.map((operand) => warp.compactOf(operand));
    return warp.forEachLane(operands, isUsed ? atomic.type : voidType, update);
  }
  const amounts = builder.select(warp.mask, warp.vectorOf(atomic.operands[1]), warp.splat(reduction.neutral));
  const callee = `llvm.vector.reduce.${reduction.name}.${mangled(amounts.type)}`;
  const isFloat = reduction.name === "fadd";
  const total = builder.emit("call", atomic.type, isFloat ? [reduction.neutral, amounts] : [amounts], {
    callee,
    flags: isFloat ? ["reassoc"] : [],
  });
  const old = update([warp.scalarOf(address), total]);
  if (!isUsed) return undefined;
  return builder.binary(
    atomic.operation as "add" | "sub",
    warp.splat(old),
    builder.binary("sub", runningSums(warp, amounts), amounts),
  );
}

function runningSums(warp: Warp, amounts: Value): Value {
  let sums = amounts;
  for (let distance = 1; distance < warp.lanes; distance *= 2) {
    const sources = range(warp.lanes).map((lane) => (lane < distance ? warp.lanes : lane - distance));
    sums = warp.builder.binary("add", sums, warp.shuffle(sums, sources, { kind: "zero", type: sums.type }));
  }
  return sums;
}
