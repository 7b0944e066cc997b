// Every pass of the compiler, by name. pipeline.ts gives their order, and each pass's own file explains it.
//
// A pass works at one of four levels:
// - A module pass rewrites a whole module: the device's at the start, or the host's at the end.
// - An LLVM pass is a run of `opt`, which reads and writes the module as text.
// - A kernel pass rewrites one kernel's own copy of its code.
// - An emitter consumes a kernel, and gives the host's module for its library.

import { hasEffect } from "./analysis/memory.js";
import { restoreAlignments } from "./check/cast-alignments.js";
import type { Declaration } from "./check/declarations.js";
import { type CheckNotes, markAccesses, siteOfLocal } from "./check/index.js";
import { interceptHeap, labelLibraryParts } from "./check/library.js";
import { chooseServices, finishMarks, insertCheckedSites, insertCheckedYields } from "./check/lower.js";
import { lowerVectorMarks } from "./check/vector-trial.js";
import { insertCounts } from "./coverage/insert.js";
import type { CoverageMap } from "./coverage/map.js";
import { placeCounts } from "./coverage/place.js";
import { testAlignment } from "./debug/alignment.js";
import { insertBreaks } from "./debug/breaks.js";
import { emitDebuggable } from "./debug/emit.js";
import { fuseAsOptimised } from "./debug/fusion.js";
import { traceArithmetic } from "./debug/trace.js";
import { keepUserCode } from "./debug/user-code.js";
import { declareVariables } from "./debug/variables.js";
import { insertDebugYields } from "./debug/yields.js";
import { removeDeadCode, removeUnreachableBlocks } from "./ir/edit.js";
import { present } from "./ir/invariant.js";
import type { IrFunction, IrModule } from "./ir/model.js";
import type { Outline } from "./ir/outline.js";
import { lowerFlushes } from "./lower/common/flushes.js";
import { fuseMultiplyAdds, partMultiplyAdds } from "./lower/common/fusion.js";
import { lowerArithmetic } from "./lower/common/host-arithmetic.js";
import { functionsOf, type Kernel } from "./lower/common/kernel.js";
import { lowerNamedBarriers } from "./lower/common/named-barriers.js";
import { lowerSpaceTests } from "./lower/common/space-tests.js";
import { keepWideAccessesWhole } from "./lower/common/wide-accesses.js";
import { insertYields } from "./lower/common/yields.js";
import { emitLanes } from "./lower/lanes/index.js";
import { insertSites } from "./lower/lanes/sites.js";
import { splitLongFunctions } from "./lower/split/index.js";
import type { Divergence } from "./lower/vector/analysis/divergence.js";
import { emitVector } from "./lower/vector/index.js";
import { copyForAllLanes } from "./lower/vector/normalise/all-lanes.js";
import { expandBlockCopies } from "./lower/vector/normalise/block-copies.js";
import { findRoutines, lowerCalls } from "./lower/vector/normalise/calls.js";
import { interleaveChains } from "./lower/vector/normalise/chains.js";
import { normaliseControl } from "./lower/vector/normalise/control.js";
import { peelFullRounds } from "./lower/vector/normalise/full-rounds.js";
import { placeLocals } from "./lower/vector/normalise/locals.js";
import { insertPauses } from "./lower/vector/normalise/pauses.js";
import { scalarise } from "./lower/vector/normalise/scalarise.js";
import { speculateOnIndices } from "./lower/vector/normalise/speculation.js";
import { outlineWalkingLoops } from "./lower/vector/normalise/walking-loops.js";
import type { Variant } from "./lower/vector/variant.js";
import { defineArithmetic } from "./prepare/arithmetic.js";
import { lowerCoordinates } from "./prepare/coordinates.js";
import { lowerParameters } from "./prepare/entry-points.js";
import { lowerFunctionPointers } from "./prepare/function-pointers.js";
import { chooseInlining } from "./prepare/inlining.js";
import { lowerLaunches } from "./prepare/launches.js";
import { forgiveMistakes } from "./prepare/mistakes.js";
import {
  inlinerRuns,
  libraryOptimiserRuns,
  type OptimiserRun,
  optimiserRuns,
  tracedOptimiserRuns,
} from "./prepare/optimiser.js";
import { wrapOverflow } from "./prepare/overflow.js";
import { applyMathOptions } from "./prepare/subnormals.js";
import { limitUnrolling } from "./prepare/unrolling.js";
import { lowerVariables } from "./prepare/variables.js";
import { joinVolatileVectors } from "./prepare/volatile-vectors.js";
import { lowerInlinePtx } from "./ptx/index.js";

