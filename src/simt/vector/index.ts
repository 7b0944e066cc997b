// The vector path: a warp is a vector under a mask, and a block is one resumable function over its warps.
import { type Dim3, volume } from "../../base/numbers.js";
import { printLibrary } from "../abi.js";
import { barriers, calls, warpMeetings } from "../intrinsics.js";
import { cloneFunction, removeDeadCode } from "../ir/edit.js";
import { instructionsOf } from "../ir/model.js";
import { hasEffect, type Kernel } from "../kernel.js";
import { insertYields, type Wait } from "../polling.js";
import { Divergence } from "./analysis/divergence.js";
import { checkLockStep } from "./analysis/lock-step.js";
import { bestLanes } from "./analysis/width.js";
import { emitBlockRunner } from "./block-runner.js";
import { powerOfTwoAbove } from "./emit/windows.js";
import { copyForAllLanes } from "./normalise/all-lanes.js";
import { expandBlockCopies } from "./normalise/block-copies.js";
import { normaliseControl } from "./normalise/control.js";
import { placeLocals } from "./normalise/locals.js";
import { scalarise } from "./normalise/scalarise.js";
import { NotInLockStep, type Processor, type Variant } from "./variant.js";

// Both functions take a kernel that calls no function, and throw `NotInLockStep` if its lanes cannot run together.

/** Only checks, for a usual block shape. */
export function checkVectorisable(given: Kernel): void {
  const { warpSize } = given;
  const { kernel, waits } = normalise(given, warpSize);
  const meets = instructionsOf(kernel.entry).some((each) => calls(each, [...barriers, ...warpMeetings]));
  if (!meets && waits.length === 0) return;
  // In this shape no axis is constant, and no warp spans two rows.
  checkLockStep(new Divergence(kernel, { block: [2 * warpSize, 2, 2], lanes: warpSize }).schedule, waits);
}

/** Returns the host's IR for the kernel's library. */
export function vectorise(given: Kernel, block: Dim3 | undefined, processor: Processor): string {
  const analyse = (wanted: number): Normalised & { variant: Variant; divergence: Divergence } => {
    const lanes = block ? Math.min(Math.max(powerOfTwoAbove(volume(block)), 4), wanted) : wanted;
    const normalised = normalise(given, lanes);
    const variant = { processor, block, lanes };
    const divergence = new Divergence(normalised.kernel, variant);
    checkLockStep(divergence.schedule, normalised.waits);
    return { ...normalised, variant, divergence };
  };
  let chosen = analyse(given.warpSize);
  if (block && !canSeeWarp(given)) {
    let lanes = bestLanes(chosen.divergence, processor);
    // A wider vector must not waste lanes, nor span more rows than can be told apart.
    while (lanes > given.warpSize && (volume(block) % lanes !== 0 || lanes > 4 * block[0])) lanes /= 2;
    if (lanes !== chosen.variant.lanes) chosen = unlessOutOfStep(() => analyse(lanes)) ?? chosen;
  }
  const { kernel, variant, localBytes } = chosen;
  const startsWhole = block && volume(block) % variant.lanes === 0;
  const isCopied = startsWhole && copyForAllLanes(kernel.entry, chosen.divergence);
  const divergence = isCopied ? new Divergence(kernel, variant) : chosen.divergence;
  return printLibrary(kernel, emitBlockRunner(kernel, variant, divergence, localBytes));
}

function unlessOutOfStep<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof NotInLockStep) return undefined;
    throw error;
  }
}

interface Normalised {
  readonly kernel: Kernel;
  readonly waits: readonly Wait[];
  /** For each lane. */
  readonly localBytes: number;
}

function normalise(given: Kernel, lanes: number): Normalised {
  const fn = cloneFunction(given.entry);
  const waits = insertYields(fn);
  scalarise(fn);
  expandBlockCopies(fn);
  const localBytes = placeLocals(fn, lanes);
  removeDeadCode(fn, hasEffect);
  normaliseControl(fn);
  return { kernel: { ...given, entry: fn }, waits, localBytes };
}

/** Whether the kernel could tell which threads run together. */
function canSeeWarp({ entry }: Kernel): boolean {
  return instructionsOf(entry).some(
    (each) => calls(each, [...warpMeetings, "activeMask"]) || each.flags.includes("volatile"),
  );
}
