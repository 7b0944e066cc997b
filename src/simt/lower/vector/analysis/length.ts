// Finds the code of a long kernel for which a short build matters more than the last bit of speed.
//
// Notation. A size counts one thread's scalar instructions. A loop is tight if it is small enough to be where a kernel
// spends its time. The bulk of a kernel is its blocks outside tight loops, if there are very many instructions in them.
// The vectoriser gives the bulk no speculative fast paths, which would make its code several times as long.
//
// Limits. A kernel of ordinary size has no bulk. Nothing here may decide a result.

import type { Flow, Loop } from "../../../ir/flow.js";
import { type Block, sizeOf } from "../../../ir/model.js";

const largestTightLoop = 2000;
const smallestBulk = 3000;

export function bulkOf(flow: Flow): ReadonlySet<Block> {
  const tight = new Set<Loop | undefined>(flow.loops.filter(({ blocks }) => sizeOf(blocks) <= largestTightLoop));
  const outside = flow.order.filter((block) => !tight.has(flow.loopOf(block)));
  return new Set(sizeOf(outside) >= smallestBulk ? outside : []);
}
