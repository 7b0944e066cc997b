// The pass `choose-inlining`: marks each function `alwaysinline` or `noinline` for `opt`, and sets its other
// attributes.
//
// Inlining lets the vectoriser see what is the same in all lanes, so it is the rule. A function that is kept apart
// becomes a *routine*, which a whole warp calls with vectors. Three kinds are kept apart:
//
// - recursive functions;
// - the library's *services*, such as printf, which are large and seldom hot;
// - while the kernel would be too large, the function whose copies cost the most. Sizes are estimates, made before any
//   optimisation.
//
// Every function is marked `convergent`, so that LLVM never makes a barrier or a warp operation depend on a new branch.

import { CallGraph, isLeaf, isLibraryFunction } from "../analysis/call-graph.js";
import { forcesReload, readsSharedState } from "../analysis/polling.js";
import { countLatches } from "../ir/flow.js";
import {
  barriers,
  calls,
  convergentOperations,
  type Intrinsic,
  intrinsicNamed,
  pureIntrinsics,
  yields,
} from "../ir/intrinsics.js";
import { type Block, type IrFunction, type IrModule, instructionsOf } from "../ir/model.js";
import { pointer } from "../ir/types.js";

/** While a kernel is larger than `kernel`, functions larger than `callee` are kept apart. See `estimateSize`. */
const limits = {
  /** Little is lost on a function that only computes. */
  byValue: { kernel: 3000, callee: 80 },
  /** One that takes pointers keeps its caller's locals in memory. */
  byPointer: { kernel: 12_000, callee: 300 },
  /** One that synchronises with other threads, or has a loop that may wait for them, sends the kernel lane by lane. */
  synchronising: { kernel: 60_000, callee: 300 },
};

const resultLimits: Partial<Record<Intrinsic, number>> = {
  threadIndex: 1024,
  blockSize: 1025,
  blockIndex: 2 ** 31 - 1,
  gridSize: 2 ** 31,
};

export function chooseInlining(module: IrModule, warpSize: number): void {
  const graph = new CallGraph(module.functions);
  const kernels = [...module.functions.values()].filter((fn) => fn.isKernel);
  const used = new Set(graph.reachableFrom(...kernels));
  const kept = functionsToKeep(kernels, graph);
  const synchronising = graph.leadingTo(
    (each) => each.op === "fence" || calls(each, [...barriers, ...convergentOperations, ...yields]),
  );
  for (const fn of module.functions.values()) {
    const intrinsic = intrinsicNamed(fn.name);
    if (fn.blocks.length > 0 && !used.has(fn)) module.functions.delete(fn.name);
    else if (intrinsic && pureIntrinsics.includes(intrinsic)) {
      fn.attributes = ["nounwind", "willreturn", "speculatable", "nosync", "memory(none)"];
      fn.resultLimit = intrinsic === "lane" ? warpSize : resultLimits[intrinsic];
    } else {
      fn.attributes = fn.attributes.filter((attribute) => attribute.startsWith('"'));
      // A null pointer faults like any other, and must not be optimised away.
      fn.attributes.push("convergent", "nounwind", "null_pointer_is_valid");
      if (fn.blocks.length > 0 && !fn.isKernel) fn.attributes.push(kept.has(fn) ? "noinline" : "alwaysinline");
      // `__restrict__` would let LLVM move accesses across a barrier.
      if (synchronising.has(fn)) for (const parameter of fn.parameters) parameter.noAlias = false;
    }
  }
}

const bookkeeping = new Set(["alloca", "load", "store", "call", "ret", "bitcast"]);

/** Counts instructions before optimisation, less those that only move locals about. */
export function estimateSize(blocks: readonly Block[]): number {
  let size = 0;
  for (const { instructions } of blocks) for (const { op } of instructions) if (!bookkeeping.has(op)) size++;
  return size;
}

