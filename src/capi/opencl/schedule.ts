// Events, command queues, and the life of a command.
//
// A command is *held* while it waits for a user event, or for another command that is held. Then it is *issued* to a
// queue of the runtime, which orders it after the work of the commands that it waits for. Whatever has been issued can
// finish without the program's help. So one queue of the runtime also serves a command queue that is out of order: the
// commands that can run are issued first, and none waits behind one that cannot.
//
// Nothing watches a command unless a thread or a callback waits for it. The others are noticed by `noticeFinished`,
// which the calls that could tell the difference make first, and which a timer makes meanwhile.
import { CpuTimer } from "../../backends/cpu/queue.js";
import { monotonicClock } from "../../base/timers.js";
import { groups, statuses } from "../../names/abi/opencl.js";
import type { Queue } from "../../runtime/queue/queue.js";
import { type Access, noAccesses } from "../../runtime/queue/resource.js";
import { emptyCommand, type TaskCommand, type Work } from "../../runtime/queue/work.js";
import type { Context } from "./contexts.js";
import type { Steps } from "./define.js";
import { host } from "./host.js";
import { OpenClObject } from "./objects.js";

const { COMPLETE, SUBMITTED, QUEUED } = groups[""];
const noticeMilliseconds = 10;

export class Event extends OpenClObject {
  /** The last work of a command that has been issued. */
  work: Work | undefined = undefined;
  #callbacks: { readonly status: number; readonly address: number; readonly data: number }[] | undefined = undefined;
  #onUnblocked: (() => void)[] | undefined = undefined;

  constructor(
    readonly context: Context,
    /** Such as "COMMAND_MARKER". */
    readonly type: string,
    /** It only ever falls. Below zero it is an error. */
    public status: number,
    owner: OpenClObject = context,
  ) {
    super(owner);
  }

  get hasEnded(): boolean {
    return this.status <= COMPLETE;
  }

  /** Whether a command that waits for this must be held. */
  get isBlocked(): boolean {
    return !this.hasEnded && this.work === undefined;
  }

  protected override get servesLaunches(): boolean {
    return false;
  }

  whenUnblocked(action: () => void): void {
    this.#onUnblocked ??= [];
    this.#onUnblocked.push(action);
  }

  addCallback(status: number, address: number, data: number): void {
    // The program may release the event, and the callback still be given it.
    this.hold();
    this.#callbacks = [...(this.#callbacks ?? []), { status, address, data }];
    this.advanceTo(this.status);
  }

  advanceTo(status: number): void {
    this.status = status;
    if (this.#callbacks !== undefined) this.#callBack(this.#callbacks);
    if (this.#onUnblocked === undefined || this.isBlocked) return;
    const actions = this.#onUnblocked;
    this.#onUnblocked = undefined;
    runInTurn(actions);
  }

  #callBack(callbacks: readonly { status: number; address: number; data: number }[]): void {
    const due = callbacks.filter(({ status }) => status >= this.status).sort((a, b) => b.status - a.status);
    for (const { status, address, data } of due) {
      host.callbacks.add([address, this.handle, this.status < 0 ? this.status : status, data], () => this.letGo());
    }
    const left = callbacks.filter(({ status }) => status < this.status);
    this.#callbacks = left.length > 0 ? left : undefined;
    if (left.length > 0) void this.work?.settled().then(noticeFinished);
  }
}

const pendingActions: (() => void)[] = [];

/** One event may unblock a chain of commands that is too long for the stack. */
function runInTurn(actions: readonly (() => void)[]): void {
  const isFirst = pendingActions.length === 0;
  for (const action of actions) pendingActions.push(action);
  if (!isFirst) return;
  try {
    for (const action of pendingActions) action();
  } finally {
    pendingActions.length = 0;
  }
}

/** What a command does. */
export interface Task {
  readonly type: string;
  /** They run in order. A marker has none. */
  readonly steps: readonly TaskCommand[];
  readonly accesses?: readonly Access[];
  /** These are kept until it has ended. */
  readonly uses?: readonly OpenClObject[];
  /** Whether it waits for all earlier commands, and whether all later ones wait for it, even out of order. */
  readonly followsAll?: boolean;
  readonly precedesAll?: boolean;
}

/** In nanoseconds of the host's monotonic clock. */
export interface Times {
  readonly queued: number;
  submitted: number;
  readonly start: CpuTimer;
  readonly end: CpuTimer;
}

export class Command extends Event {
  /** Only a queue with profiling takes these. */
  readonly times: Times | undefined;
  /** One of the events that it waits for has failed, or an earlier command that it was held behind. */
  #isDoomed = false;
  #task: Task | undefined;
  #waitList: readonly Event[];
  #works: Work[] = [];

  constructor(
    readonly queue: CommandQueue,
    task: Task,
    waitList: readonly Event[],
  ) {
    super(queue.context, task.type, QUEUED, queue);
    this.#task = task;
    this.#waitList = waitList;
    const queued = queue.isProfiled ? Number(monotonicClock()) : undefined;
    this.times =
      queued === undefined ? undefined : { queued, submitted: 0, start: new CpuTimer(), end: new CpuTimer() };
    this.hold();
    for (const object of task.uses ?? []) object.hold();
  }

