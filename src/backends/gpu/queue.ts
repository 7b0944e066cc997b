// A queue: one of the driver's streams, which is never filled so far that a call would block.
//
// The first launch of a run goes to the driver at once. Those that follow it before the next microtask are a burst,
// and are gathered into batches, which chains.ts sends much faster than the driver takes single launches.
import { asHipError, type HipError } from "../../base/errors.js";
import { setTimeout } from "../../base/timers.js";
import type { DeviceCommand, LaunchCommand } from "../commands.js";
import type { BackendKernel, BackendQueue, QueueOptions } from "../contract.js";
import { launchAside, launchesBlock } from "./blocking-launch.js";
import { sheetBytesOf } from "./chain.js";
import { Chains } from "./chains.js";
import type { Context, ContextQueue } from "./context.js";
import type { Encoder } from "./encoder.js";
import type { GpuGraph } from "./graph.js";
import { Isolation } from "./isolation.js";
import { maxLoad, Progress } from "./progress.js";
import type { GpuTimer } from "./timer.js";
import { Waiters } from "./waiters.js";

/**
 * The lengths of a burst's batches, of which the last is repeated. A short one gets the device going soon, and each
 * keeps it busy while the host gathers the next. Long ones cost both less for each launch.
 */
const batchLengths = [12, 24, 32, 48, 72, 120];
/** The end of a burst can have any length, and each length needs a chain. So it goes in parts no longer than this. */
const maxEndLength = 48;
/** A batch ends early at this size, so that it fits the largest sheet of argument-setter.ts. */
const fullBatchBytes = 12 * 1024;
/** How many changes of kernel are remembered for the report of a fault. */
const historyLength = 32;
/** A launch takes more of the driver's queue for each time it has this many bytes of arguments. */
const argumentBytesPerLoad = 1024;

/** A guess at how many launches one call of a library makes. */
const libraryLoad = 8;

const settled = Promise.resolve();

export class GpuQueue implements BackendQueue, ContextQueue {
  readonly #context: Context;
  readonly #encoder: Encoder;
  readonly #options: QueueOptions;
  readonly #stream: number;
  readonly #progress: Progress;
  readonly #waiters: Waiters;
  readonly #chains: Chains;
  readonly #isolation: Isolation | undefined;
  readonly #batchesLaunches: boolean;
  #submitted = 0;
  #submittedAtLastPoll = 0;
  #batch: LaunchCommand[] = [];
  /** How long the batch may grow. That much of the driver's queue is kept for it until it is sent. */
  #batchRoom = 0;
  #batchBytes = 0;
  #inRun = false;
  #batchesInRun = 0;
  /** Work was refused for want of room. The device then has plenty to do, so the next run has only long batches. */
  #wasFull = false;
  #room: Promise<void> | undefined;
  /** A ring of what was launched, each entry with the last ticket of its repeats. */
  readonly #history: (BackendKernel | GpuGraph)[] = [];
  readonly #historyTickets = new Float64Array(historyLength);
  #newest = historyLength - 1;

  constructor(encoder: Encoder, options: QueueOptions) {
    const { context } = encoder;
    this.#context = context;
    this.#encoder = encoder;
    this.#options = options;
    this.#batchesLaunches = context.table.batchesLaunches && !launchesBlock;
    this.#stream = context.get("createStream", context.constant("stream.nonBlocking"), priorityOf(context, options));
    this.#progress = new Progress(context, this.#stream);
    this.#waiters = new Waiters(() => this.#progress.poll());
    this.#chains = new Chains(encoder, this.#stream);
    if (context.table.sharesQueues) {
      this.#isolation = new Isolation(context.exclusiveStreams, this.#progress, (ticket) => this.wait(ticket));
    }
    context.queues.add(this);
    context.slots.take();
  }

