// Prints the host's module as translation units, which the back end builds side by side and links into one library.
// A module with no pieces is one unit.

import { calleeOf } from "../../ir/instructions.js";
import { type IrFunction, type IrModule, instructionsOf, sizeOf } from "../../ir/model.js";
import { printModule } from "../../ir/print.js";

/**
 * How hard LLVM works on a unit. Code that was optimised for one thread and is in no inner loop gains little from the
 * whole of `-O2` again, so "light" only tidies it before machine code is generated.
 */
export type Effort = "full" | "light";

export interface Unit {
  readonly effort: Effort;
  /** Printing is left to the back end, so that one unit can be built while the next is printed. */
  print(): string;
}

/** Below this many instructions, a unit of its own would cost more in starting the tools than it saves. */
const smallestUnit = 2500;

/** The mark of a piece. LLVM ignores it. */
export function effortAttribute(effort: Effort): string {
  return `"hipts.effort"="${effort}"`;
}

/** The unit with the library's entry comes last. */
export function unitsOf(module: IrModule, cores: number): Unit[] {
  const functions = [...module.functions.values()];
  const groups = (["full", "light"] as const).flatMap((effort) => {
    const pieces = functions.filter(({ attributes }) => attributes.includes(effortAttribute(effort)));
    return deal(pieces, cores).map((members) => ({ effort, members }));
  });
  const pieces = new Set(groups.flatMap(({ members }) => members));
  const exported = new Set<string>();
  for (const piece of pieces) {
    exported.add(piece.name);
    for (const each of instructionsOf(piece)) exported.add(calleeOf(each) ?? piece.name);
  }
  const unit = (effort: Effort, members: readonly IrFunction[], variables: IrModule["variables"]): Unit => ({
    effort,
    print: () => printModule({ variables, functions: new Map(members.map((fn) => [fn.name, fn])) }, { exported }),
  });
  const rest = functions.filter((fn) => !pieces.has(fn));
  return [
    ...groups.map(({ effort, members }) => unit(effort, members, new Map())),
    unit("full", rest, module.variables),
  ];
}

/** Deals the pieces out to at most one group for each core. */
function deal(pieces: readonly IrFunction[], cores: number): IrFunction[][] {
  const size = sizeOf(pieces.flatMap(({ blocks }) => blocks));
  const count = Math.min(Math.ceil(size / smallestUnit), cores, pieces.length);
  return Array.from({ length: count }, (_, group) => pieces.filter((_, index) => index % count === group));
}
