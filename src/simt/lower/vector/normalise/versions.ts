// What the passes share that give some code a second, faster version, behind a test that the whole warp takes alike.
import { hasEffect } from "../../../analysis/memory.js";
import { Builder, likelyTrue } from "../../../ir/builder.js";
import { cloneBlocks, retargetPhis } from "../../../ir/edit.js";
import { type Instruction, isOp } from "../../../ir/instructions.js";
import { intrinsics } from "../../../ir/intrinsics.js";
import { invariant } from "../../../ir/invariant.js";
import { type Block, type IrFunction, incomingValue, phisOf, successorsOf, type Value } from "../../../ir/model.js";
import { i1 } from "../../../ir/types.js";
import { pointsInto } from "../../common/kernel.js";
import type { Divergence } from "../analysis/divergence.js";
import { isUniform, varying } from "../analysis/shape.js";

export type Copy = ReturnType<typeof cloneBlocks>;

/** Copies blocks whose values leave them only through phis. The copy has no way in yet, and the same ways out. */
export function copyRegion(fn: IrFunction, region: readonly Block[]): Copy {
  const { blocks, values } = cloneBlocks(region);
  for (const [block, copy] of blocks) {
    fn.blocks.push(copy);
    for (const phi of [...new Set(successorsOf(block))].filter((next) => !blocks.has(next)).flatMap(phisOf)) {
      const incoming = incomingValue(phi, block);
      phi.operands.push(values.get(incoming) ?? incoming);
      phi.blocks.push(copy);
    }
  }
  return { blocks, values };
}

/** Sends the warp to `target` if all of its lanes take that `side` of the block's branch. Otherwise it branches as before. */
export function bypassIfAllTake(fn: IrFunction, block: Block, side: number, target: Block): Block {
  const branch = block.instructions.pop();
  invariant(branch?.op === "br", "a bounds check is a branch");
  const builder = new Builder(block, fn.blocks);
  const masked = builder.newBlock();
  masked.instructions.push(branch);
  for (const next of branch.blocks) retargetPhis(next, block, masked);
  const passes = side === 0 ? branch.operands[0]! : builder.binary("xor", branch.operands[0]!, 1);
  builder.branch(builder.call(intrinsics.allLanes, i1, passes), target, masked, likelyTrue);
  return masked;
}

/** Whether a condition only compares thread indices with limits. */
export function isBoundsCheck(condition: Value, divergence: Divergence): boolean {
  if (condition.kind !== "instruction" || isUniform(divergence.shapeOf(condition))) return true;
  if (isOp(condition, "and", "or", "xor", "select"))
    return condition.operands.every((each) => isBoundsCheck(each, divergence));
  if (!isOp(condition, "icmp") || /eq|ne/.test(condition.predicate)) return false;
  const isIndex = (value: Value): boolean =>
    divergence.shapeOf(value) !== varying || (isOp(value, "sext", "zext") && isIndex(value.operands[0]));
  return condition.operands.every(isIndex);
}

/** Whether the block surely runs with the lanes that the kernel began with. */
export function hasAllLanes(block: Block, { flow, schedule }: Divergence): boolean {
  return schedule.isRun(block) && schedule.maskOwnerOf(block) === flow.order[0];
}

/** Whether an instruction may run where it did not, in lanes that would not have run it. */
export function canBeHoisted(each: Instruction, { kernel }: Divergence): boolean {
  if (each.op === "load") {
    const [address] = each.operands;
    return address.kind === "address" && pointsInto(kernel, address, ({ space }) => space === "arguments");
  }
  // `lower-arithmetic` has made every division safe.
  return each.op !== "phi" && each.op !== "alloca" && !hasEffect(each);
}
