// Runs a program's callbacks on native threads, where they may block for as long as they like.
import { HipError } from "../../../base/errors.js";
import type { Program } from "./program.js";

/** A function's address, and up to three arguments. */
export type Job = readonly number[];

interface Pending {
  readonly job: Job;
  finish(): void;
}

export class Callbacks {
  readonly #program: Program;
  readonly #unstarted: Pending[] = [];
  readonly #idleThreads: ((pending: Pending) => void)[] = [];
  readonly #running = new Map<object, Pending>();

  constructor(program: Program) {
    this.#program = program;
  }

  get idleThreads(): number {
    return this.#idleThreads.length;
  }

  /** Resolves when the function has returned. */
  run(job: Job): Promise<void> {
    this.#program.host.onSynchronised();
    return new Promise((finish, fail) => {
      const idle = this.#idleThreads.pop();
      if (idle !== undefined) idle({ job, finish });
      else if (this.#program.native.startCallbackThread()) this.#unstarted.push({ job, finish });
      else fail(new HipError("hipErrorOperatingSystem", "limit", "The system refused a thread for a callback"));
    });
  }

  /** A callback thread asks for its next job, which also says that its last has ended. */
  async next(thread: object): Promise<Job> {
    this.#running.get(thread)?.finish();
    const pending = this.#unstarted.shift() ?? (await new Promise<Pending>((give) => this.#idleThreads.push(give)));
    this.#running.set(thread, pending);
    return pending.job;
  }
}
