// Chooses how many lanes a vector has, where the kernel cannot tell. More lanes hide the latency of a loop's arithmetic
// and spread the cost of a barrier, until too many values spill from registers.
import type { Loop } from "../../../ir/flow.js";
import { type Block, isOp, phisOf, type Value } from "../../../ir/model.js";
import { i1 } from "../../../ir/types.js";
import { accessedAddress } from "../../common/kernel.js";
import { suspensionOf } from "../normalise/control.js";
import type { Processor } from "../variant.js";
import type { Divergence } from "./divergence.js";
import { varying } from "./shape.js";

export function bestLanes(divergence: Divergence, processor: Processor): number {
  const { flow, schedule } = divergence;
  const blocksOf = (loop: Loop): Block[] => flow.order.filter((block) => loop.blocks.has(block));
  const parents = new Set(flow.loops.map(({ parent }) => parent));
  const innermost = flow.loops.filter((loop) => !parents.has(loop)).map(blocksOf);
  const hot = innermost.length > 0 ? innermost : [flow.order];
  const bytes = Math.max(4, ...hot.map((blocks) => liveBytes(blocks, divergence)));

  const isPlain = (block: Block): boolean =>
    !schedule.divergent.has(block) && !suspensionOf(block) && !block.instructions.some(accessedAddress);
  const onlyComputes = innermost.length > 0 && hot.flat().every(isPlain);
  let mostRegisters = innermost.length > 0 || flow.order.some(suspensionOf) ? 4 : 2;
  if (onlyComputes) mostRegisters = 8;
  // With no loads and stores of its own, a loop has those units free for spills.
  const mostBytes = processor.liveBytes * (onlyComputes ? 1.5 : 1);
  const narrowest = Math.max(processor.registerBytes / 4, 8);
  let lanes = narrowest * mostRegisters;
  while (lanes > narrowest && bytes * lanes > mostBytes) lanes /= 2;
  return lanes;
}

/** The most bytes of each lane that are live at once, not counting what comes from elsewhere and can stay in memory. */
function liveBytes(blocks: readonly Block[], divergence: Divergence): number {
  const code = blocks.flatMap(({ instructions }) => instructions);
  const own = new Set<Value>(code);
  const isAddress = (value: Value): boolean => isOp(value, "offset", "sext", "zext") && value.type.size === 8;
  const takesRegisters = (value: Value): boolean =>
    own.has(value) && value.type !== i1 && !isAddress(value) && divergence.shapeOf(value) === varying;
  const carried = phisOf(blocks[0]!);
  const live = new Set(carried.flatMap(({ operands }) => operands.filter(takesRegisters)));
  const suspensions = new Set(blocks.map(suspensionOf));
  let bytes = [...live].reduce((sum, { type }) => sum + type.size, 0);
  let most = bytes;
  for (const each of code.toReversed()) {
    if (live.delete(each)) bytes -= each.type.size;
    if (suspensions.has(each)) {
      // What outlives it waits in the frame.
      live.clear();
      bytes = 0;
    }
    for (const operand of carried.includes(each) ? [] : each.operands) {
      if (live.has(operand) || !takesRegisters(operand)) continue;
      live.add(operand);
      bytes += operand.type.size;
    }
    most = Math.max(most, bytes);
  }
  return most;
}
