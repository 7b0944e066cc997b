// Which values are live at the start of chosen blocks: defined before, and used there or later.

import { closure } from "../ir/edit.js";
import { type Block, type IrFunction, predecessorsAmong, type Value } from "../ir/model.js";

/** For each of `starts`, which have no phis, the instructions whose results are live on entering it. */
export function liveValuesAt(fn: IrFunction, starts: readonly Block[]): Value[][] {
  const homes = new Map<Value, Block>();
  for (const block of fn.blocks) for (const each of block.instructions) homes.set(each, block);
  const predecessors = predecessorsAmong(fn.blocks);
  const readers = new Map<Value, Block[]>();
  for (const block of fn.blocks) {
    for (const each of block.instructions) {
      for (const [index, operand] of each.operands.entries()) {
        // A phi uses its operand at the end of the block that it comes from.
        const reader = each.op === "phi" ? each.blocks[index]! : block;
        const home = homes.get(operand);
        if (home && home !== reader && !readers.get(operand)?.push(reader)) readers.set(operand, [reader]);
      }
    }
  }
  const live = new Map(starts.map((start) => [start, [] as Value[]]));
  for (const [value, blocks] of readers) {
    const home = homes.get(value);
    const liveIn = closure(blocks, (block) => (predecessors.get(block) ?? []).filter((before) => before !== home));
    for (const block of liveIn) live.get(block)?.push(value);
  }
  return starts.map((start) => live.get(start) ?? []);
}
