// The vector path: a warp is a vector under a mask, and a block is one resumable function over its warps.
import { type Dim3, volume } from "../../base/numbers.js";
import { printLibrary } from "../abi.js";
import { calls, warpMeetings } from "../intrinsics.js";
import { removeDeadCode } from "../ir/edit.js";
import { instructionsOf } from "../ir/model.js";
import { hasEffect, type Kernel } from "../kernel.js";
import { insertYields } from "../polling.js";
import { Divergence } from "./analysis/divergence.js";
import { checkLockStep } from "./analysis/lock-step.js";
import { emitBlockRunner } from "./block-runner.js";
import { expandBlockCopies } from "./normalise/block-copies.js";
import { normaliseControl } from "./normalise/control.js";
import { placeLocals } from "./normalise/locals.js";
import { scalarise } from "./normalise/scalarise.js";
import type { Processor, Variant } from "./variant.js";

/**
 * Consumes the kernel, which must call no function, and returns what generates the host's IR for its library.
 * Throws `NotInLockStep` if its lanes cannot run together.
 */
export function vectorise(kernel: Kernel, block: Dim3 | undefined, processor: Processor): () => string {
  const fn = kernel.entry;
  const variant: Variant = { processor, block, lanes: chooseLanes(kernel, block) };
  const waits = insertYields(fn);
  scalarise(fn);
  expandBlockCopies(fn);
  const localBytes = placeLocals(fn, variant.lanes);
  removeDeadCode(fn, hasEffect);
  normaliseControl(fn);
  const divergence = new Divergence(kernel, variant);
  checkLockStep(divergence.schedule, waits);
  return () => printLibrary(kernel, emitBlockRunner(kernel, variant, divergence, localBytes));
}

function chooseLanes(kernel: Kernel, block: Dim3 | undefined): number {
  const seesWarp = instructionsOf(kernel.entry).some(
    (each) => calls(each, [...warpMeetings, "activeMask"]) || each.flags.includes("volatile"),
  );
  const widest = seesWarp ? kernel.warpSize : 32;
  return block ? Math.min(Math.max(2 ** Math.ceil(Math.log2(volume(block))), 4), widest) : widest;
}
