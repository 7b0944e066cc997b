// A GPU's primary context, as one thread uses it: checked calls made inside it, and what happens when it is lost.
//
// Every handle, every thread and every other library in the process shares that context, so it is never destroyed to
// free a handle's objects. The handles of one thread share this class, and threads.ts covers the other threads.
import { HipError } from "../../base/errors.js";
import { clearTimeout, setTimeout } from "../../base/timers.js";
import { Driver, type Inputs } from "./driver.js";
import type { Encoder } from "./encoder.js";
import { ExclusiveStreams } from "./isolation.js";
import type { GpuKernel } from "./module.js";
import { NodePool } from "./node-pool.js";
import { Slots } from "./slots.js";
import { endsContext, meaningOf } from "./statuses.js";
import type { Arguments, CallName } from "./table.js";
import { ThreadObjects, undoneBy } from "./thread-objects.js";
import { Threads } from "./threads.js";

/** What a context needs from each of its queues. */
export interface ContextQueue {
  /** The kernels that may not have finished, oldest first. */
  unfinishedKernels(): string[];
  /** Drops whatever refers to a kernel, if the queue is of the handle that is about to unload a module. */
  forgetKernels(handle: Encoder): void;
}

export type LossListener = (error: HipError) => void;

/** How often a disposed handle's objects are offered back, and after how many tries ordinary kernels are waited for. */
const retryMilliseconds = 8;
const patientTries = 128;

const restartAdvice = "After a kernel faults, the driver opens no GPU until the process is started again";

const openContexts = new Map<string, Context>();

export class Context extends Driver {
  readonly handle: number;
  readonly device: number;
  readonly threads: Threads;
  readonly threadObjects: ThreadObjects;
  readonly queues = new Set<ContextQueue>();
  readonly slots = new Slots(this);
  readonly nodePool = new NodePool();
  readonly exclusiveStreams = new ExclusiveStreams(this);
  /** See argument-setter.ts. They are loaded with the first module. */
  argumentSetters: readonly GpuKernel[] | undefined;
  lost: HipError | undefined;
  /** Set while another thread is inside a launch that blocks. Queues then neither submit nor poll. */
  blockedBy: Promise<void> | undefined;
  readonly #name: string;
  /** One for each open handle. */
  readonly #users = new Set<LossListener>();
  /** The calls that give back the objects of disposed handles. */
  readonly #postponed: (() => void)[] = [];
  readonly #modulesOfItsOwn: number[] = [];
  #isPostponing = false;
  #retry: NodeJS.Timeout | undefined;
  #failedRelease: HipError | undefined;

  /** `onLost` also stands for the handle, in `leave`. */
  static async join(driver: Driver, device: number, onLost: LossListener): Promise<Context> {
    const name = `${driver.table.kind}${device}`;
    if (!openContexts.has(name)) {
      const handle = await retain(driver, device);
      if (openContexts.has(name)) driver.call("releaseContext", device);
      else openContexts.set(name, new Context(driver, name, handle, device));
    }
    const context = openContexts.get(name)!;
    if (context.lost) throw new HipError(context.lost.code, "lost", `${context.lost.message}. ${restartAdvice}`);
    context.#users.add(onLost);
    return context;
  }

  private constructor(driver: Driver, name: string, handle: number, device: number) {
    super(driver.table, driver.library);
    this.#name = name;
    this.handle = handle;
    this.device = device;
    this.threads = new Threads(name);
    this.threadObjects = new ThreadObjects(driver, handle, device, this.threads);
  }

  /** Comes before unchecked calls. Nothing is remembered, as other libraries on this thread change the context too. */
  enter(): void {
    this.calls.setContext(this.handle);
  }

  override get64<Name extends CallName>(name: Name, ...inputs: Inputs<Name>): bigint {
    const result = super.get64(name, ...inputs);
    const release = undoneBy[name];
    if (release !== undefined) this.threadObjects.add(release, Number(result));
    return result;
  }

  /** As `get`, but 0 when there is no memory left. */
  allocate<Name extends CallName>(name: Name, ...inputs: Inputs<Name>): number {
    try {
      return this.get(name, ...inputs);
    } catch (error) {
      if (!(error instanceof HipError && error.kind === "memory")) throw error;
      return this.releasePostponed() ? this.allocate(name, ...inputs) : 0;
    }
  }

