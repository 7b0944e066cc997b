// The one path for work. A queue records a command in a graph, holds it, or submits it, and retires it when it is done.

import type { DeviceCommand } from "../../backends/commands.js";
import type { BackendQueue, QueueOptions } from "../../backends/contract.js";
import { asHipError, captureError, HipError } from "../../base/errors.js";
import { queueMicrotask } from "../../base/timers.js";
import type { Context } from "../context.js";
import type { CaptureBranch } from "../graph/capture.js";
import { abortOnSignal, forgetSignal } from "./aborting.js";
import { FailureLog, inheritedFailure, recordOutcome, touchesFailure } from "./failures.js";
import { recordUse } from "./ordering.js";
import { type Access, noAccesses } from "./resource.js";
import { type Steps, submissionSteps } from "./submission.js";
import { forgetCaller, waitFor } from "./waiting.js";
import { type Command, emptyCommand, isNodeCommand, nextSerial, Work } from "./work.js";

/** Queuing throws when this many commands are unfinished. */
const maxUnfinished = 2 ** 20;
/** `ready` waits when more than this many are. */
const comfortableUnfinished = 4096;
/** A loop that never yields to the event loop still retires work, and submits what is held, this often. */
const progressInterval = 128;

export interface QueueSettings {
  readonly name: string;
  readonly priority: QueueOptions["priority"];
  readonly autoOrder: boolean;
  /** Whether the user orders its work against other streams', so that a checker has to look for races between them. */
  readonly isStream?: boolean;
}

export interface EnqueueOptions {
  /** Work to follow, besides what conflicts with the accesses. */
  readonly after?: readonly (Work | undefined)[];
  readonly signal?: AbortSignal;
}

export class Queue {
  readonly name: string;
  readonly autoOrder: boolean;
  readonly isStream: boolean;
  readonly backend: BackendQueue;
  readonly failures = new FailureLog();
  capture: CaptureBranch | undefined = undefined;
  /** The work that was queued last. */
  last: Work | undefined = undefined;
  lastTicket = 0;

  // Sequence numbers count from 1: retired <= submitted <= queued. The ring's length is a power of two.
  private ring: (Work | undefined)[] = new Array(256).fill(undefined);
  private retired = 0;
  private submitted = 0;
  private queued = 0;
  /** How far the first held work has got. */
  private steps: Steps | undefined = undefined;
  private submitObstacle: Promise<unknown> | undefined = undefined;
  private retireObstacle: Promise<unknown> | undefined = undefined;
  /** For each other queue, the last work that this one already follows. */
  private readonly followed = new WeakMap<Queue, number>();

  constructor(
    readonly context: Context,
    settings: QueueSettings,
  ) {
    this.name = settings.name;
    this.autoOrder = settings.autoOrder;
    this.isStream = settings.isStream === true;
    this.backend = context.backend.createQueue({
      priority: settings.priority,
      onFailure: (ticket, error) => this.workWithTicket(ticket).fail(error),
    });
  }

  /** Takes a command's place in the order. Unless the queue is capturing, its work is then `last`. */
  enqueue(command: Command, accesses: readonly Access[], options?: EnqueueOptions): void {
    if (this.capture !== undefined) {
      this.capture.record(command, accesses, options);
      return;
    }
    this.checkRoom(1);
    for (let index = 0; index < accesses.length; index++) {
      const { context } = accesses[index]!.resource;
      if (context !== this.context) context.admit(this);
    }

    const work = new Work(this, this.queued + 1, command, accesses);
    for (let index = 0; index < accesses.length; index++) {
      const access = accesses[index]!;
      recordUse(access.resource.uses, work, access, Queue.follow);
    }
    if (options !== undefined) Queue.applyOptions(work, options);
    if (this.context.order !== undefined) work.position = this.context.order.place(work, options?.after);
    this.append(work);

    if (work.sequence % progressInterval === 0) this.progress();
    else if (this.submitted === work.sequence - 1) this.submitHeld();
  }