  /** Issues the command as soon as none of these, and nothing in its wait list, is blocked. */
  issueAfter(earlier: readonly Event[]): void {
    const blockers = [...earlier, ...this.#waitList].filter(({ isBlocked }) => isBlocked);
    let left = blockers.length;
    if (left === 0) this.#issue();
    else this.queue.held.add(this);
    for (const blocker of blockers) {
      blocker.whenUnblocked(() => {
        this.#isDoomed ||= blocker.status < 0;
        if (--left > 0) return;
        this.queue.held.delete(this);
        this.#issue();
      });
    }
  }

  /** Called when its work is done. */
  finish(): void {
    const { context } = this;
    for (const { failure } of this.#works) {
      if (failure === undefined) continue;
      const error = failure.report();
      host.program.host.onSynchronised();
      if (context.fault === undefined) host.program.native.explain(error);
      context.fault ??= error;
    }
    this.#end(context.fault === undefined ? COMPLETE : statuses.OUT_OF_RESOURCES);
  }

  #issue(): void {
    const { queue, times } = this;
    const { steps, accesses = noAccesses } = this.#task!;
    const after: Work[] = [];
    for (const { status, work } of this.#waitList) {
      this.#isDoomed ||= status < 0;
      if (status > COMPLETE && work !== undefined) after.push(work);
    }
    if (this.#isDoomed) return void this.#end(statuses.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    if (this.context.fault !== undefined) return void this.finish();
    if (steps.length === 0 && after.length === 0 && times === undefined && queue.issued.length === 0)
      return void this.finish();

    const { runtime } = queue;
    if (after.length > 0 || steps.length === 0) runtime.enqueue(emptyCommand, noAccesses, { after });
    if (times !== undefined) {
      times.submitted = Number(monotonicClock());
      runtime.enqueue({ kind: "marker", timer: times.start }, noAccesses);
    }
    for (const step of steps) {
      runtime.enqueue(step, accesses);
      this.#works.push(runtime.last!);
    }
    if (times !== undefined) runtime.enqueue({ kind: "marker", timer: times.end }, noAccesses);
    this.work = runtime.last;
    if (queue.issued.push(this) === 1) noteBusy(queue);
    this.advanceTo(SUBMITTED);
  }

  #end(status: number): void {
    const { uses = [] } = this.#task!;
    this.#task = undefined;
    this.#waitList = this.#works = [];
    this.advanceTo(status);
    for (const object of uses) object.letGo();
    this.letGo();
  }
}

export class CommandQueue extends OpenClObject {
  readonly runtime: Queue;
  /** The commands that have been issued and have not been seen to end, oldest first. */
  readonly issued: Command[] = [];
  readonly held = new Set<Command>();
  /** The last command that all later ones follow. In order, that is every command. */
  #barrier: Command | undefined = undefined;

  constructor(
    readonly context: Context,
    readonly flags: number,
    readonly properties: readonly number[],
  ) {
    super(context);
    this.runtime = host.device.createQueue({ name: "OpenCL queue", priority: "normal", autoOrder: false });
  }

  get isProfiled(): boolean {
    return (this.flags & groups.QUEUE_.PROFILING_ENABLE) !== 0;
  }

  /** Whether a command with this wait list could start now. */
  canStart(waitList: readonly Event[]): boolean {
    noticeFinished();
    const isIdle = this.issued.length === 0 && this.held.size === 0;
    return isIdle && this.context.fault === undefined && waitList.every(({ status }) => status === COMPLETE);
  }

  /** With `expose`, the program gets a reference to the command's event. */
  add(task: Task, waitList: readonly Event[], expose: boolean): Command {
    // Issuing must not fail half way.
    this.runtime.checkRoom(task.steps.length + 3);
    if (this.issued[0]?.work?.done) noticeFinished();
    const command = new Command(this, task, waitList);
    if (expose) command.expose();
    const isInOrder = (this.flags & groups.QUEUE_.OUT_OF_ORDER_EXEC_MODE_ENABLE) === 0;
    const earlier = task.followsAll && !isInOrder ? [...this.held] : this.#barrier ? [this.#barrier] : [];
    if (isInOrder || task.precedesAll) this.#barrier = command;
    command.issueAfter(earlier);
    return command;
  }

  /** When these have ended, so have all commands so far. */
  lastCommands(): Command[] {
    return [...this.held, ...this.issued.slice(-1)];
  }

  protected override dispose(): void {
    host.device.closeQueue(this.runtime);
  }
}

const busyQueues = new Set<CommandQueue>();
let timer: NodeJS.Timeout | undefined;

function noteBusy(queue: CommandQueue): void {
  busyQueues.add(queue);
  timer ??= setInterval(() => {
    noticeFinished();
    if (busyQueues.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  }, noticeMilliseconds);
}

/** Ends the commands whose work is done, in the order in which they were issued, so that a fault reaches later ones. */
export function noticeFinished(): void {
  if (busyQueues.size === 0) return;
  for (const { runtime } of busyQueues) runtime.progress();
  const finished: Command[] = [];
  for (const queue of busyQueues) {
    const count = queue.issued.findIndex(({ work }) => !work?.done);
    for (const command of queue.issued.splice(0, count < 0 ? queue.issued.length : count)) finished.push(command);
    if (count < 0) busyQueues.delete(queue);
  }
  finished.sort((a, b) => a.work!.serial - b.work!.serial);
  for (const command of finished) command.finish();
}

/** Waits until the events have ended, well or badly, and lets what their kernels printed appear. */
export function* untilEnded(events: readonly Event[]): Steps {
  for (const event of events) {
    for (noticeFinished(); !event.hasEnded; noticeFinished()) {
      const wait = event.work?.settled() ?? new Promise<void>((resolve) => event.whenUnblocked(resolve));
      // The device is watched for a moment first. If that was enough, the caller need not be put to sleep and woken.
      noticeFinished();
      if (!event.hasEnded) yield wait;
    }
  }
  host.program.host.onSynchronised();
}