export interface ModuleContext {
  readonly warpSize: number;
  /** The front end's module. The host's module has none. */
  readonly outline?: Outline;
  /** The variables as the front end declared them. Only a checked build asks for them. */
  declaredVariables(): ReadonlyMap<string, Declaration>;
  /** Written by `mark-accesses`. */
  notes?: CheckNotes;
  /** Written by `insert-counts`. */
  coverage?: CoverageMap;
  /** For `fuse-as-optimised`: a copy of the module, after `trace-arithmetic` and `optimise-traced`. */
  traced?: IrModule;
}

export interface KernelContext {
  /** What the kernel is vectorised for. Passes of the lane-by-lane path do not ask. */
  variant(): Variant;
  /** The analysis of the kernel's entry, which is kept for as long as passes report that they changed nothing. */
  divergence(): Divergence;
  readonly notes: CheckNotes | undefined;
}

export type ModulePass = (module: IrModule, context: ModuleContext) => void;
/** It may return false to say that it changed nothing. */
export type KernelPass = (kernel: Kernel, context: KernelContext) => unknown;
export type Emitter = (kernel: Kernel, context: KernelContext) => IrModule;

function inEachFunction(pass: (fn: IrFunction) => void): KernelPass {
  return (kernel) => {
    for (const fn of functionsOf(kernel)) pass(fn);
  };
}

export const modulePasses = {
  "insert-counts": (module, context) => {
    context.coverage = insertCounts(module);
  },
  "restore-alignments": (module, { outline }) =>
    restoreAlignments(module, present(outline, "it is the front end's").metadata),
  "intercept-heap": interceptHeap,
  "label-library": labelLibraryParts,
  "forgive-mistakes": forgiveMistakes,
  "lower-coordinates": (module, { warpSize }) => lowerCoordinates(module, warpSize),
  "lower-variables": lowerVariables,
  "lower-launches": lowerLaunches,
  "lower-parameters": lowerParameters,
  "lower-function-pointers": lowerFunctionPointers,
  "wrap-overflow": wrapOverflow,
  "apply-math-options": applyMathOptions,
  "lower-ptx": (module, { warpSize }) => lowerInlinePtx(module, warpSize),
  "choose-inlining": (module, { warpSize }) => chooseInlining(module, warpSize),
  "limit-unrolling": limitUnrolling,
  "define-arithmetic": (module) => {
    for (const fn of module.functions.values()) defineArithmetic(fn);
  },
  "join-volatile-vectors": (module) => {
    for (const fn of module.functions.values()) joinVolatileVectors(fn);
  },
  "mark-accesses": (module, context) => {
    context.notes = markAccesses(module, context.declaredVariables());
  },
  "declare-variables": (module, { outline }) => declareVariables(module, outline),
  "trace-arithmetic": traceArithmetic,
  "fuse-as-optimised": (module, { traced }) => fuseAsOptimised(module, present(traced, "a copy has been traced")),
  "keep-user-code": keepUserCode,
  "fuse-multiply-adds": fuseMultiplyAdds,
  "part-multiply-adds": partMultiplyAdds,
  "split-long-functions": (module) => splitLongFunctions(module),
} satisfies Record<string, ModulePass>;

