// One handle's context: checked calls made inside it, and what happens when it is lost.
//
// Each handle has a context of its own, not the device's primary one. Freeing memory or loading a module waits for
// every kernel in the context, and another handle's kernel may be waiting for this very thread.
import { HipError } from "../../base/errors.js";
import { atThreadEnd } from "../../base/thread-end.js";
import { Driver, type Inputs } from "./driver.js";
import { Slots } from "./slots.js";
import { endsContext, meaningOf } from "./statuses.js";
import type { Arguments, CallName } from "./table.js";

/** What a context needs from each of its queues. */
export interface ContextQueue {
  /** The kernels that may not have finished, oldest first. */
  unfinishedKernels(): string[];
  /** Drops whatever refers to a kernel, as a module is about to be unloaded. */
  forgetKernels(): void;
}

const openContexts = new Set<Context>();

export class Context extends Driver {
  readonly handle: number;
  readonly device: number;
  readonly queues = new Set<ContextQueue>();
  readonly slots = new Slots(this);
  /** How much of the driver's queues all streams take together. */
  load = 0;
  lost: HipError | undefined;
  /** Set while another thread is inside a launch that blocks. Queues then neither submit nor poll. */
  blockedBy: Promise<void> | undefined;
  readonly #onLost: (error: HipError) => void;
  readonly #cancelHook: (() => void) | undefined;
  #failedRelease: HipError | undefined;

  static async create(driver: Driver, device: number, onLost: (error: HipError) => void): Promise<Context> {
    const handle = new BigUint64Array(new ArrayBuffer(8));
    const status = await driver.attemptInBackground("createContext", handle, 0, device);
    const [code, kind] = meaningOf(status);
    if (endsContext(kind)) {
      const advice = "After a kernel faults, the driver opens no GPU until the process is started again";
      throw new HipError(code, "lost", `The GPU is lost: ${driver.explain(status)}. ${advice}`);
    }
    driver.check("createContext", status);
    return new Context(driver, Number(handle[0]), device, onLost);
  }

  private constructor(driver: Driver, handle: number, device: number, onLost: (error: HipError) => void) {
    super(driver.table, driver.library);
    this.handle = handle;
    this.device = device;
    this.#onLost = onLost;
    openContexts.add(this);
    if (this.table.ownsContexts) {
      const destroy = this.library.handle.symbol(this.table.symbols.destroyContext as string);
      this.#cancelHook = atThreadEnd(destroy, handle);
    }
  }

  /** Comes before unchecked calls. Nothing is remembered, as other libraries on this thread change the context too. */
  enter(): void {
    this.calls.setContext(this.handle);
  }

  /** As `get`, but 0 when there is no memory left. */
  allocate<Name extends CallName>(name: Name, ...inputs: Inputs<Name>): number {
    try {
      return this.get(name, ...inputs);
    } catch (error) {
      if (error instanceof HipError && error.kind === "memory") return 0;
      throw error;
    }
  }

  /** Makes a call that gives something back. It never throws: `destroy` reports the first that failed. */
  release<Name extends CallName>(name: Name, ...args: Arguments<Name>): void {
    if (this.lost) return;
    const status = this.attempt(name, args);
    if (status === 0) return;
    const error = this.failure(name, status);
    if (!this.lost) this.#failedRelease ??= error;
  }

  override failure(name: CallName, status: number): HipError {
    return endsContext(meaningOf(status)[1]) ? this.lose(status) : super.failure(name, status);
  }

  /** The driver does not say which launch was at fault, so the error lists those it could have been. */
  lose(status: number): HipError {
    if (this.lost) return this.lost;
    const suspects = [...new Set([...this.queues].flatMap((queue) => queue.unfinishedKernels()))];
    const [code, kind] = meaningOf(status);
    const launches = suspects.length > 0 ? `. Recent launches: ${suspects.join(", ")}` : "";
    const message = `The GPU is lost: ${this.explain(status)}${launches}`;
    const details = suspects.length === 1 ? { kernel: suspects[0]! } : {};
    this.lost = new HipError(code, endsContext(kind) ? kind : "lost", message, details);
    this.#onLost(this.lost);
    return this.lost;
  }

  async destroy(): Promise<void> {
    this.#cancelHook?.();
    this.calls.setContext(0);
    openContexts.delete(this);
    const destroyed = this.attemptInBackground("destroyContext", this.handle);
    // The driver finishes this only after other handles' kernels, and one of those may be waiting for our caller.
    const status = [...openContexts].some((other) => other.load > 0) ? 0 : await destroyed;
    if (this.#failedRelease) throw this.#failedRelease;
    if (status !== 0 && !endsContext(meaningOf(status)[1])) throw super.failure("destroyContext", status);
  }

  protected override attempt(name: CallName, args: readonly unknown[]): number {
    if (this.lost) throw this.lost;
    this.enter();
    return super.attempt(name, args);
  }
}
