// Chooses how many lanes a vector has, for a kernel that cannot tell how wide a warp is.
//
// More lanes hide the latency of a loop's arithmetic and spread the cost of a barrier, until too many values spill from
// registers. So the choice starts from a number of registers for each value, by the kind of the innermost loops, and
// halves it while the values that are live there would not fit. The numbers were tuned on the benchmark's `cpu-kernels`
// and `cpu-avx2` groups.
import { type Dim3, powerOfTwoAbove, volume } from "../../../../base/numbers.js";
import { accessedAddress } from "../../../analysis/memory.js";
import { closure } from "../../../ir/edit.js";
import type { Loop } from "../../../ir/flow.js";
import { type Instruction, isOp, isVolatile } from "../../../ir/instructions.js";
import { activeMasks, barriers, calls, convergentOperations } from "../../../ir/intrinsics.js";
import { type Block, instructionsOf, phisOf, successorsOf, type Value } from "../../../ir/model.js";
import { i1 } from "../../../ir/types.js";
import { functionsOf, isShared, type Kernel } from "../../common/kernel.js";
import { suspensionOf } from "../normalise/control.js";
import type { Processor, Variant } from "../variant.js";
import type { Divergence } from "./divergence.js";
import { varying } from "./shape.js";

/** For code with no loop and no barrier, for most code, and for loops that touch no memory and never diverge. */
const registersPerValue = { streaming: 2, usual: 4, computing: 8 };
/** Each register for a value adds as much again to a long kernel's code, and to the time that it takes to build. */
const registersInBulk = { straight: 1, looping: 2 };
/** A loop with no loads and stores of its own has those units free for spills, so it can keep this much more live. */
const spillAllowance = 1.5;
/** How much of the registers may hold what goes round a loop, and the size of a lane's part of a mask there. */
const carriedShare = 0.75;
const maskBytes = 4;
/** The narrowest vector has this many lanes, however small the block. */
const fewestLanes = 4;

/** `lanes`, or fewer for a block that would not fill them. */
export function fittedLanes(lanes: number, block: Dim3 | undefined): number {
  return block ? Math.min(Math.max(powerOfTwoAbove(volume(block)), fewestLanes), lanes) : lanes;
}

/** `variant` has a lane for each thread of a warp, and `divergence` is the kernel's analysis for it. */
export function chooseLanes(
  kernel: Kernel,
  { block, lanes: asWarp, processor }: Variant,
  divergence: Divergence,
): number {
  // Code for AMD's waves, and for CUDA before Volta, orders its lanes with fences and volatile accesses alone.
  const seesWarps = (each: Instruction): boolean =>
    calls(each, convergentOperations) || calls(each, activeMasks) || isVolatile(each) || each.op === "fence";
  if (!block || functionsOf(kernel).some((fn) => instructionsOf(fn).some(seesWarps))) return asWarp;
  let lanes = fittedLanes(bestLanes(divergence, processor), block);
  // A wider vector must not waste lanes, nor span more rows than can be told apart.
  while (lanes > kernel.warpSize && (volume(block) % lanes !== 0 || lanes > 4 * block[0])) lanes /= 2;
  return lanes < asWarp && mayExchangeInStep(kernel, divergence) ? asWarp : lanes;
}

/**
 * Whether shared memory is both read and written with no barrier in between. Old reductions pass values within a warp
 * so, without even a volatile access. That is a race, but it works on a GPU, and here only if the warp is not split.
 */
function mayExchangeInStep(kernel: Kernel, { flow }: Divergence): boolean {
  const blocksWith = (op: "load" | "store"): Block[] =>
    flow.order.filter(({ instructions }) =>
      instructions.some((each) => each.op === op && isShared(kernel, accessedAddress(each))),
    );
  const untilBarrier = (block: Block): Block[] => {
    const suspension = suspensionOf(block);
    return suspension && calls(suspension, barriers) ? [] : successorsOf(block);
  };
  const leadsTo = (from: Block[], to: Block[]): boolean => {
    const reached = closure(from, untilBarrier);
    return to.some((block) => reached.has(block));
  };
  const [loads, stores] = [blocksWith("load"), blocksWith("store")];
  return leadsTo(loads, stores) || leadsTo(stores, loads);
}