/** Each says how `opt` is to be run on a module. */
export const llvmPasses = {
  inline: inlinerRuns,
  optimise: optimiserRuns,
  "optimise-traced": tracedOptimiserRuns,
  "optimise-library": libraryOptimiserRuns,
} satisfies Record<string, (module: IrModule) => OptimiserRun[]>;

export const kernelPasses = {
  "place-counts": inEachFunction(placeCounts),
  "lower-space-tests": (kernel) => lowerSpaceTests(kernel),
  "lower-debug-space-tests": (kernel) => lowerSpaceTests(kernel, true),
  "lower-named-barriers": lowerNamedBarriers,
  "lower-arithmetic": inEachFunction(lowerArithmetic),
  "lower-flushes": lowerFlushes,
  "keep-wide-accesses-whole": keepWideAccessesWhole,
  "insert-yields": insertYields,
  "insert-debug-yields": insertDebugYields,
  "test-alignment": testAlignment,
  "insert-breaks": insertBreaks,
  "insert-checked-yields": insertCheckedYields,
  "insert-sites": (kernel) => insertSites(kernel),
  "insert-checked-sites": insertCheckedSites,
  "finish-marks": (kernel, { notes }) => finishMarks(kernel, (local) => (notes ? siteOfLocal(notes, local) : 0)),
  "choose-services": inEachFunction(chooseServices),
  "lower-vector-marks": lowerVectorMarks,
  "find-routines": findRoutines,
  "lower-calls": (kernel, { variant }) => lowerCalls(kernel, variant().lanes),
  scalarise: inEachFunction(scalarise),
  "expand-block-copies": inEachFunction(expandBlockCopies),
  "place-locals": (kernel, { variant }) => placeLocals(kernel, variant().lanes),
  "remove-dead-code": inEachFunction((fn) => removeDeadCode(fn, hasEffect)),
  "remove-unreachable-blocks": inEachFunction(removeUnreachableBlocks),
  "insert-pauses": insertPauses,
  "normalise-control": inEachFunction(normaliseControl),
  "outline-walking-loops": (kernel, { divergence }) => outlineWalkingLoops(kernel, divergence()),
  "copy-for-all-lanes": (kernel, { variant, divergence }) => copyForAllLanes(kernel, variant(), divergence()),
  "peel-full-rounds": (kernel, { variant, divergence }) => peelFullRounds(kernel, variant(), divergence()),
  "interleave-chains": (kernel, { variant, divergence }) => interleaveChains(kernel, variant(), divergence()),
  "speculate-on-indices": (kernel, { variant, divergence }) => speculateOnIndices(kernel, variant(), divergence()),
} satisfies Record<string, KernelPass>;

export const emitters = {
  "emit-vector": (kernel, { variant, divergence }) => emitVector(kernel, variant(), divergence()),
  "emit-vector-trial": (kernel, { variant, divergence }) => emitVector(kernel, variant(), divergence(), true),
  "emit-lanes": emitLanes,
  "emit-debuggable": emitDebuggable,
} satisfies Record<string, Emitter>;

export type ModulePassName = keyof typeof modulePasses;
export type LlvmPassName = keyof typeof llvmPasses;
export type KernelPassName = keyof typeof kernelPasses;
export type EmitterName = keyof typeof emitters;

/** These names also stand for steps that can be timed and dumped, but that are no passes to be run alone. */
const steps = ["parse", "extract-kernel"] as const;
export type StepName = ModulePassName | LlvmPassName | KernelPassName | EmitterName | (typeof steps)[number];

export const passNames: readonly string[] = [
  ...steps,
  ...[modulePasses, llvmPasses, kernelPasses, emitters].flatMap((table) => Object.keys(table)),
];

export function isNameIn<Table extends object>(table: Table, name: string): name is keyof Table & string {
  return Object.hasOwn(table, name);
}
