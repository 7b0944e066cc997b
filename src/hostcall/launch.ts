// A launch as the server sees it: its unanswered calls, and how it is stopped.
import type { HipError } from "../base/errors.js";
import type { Dim3 } from "../base/numbers.js";
import type { Call, Service } from "./call.js";
import type { Output } from "./output.js";
import type { Server } from "./server.js";

/** What the runtime says of a launch, and does for it. */
export interface LaunchOwner {
  /** The number that its packets carry. */
  readonly caller: number;
  readonly kernel: string;
  readonly blockSize: Dim3;
  readonly threads: number;
  readonly services: ReadonlyMap<number, Service>;
  readonly output: Output;
  /** Makes even calls that do not wait ask the host whether to go on. */
  raiseStopWord(): void;
  fail(error: HipError): void;
  /** Runs a user's handler, for which the launch waits while `state.isPending`. */
  runHandler(state: { readonly isPending: boolean }, run: () => void): void;
}

export class CallingLaunch {
  readonly server: Server;
  readonly owner: LaunchOwner;
  readonly blockSize: Dim3;
  /** Packets answered so far. */
  answers = 0;
  /** Handlers that have returned a promise which has not settled. */
  awaitedHandlers = 0;
  hasPrinted = false;
  #unanswered = 0;
  #stopCause: HipError | undefined = undefined;
  #controller: AbortController | undefined = undefined;
  #onQuiet: (() => void) | undefined = undefined;

  constructor(server: Server, owner: LaunchOwner) {
    this.server = server;
    this.owner = owner;
    this.blockSize = owner.blockSize;
  }

  get isStopped(): boolean {
    return this.#stopCause !== undefined;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#stopCause !== undefined) this.#controller.abort(this.#stopCause);
    return this.#controller.signal;
  }

  accept(): void {
    this.#unanswered++;
  }

  /** Lets a call's threads go on, or if the launch has been stopped ends them. A second answer does nothing. */
  answer(call: Call): void {
    if (!call.isPending) return;
    this.answerPart(call);
    this.server.longMessages.release(call.slot);
  }

  /** As `answer`, for a packet that is not the last of its message. */
  answerPart(call: Call): void {
    if (!call.isPending) return;
    call.isPending = false;
    this.answers++;
    this.server.acknowledge(call, this.#stopCause !== undefined);
    if (this.#stopCause !== undefined) this.owner.fail(this.#stopCause);
    if (--this.#unanswered === 0) this.#onQuiet?.();
  }

  /** Ends each thread at its next call, and those that are waiting now. The launch fails if that cuts any call short. */
  stop(cause: HipError): void {
    if (this.#stopCause !== undefined) return;
    this.#stopCause = cause;
    this.owner.raiseStopWord();
    for (const call of this.server.pendingCalls(this)) this.answer(call);
    this.#controller?.abort(cause);
  }

  fail(error: HipError): void {
    if (this.#stopCause === undefined) this.owner.fail(error);
    this.stop(error);
  }

  /** Once the device has finished: undefined if every call has been served and all output written, else a promise. */
  settle(): Promise<void> | undefined {
    const draining = this.server.drain();
    if (draining === undefined && this.#unanswered === 0 && !this.hasPrinted) return undefined;
    return this.#settleLater(draining);
  }

  async #settleLater(draining: Promise<void> | undefined): Promise<void> {
    await draining;
    if (this.#unanswered > 0) {
      await new Promise<void>((resolve) => {
        this.#onQuiet = resolve;
      });
    }
    if (!this.hasPrinted) return;
    const { output } = this.owner;
    await output.flush();
    if (output.failure !== undefined) this.owner.fail(output.failure);
  }
}