function functionsToKeep(kernels: readonly IrFunction[], graph: CallGraph): Set<IrFunction> {
  const yielding = graph.leadingTo((each) => calls(each, ["yield"]));
  const withBarrier = graph.leadingTo((each) => calls(each, barriers));
  // Such as printf, a hostcall or malloc: large, rarely hot, and safe in lock step however it looks.
  const isService = (fn: IrFunction): boolean =>
    isLibraryFunction(fn.name) && (yielding.has(fn) || fn.attributes.includes("noinline")) && !withBarrier.has(fn);
  const polling = graph.leadingTo(
    (each) => readsSharedState(each) || forcesReload(each) || calls(each, ["nanoseconds"]),
    isService,
  );
  // Only the function that has a local can tell a pointer to it from any other.
  const testingSpaces = graph.leadingTo((each) => calls(each, ["spaceOf"]));
  const synchronising = new Set<IrFunction>();
  const ownSizes = new Map<IrFunction, number>();
  const kept = new Set<IrFunction>();
  const limitFor = (fn: IrFunction): { kernel: number; callee: number } => {
    if (synchronising.has(fn)) return limits.synchronising;
    return isService(fn) || fn.parameters.every(({ type }) => type !== pointer) ? limits.byValue : limits.byPointer;
  };

  for (const kernel of kernels) {
    const order = graph.calleesFirst(kernel);
    for (const fn of order.filter((each) => !ownSizes.has(each))) {
      const [code, callees] = [instructionsOf(fn), graph.calleesOf(fn)];
      // A callee that has not been seen yet closes a cycle.
      for (const callee of callees)
        if (!ownSizes.has(callee) || isLeaf(callee.name) || (isService(callee) && !isService(fn))) kept.add(callee);
      ownSizes.set(fn, estimateSize(fn.blocks));
      const synchronises =
        code.some((each) => calls(each, [...barriers, ...convergentOperations])) ||
        callees.some((each) => synchronising.has(each));
      const mayWait = polling.has(fn) && !isLibraryFunction(fn.name) && countLatches(fn) > 0;
      if ((synchronises || mayWait) && !isService(fn)) synchronising.add(fn);
    }
    for (;;) {
      const { sizes, uses, total } = measure(order, graph, ownSizes, kept);
      const saving = (fn: IrFunction): number => (uses.get(fn)! - 1) * sizes.get(fn)!;
      // The vector path trusts the library's routines not to wait for the lanes that their caller holds back.
      const mustBeInlined = (fn: IrFunction): boolean =>
        (synchronising.has(fn) && isLibraryFunction(fn.name)) || testingSpaces.has(fn);
      const isWorthKeeping = (fn: IrFunction): boolean =>
        !kept.has(fn) &&
        !mustBeInlined(fn) &&
        saving(fn) > 0 &&
        total > limitFor(fn).kernel &&
        sizes.get(fn)! > limitFor(fn).callee;
      const [best] = order.filter(isWorthKeeping).sort((a, b) => saving(b) - saving(a));
      if (!best) break;
      kept.add(best);
    }
  }
  return kept;
}

/** Each function's size with its callees inlined, how many calls of it the inlined code has, and that code's size. */
function measure(
  calleesFirst: readonly IrFunction[],
  graph: CallGraph,
  ownSizes: ReadonlyMap<IrFunction, number>,
  kept: ReadonlySet<IrFunction>,
): { sizes: Map<IrFunction, number>; uses: Map<IrFunction, number>; total: number } {
  const sizes = new Map<IrFunction, number>();
  for (const fn of calleesFirst) {
    const inlined = graph.calleesOf(fn).filter((callee) => !kept.has(callee));
    sizes.set(
      fn,
      inlined.reduce((sum, callee) => sum + sizes.get(callee)!, ownSizes.get(fn)!),
    );
  }
  const uses = new Map(calleesFirst.map((fn) => [fn, Number(fn.isKernel)]));
  let total = 0;
  for (const fn of calleesFirst.toReversed()) {
    const copies = kept.has(fn) ? 1 : uses.get(fn)!;
    total += copies * ownSizes.get(fn)!;
    for (const callee of graph.calleesOf(fn)) uses.set(callee, uses.get(callee)! + copies);
  }
  return { sizes, uses, total };
}