  /** Loads a module that stays until the last handle has gone. */
  loadForGood(image: Uint8Array): number {
    this.#modulesOfItsOwn.push(this.get("loadModule", image));
    return this.#modulesOfItsOwn.at(-1)!;
  }

  /** Makes a call that gives something back. It never throws: `leave` reports the first that failed. */
  release<Name extends CallName>(name: Name, ...args: Arguments<Name>): void {
    if (this.#isPostponing) {
      this.#postponed.push(() => this.release(name, ...args));
      return;
    }
    this.threadObjects.cancel(name, args[0]);
    const status = this.lost ? 0 : this.attempt(name, args);
    if (status === 0) return;
    const error = this.failure(name, status);
    if (!this.lost) this.#failedRelease ??= error;
  }

  /** Keeps memory that the driver points to from being collected, until the releases asked for so far are made. */
  keepUntilReleases(owner: unknown): void {
    if (this.#isPostponing) this.#postponed.push(() => owner);
  }

  /** The releases that `giveBack` asks for are made by `leave`, or later. */
  postponeReleases(giveBack: () => void): void {
    this.#isPostponing = true;
    try {
      giveBack();
    } finally {
      this.#isPostponing = false;
    }
  }

  /** Returns whether there were any, and they could be made. It may block. */
  releasePostponed(): boolean {
    if (this.#postponed.length === 0) return false;
    return this.#unlessCalled(() => {
      for (const release of this.#postponed.splice(0)) release();
    });
  }

  /** Runs an action that waits for kernels, unless there are some. Returns whether it ran. */
  ifIdle(action: () => void): boolean {
    return this.threads.load === 0 && this.#unlessCalled(action);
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
    for (const onLost of this.#users) onLost(this.lost);
    return this.lost;
  }

  /** Never waits for other handles' kernels, as one of those may be waiting for the caller. */
  async leave(onLost: LossListener): Promise<void> {
    this.#users.delete(onLost);
    await this.#tidy(0);
    const failure = this.#failedRelease;
    this.#failedRelease = undefined;
    if (failure) throw failure;
  }

  protected override attempt(name: CallName, args: readonly unknown[]): number {
    if (this.lost) throw this.lost;
    this.enter();
    return super.attempt(name, args);
  }

  /** Runs an action that may block, unless some kernel can call the host. Returns whether it ran. */
  #unlessCalled(action: () => void): boolean {
    if (!this.threads.tryBeginBlocking()) return false;
    try {
      action();
    } finally {
      this.threads.endBlocking();
    }
    return true;
  }

  /** Gives back what disposed handles have left, and after the last of them the context, or arranges to try again. */
  async #tidy(tries: number): Promise<void> {
    clearTimeout(this.#retry);
    const isUnused = this.#users.size === 0;
    const releaseAll = (): void => {
      for (const release of this.#postponed.splice(0)) release();
      if (!isUnused) return;
      this.exclusiveStreams.trim(0);
      for (const module of this.#modulesOfItsOwn) this.release("unloadModule", module);
    };
    if (this.lost) releaseAll();
    else if (!(tries < patientTries ? this.ifIdle(releaseAll) : this.#unlessCalled(releaseAll))) {
      this.#retry = setTimeout(() => this.#tidy(tries + 1), retryMilliseconds).unref();
      return;
    }
    if (isUnused) await this.#close();
  }

  async #close(): Promise<void> {
    openContexts.delete(this.#name);
    this.threadObjects.dispose();
    this.threads.dispose();
    const released = this.attemptInBackground("releaseContext", this.device);
    // The driver finishes this only after the kernels on other GPUs, and one of those may be waiting for our caller.
    const status = [...openContexts.values()].some((other) => other.threads.load > 0) ? 0 : await released;
    if (status === 0 || endsContext(meaningOf(status)[1])) return;
    this.#failedRelease ??= super.failure("releaseContext", status);
  }
}

async function retain(driver: Driver, device: number): Promise<number> {
  const handle = new BigUint64Array(new ArrayBuffer(8));
  const status = await driver.attemptInBackground("retainContext", handle, device);
  const [code, kind] = meaningOf(status);
  if (endsContext(kind))
    throw new HipError(code, "lost", `The GPU is lost: ${driver.explain(status)}. ${restartAdvice}`);
  driver.check("retainContext", status);
  return Number(handle[0]);
}
