// Atomic operations as plain loads and stores. A block runs on one thread, so that is enough for its shared memory.

import type { Builder } from "../../ir/builder.js";
import type { BinaryOp, Instruction } from "../../ir/instructions.js";
import type { Value } from "../../ir/model.js";

const combiningIntrinsics: Record<string, string> = {
  max: "smax",
  min: "smin",
  umax: "umax",
  umin: "umin",
  fmax: "maxnum",
  fmin: "minnum",
};

/** What an atomicrmw leaves in memory, for scalars or vectors. Undefined for the rarer operations. */
export function combine(operation: string, old: Value, value: Value, builder: Builder): Value | undefined {
  if (operation === "xchg") return value;
  if (/^(f?add|f?sub|and|or|xor)$/.test(operation)) return builder.binary(operation as BinaryOp, old, value);
  const intrinsic = combiningIntrinsics[operation];
  return intrinsic ? builder.intrinsic(intrinsic, old, value) : undefined;
}

/** Does the work of an atomicrmw or cmpxchg on `operands`, and returns its result. Undefined for anything else. */
export function plainUpdate(atomic: Instruction, operands: readonly Value[], builder: Builder): Value | undefined {
  if (atomic.op !== "atomicrmw" && atomic.op !== "cmpxchg") return undefined;
  const [address, value, desired] = operands as [Value, Value, Value];
  const old = builder.load(value.type, address);
  if (atomic.op === "atomicrmw") {
    const updated = combine(atomic.operation, old, value, builder);
    if (updated) builder.store(updated, address);
    return updated && old;
  }
  const matches = builder.compare("eq", old, value);
  builder.store(builder.select(matches, desired, old), address);
  const { type } = atomic;
  const withOld = builder.emit("insertvalue", type, [{ kind: "undefined", type }, old], { indices: [0] });
  return builder.emit("insertvalue", type, [withOld, matches], { indices: [1] });
}