  /** The work of the last `enqueue`, which makes none inside a capture. */
  get justQueued(): Work | undefined {
    return this.capture === undefined ? this.last : undefined;
  }

  /** Throws unless `count` more commands can be queued. */
  checkRoom(count: number): void {
    this.context.checkCanQueue();
    if (this.queued - this.retired + count <= maxUnfinished) return;
    const message = `${this.name} cannot hold more than ${maxUnfinished} unfinished commands; await stream.ready()`;
    throw new HipError("hipErrorOutOfMemory", "limit", message);
  }

  /** Throws where `operation`, which waits for work, is tried on a queue whose work is being captured. */
  checkCanWait(operation: string): void {
    if (this.capture === undefined) return;
    const message = `${operation} waits, which cannot be done inside a capture`;
    throw this.capture.session.invalidate(captureError("hipErrorStreamCaptureUnsupported", message));
  }

  /** Whether all work is done, as far as the back end knows now. */
  isIdle(): boolean {
    if (this.retired < this.queued) this.progress();
    return this.retired === this.queued;
  }

  /** Waits for the work queued so far, and rejects with any failure that reached it and that nobody has seen. */
  async synchronize(operation: string): Promise<void> {
    this.checkCanWait(operation);
    const serial = nextSerial();
    if (this.last !== undefined) await waitFor(this.last, operation);
    this.failures.throwUnseen(serial);
    this.context.checkNotLost();
  }

  /** Whether `ready` would wait. */
  get isLong(): boolean {
    return this.queued - this.retired > comfortableUnfinished;
  }

  /** Resolves when the queue is short. */
  async ready(operation: string): Promise<void> {
    this.checkCanWait(operation);
    if (!this.isLong) return;
    await waitFor(this.at(this.queued - comfortableUnfinished / 2), operation);
  }

  /** The works from one sequence number through another that are not done. */
  *unfinished(from: number, through: number): Iterable<Work> {
    for (let sequence = Math.max(from, this.retired + 1); sequence <= through; sequence++) yield this.at(sequence);
  }

  /** Retires what has finished, and submits what can now go. */
  readonly progress = (): void => {
    this.retire();
    this.submitHeld();
  };

  /** Arranges for submitted work to be retired as soon as it finishes. */
  watch(work: Work): void {
    if (work.ticket === 0 || this.context.loss !== undefined) queueMicrotask(this.progress);
    else this.backend.wait(work.ticket).then(this.progress, this.progress);
  }

  /** Hands one command to the back end, or returns a promise for when to try again. */
  send(command: DeviceCommand): Promise<void> | undefined {
    if (this.context.loss !== undefined) throw this.context.loss.error;
    const ticket = this.backend.submit(command);
    if (typeof ticket !== "number") return ticket;
    this.lastTicket = ticket;
    return undefined;
  }

  private static applyOptions(work: Work, { after, signal }: EnqueueOptions): void {
    for (const earlier of after ?? []) if (earlier !== undefined) Queue.follow(work, earlier);
    if (signal !== undefined) abortOnSignal(work, signal);
  }

  private static follow(work: Work, earlier: Work): void {
    const { queue } = work;
    if (earlier.done || earlier.queue === queue || (queue.followed.get(earlier.queue) ?? 0) >= earlier.sequence) return;
    queue.followed.set(earlier.queue, earlier.sequence);
    work.after ??= [];
    work.after.push(earlier);
  }

  private at(sequence: number): Work {
    return this.ring[sequence & (this.ring.length - 1)]!;
  }

  private append(work: Work): void {
    if (this.queued === this.retired) this.context.onBusy(this);
    if (this.queued - this.retired === this.ring.length) {
      const longer = new Array(this.ring.length * 2).fill(undefined);
      for (const each of this.ring) longer[each!.sequence & (longer.length - 1)] = each;
      this.ring = longer;
    }
    this.ring[work.sequence & (this.ring.length - 1)] = work;
    this.queued = work.sequence;
    this.last = work;
  }

