// The pass `copy-for-all-lanes`: gives the code behind a kernel's bounds check a second copy, which has no mask.
//
//     if (i < n) body;    becomes    if (allLanes(i < n)) body; else if (i < n) body;
//
// The new test is uniform, so the first copy runs with every lane on, and its loads and stores are plain ones. All
// warps but the last take it. Only the first such check outside any loop is copied, and only when the code behind it is
// short and does not suspend.

import { volume } from "../../../../base/numbers.js";
import { Builder, likelyTrue } from "../../../ir/builder.js";
import { cloneBlocks, retargetPhis } from "../../../ir/edit.js";
import { isOp } from "../../../ir/instructions.js";
import { intrinsics } from "../../../ir/intrinsics.js";
import { invariant } from "../../../ir/invariant.js";
import {
  type Block,
  type IrFunction,
  incomingValue,
  phisOf,
  sizeOf,
  successorsOf,
  terminatorOf,
  type Value,
} from "../../../ir/model.js";
import { i1 } from "../../../ir/types.js";
import type { Kernel } from "../../common/kernel.js";
import type { Divergence } from "../analysis/divergence.js";
import { isUniform, varying } from "../analysis/shape.js";
import type { Variant } from "../variant.js";
import { suspensionOf } from "./control.js";

/** In instructions. Past this, the time to compile the copy outweighs what masks cost. */
const largestCopy = 400;
const smallestCopy = 8;

/** Returns whether it changed the function. */
export function copyForAllLanes({ entry: fn }: Kernel, { block, lanes }: Variant, divergence: Divergence): boolean {
  // Otherwise even the first block of the kernel has a mask.
  if (!block || volume(block) % lanes !== 0) return false;
  const { flow, schedule } = divergence;
  for (const guard of schedule.blocks) {
    const [condition] = terminatorOf(guard).operands;
    const isWhole = schedule.maskOwnerOf(guard) === flow.order[0] && !flow.loopOf(guard);
    if (!isWhole || !schedule.canDiverge(guard) || !isBoundsCheck(condition!, divergence)) continue;
    const sides = successorsOf(guard).map((side) =>
      flow.predecessorsOf(side).length > 1 ? [] : flow.order.filter((each) => flow.dominates(side, each)),
    );
    const side = Number(sizeOf(sides[1]!) > sizeOf(sides[0]!));
    const region = sides[side]!;
    if (sizeOf(region) < smallestCopy || sizeOf(region) > largestCopy || region.some(suspensionOf)) continue;
    addCopy(fn, guard, region, side === 0);
    return true;
  }
  return false;
}

/** Whether a condition only compares thread indices with limits. */
function isBoundsCheck(condition: Value, divergence: Divergence): boolean {
  if (condition.kind !== "instruction" || isUniform(divergence.shapeOf(condition))) return true;
  if (isOp(condition, "and", "or", "xor", "select"))
    return condition.operands.every((each) => isBoundsCheck(each, divergence));
  if (!isOp(condition, "icmp") || /eq|ne/.test(condition.predicate)) return false;
  const isIndex = (value: Value): boolean =>
    divergence.shapeOf(value) !== varying || (isOp(value, "sext", "zext") && isIndex(value.operands[0]));
  return condition.operands.every(isIndex);
}

function addCopy(fn: IrFunction, guard: Block, region: readonly Block[], whenTrue: boolean): void {
  const { blocks, values } = cloneBlocks(region);
  for (const [block, copy] of blocks) {
    fn.blocks.push(copy);
    for (const phi of successorsOf(block)
      .filter((next) => !blocks.has(next))
      .flatMap(phisOf)) {
      const incoming = incomingValue(phi, block);
      phi.operands.push(values.get(incoming) ?? incoming);
      phi.blocks.push(copy);
    }
  }
  const branch = guard.instructions.pop();
  invariant(branch?.op === "br", "a bounds check is a branch");
  const builder = new Builder(guard, fn.blocks);
  const masked = builder.newBlock();
  masked.instructions.push(branch);
  for (const target of branch.blocks) retargetPhis(target, guard, masked);
  const passes = whenTrue ? branch.operands[0]! : builder.binary("xor", branch.operands[0]!, 1);
  builder.branch(builder.call(intrinsics.allLanes, i1, passes), blocks.get(region[0]!)!, masked, likelyTrue);
}
