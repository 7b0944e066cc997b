// What a launch's AbortSignal does.

import { HipError } from "../../base/errors.js";
import { briefName } from "../../codeobject/readable-names.js";
import { nameOf, type Work } from "./work.js";

// One listener serves all of a signal's launches, however many there are.
const worksBySignal = new WeakMap<AbortSignal, Set<Work>>();

export function abortOnSignal(work: Work, signal: AbortSignal): void {
  work.signal = signal;
  if (signal.aborted) {
    abort(work, signal);
    return;
  }
  if (!worksBySignal.has(signal)) {
    const works = new Set<Work>();
    worksBySignal.set(signal, works);
    signal.addEventListener("abort", () => {
      // Latest first, so that ending one launch does not let the next one start.
      for (const each of [...works].reverse()) abort(each, signal);
    });
  }
  worksBySignal.get(signal)!.add(work);
}

export function forgetSignal(work: Work, signal: AbortSignal): void {
  worksBySignal.get(signal)?.delete(work);
}

function abort(work: Work, signal: AbortSignal): void {
  const kernel = nameOf(work.command);
  const details = { kernel, cause: signal.reason };
  const error = new HipError(
    "hipErrorLaunchFailure",
    "aborted",
    `The launch of ${briefName(kernel)} was aborted`,
    details,
  );
  const { backend } = work.queue;
  if (work.commandTicket < 0) {
    work.fail(error);
    return;
  }
  work.supervisor?.abort(error);
  if (backend.abort !== undefined && backend.completed() < work.commandTicket) {
    work.fail(error);
    backend.abort(work.commandTicket);
  }
}
