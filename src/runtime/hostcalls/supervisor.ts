// Takes a launch that can call the host through its life: gives it a tag, has it served, and waits for its last call.
import type { LaunchCommand } from "../../backends/commands.js";
import type { HipError } from "../../base/errors.js";
import { volume } from "../../base/numbers.js";
import type { Signature } from "../../codeobject/signature.js";
import { corruptCall, type Service } from "../../hostcall/call.js";
import type { CallingLaunch, LaunchOwner } from "../../hostcall/launch.js";
import type { Output } from "../../hostcall/output.js";
import { tagCount } from "../../hostcall/protocol.js";
import { maxResidentBlocks } from "../launch/launch.js";
import type { LoadedKernel, LoadedModule } from "../launch/module.js";
import { type Callee, runAsCallee } from "../queue/waiting.js";
import type { Children, SupervisedCommand, Supervisor, Work } from "../queue/work.js";
import type { ChannelLink } from "./memory.js";

/** A module whose kernels can call the host, and the tags of its launches in flight. */
export class CallingModule {
  readonly link: ChannelLink;
  readonly services: ReadonlyMap<number, Service>;
  readonly output: Output;
  /** Whether the last launch made a call. An `assert` that holds makes none, and is not worth spinning for. */
  expectsCalls = true;
  /** By tag, oldest first. */
  readonly #holders = new Map<number, Work>();
  #released: { readonly promise: Promise<void>; resolve(): void } | undefined = undefined;

  constructor(link: ChannelLink, services: ReadonlyMap<number, Service>, output: Output) {
    this.link = link;
    this.services = services;
    this.output = output;
  }

  supervisorFor(module: LoadedModule, signature: Signature, isParent: boolean): SupervisedCommand["supervisor"] {
    return (launch, work) => new LaunchSupervisor(this, module.kernel(signature), launch, work, isParent);
  }

  /** Takes the first free tag from `least` on that is acceptable, or returns a promise for when to try again. */
  takeTag(work: Work, least: number, isAcceptable: (steps: number) => boolean): number | Promise<void> {
    const holders = this.#holders;
    // Half are kept for streams that have none, as a handler may be waiting for a launch on one.
    const earlier =
      holders.size < tagCount / 2 ? undefined : [...holders.values()].find(({ queue }) => queue === work.queue);
    if (earlier !== undefined) return earlier.settled();
    let steps = 0;
    while (steps < tagCount && holders.has((least + steps) % tagCount)) steps++;
    if (steps === tagCount || (steps > 0 && !isAcceptable(steps))) return this.#whenReleased();
    holders.set((least + steps) % tagCount, work);
    return (least + steps) % tagCount;
  }

  releaseTag(tag: number): void {
    this.#holders.delete(tag);
    this.#released?.resolve();
    this.#released = undefined;
  }

  #whenReleased(): Promise<void> {
    if (this.#released === undefined) {
      let resolve!: () => void;
      const promise = new Promise<void>((settle) => {
        resolve = settle;
      });
      this.#released = { promise, resolve };
      // Work that something waits for is retired as soon as it ends.
      for (const holder of this.#holders.values()) holder.settled();
    }
    return this.#released.promise;
  }
}

class HandlerRun implements Callee {
  constructor(
    readonly work: Work,
    private readonly state: { readonly isPending: boolean },
  ) {}

  get isPending(): boolean {
    return this.state.isPending;
  }
}

/** Where a service notes what a launch asks to be run after it. */
export function childrenOf(launch: LaunchOwner): Children {
  const children = launch instanceof LaunchSupervisor ? launch.children : undefined;
  if (children === undefined) throw corruptCall();
  return children;
}