  submit(command: DeviceCommand): number | Promise<void> {
    if (this.#context.blockedBy) return this.#context.blockedBy;
    const canWait = command.kind === "launch" && this.#suitsChain(command);
    const hasRoomInBatch = canWait && this.#batch.length > 0;
    if (!hasRoomInBatch && this.#progress.isFull && !this.#findRoom()) return this.#whenThereIsRoom();
    if (this.#context.lost) throw this.#context.lost;
    if (this.#isolation !== undefined) {
      const awaited = command.kind === "wait" ? (command.queue as GpuQueue).#isolation : undefined;
      const obstacle = this.#isolation.admit(command, awaited);
      if (obstacle !== undefined) return obstacle;
    }
    if (canWait && this.#wasFull && !this.#inRun) this.#beginRun(batchLengths.length);
    if (canWait && this.#inRun) return this.#addToBatch(command);
    this.#wasFull = false;
    this.flush();
    if (command.kind === "graph" && (command.graph as GpuGraph).mustWait) return this.#shortly();
    if (command.kind === "graph" && !this.#hasRoomFor(command.graph as GpuGraph)) return this.#whenThereIsRoom();
    this.#context.enter();
    this.#progress.didSend(1, this.#send(command));
    if (canWait) this.#beginRun(0);
    if (command.kind === "marker") this.#progress.mark(this.#progress.sent);
    return ++this.#submitted;
  }

  flush(): void {
    if (this.#batch.length > 0) this.#sendBatch(maxEndLength);
  }

  completed(): number {
    // Being asked after each launch must not break up a burst, while being asked twice must not leave one unsent.
    const isGrowing = this.#batch.length > 0 && this.#submitted > this.#submittedAtLastPoll;
    this.#submittedAtLastPoll = this.#submitted;
    if (isGrowing) return this.#progress.completed;
    this.flush();
    const completed = this.#progress.poll();
    this.#chains.tidy();
    if (completed === this.#submitted) this.#isolation?.leaveIfDone();
    return completed;
  }

  wait(ticket: number): Promise<void> {
    if (ticket <= this.#progress.completed) return settled;
    if (ticket > this.#progress.sent) this.flush();
    this.#progress.mark(ticket);
    return this.#waiters.wait(ticket);
  }

  dispose(): void {
    this.#context.queues.delete(this);
    this.#chains.clear();
    this.#progress.dispose();
    this.#isolation?.leaveIfDone();
    this.#context.release("destroyStream", this.#stream);
    this.#context.slots.giveBack();
  }

  unfinishedKernels(): string[] {
    return Array.from({ length: historyLength }, (_, age) => (this.#newest + 1 + age) % historyLength)
      .filter((index) => this.#historyTickets[index]! > this.#progress.completed)
      .map((index) => this.#history[index]!)
      .flatMap((work) => ("signature" in work ? [work.signature.name] : [...work.kernelNames]));
  }

  forgetKernels(handle: Encoder): void {
    if (handle === this.#encoder) this.#chains.clear();
  }

  /** A kernel that calls the host has a server waiting for it, so it is never kept back. */
  #suitsChain(command: LaunchCommand): boolean {
    return this.#batchesLaunches && !command.cooperative && command.callerTag === 0;
  }

  #findRoom(): boolean {
    this.#progress.poll();
    return !this.#progress.isFull;
  }

  /** A large graph can fill the driver's queue by itself, so nothing that might stall is left ahead of it. */
  #hasRoomFor(graph: GpuGraph): boolean {
    return graph.load <= maxLoad || this.#progress.poll() === this.#submitted;
  }

  #whenThereIsRoom(): Promise<void> {
    this.#wasFull = this.#progress.isFull;
    this.#room ??= this.wait(this.#progress.nextVisible).then(() => {
      this.#room = undefined;
    });
    return this.#room;
  }

  /** No word comes when the last kernel that can call the host has ended, as that may be another thread's. */
  #shortly(): Promise<void> {
    this.#room ??= new Promise((resolve) => setTimeout(resolve, 1)).then(() => {
      this.#room = undefined;
    });
    return this.#room;
  }

  #beginRun(batchesSoFar: number): void {
    this.#inRun = true;
    this.#wasFull = false;
    this.#batchesInRun = batchesSoFar;
    settled.then(this.#endRun);
  }

  readonly #endRun = (): void => {
    this.#inRun = false;
    this.flush();
  };

  #beginBatch(): void {
    this.#batchRoom = this.#progress.roomFor(batchLengths[Math.min(this.#batchesInRun, batchLengths.length - 1)]!);
    this.#batchBytes = 0;
    this.#context.threads.addLoad(this.#batchRoom);
  }

  #addToBatch(command: LaunchCommand): number {
    const ticket = ++this.#submitted;
    this.#remember(command.kernel, ticket);
    if (this.#batch.length === 0) this.#beginBatch();
    this.#batchBytes += sheetBytesOf(command);
    if (this.#batch.push(command) === this.#batchRoom || this.#batchBytes >= fullBatchBytes) {
      this.#batchesInRun++;
      this.#sendBatch(this.#batch.length);
    }
    return ticket;
  }

  #sendBatch(partLength: number): void {
    const batch = this.#batch;
    this.#batch = [];
    this.#context.threads.addLoad(-this.#batchRoom);
    this.#context.enter();
    for (let start = 0; start < batch.length; start += partLength) {
      const part = batch.length <= partLength ? batch : batch.slice(start, start + partLength);
      if (!this.#sendAsChain(part)) for (const command of part) this.#sendLate(command);
    }
  }

  #sendAsChain(batch: readonly LaunchCommand[]): boolean {
    const progress = this.#progress;
    try {
      progress.willSend();
      if (!this.#chains.send(batch)) return false;
    } catch {
      return false;
    }
    progress.didSend(batch.length, batch.length + Math.floor(this.#batchBytes / argumentBytesPerLoad));
    return true;
  }

  /** Sends a launch that already has its ticket, so that a failure can only be reported. */
  #sendLate(command: LaunchCommand): void {
    try {
      this.#progress.willSend();
      this.#encoder.launch(command, this.#stream);
    } catch (error) {
      if (!this.#context.lost) this.#options.onFailure(this.#progress.sent + 1, error as HipError);
    }
    this.#progress.didSend(1, loadOf(command));
  }

  #launchAside(command: LaunchCommand, ticket: number): void {
    const context = this.#context;
    context.blockedBy = launchAside(context, command, this.#progress.stream)
      .catch((error: unknown) => context.lost ?? this.#options.onFailure(ticket, asHipError(error)))
      .then(() => {
        context.blockedBy = undefined;
      });
  }

  /** Returns how much of the driver's queue the command takes. */
  #send(command: DeviceCommand): number {
    if (command.kind === "marker" && command.timer === undefined) return 0;
    const { stream } = this.#progress;
    this.#progress.willSend();
    switch (command.kind) {
      case "launch":
        if (launchesBlock && command.callerTag !== 0) this.#launchAside(command, this.#submitted + 1);
        else if (!(this.#suitsChain(command) && this.#chains.sendAlone(command))) this.#encoder.launch(command, stream);
        this.#remember(command.kernel, this.#submitted + 1);
        return loadOf(command);
      case "copy":
        this.#encoder.copy(command, stream);
        return 1;
      case "copyRegion":
        this.#encoder.copyRegion(command, stream);
        return 1;
      case "fill":
        return this.#encoder.fill(command, stream);
      case "marker":
        this.#context.call("recordEvent", (command.timer as GpuTimer).event, stream);
        return 1;
      case "wait": {
        const other = command.queue as GpuQueue;
        if (command.ticket > other.#progress.sent) other.flush();
        const event = other.#progress.eventAfter(command.ticket);
        if (event !== undefined) this.#context.call("waitForEvent", stream, event, 0);
        return 1;
      }
      case "library":
        command.send(stream);
        return libraryLoad;
      case "graph": {
        const graph = command.graph as GpuGraph;
        const { load } = graph;
        graph.launch(stream);
        this.#remember(graph, this.#submitted + 1);
        return load;
      }
    }
  }

  #remember(work: BackendKernel | GpuGraph, ticket: number): void {
    if (this.#history[this.#newest] !== work) {
      this.#newest = (this.#newest + 1) % historyLength;
      this.#history[this.#newest] = work;
    }
    this.#historyTickets[this.#newest] = ticket;
  }
}

function loadOf(command: LaunchCommand): number {
  return 1 + Math.floor(command.kernel.signature.argumentBytes / argumentBytesPerLoad);
}

/** On NVIDIA the usual priority, 0, is also the lowest. */
function priorityOf(context: Context, { priority }: QueueOptions): number {
  const [low, high] = [new Int32Array(1), new Int32Array(1)];
  context.call("priorityRange", low, high);
  return { low: low[0]!, normal: 0, high: high[0]! }[priority];
}
