// The pass `normalise-control`: puts control flow in the form that ../analysis/schedule.ts takes.
//
// `opt` has already made it reducible, with two-way branches and with loops in LCSSA form. Afterwards, also:
//
// 1. A thread leaves only by `ret`.
// 2. A barrier, a yield or a pause, each of which *suspends* the warp, is the last thing that its block does.
// 3. Where one side of a branch leads to a barrier and the other cannot, the other comes first.
// 4. A loop's back edge is unconditional, so that lanes which leave the loop have left before it is taken.
import { closure, rewrite, splitEdge } from "../../../ir/edit.js";
import { Flow } from "../../../ir/flow.js";
import { type Instruction, instruction } from "../../../ir/instructions.js";
import { barriers, calls, type Intrinsic, intrinsics, yields } from "../../../ir/intrinsics.js";
import { type Block, type IrFunction, int, successorsOf, terminatorOf } from "../../../ir/model.js";
import { i1, i32, voidType } from "../../../ir/types.js";

const suspensions: readonly Intrinsic[] = [...barriers, ...yields, "pause"];

/** The barrier, yield or pause with which a block ends. */
export function suspensionOf(block: Block): Instruction | undefined {
  const last = block.instructions.at(-2);
  return last && calls(last, suspensions) ? last : undefined;
}

/** Afterwards a barrier or yield ends its block, a thread leaves only by `ret`, and no back edge is conditional. */
export function normaliseControl(fn: IrFunction): void {
  for (const block of fn.blocks) {
    const terminator = terminatorOf(block);
    const exit = block.instructions.findIndex((each) => calls(each, ["exit"]));
    if (exit >= 0) block.instructions.splice(exit, Infinity, instruction("ret", voidType, []));
    if (terminator.op === "br" && new Set(terminator.blocks).size === 1)
      Object.assign(terminator, { operands: [], blocks: [terminator.blocks[0]], likely: undefined });
  }
  rewrite(fn, (each, builder) => {
    if (!calls(each, suspensions)) return undefined;
    builder.append({ ...each });
    const rest = builder.newBlock();
    builder.jump(rest);
    builder.block = rest;
    return calls(each, ["barrierCount"]) ? builder.call(intrinsics.barrierResult, i32) : "drop";
  });
  const flow = new Flow(fn);
  leaveBeforeBarriers(flow);
  for (const { header, latches } of flow.loops) {
    for (const latch of latches) if (successorsOf(latch).length > 1) splitEdge(fn, latch, header);
  }
}

export function barrierOf(block: Block): Instruction | undefined {
  const suspension = suspensionOf(block);
  return suspension && calls(suspension, barriers) ? suspension : undefined;
}

/** A branch's first successor runs first. Threads that are on their way out must finish before a barrier opens. */
function leaveBeforeBarriers(flow: Flow): void {
  const leadsToBarrier = closure(flow.order.filter(barrierOf), (block) => flow.predecessorsOf(block));
  for (const block of leadsToBarrier) {
    const branch = terminatorOf(block);
    if (branch.op !== "br") continue;
    const [first, second] = branch.blocks;
    if (!second || !leadsToBarrier.has(first!) || leadsToBarrier.has(second)) continue;
    const opposite = instruction("xor", i1, [branch.operands[0]!, int(i1, 1)]);
    const likely = branch.likely === undefined ? undefined : branch.likely === 0 ? 1 : 0;
    block.instructions.splice(-1, 1, opposite, { ...branch, operands: [opposite], blocks: [second, first!], likely });
  }
}
