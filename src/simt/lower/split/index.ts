// Splits each long function of the host's module into pieces of bounded size. Many of LLVM's passes take time that grows
// with the square of a function's length or faster, and pieces also let several cores build one kernel.
//
// Notation. A size counts instructions of the host's IR. A piece is one of the new functions, and the driver is what is
// left of the old one, which calls its pieces in turn.
//
// Phases. regions.ts chooses the blocks of each piece, and outline.ts makes the pieces and the driver. After the pass,
// units.ts deals the pieces out to modules that are built side by side.
//
// Limits. A function that is not long is left exactly as it is. So is one that allocates stack as it runs, since a
// piece's stack ends with each call of it.

import { removeUnreachableBlocks } from "../../ir/edit.js";
import { entryOf, type IrFunction, type IrModule, sizeOf } from "../../ir/model.js";
import { outlineRegions } from "./outline.js";
import { findRegions, type RegionSizes } from "./regions.js";
import { effortAttribute } from "./units.js";

export interface SplitSizes extends RegionSizes {
  /** A function is long if it is larger than the first of these, or has a block that is larger than the second. */
  readonly wholeFunction: number;
  readonly wholeBlock: number;
}

/** Up to these sizes LLVM's time is close to linear. A piece does enough work to hide the cost of calling it. */
const usualSizes: SplitSizes = { wholeFunction: 12_000, wholeBlock: 3000, wholeLoop: 6000, region: 1000 };

export function isLong(fn: IrFunction, sizes = usualSizes): boolean {
  return sizeOf(fn.blocks) > sizes.wholeFunction || fn.blocks.some((block) => sizeOf([block]) > sizes.wholeBlock);
}

export function splitLongFunctions(module: IrModule, sizes = usualSizes): void {
  for (const fn of [...module.functions.values()]) {
    if (!isLong(fn, sizes) || allocatesAsItRuns(fn)) continue;
    removeUnreachableBlocks(fn);
    const regions = findRegions(fn, sizes);
    for (const [index, piece] of outlineRegions(fn, regions).entries()) {
      piece.attributes.push(effortAttribute(regions[index]?.hasLoop ? "full" : "light"));
      module.functions.set(piece.name, piece);
    }
  }
}

function allocatesAsItRuns(fn: IrFunction): boolean {
  return fn.blocks.some((block) =>
    block.instructions.some((each) => each.op === "alloca" && (each.operands.length > 0 || block !== entryOf(fn))),
  );
}
