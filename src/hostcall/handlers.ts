// Runs a user's handler for each calling thread, and what that has in common with batches.
import { HipError, messageOf } from "../base/errors.js";
import { BadValue, explain } from "../codeobject/values.js";
import type { Call, Service } from "./call.js";
import { Caller } from "./callers.js";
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
  const message = `The handler of ${name}, called by ${kernel}, failed: ${messageOf(cause)}`;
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
  readonly #marshaller: Marshaller;
  readonly #handler: HandlerFunction;

  constructor(marshaller: Marshaller, handler: HandlerFunction) {
    this.#marshaller = marshaller;
    this.#handler = handler;
  }

  serve(call: Call): void {
    this.#marshaller.check(call);
    call.launch.server.flushOutputs();
    call.launch.owner.runHandler(call, () => this.#run(call));
  }

  #run(call: Call): void {
    const { launch, message } = call;
    const marshaller = this.#marshaller;
    const { name } = marshaller.declaration;
    const results: unknown[] = new Array(message.lanes);
    const loans: Loan[] = [];
    let isAsync = false;
    try {
      // A handler may abort its own launch, and the slot is then the device's again.
      for (let lane = 0; lane < message.lanes && call.isPending; lane++) {
        const result = this.#callHandler(call, lane, loans);
        results[lane] = result;
        isAsync ||= isThenable(result);
      }
      if (!isAsync && call.isPending) this.#answer(call, results, loans);
    } catch (thrown) {
      failHandler(launch, name, thrown);
    }
    if (isAsync) whenSettled(launch, name, Promise.all(results), (values) => this.#answer(call, values, loans));
  }

  #answer(call: Call, results: readonly unknown[], loans: readonly Loan[]): void {
    this.#marshaller.reply(call, results, 0, loans);
    call.launch.answer(call);
  }

  #callHandler(call: Call, lane: number, loans: Loan[]): unknown {
    const marshaller = this.#marshaller;
    const handler = this.#handler;
    const { message } = call;
    const count = marshaller.rows.length;
    const caller = new Caller(call, lane);
    if (count === 0) return handler(caller);
    marshaller.beginLane();
    const first = marshaller.read(0, message, lane, loans);
    if (count === 1) return handler(first, caller);
    const second = marshaller.read(1, message, lane, loans);
    if (count === 2) return handler(first, second, caller);
    const args = [first, second];
    for (let index = 2; index < count; index++) args.push(marshaller.read(index, message, lane, loans));
    return handler(...args, caller);
  }
}