function bestLanes(divergence: Divergence, processor: Processor): number {
  const { flow, schedule } = divergence;
  const blocksOf = ({ header, blocks }: Loop): Block[] =>
    flow.order.slice(flow.position(header), flow.position(header) + blocks.size);
  const parents = new Set(flow.loops.map(({ parent }) => parent));
  const innermost = flow.loops.filter((loop) => !parents.has(loop)).map(blocksOf);
  const hot = innermost.length > 0 ? innermost : [flow.order];
  const narrowest = Math.max(processor.registerBytes / 4, 8);
  const bytes = hot.reduce((most, blocks) => Math.max(most, liveBytes(blocks, divergence)), 4);

  const isPlain = (block: Block): boolean =>
    !schedule.divergent.has(block) && !suspensionOf(block) && !block.instructions.some(accessedAddress);
  const onlyComputes = innermost.length > 0 && hot.flat().every(isPlain);
  let mostRegisters =
    innermost.length > 0 || flow.order.some(suspensionOf) ? registersPerValue.usual : registersPerValue.streaming;
  if (onlyComputes) mostRegisters = registersPerValue.computing;
  const isLong = hot.every((blocks) => blocks.every((block) => divergence.bulk.has(block)));
  if (isLong && !flow.order.some(suspensionOf))
    mostRegisters = innermost.length > 0 ? registersInBulk.looping : registersInBulk.straight;
  const mostBytes = processor.liveBytes * (onlyComputes ? spillAllowance : 1);
  let lanes = narrowest * mostRegisters;
  while (lanes > narrowest && bytes * lanes > mostBytes) lanes /= 2;
  const carried = Math.max(0, ...innermost.map((blocks) => carriedBytes(blocks, divergence)));
  while (lanes > narrowest && carried * lanes > processor.registers * processor.registerBytes * carriedShare)
    lanes /= 2;
  return lanes;
}

/**
 * The bytes of each lane that go round a loop which only computes, and which lanes leave one by one. A spill among them
 * lengthens every round. They include the mask, and the results of the lanes that have left. It is 0 for any other loop.
 */
function carriedBytes(blocks: readonly Block[], divergence: Divergence): number {
  const leaving = blocks.filter((block) => divergence.schedule.divergent.has(block));
  const exits = new Set(leaving.flatMap(successorsOf).filter((next) => !blocks.includes(next)));
  if (exits.size === 0 || blocks.some(({ instructions }) => instructions.some(accessedAddress))) return 0;
  const values = [blocks[0]!, ...exits].flatMap(phisOf).filter((phi) => divergence.shapeOf(phi) === varying);
  return values.reduce((sum, { type }) => sum + type.size, maskBytes);
}

/** The most bytes of each lane that are live at once, not counting what comes from elsewhere and can stay in memory. */
function liveBytes(blocks: readonly Block[], divergence: Divergence): number {
  const code = blocks.flatMap(({ instructions }) => instructions);
  const own = new Set<Value>(code);
  const isAddress = (value: Value): boolean => isOp(value, "offset", "sext", "zext") && value.type.size === 8;
  const takesRegisters = (value: Value): boolean =>
    own.has(value) && value.type !== i1 && !isAddress(value) && divergence.shapeOf(value) === varying;
  const carried = new Set<Instruction>(phisOf(blocks[0]!));
  const live = new Set([...carried].flatMap(({ operands }) => operands.filter(takesRegisters)));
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
    for (const operand of carried.has(each) ? [] : each.operands) {
      if (live.has(operand) || !takesRegisters(operand)) continue;
      live.add(operand);
      bytes += operand.type.size;
    }
    most = Math.max(most, bytes);
  }
  return most;
}
