// The pass `copy-for-all-lanes`: gives the code behind a kernel's bounds check a second copy, which has no mask.
//
//     if (i < n) body;    becomes    if (allLanes(i < n)) body; else if (i < n) body;
//
// The new test is uniform, so the first copy runs with every lane on, and its loads and stores are plain ones. All
// warps but the last take it. Only the first such check outside any loop is copied, and only when the code behind it is
// short and does not suspend.

import { volume } from "../../../../base/numbers.js";
import { sizeOf, successorsOf, terminatorOf } from "../../../ir/model.js";
import type { Kernel } from "../../common/kernel.js";
import type { Divergence } from "../analysis/divergence.js";
import type { Variant } from "../variant.js";
import { suspensionOf } from "./control.js";
import { stridedLoopsOf } from "./full-rounds.js";
import { bypassIfAllTake, copyRegion, hasAllLanes, isBoundsCheck } from "./versions.js";

/** In instructions. Past this, the time to compile the copy outweighs what masks cost. */
const largestCopy = 400;
const smallestCopy = 8;

/** Returns whether it changed the function. */
export function copyForAllLanes({ entry: fn }: Kernel, { block, lanes }: Variant, divergence: Divergence): boolean {
  // Otherwise even the first block of the kernel has a mask.
  if (!block || volume(block) % lanes !== 0) return false;
  const { flow, schedule } = divergence;
  // Those loops get a better copy of their own.
  const ofLoops = new Set(stridedLoopsOf(divergence).map(({ guard }) => guard));
  for (const guard of schedule.blocks.filter((each) => !ofLoops.has(each))) {
    const [condition] = terminatorOf(guard).operands;
    const isWhole = hasAllLanes(guard, divergence) && !flow.loopOf(guard);
    if (!isWhole || !schedule.canDiverge(guard) || !isBoundsCheck(condition!, divergence)) continue;
    const sides = successorsOf(guard).map((side) =>
      flow.predecessorsOf(side).length > 1 ? [] : flow.order.filter((each) => flow.dominates(side, each)),
    );
    const side = Number(sizeOf(sides[1]!) > sizeOf(sides[0]!));
    const region = sides[side]!;
    if (sizeOf(region) < smallestCopy || sizeOf(region) > largestCopy || region.some(suspensionOf)) continue;
    bypassIfAllTake(fn, guard, side, copyRegion(fn, region).blocks.get(region[0]!)!);
    return true;
  }
  return false;
}
