// The vector path: a warp is a vector under a mask, and a block is one resumable function over its warps.
// Both entry points take a kernel with no recursion, and throw `NotInLockStep` if its lanes cannot run together.

import { type Dim3, volume } from "../../../base/numbers.js";
import { isLeaf } from "../../analysis/call-graph.js";
import { barriers, calls, warpMeetings, yields } from "../../ir/intrinsics.js";
import { type Instruction, instructionsOf } from "../../ir/model.js";
import { printLibrary } from "../common/abi.js";
import type { Kernel } from "../common/kernel.js";
import { Divergence } from "./analysis/divergence.js";
import { checkLockStep } from "./analysis/lock-step.js";
import { runsInStrips } from "./analysis/strips.js";
import { bestLanes } from "./analysis/width.js";
import { emitBlockRunner } from "./block-runner.js";
import { powerOfTwoAbove } from "./emit/windows.js";
import { copyForAllLanes } from "./normalise/all-lanes.js";
import { type Normalised, normalise } from "./normalise/index.js";
import { outlineWalkingLoops } from "./normalise/walking-loops.js";
import { NotInLockStep, type Processor, type Variant } from "./variant.js";
import { emitWarpFunction, type WarpFunction } from "./warp-function.js";

/** Only checks, for a usual block shape. */
export function checkVectorisable(given: Kernel): void {
  const { warpSize } = given;
  const { kernel, waits } = normalise(given, warpSize);
  const meets = instructionsOf(kernel.entry).some((each) => calls(each, [...barriers, ...warpMeetings]));
  if (!meets && waits.length === 0) return;
  // In this shape no axis is constant, and no warp spans two rows.
  checkLockStep(new Divergence(kernel, { block: [2 * warpSize, 2, 2], lanes: warpSize }).schedule, waits);
}

interface Analysed extends Normalised {
  readonly variant: Variant;
  readonly divergence: Divergence;
}

/** Returns the host's IR for the kernel's library. */
export function vectorise(given: Kernel, block: Dim3 | undefined, processor: Processor): string {
  let { kernel, variant, localBytes, divergence } = analyseAtBestWidth(given, block, processor);
  const loops = outlineWalkingLoops(kernel.entry, divergence);
  if (loops.length > 0) divergence = new Divergence(kernel, variant);
  const startsWhole = block && volume(block) % variant.lanes === 0;
  if (startsWhole && copyForAllLanes(kernel.entry, divergence)) divergence = new Divergence(kernel, variant);
  const functions: WarpFunction[] = [];
  for (const entry of kernel.callees) {
    const routine = { ...kernel, entry };
    functions.push(emitWarpFunction(routine, variant, new Divergence(routine, variant), functions));
  }
  functions.push(emitWarpFunction(kernel, variant, divergence, functions));
  const mayYield = has(kernel, (each) => calls(each, yields));
  const inStrips = runsInStrips(kernel, variant, divergence);
  const parts = emitBlockRunner({ variant, warpSize: kernel.warpSize, functions, localBytes, mayYield, inStrips });
  const leaves = given.callees.filter(({ name }) => isLeaf(name));
  return printLibrary(kernel, { ...parts, functions: [...parts.functions, ...leaves, ...loops] });
}

function has({ entry, callees }: Kernel, test: (each: Instruction) => boolean): boolean {
  return [entry, ...callees].some((fn) => instructionsOf(fn).some(test));
}

function analyseAtBestWidth(given: Kernel, block: Dim3 | undefined, processor: Processor): Analysed {
  const fit = (lanes: number): number => (block ? Math.min(Math.max(powerOfTwoAbove(volume(block)), 4), lanes) : lanes);
  const analyse = (lanes: number): Analysed => {
    const normalised = normalise(given, lanes);
    const variant = { processor, block, lanes };
    const divergence = new Divergence(normalised.kernel, variant);
    checkLockStep(divergence.schedule, normalised.waits);
    return { ...normalised, variant, divergence };
  };
  const asWarps = analyse(fit(given.warpSize));
  const seesWarps = has(
    given,
    (each) => calls(each, [...warpMeetings, "activeMask"]) || each.flags.includes("volatile"),
  );
  if (!block || seesWarps) return asWarps;
  let lanes = fit(bestLanes(asWarps.divergence, processor));
  // A wider vector must not waste lanes, nor span more rows than can be told apart.
  while (lanes > given.warpSize && (volume(block) % lanes !== 0 || lanes > 4 * block[0])) lanes /= 2;
  try {
    return lanes === asWarps.variant.lanes ? asWarps : analyse(lanes);
  } catch (error) {
    // A branch that whole warps take alike can part a wider vector.
    if (error instanceof NotInLockStep) return asWarps;
    throw error;
  }
}
