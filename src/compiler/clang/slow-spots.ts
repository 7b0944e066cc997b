// Finds where a module's kernels would be slow on this processor, without building them.
import type { Dim3 } from "../../base/numbers.js";
import type { SlowSpot } from "../../simt/lower/vector/slow-spots.js";
import type { KernelPlan } from "../../simt/pipeline.js";
import { inCompilerThread } from "../thread/client.js";
import { findClang } from "../toolchains/clang.js";
import { findProcessor } from "./back-end.js";
import { compilerHost } from "./observer.js";
import { moduleBuilder } from "./plan.js";

export interface SpottedKernel extends KernelPlan {
  readonly block: Dim3;
  readonly slowSpots: readonly SlowSpot[];
}

const usualBlockThreads = 256;

/** By symbol. With no `block`, each kernel gets the usual one, or its launch bound if that is less. */
export async function findSlowSpots(binary: Uint8Array, block: Dim3 | undefined): Promise<Map<string, SpottedKernel>> {
  const elsewhere = inCompilerThread("findSlowSpots", binary, block);
  if (elsewhere) return elsewhere();
  const options = { warpSize: 32, laneByLane: false, checked: false } as const;
  const [clang, { passNames, SimtProgram }] = await Promise.all([findClang(), import("../../simt/index.js")]);
  const [{ plan }, processor] = await Promise.all([moduleBuilder(binary, options), findProcessor(clang)]);
  const program = new SimtProgram(plan.optimised, options, compilerHost(clang, passNames));
  return new Map(
    Array.from(plan.kernels, ([symbol, kernel]) => {
      const shape = block ?? ([Math.min(usualBlockThreads, kernel.maxThreadsPerBlock), 1, 1] as const);
      const slowSpots = kernel.path === "vector" ? program.slowSpots(symbol, shape, processor) : [];
      return [symbol, { ...kernel, block: shape, slowSpots }];
    }),
  );
}
