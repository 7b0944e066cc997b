// Lets the checker notice a program's host code racing with the device on pinned or managed memory.
//
// Which bytes a kernel uses is known only once it has run. So while the program has such memory, each call returns only
// when the device has finished, although that does not count as a wait. The pages that unawaited commands have used are
// then guarded until the next call. The host's access is thus judged in the same way however fast the kernel is.
import { performance } from "node:perf_hooks";
import { clearTimeout, setTimeout } from "../../base/timers.js";
import type { CheckedProgram } from "../../checker/program.js";
import type { Work } from "../../runtime/queue/work.js";
import { isPending, type Program } from "./state/program.js";

/** In milliseconds: how often unfinished work is looked at, and how long it may hold up a call at most. */
const lookInterval = 10;
const patience = 30_000;

export class HostRaces {
  /** Work that may be waiting for the host. No call waits while any of it is unfinished. */
  #stalled: readonly Work[] = [];

  constructor(
    private readonly program: Program,
    private readonly checks: CheckedProgram,
  ) {}

  /** Returns a promise if the call has to be held. */
  afterCall(): Promise<void> | undefined {
    // Another thread's call may have raised the guards before it was known what this one has waited for.
    this.checks.liftGuards();
    const { memory, devices } = this.program;
    if (memory.sharedWithHost.size === 0 || this.#stalled.some(isPending)) return undefined;
    const unawaited = devices.flatMap(({ context }) => context.lastWork());
    if (unawaited.some(isPending)) return this.#guardWhenDone(unawaited.filter(({ done }) => !done));
    if (unawaited.length > 0) this.checks.raiseGuards();
    return undefined;
  }

  async #guardWhenDone(works: readonly Work[]): Promise<void> {
    const deadline = performance.now() + patience;
    const ended = Promise.all(works.map((work) => work.settled()));
    for (let stalledLooks = 0; await outlasts(ended, lookInterval); ) {
      stalledLooks = this.checks.isDeviceStalled || works.some(isBehindHostFunction) ? stalledLooks + 1 : 0;
      if (stalledLooks < 2 && performance.now() < deadline) continue;
      this.#stalled = works;
      return;
    }
    // Another thread may have queued more.
    if (this.program.devices.every(({ context }) => context.unfinishedWork().length === 0)) this.checks.raiseGuards();
  }
}

function isBehindHostFunction({ queue, sequence }: Work): boolean {
  const [first] = queue.unfinished(0, sequence);
  return first?.command.kind === "host";
}

function outlasts(promise: Promise<unknown>, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(true), milliseconds);
    void promise.then(() => {
      clearTimeout(timer);
      resolve(false);
    });
  });
}
