// The pass `insert-pauses`: lets a block's other warps catch up before one refills shared memory that they may still read.
//
// Kernels that work through one tile after another often lack the barrier between the last read of a tile and the
// loading of the next. That is a race, which the checker reports. But it works on a GPU, where a warp waits hundreds of
// cycles for global memory while the others go on. Here one warp would fill the whole tile before the next had its turn.
//
// A *pause* gives every other warp a turn, and waits for nothing, so it cannot change a correct kernel. One goes between
// a read of shared memory and a store to it of what came from global memory, if no barrier lies between the two. None
// goes in an innermost loop with barriers, where correct kernels with two buffers have that pattern and spend their time.
import { accessedAddress, isLocal } from "../../../analysis/memory.js";
import { closure } from "../../../ir/edit.js";
import { Flow, type Loop } from "../../../ir/flow.js";
import { type Instruction, instruction, isOp } from "../../../ir/instructions.js";
import { barriers, calls, intrinsics } from "../../../ir/intrinsics.js";
import { type Block, instructionsOf, phisOf, type Value } from "../../../ir/model.js";
import { voidType } from "../../../ir/types.js";
import { isShared, type Kernel, pointsInto } from "../../common/kernel.js";

/** The search for where a stored value came from gives up after this many values. */
const mostSources = 32;

const isBarrier = (each: Instruction): boolean => calls(each, barriers);

export function insertPauses(kernel: Kernel): void {
  if (!instructionsOf(kernel.entry).some(isBarrier)) return;
  const flow = new Flow(kernel.entry);
  const isRead = (each: Instruction): boolean => each.op === "load" && isShared(kernel, accessedAddress(each));
  const isEvent = (each: Instruction): boolean => isRead(each) || isBarrier(each) || calls(each, ["pause"]);
  const lastEvents = new Map(flow.order.map((block) => [block, block.instructions.findLast(isEvent)]));
  const hasBarrier = ({ blocks }: Loop): boolean =>
    [...blocks].some(({ instructions }) => instructions.some(isBarrier));
  const outerLoops = new Set(flow.loops.filter(hasBarrier).map(({ parent }) => parent));
  const pauseAt = (block: Block, position: number): void => {
    const loop = flow.loopOf(block);
    if (loop && !outerLoops.has(loop)) return;
    block.instructions.splice(position, 0, instruction("call", voidType, [], { callee: intrinsics.pause }));
    lastEvents.set(block, block.instructions.findLast(isEvent));
  };
  /** The blocks from which `block` is reached, going back no further than `limit` or any event. */
  const leadingTo = (block: Block, limit?: Block): Block[] => {
    const further = (other: Block): readonly Block[] =>
      other === limit || lastEvents.get(other) ? [] : flow.predecessorsOf(other);
    return [...closure(flow.predecessorsOf(block), further)];
  };
  const endsWithRead = (block: Block): boolean => lastEvents.get(block)?.op === "load";

  for (const block of flow.order) {
    const refill = block.instructions.findIndex((each) => isRefill(kernel, each));
    if (refill < 0) continue;
    const before = block.instructions.slice(0, refill).findLast(isEvent);
    if (before && isRead(before)) pauseAt(block, refill);
    if (before || !leadingTo(block).some(endsWithRead)) continue;
    // As early as it can be, so that one pause serves all of the tile's stores.
    let start = block;
    for (let above = flow.dominatorOf(start); above; above = flow.dominatorOf(start)) {
      if (leadingTo(start, above).some((other) => lastEvents.get(other))) break;
      start = above;
    }
    pauseAt(start, phisOf(start).length);
  }
}

function isRefill(kernel: Kernel, each: Instruction): boolean {
  if (each.op !== "store" || !isShared(kernel, accessedAddress(each))) return false;
  const sourcesOf = (value: Value): Value[] =>
    value.kind === "instruction" && !isOp(value, "load", "phi") ? value.operands : [];
  const isNear = (address: Value): boolean =>
    isLocal(address) || pointsInto(kernel, address, ({ space }) => space !== "global");
  return [...closure([each.operands[0]], sourcesOf, mostSources)].some(
    (value) => isOp(value, "load") && !isNear(value.operands[0]),
  );
}
