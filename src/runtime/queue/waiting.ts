// Waits on a user's behalf, which are refused when they come from a handler that the awaited work is waiting for.

import { AsyncLocalStorage } from "node:async_hooks";
import { HipError } from "../../base/errors.js";
import { nextTurn } from "../../base/timers.js";
import { noteAwaited } from "./promised-order.js";
import type { Queue } from "./queue.js";
import { nameOf, type Work } from "./work.js";

/** User code that `work` cannot finish without. Whoever runs it clears `isPending` once it has settled. */
export interface Callee {
  readonly work: Work;
  readonly isPending: boolean;
}

const callees = new AsyncLocalStorage<Callee>();
const callers = new Set<Work>();

/** Runs a handler or host function, so that waits made by it, at once or later, are checked. */
export function runAsCallee<T>(callee: Callee, run: () => T): T {
  if (!callee.work.done) callers.add(callee.work);
  return callees.run(callee, run);
}

/** Tracking async context slows every promise in the process, so it stops with the last caller. */
export function forgetCaller(work: Work): void {
  if (callers.delete(work) && callers.size === 0) callees.disable();
}

/** The work whose handler or host function is running now. */
export function currentCaller(): Work | undefined {
  return currentCallee()?.work;
}

function currentCallee(): Callee | undefined {
  const callee = callers.size > 0 ? callees.getStore() : undefined;
  return callee !== undefined && isHoldingUp(callee) ? callee : undefined;
}

function isHoldingUp(callee: Callee): boolean {
  return callee.isPending && !callee.work.done;
}

/** Resolves when `work` is done, well or badly. `operation` names the wait in the error for a deadlock. */
export function waitFor(work: Work, operation: string): Promise<void> {
  if (work.done) noteAwaited(work);
  else if (work.position !== undefined) void work.settled().then(() => noteAwaited(work));
  const callee = currentCallee();
  if (callee === undefined || work.done) return work.settled();
  const caller = callee.work;
  if (dependsOn(work, caller)) return waitBehind(callee, work, operation);
  caller.awaiting ??= new Set();
  caller.awaiting.add(work);
  return work.settled().then(() => void caller.awaiting?.delete(work));
}

/** A function that starts a wait and returns without its result holds nothing up. */
async function waitBehind(callee: Callee, work: Work, operation: string): Promise<void> {
  await nextTurn();
  if (isHoldingUp(callee)) throw deadlock(operation, callee.work);
  await work.settled();
}

/** As `waitFor`, and rejects if the work failed or read what a failure had poisoned. */
export async function waitForSuccess(work: Work, operation: string): Promise<void> {
  await waitFor(work, operation);
  if (work.failure !== undefined) throw work.failure.report();
}

export function deadlock(operation: string, caller: Work): HipError {
  const message =
    `${operation} would never finish: it waits for ${nameOf(caller.command)}, which is waiting for the very function ` +
    "that made this call. Use another stream, and buffers that the caller does not.";
  return new HipError("hipErrorNotPermitted", "deadlock", message);
}

function dependsOn(work: Work, caller: Work): boolean {
  const searched = new Map<Queue, number>();
  const pending = [work];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const { queue, sequence } = next;
    if (queue === caller.queue && sequence >= caller.sequence) return true;
    const from = searched.get(queue) ?? 0;
    if (sequence <= from) continue;
    searched.set(queue, sequence);
    for (const earlier of queue.unfinished(from + 1, sequence)) {
      pending.push(...(earlier.after ?? []), ...(earlier.awaiting ?? []));
    }
  }
  return false;
}
