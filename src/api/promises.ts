// The promises that the API returns. One that is dropped ends the process only for a fault that nothing else reports.
import type { Context } from "../runtime/context.js";
import { waitForSuccess } from "../runtime/queue/waiting.js";
import type { Work } from "../runtime/queue/work.js";

/** Waits on the program's behalf only once the program asks for the result. */
export class OptionalWait extends Promise<void> {
  readonly #wait: () => Promise<void>;
  #waiting: Promise<void> | undefined = undefined;

  constructor(end: Promise<void> | undefined, wait: () => Promise<void>) {
    super((resolve) => resolve(end));
    this.#wait = wait;
  }

  static override get [Symbol.species](): PromiseConstructor {
    return Promise;
  }

  // biome-ignore lint/suspicious/noThenProperty: this is how a promise learns that it is awaited
  override then<A = void, B = never>(
    onResolved?: ((value: undefined) => A | PromiseLike<A>) | null,
    onRejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    this.#waiting ??= this.#wait();
    return (this.#waiting as Promise<undefined>).then(onResolved, onRejected);
  }
}

/**
 * The promise for work that need not be awaited. If it is not, it waits for nothing, so it cannot deadlock, and a failure
 * stays unseen for the next `synchronize`. `enqueue` returns the work, unless that is done or captured.
 */
export function queuedWork(context: Context, operation: string, enqueue: () => Work | undefined): Promise<void> {
  const wasLossSeen = context.loss?.isSeen;
  try {
    const work = enqueue();
    return work ? new OptionalWait(work.settled(), () => waitForSuccess(work, operation)) : Promise.resolve();
  } catch (error) {
    const { loss } = context;
    if (loss === undefined || error !== loss.error) return waiting(context, () => Promise.reject(error));
    if (!wasLossSeen) loss.withdrawReport();
    return new OptionalWait(undefined, () => Promise.reject(loss.report()));
  }
}

/** Runs an operation that waits. If it invalidates a capture, the capture throws the error, and once is enough. */
export function waiting<T>(context: Context, run: () => Promise<T>): Promise<T> {
  const result = run();
  if (context.exclusiveCapture?.fault !== undefined) result.catch(() => {});
  return result;
}
