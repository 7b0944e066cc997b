// Decides what is inlined, which is everything but recursion and what would grow past a limit, and sets attributes.
import { CallGraph } from "../call-graph.js";
import {
  barriers,
  calls,
  type Intrinsic,
  intrinsicNamed,
  pureIntrinsics,
  warpMeetings,
  yields,
} from "../intrinsics.js";
import { type Instruction, type IrFunction, type IrModule, instructionsOf } from "../ir/model.js";

/** In instructions before optimisation, and leaving out those that only move locals about. */
const largestInlinedSize = 60_000;
/** Functions below this size are inlined however large that makes their caller. */
const smallSize = 100;

const resultLimits: Partial<Record<Intrinsic, number>> = {
  threadIndex: 1024,
  blockSize: 1025,
  blockIndex: 2 ** 31 - 1,
  gridSize: 2 ** 31,
};

export function chooseInlining(module: IrModule, warpSize: number): void {
  const graph = new CallGraph(module);
  const reachable = graph.reachableFrom(...[...module.functions.values()].filter((fn) => fn.isKernel));
  const kept = functionsToKeep(reachable, graph);
  const used = new Set(reachable);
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
    }
  }
  // `__restrict__` would let LLVM move accesses across a barrier.
  for (const fn of reachable.filter(({ parameters }) => parameters.some(({ noAlias }) => noAlias))) {
    if (!graph.reachableFrom(fn).flatMap(instructionsOf).some(synchronises)) continue;
    for (const parameter of fn.parameters) parameter.noAlias = false;
  }
}

function synchronises(each: Instruction): boolean {
  return each.op === "fence" || calls(each, [...barriers, ...warpMeetings, ...yields]);
}

/** Keeps one function of each cycle of calls, and the largest callees of whatever would be too large. */
function functionsToKeep(functions: readonly IrFunction[], graph: CallGraph): Set<IrFunction> {
  const kept = new Set<IrFunction>();
  const sizes = new Map<IrFunction, number>();
  const open = new Set<IrFunction>();
  const measure = (fn: IrFunction): void => {
    if (open.has(fn)) kept.add(fn);
    if (open.has(fn) || sizes.has(fn)) return;
    open.add(fn);
    const callees = graph.calleesOf(fn);
    for (const callee of callees) measure(callee);
    open.delete(fn);
    const own = instructionsOf(fn).filter(({ op }) => !/^(alloca|load|store|call|ret|bitcast)$/.test(op)).length;
    const inlined = (callee: IrFunction): number => (kept.has(callee) ? 1 : sizes.get(callee)!);
    const total = (): number => callees.reduce((sum, callee) => sum + inlined(callee), own);
    for (const callee of new Set(callees.toSorted((a, b) => inlined(b) - inlined(a)))) {
      if (total() <= largestInlinedSize || inlined(callee) < smallSize) break;
      if (callees.indexOf(callee) !== callees.lastIndexOf(callee)) kept.add(callee);
    }
    sizes.set(fn, total());
  };
  for (const fn of functions) measure(fn);
  return kept;
}
