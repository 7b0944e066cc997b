// The pass `insert-sites`: keeps the lanes of a warp together on the lane-by-lane path, wherever code can tell.
//
// A lane that runs scalar code would otherwise finish before its neighbour begins. A *site* is a point at which it
// lets the warp's other lanes catch up. Sites are numbered in the order in which a warp in lock step would pass them,
// and the worker always lets the lanes at the lowest number go on. They stand:
//
// - where code asks which lanes are active;
// - before volatile accesses, on which CUDA code from before Volta relies;
// - at fences, and before the stores of a kernel that has fences, on which code for AMD's waves relies;
// - before a call of a function that has sites, and at the end of a loop whose last site a lane can skip.
//
// A site's kind says what happens when another lane of the warp is in a loop that waits: see native/kernel_abi.h.

import { isLibraryFunction } from "../../analysis/call-graph.js";
import { accessedAddress, isLocal } from "../../analysis/memory.js";
import { instructionsIn } from "../../analysis/polling.js";
import { rewrite, splitEdge } from "../../ir/edit.js";
import { Flow, type Loop } from "../../ir/flow.js";
import { calleeOf, type Instruction, instruction, isMemoryAccess, isVolatile } from "../../ir/instructions.js";
import { activeMasks, calls, intrinsics, yields } from "../../ir/intrinsics.js";
import { type IrFunction, instructionsOf, int, integerIn, type Value } from "../../ir/model.js";
import { i32, i64 } from "../../ir/types.js";
import { siteKind } from "../common/abi.js";
import { callGraphOf, functionsOf, isShared, type Kernel } from "../common/kernel.js";

/** How a memory access is known to the pass. The checker describes its marks in the same way. */
export interface AccessTraits {
  readonly address: Value;
  readonly isVolatile: boolean;
  readonly isStore: boolean;
}

function plainTraits(each: Instruction): AccessTraits | undefined {
  return isMemoryAccess(each)
    ? { address: accessedAddress(each), isVolatile: isVolatile(each), isStore: each.op === "store" }
    : undefined;
}

/** It also puts each function's blocks in the order of the sites' numbers. */
export function insertSites(kernel: Kernel, traitsOf = plainTraits): void {
  const isFenced = (fn: IrFunction): boolean =>
    !isLibraryFunction(fn.name) && instructionsOf(fn).some(({ op }) => op === "fence");
  const hasFences = functionsOf(kernel).some(isFenced);
  const siteKindsOfCallees = new Map<string | undefined, number>();
  const kindBefore = (each: Instruction, fn: IrFunction): number | undefined => {
    const access = traitsOf(each);
    if (access?.isVolatile && isShared(kernel, access.address)) return siteKind.plain;
    if (isLibraryFunction(fn.name)) return undefined;
    const isOrdered = access && (access.isVolatile || (access.isStore && hasFences)) && !isLocal(access.address);
    return isOrdered || each.op === "fence" ? siteKind.loose : siteKindsOfCallees.get(calleeOf(each));
  };

  let count = 0;
  // A lane inside a call is behind every lane that has returned from it, so callees get the lower numbers.
  for (const fn of callGraphOf(kernel).calleesFirst(kernel.entry)) {
    rewrite(fn, (each, builder) => {
      const kind = kindBefore(each, fn);
      if (kind !== undefined) builder.call(intrinsics.site, i64, int(i32, kind));
      if (each.op === "call" && calls(each, activeMasks)) {
        each.operands = [int(i32, calls(each, ["convergedMask"]) ? siteKind.firm : siteKind.plain)];
        each.callee = intrinsics.site;
      }
      return undefined;
    });
    for (const loop of new Flow(fn).loops.toReversed()) closeLoop(fn, loop);
    fn.blocks = new Flow(fn).order;
    const code = instructionsOf(fn);
    for (const each of code)
      if (each.op === "call" && calls(each, ["site", ...yields])) each.operands.push(int(i32, count++));
    const kind = firmestSiteIn(code);
    if (kind !== undefined && !isLibraryFunction(fn.name)) siteKindsOfCallees.set(fn.name, kind);
  }
}

function firmestSiteIn(code: readonly Instruction[]): number | undefined {
  const kinds = code.filter((each) => calls(each, ["site"])).map(({ operands }) => Number(integerIn(operands[0])));
  return kinds.length > 0 ? kinds.reduce((a, b) => Math.max(a, b)) : undefined;
}

/** Keeps a lane that skips a site from beginning the next round, whose sites have lower numbers, ahead of the rest. */
function closeLoop(fn: IrFunction, loop: Loop): void {
  const kind = firmestSiteIn(instructionsIn(loop));
  if (kind === undefined) return;
  for (const latch of loop.latches.filter(({ instructions }) => firmestSiteIn(instructions) === undefined)) {
    const edge = splitEdge(fn, latch, loop.header);
    edge.instructions.unshift(instruction("call", i64, [int(i32, kind)], { callee: intrinsics.site }));
  }
}
