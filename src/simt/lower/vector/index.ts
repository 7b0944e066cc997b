// The pass `emit-vector`: a warp becomes a vector under a mask, and a block one resumable function over its warps.
//
// 1. analysis/ finds each value's shape across the lanes, the order in which a warp visits blocks, and the guards that
//    check lock step.
// 2. If there are guards, handover.ts builds the scalar code for a warp that fails one.
// 3. warp-function.ts generates each routine and then the kernel, with the emitters in emit/.
// 4. block-runner.ts generates the loop that gives each warp its turn.
//
// The kernel must have been through the passes of normalise/.
import { calls, yields } from "../../ir/intrinsics.js";
import { type IrModule, instructionsOf } from "../../ir/model.js";
import { libraryOf } from "../common/abi.js";
import { functionsOf, type Kernel } from "../common/kernel.js";
import { Divergence } from "./analysis/divergence.js";
import { findGuards } from "./analysis/lock-step.js";
import { runsInStrips } from "./analysis/strips.js";
import { emitBlockRunner } from "./block-runner.js";
import { planHandover } from "./handover.js";
import type { Variant } from "./variant.js";
import { emitWarpFunction, type WarpFunction } from "./warp-function.js";

/** Consumes a normalised kernel, and returns the host's module for its library. A trial needs no guards. */
export function emitVector(kernel: Kernel, variant: Variant, divergence: Divergence, isTrial = false): IrModule {
  const functions: WarpFunction[] = [];
  for (const entry of kernel.callees) {
    const routine = { ...kernel, entry };
    functions.push(emitWarpFunction(routine, variant, new Divergence(routine, variant), functions));
  }
  const guards = isTrial ? [] : findGuards(divergence.schedule);
  const handover = guards.length > 0 ? planHandover(kernel, variant, divergence, guards) : undefined;
  functions.push(emitWarpFunction(kernel, variant, divergence, functions, handover));
  const { warpSize, localBytes } = kernel;
  const mayYield =
    handover !== undefined || functionsOf(kernel).some((fn) => instructionsOf(fn).some((each) => calls(each, yields)));
  const mayPause = instructionsOf(kernel.entry).some((each) => calls(each, ["pause"]));
  const inStrips = runsInStrips(kernel, variant, divergence);
  const parts = emitBlockRunner({ variant, warpSize, functions, localBytes, mayYield, mayPause, inStrips });
  const { functions: scalar = [], entries } = handover?.continuation ?? {};
  return libraryOf(kernel, {
    ...parts,
    functions: [...parts.functions, ...kernel.leaves, ...scalar],
    entries: { ...parts.entries, ...entries },
  });
}
