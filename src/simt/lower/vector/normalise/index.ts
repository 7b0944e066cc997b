// Brings a kernel and its routines to the form that is analysed and vectorised: scalar values, and no locals.
import { CallGraph, isLeaf, isLibraryFunction } from "../../../analysis/call-graph.js";
import { insertYields, readsSharedState, type Wait } from "../../../analysis/polling.js";
import { cloneFunction, removeDeadCode } from "../../../ir/edit.js";
import { calls } from "../../../ir/intrinsics.js";
import { hasEffect, type Kernel } from "../../common/kernel.js";
import { checkRoutine } from "../analysis/lock-step.js";
import { expandBlockCopies } from "./block-copies.js";
import { lowerCalls, type Routine, resultBytes } from "./calls.js";
import { normaliseControl } from "./control.js";
import { placeLocals } from "./locals.js";
import { scalarise } from "./scalarise.js";

export interface Normalised {
  /** A copy, with each routine before its callers. */
  readonly kernel: Kernel;
  /** Those of the kernel's entry. */
  readonly waits: readonly Wait[];
  /** For each lane. */
  readonly localBytes: number;
}

export function normalise(given: Kernel, lanes: number): Normalised {
  const routinesAndEntry = [given.entry, ...given.callees].filter(({ name }) => !isLeaf(name));
  const copies = new Map(routinesAndEntry.map((fn) => [fn.name, cloneFunction(fn)]));
  const graph = new CallGraph(copies);
  const functions = graph.calleesFirst(copies.get(given.entry.name)!);
  const exiting = graph.leadingTo((each) => calls(each, ["exit"]));
  const readers = [...graph.leadingTo(readsSharedState)].map(({ name }) => name);
  const polling = new Set(readers.filter((name) => !isLibraryFunction(name)));
  const routines = new Map<string, Routine>();
  let localBytes = 0;
  let waits: Wait[] = [];
  for (const fn of functions) {
    if (!fn.isKernel) {
      routines.set(fn.name, { resultOffset: localBytes, mayExit: exiting.has(fn) });
      localBytes += resultBytes(fn);
    }
    if (fn.isKernel) waits = insertYields(fn, polling);
    else if (!isLibraryFunction(fn.name)) checkRoutine(fn, insertYields(fn, polling));
    lowerCalls(fn, routines, lanes);
    scalarise(fn);
    expandBlockCopies(fn);
    localBytes = placeLocals(fn, lanes, localBytes);
    removeDeadCode(fn, hasEffect);
    normaliseControl(fn);
  }
  return { kernel: { ...given, entry: functions.at(-1)!, callees: functions.slice(0, -1) }, waits, localBytes };
}
