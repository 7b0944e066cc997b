// The pass `peel-full-rounds`: gives a loop that strides over an array a copy with no mask, for the rounds in which every
// lane is on.
//
//     for (i = threadIdx.x; i < n; i += blockDim.x) body;
//
// becomes
//
//     for (i = threadIdx.x; allLanes(i < n); i += blockDim.x) body;
//     for (; i < n; i += blockDim.x) body;
//
// LLVM has rotated the loop, so it has a *guard* before it, unless the first round is certain, and a *test* at its end.
// It must be short, have no other exit, and not suspend.
import { volume } from "../../../../base/numbers.js";
import { Builder } from "../../../ir/builder.js";
import { splitEdge } from "../../../ir/edit.js";
import type { Loop } from "../../../ir/flow.js";
import { type Branch, isOp, withOperands } from "../../../ir/instructions.js";
import {
  type Block,
  conditionOf,
  type IrFunction,
  incomingValue,
  phisOf,
  sizeOf,
  successorsOf,
  terminatorOf,
  type Value,
} from "../../../ir/model.js";
import type { Kernel } from "../../common/kernel.js";
import type { Divergence } from "../analysis/divergence.js";
import type { Variant } from "../variant.js";
import { suspensionOf } from "./control.js";
import { bypassIfAllTake, canBeHoisted, copyRegion, hasAllLanes, isBoundsCheck } from "./versions.js";

/** In instructions: of one loop, and of all that a kernel has copied. */
const largestLoop = 400;
const mostCopied = 800;

interface StridedLoop {
  readonly loop: Loop;
  readonly guard: Block | undefined;
  /** The one block from which the loop is entered. */
  readonly preheader: Block;
  readonly test: Block;
}

/** None of them lies in another, since only the outer one would begin with every lane on. */
export function stridedLoopsOf(divergence: Divergence): StridedLoop[] {
  const { flow, schedule } = divergence;
  const checksBounds = (block: Block): boolean =>
    schedule.canDiverge(block) && isBoundsCheck(conditionOf(block)!, divergence);
  let copied = 0;
  return flow.loops.flatMap((loop) => {
    const { header, latches, blocks } = loop;
    const [test, ...otherExits] = [...blocks].filter((block) => successorsOf(block).some((next) => !blocks.has(next)));
    const [preheader, ...otherEntries] = flow.predecessorsOf(header).filter((block) => !blocks.has(block));
    if (!test || !preheader || otherExits.length + otherEntries.length > 0 || latches.length > 1) return [];
    const isAtEnd =
      latches[0]!.instructions.length === 1 && flow.predecessorsOf(latches[0]!).every((each) => each === test);
    const size = sizeOf(blocks);
    if (!isAtEnd || !checksBounds(test) || size > largestLoop || [...blocks].some(suspensionOf)) return [];
    if (successorsOf(preheader).length > 1 || divergence.bulk.has(header) || copied + size > mostCopied) return [];

    const [guard, ...otherGuards] = hasAllLanes(preheader, divergence) ? [] : flow.predecessorsOf(preheader);
    const isGuarded = guard && otherGuards.length === 0 && hasAllLanes(guard, divergence) && checksBounds(guard);
    if (guard && !(isGuarded && preheader.instructions.slice(0, -1).every((each) => canBeHoisted(each, divergence))))
      return [];
    copied += size;
    return { loop, guard, preheader, test };
  });
}

/** Returns whether it changed the function. */
export function peelFullRounds({ entry }: Kernel, { block, lanes }: Variant, divergence: Divergence): boolean {
  // Otherwise even the first block of the kernel has a mask.
  const loops = block && volume(block) % lanes === 0 ? stridedLoopsOf(divergence) : [];
  for (const loop of loops) peel(entry, loop);
  return loops.length > 0;
}

function peel(fn: IrFunction, { loop, guard, preheader, test }: StridedLoop): void {
  const { header } = loop;
  const latch = loop.latches[0]!;
  // What the preheader computes is needed by both loops, and perhaps after them, so it moves to where it dominates all.
  guard?.instructions.splice(-1, 0, ...preheader.instructions.splice(0, preheader.instructions.length - 1));
  const copy = copyRegion(fn, [...loop.blocks]);
  const copyOf = (block: Block): Block => copy.blocks.get(block)!;
  const valueInCopy = (value: Value): Value => copy.values.get(value) ?? value;

  const entry = new Builder({ instructions: [] }, fn.blocks);
  entry.block = entry.newBlock();
  entry.jump(copyOf(header));
  for (const phi of phisOf(copyOf(header))) phi.blocks[phi.blocks.indexOf(preheader)] = entry.block;

  // When some lanes are left, they go on in the original loop.
  const partial = bypassIfAllTake(fn, copyOf(test), successorsOf(test).indexOf(latch), copyOf(latch));
  const rest = splitEdge(fn, preheader, header);
  const branch = terminatorOf(partial) as Branch;
  branch.blocks = branch.blocks.map((next) => (next === copyOf(latch) ? rest : next));
  const merging = new Builder({ instructions: [] });
  for (const phi of phisOf(header)) {
    const fromCopy: [Value, Block] = [valueInCopy(incomingValue(phi, latch)), partial];
    const at = phi.blocks.indexOf(rest);
    phi.operands[at] = merging.phi(
      phi.type,
      fromCopy,
      ...(guard ? [[phi.operands[at]!, preheader] as [Value, Block]] : []),
    );
  }
  rest.instructions.unshift(...merging.block.instructions);
  leaveThroughPhis(partial, copyOf(test), new Set(copy.values.values()));

  if (guard) bypassIfAllTake(fn, guard, successorsOf(guard).indexOf(preheader), entry.block);
  else (terminatorOf(preheader) as Branch).blocks = [entry.block];
}

/** Makes `exit`, which has only a branch, take the loop's values through phis. A comparison is made again, as that is cheaper than keeping a mask. */
function leaveThroughPhis(exit: Block, from: Block, ofLoop: ReadonlySet<Value>): void {
  const branch = terminatorOf(exit) as Branch;
  const builder = new Builder({ instructions: [] });
  const outside = (value: Value): Value => (ofLoop.has(value) ? builder.phi(value.type, [value, from]) : value);
  for (const phi of branch.blocks.flatMap(phisOf)) {
    const at = phi.blocks.indexOf(exit);
    phi.operands[at] = outside(phi.operands[at]!);
  }
  const condition = branch.operands[0]!;
  branch.operands = [
    isOp(condition, "icmp")
      ? builder.append(withOperands(condition, condition.operands.map(outside)))
      : outside(condition),
  ];
  exit.instructions.unshift(...builder.block.instructions);
}