  private workWithTicket(ticket: number): Work {
    let sequence = this.retired + 1;
    while (sequence <= this.submitted && this.at(sequence).ticket < ticket) sequence++;
    return this.at(sequence);
  }

  private submitHeld(): void {
    while (this.submitted < this.queued) {
      const work = this.at(this.submitted + 1);
      const obstacle = this.trySubmit(work);
      if (obstacle !== undefined) {
        this.holdUntil(obstacle, work);
        return;
      }
      this.steps = undefined;
      work.ticket = this.lastTicket;
      this.submitted++;
      if (work.waiter !== undefined) this.watch(work);
    }
  }

  private trySubmit(work: Work): Promise<unknown> | undefined {
    try {
      const { command } = work;
      if (work.position !== undefined) this.context.order!.checker.position = work.position;
      const isPlain = work.after === undefined && work.signal === undefined && work.failure === undefined;
      if (isPlain && this.steps === undefined && this.context.tracer === undefined && isNodeCommand(command)) {
        return this.send(command);
      }
      this.steps ??= submissionSteps(work);
      return this.steps.next().value ?? undefined;
    } catch (error) {
      work.fail(asHipError(error));
      return undefined;
    }
  }

  private holdUntil(obstacle: Promise<unknown>, work: Work): void {
    if (obstacle === this.submitObstacle) return;
    this.submitObstacle = obstacle;
    const resume = (): void => {
      this.submitObstacle = undefined;
      this.progress();
    };
    obstacle.then(resume, (error: unknown) => {
      if (work.ticket < 0) work.fail(asHipError(error));
      resume();
    });
  }

  private retire(): void {
    if (this.retired === this.submitted) return;
    const completed = this.backend.completed();
    while (this.retired < this.submitted) {
      const work = this.at(this.retired + 1);
      if (this.context.loss !== undefined) work.failure ??= this.context.loss;
      else if (work.ticket > completed) return;
      if ((work.after !== undefined || work.supervisor !== undefined) && this.isStillFinishing(work)) return;
      this.retired++;
      this.ring[work.sequence & (this.ring.length - 1)] = undefined;
      this.settle(work);
    }
    if (this.retired === this.queued) this.context.onIdle(this);
  }

  /** Work retires after what it follows, so that it can inherit a failure, and after its handlers and output. */
  private isStillFinishing(work: Work): boolean {
    const obstacle = work.after?.find((earlier) => !earlier.done)?.settled() ?? work.supervisor?.finish();
    if (obstacle === undefined) return false;
    if (obstacle !== this.retireObstacle) {
      this.retireObstacle = obstacle;
      const resume = (): void => {
        this.retireObstacle = undefined;
        this.progress();
      };
      obstacle.then(resume, resume);
    }
    return true;
  }

  private settle(work: Work): void {
    if (work.onSuccess !== undefined || touchesFailure(work)) this.passOnOutcome(work);
    work.done = true;
    work.span?.finish();
    if (work.signal !== undefined) forgetSignal(work, work.signal);
    if (work.supervisor !== undefined) this.context.hostCallers.delete(work);
    if (work.supervisor !== undefined || work.command.kind === "host") forgetCaller(work);
    // Resources and events go on pointing at finished work, which must not keep anything else alive.
    work.command = emptyCommand;
    work.accesses = noAccesses;
    work.after = work.awaiting = work.supervisor = work.span = work.signal = undefined;
    work.waiter?.resolve();
  }

  private passOnOutcome(work: Work): void {
    work.failure ??= inheritedFailure(work);
    try {
      if (work.failure === undefined) work.onSuccess?.();
    } catch (error) {
      work.fail(asHipError(error));
    }
    recordOutcome(work);
    if (work.failure !== undefined) {
      this.failures.add(work.failure, work.serial);
      this.context.failures.add(work.failure, work.serial);
    }
  }
}
