// Runs a user's handler for each calling thread, and what that has in common with batches.

import { HipError, messageOf } from "../base/errors.js";
import { briefName } from "../codeobject/readable-names.js";
import { BadValue, explain } from "../codeobject/values.js";
import type { Call, Service } from "./call.js";
import { type LaneLoop, laneLoopFor } from "./lane-loop.js";
import type { CallingLaunch } from "./launch.js";
import type { Loan, Marshaller } from "./marshal.js";

export type HandlerFunction = (...args: unknown[]) => unknown;

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === "object" && typeof (value as PromiseLike<unknown> | null)?.then === "function";
}

/** Fails the launch, with what the handler threw as the cause. */
export function failHandler(launch: CallingLaunch, name: string, thrown: unknown): void {
  const cause = thrown instanceof BadValue ? explain(thrown, "its answer") : thrown;
  const { kernel } = launch.owner;
  const message = `The handler of ${name}, called by ${briefName(kernel)}, failed: ${messageOf(cause)}`;
  const isDeadlock = cause instanceof HipError && cause.kind === "deadlock";
  const [code, kind] = isDeadlock ? [cause.code, cause.kind] : (["hipErrorLaunchFailure", "handler"] as const);
  launch.fail(new HipError(code, kind, message, { kernel, cause }));
}

/** Goes on with what a handler has promised, unless the launch has been stopped by then. */
export function whenSettled<T>(
  launch: CallingLaunch,
  name: string,
  promise: PromiseLike<T>,
  next: (value: T) => void,
): void {
  launch.awaitedHandlers++;
  launch.server.yieldSoon();
  Promise.resolve(promise)
    .then((value) => launch.isStopped || next(value))
    .then(
      () => launch.awaitedHandlers--,
      (thrown: unknown) => failHandler(launch, name, thrown),
    );
}

export class ThreadService implements Service {
  readonly name: string;
  readonly #marshaller: Marshaller;
  readonly #loop: LaneLoop;

  constructor(marshaller: Marshaller, handler: HandlerFunction) {
    this.name = marshaller.declaration.name;
    this.#marshaller = marshaller;
    this.#loop = laneLoopFor(handler, marshaller);
  }

  serve(call: Call): void {
    this.#marshaller.check(call);
    call.launch.server.flushOutputs();
    call.launch.owner.runHandler(call, () => this.#run(call));
  }

  #run(call: Call): void {
    const { launch } = call;
    const { name } = this;
    const { wordTypes } = this.#marshaller;
    const results: unknown[] = new Array(call.message.lanes);
    const loans: Loan[] = [];
    try {
      const columns: unknown[][] = [];
      for (let index = 0; index < wordTypes.length; index++) {
        if (wordTypes[index] === undefined) columns[index] = this.#marshaller.readColumn(index, call.message, loans);
      }
      const outcome = this.#loop(call, columns, results);
      if (outcome === "written") {
        launch.answer(call);
      } else if (outcome === "objects" && results.some(isThenable)) {
        whenSettled(launch, name, Promise.all(results), (values) => this.#answer(call, values, loans));
      } else if (call.isPending) {
        this.#answer(call, results, loans);
      }
    } catch (thrown) {
      // Earlier lanes' promises may yet reject.
      Promise.allSettled(results);
      failHandler(launch, name, thrown);
    }
  }

  #answer(call: Call, results: readonly unknown[], loans: readonly Loan[]): void {
    this.#marshaller.reply(call, results, 0, loans);
    call.launch.answer(call);
  }
}
