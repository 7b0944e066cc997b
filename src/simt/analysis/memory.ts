// What an instruction does to memory, and where its pointers come from.
import {
  calleeOf,
  type Instruction,
  isMemoryAccess,
  isOp,
  isVolatile,
  type MemoryAccess,
  orderingOf,
} from "../ir/instructions.js";
import { calls, pureIntrinsics } from "../ir/intrinsics.js";
import type { Value } from "../ir/model.js";
import { type Type, voidType } from "../ir/types.js";

/** The values from which a pointer was derived by offsets, phis and selects. */
export function rootsOf(address: Value): Value[] {
  const seen = new Set([address]);
  const roots: Value[] = [];
  for (const value of seen) {
    if (isOp(value, "offset", "freeze")) seen.add(value.operands[0]);
    else if (isOp(value, "phi", "select"))
      for (const each of value.operands.slice(value.op === "phi" ? 0 : 1)) seen.add(each);
    else roots.push(value);
  }
  return roots;
}

/** Whether the pointer is known to lead into the thread's own locals, before or after the vector path lays them out. */
export function isLocal(address: Value): boolean {
  return rootsOf(address).every((root) => isOp(root, "alloca") || calls(root, ["locals"]));
}

/** The pointer through which an instruction reads or writes one value. */
export function accessedAddress(access: MemoryAccess): Value;
export function accessedAddress(value: Value): Value | undefined;
export function accessedAddress(value: Value): Value | undefined {
  if (!isMemoryAccess(value)) return undefined;
  return value.op === "store" ? value.operands[1] : value.operands[0];
}

export function accessedType(access: MemoryAccess): Type {
  return access.op === "store" ? access.operands[0].type : access.type;
}

/** Whether an instruction is an atomic or volatile access, or a fence: one that other threads may rely on. */
export function isSynchronising(each: Instruction): boolean {
  return orderingOf(each) !== undefined || isVolatile(each);
}

/** Whether an instruction must run even if nothing uses its result. */
export function hasEffect(each: Instruction): boolean {
  if (each.type === voidType || isSynchronising(each)) return true;
  return each.op === "call" && !each.callee?.startsWith("llvm.") && !calls(each, pureIntrinsics);
}

export function writesMemory(each: Instruction): boolean {
  return isOp(each, "store", "atomicrmw", "cmpxchg") || calleeOf(each)?.startsWith("llvm.mem") === true;
}
