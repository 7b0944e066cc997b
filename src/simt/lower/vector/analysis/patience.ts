// Guesses how long a loop should be given to end by itself, before its warp leaves vector code.
//
// Every loop that waits for its own warp is let out in the end, so the guess decides only speed. Too little patience
// sends a warp to scalar code that would have got on without it, and too much delays a warp that is really stuck.

import { isSynchronising, writesMemory } from "../../../analysis/memory.js";
import { instructionsIn } from "../../../analysis/polling.js";
import { closure } from "../../../ir/edit.js";
import type { Flow, Loop } from "../../../ir/flow.js";
import type { Instruction } from "../../../ir/instructions.js";
import { activeMasks, calls } from "../../../ir/intrinsics.js";
import { type Block, successorsOf } from "../../../ir/model.js";
import { barrierOf } from "../normalise/control.js";

/** In nanoseconds, by what the loop seems to be doing. */
const patience = { waitsForOwnWarp: 1e6, waitsForOthers: 5e8, computes: 5e9 } as const;

/** A loop that only waits is seldom longer than this, in instructions. */
const longestWait = 32;
/** How many blocks past a loop are looked at. With no limit, a kernel of many loops would take quadratic time. */
const horizon = 500;

/** `yielding` is the loop's block that yields, and `held` are the blocks whose lanes could end a wait. */
export function patienceFor(flow: Flow, loop: Loop, yielding: Block, held: readonly Block[]): number {
  const code = instructionsIn(loop);
  const computes = code.length > longestWait || code.some(({ type }) => type.kind === "float");
  const yieldsEveryRound = loop.latches.every((latch) => flow.dominates(yielding, latch));
  const acquires = (each: Instruction): boolean =>
    each.op === "cmpxchg" || (each.op === "atomicrmw" && each.operation === "xchg");
  if (yieldsEveryRound || code.some(acquires)) {
    // Lanes that have been through the loop may hold a lock for which the others wait.
    const someHavePassed = held.some((block) => flow.dominates(loop.header, block));
    if (someHavePassed && !computes) return patience.waitsForOwnWarp;
    if (maySignal(held, someHavePassed ? new Set() : gatheringsAfter(flow, loop))) return patience.waitsForOwnWarp;
  }
  return computes ? patience.computes : patience.waitsForOthers;
}

/** The later blocks with a fence or a vote. That is how code for AMD's GPUs makes a whole wave wait for one lane. */
function gatheringsAfter(flow: Flow, { header }: Loop): Set<Block> {
  const forward = (block: Block): Block[] =>
    successorsOf(block).filter((next) => flow.position(next) > flow.position(block));
  const gathers = (each: Instruction): boolean => each.op === "fence" || calls(each, activeMasks);
  return new Set([...closure([header], forward, horizon)].filter(({ instructions }) => instructions.some(gathers)));
}

/** Whether lanes at `held` can get to an atomic or volatile write, before a barrier or any of `stops`. */
function maySignal(held: readonly Block[], stops: ReadonlySet<Block>): boolean {
  const reached = closure(held, (block) => (barrierOf(block) || stops.has(block) ? [] : successorsOf(block)), horizon);
  const signals = (each: Instruction): boolean => writesMemory(each) && isSynchronising(each);
  return [...reached].some((block) => !stops.has(block) && block.instructions.some(signals));
}
