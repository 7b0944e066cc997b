// Puts control flow in the form that the schedule takes.
import { barriers, calls, intrinsics, yields } from "../../intrinsics.js";
import { rewrite, splitEdge } from "../../ir/edit.js";
import { Flow } from "../../ir/flow.js";
import { type Block, type Instruction, type IrFunction, successorsOf, terminatorOf } from "../../ir/model.js";
import { i32 } from "../../ir/types.js";

/** The barrier or yield with which a block ends. */
export function suspensionOf(block: Block): Instruction | undefined {
  const last = block.instructions.at(-2);
  return last && calls(last, [...barriers, ...yields]) ? last : undefined;
}

/** Afterwards a barrier or yield ends its block, a thread leaves only by `ret`, and no back edge is conditional. */
export function normaliseControl(fn: IrFunction): void {
  for (const block of fn.blocks) {
    const exit = block.instructions.findIndex((each) => calls(each, ["exit"]));
    if (exit < 0 || successorsOf(block).length > 0) continue;
    block.instructions.splice(exit, Infinity, { ...terminatorOf(block), op: "ret" });
  }
  rewrite(fn, (each, builder) => {
    if (!calls(each, [...barriers, ...yields])) return undefined;
    builder.append({ ...each });
    const rest = builder.newBlock();
    builder.jump(rest);
    builder.block = rest;
    return calls(each, ["barrierCount"]) ? builder.call(intrinsics.barrierResult, i32) : "drop";
  });
  for (const { header, latches } of new Flow(fn).loops) {
    for (const latch of latches) if (successorsOf(latch).length > 1) splitEdge(fn, latch, header);
  }
}