class LaunchSupervisor implements Supervisor, LaunchOwner {
  caller = -1;
  readonly children: Children | undefined;
  readonly kernel: string;
  readonly blockSize: LaunchCommand["block"];
  readonly threads: number;
  readonly services: ReadonlyMap<number, Service>;
  readonly output: Output;
  readonly #module: CallingModule;
  readonly #loaded: LoadedKernel;
  readonly #command: LaunchCommand;
  readonly #work: Work;
  #launch: CallingLaunch | undefined = undefined;
  #settling: Promise<void> | undefined = undefined;

  constructor(module: CallingModule, loaded: LoadedKernel, command: LaunchCommand, work: Work, isParent: boolean) {
    this.children = isParent ? { ordinary: [], tail: [] } : undefined;
    this.kernel = command.kernel.signature.name;
    this.blockSize = command.block;
    this.threads = volume(command.grid) * volume(command.block);
    this.services = module.services;
    this.output = module.output;
    this.#module = module;
    this.#loaded = loaded;
    this.#command = command;
    this.#work = work;
  }

  /** A GPU's kernel reads its tag from the last bits of its shared memory's size, which is padded to suit. */
  start(): LaunchCommand | Promise<unknown> {
    const { link, expectsCalls } = this.#module;
    const command = this.#command;
    const { kind } = link.resources.context.properties;
    const sizeSeen = command.dynamicSharedBytes + (kind === "amd" ? command.kernel.info.staticSharedBytes : 0);
    const tag = this.#module.takeTag(
      this.#work,
      sizeSeen % tagCount,
      (padding) => kind === "cpu" || this.#fits(padding),
    );
    if (typeof tag !== "number") return tag;
    const padding = kind === "cpu" ? 0 : (tag - sizeSeen) & (tagCount - 1);
    this.caller = link.firstCaller + tag;
    this.#launch = link.server.add(this, expectsCalls);
    return { ...command, dynamicSharedBytes: command.dynamicSharedBytes + padding, callerTag: tagCount + tag };
  }

  finish(): Promise<unknown> | undefined {
    const launch = this.#launch;
    if (launch === undefined || this.#settling !== undefined) return this.#settling;
    if (this.#work.failure !== undefined) launch.stop(this.#work.failure.error);
    this.#settling = launch.settle()?.then(() => this.#end(launch));
    if (this.#settling === undefined) this.#end(launch);
    return this.#settling;
  }

  abort(error: HipError): void {
    this.#launch?.stop(error);
  }

  raiseStopWord(): void {
    Atomics.store(this.#module.link.stopWords, this.caller % tagCount, 1);
  }

  /** Other threads may be waiting for those that have been ended, so where it can the launch is stopped outright. */
  fail(error: HipError): void {
    const work = this.#work;
    if (work.failure !== undefined) return;
    work.fail(error);
    if (work.commandTicket > 0) work.queue.backend.abort?.(work.commandTicket);
  }

  runHandler(state: { readonly isPending: boolean }, run: () => void): void {
    const { abandonment } = this.#module.link.resources;
    if (abandonment === undefined) runAsCallee(new HandlerRun(this.#work, state), run);
    else this.#launch!.fail(abandonment);
  }

  #fits(padding: number): boolean {
    const { grid, block, cooperative, kernel } = this.#command;
    const bytes = this.#command.dynamicSharedBytes + padding;
    const { maxSharedBytesPerBlock } = this.#module.link.resources.context.properties;
    if (kernel.info.staticSharedBytes + bytes > maxSharedBytesPerBlock) return false;
    return !cooperative || volume(grid) <= maxResidentBlocks(this.#loaded, volume(block), bytes);
  }

  #end(launch: CallingLaunch): void {
    const { link } = this.#module;
    link.server.remove(launch);
    if (launch.isStopped) {
      link.resources.reclaimSlots(this.caller);
      Atomics.store(link.stopWords, this.caller % tagCount, 0);
    }
    this.#module.expectsCalls = launch.answers > 0;
    this.#module.releaseTag(this.caller % tagCount);
    this.#launch = this.#settling = undefined;
  }
}
