// Variables in the host's IR: allocas that are only loaded and stored at their own address, and that LLVM can promote to registers.
// Passes that let control leave a function and come back ask here which variables must outlive the function's stack.

import type { Alloca, Instruction } from "../../ir/instructions.js";
import { type Block, entryOf, type IrFunction, type Value } from "../../ir/model.js";

export interface Accesses {
  /** The blocks that read the variable before they write it. A store of only a part counts as a read. */
  readonly readers: Set<Block>;
  readonly writers: Set<Block>;
}

/** The function's variables, in the order of their allocas. */
export function variablesOf(fn: IrFunction): Map<Alloca, Accesses> {
  const variables = new Map<Alloca, Accesses>();
  for (const each of entryOf(fn).instructions) {
    if (each.op === "alloca") variables.set(each, { readers: new Set(), writers: new Set() });
  }
  const note = (operand: Value, index: number, user: Instruction, block: Block): void => {
    if (operand.kind !== "instruction" || operand.op !== "alloca") return;
    const accesses = variables.get(operand);
    if (user.op !== "load" && (user.op !== "store" || index === 0)) variables.delete(operand);
    else if (user.op === "store" && user.operands[0].type === operand.allocated) accesses?.writers.add(block);
    else if (!accesses?.writers.has(block)) accesses?.readers.add(block);
  };
  for (const block of fn.blocks) {
    for (const user of block.instructions) {
      for (let index = 0; index < user.operands.length; index++) note(user.operands[index]!, index, user, block);
    }
  }
  return variables;
}

/** Whether a path from the start of one of `entries` reaches a read of the variable with no write on the way. */
export function isLiveInto(
  entries: ReadonlySet<Block>,
  { readers, writers }: Accesses,
  predecessors: ReadonlyMap<Block, readonly Block[]>,
): boolean {
  const liveIn = new Set(readers);
  for (const block of liveIn) {
    if (entries.has(block)) return true;
    for (const before of predecessors.get(block) ?? []) if (!writers.has(before)) liveIn.add(before);
  }
  return false;
}
