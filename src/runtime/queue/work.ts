// The runtime's commands, and a command's life on a queue.

import type { Position } from "../../backends/check-contract.js";
import type { LaunchCommand, LibraryCommand, MarkerCommand, NodeCommand } from "../../backends/commands.js";
import type { BackendGraph } from "../../backends/contract.js";
import type { HipError } from "../../base/errors.js";
import { Failure } from "./failures.js";
import type { Queue } from "./queue.js";
import type { Access } from "./resource.js";
import type { Span } from "./tracer.js";

/** Runs on the event loop once all earlier work has finished. Later work is held until its result settles. */
export interface HostCommand {
  readonly kind: "host";
  readonly name: string;
  run(): unknown;
}

/** What a kernel has asked to be run after it: its tail launches come after all the rest. */
export interface Children {
  readonly ordinary: TaskCommand[];
  readonly tail: TaskCommand[];
}

/** Serves one launch of a kernel that can call the host, from its submission until its last call is answered. */
export interface Supervisor {
  /** Undefined unless the kernel can launch others. It is complete once `finish` has no more to wait for. */
  readonly children: Children | undefined;
  /** The command to submit, or a promise after which to ask again. */
  start(): LaunchCommand | Promise<unknown>;
  /**
   * The device has finished with the launch, or never got it. Returns a promise, after which to ask again, for as long
   * as handlers run or output is unwritten. Failures are reported through `work.fail`.
   */
  finish(): Promise<unknown> | undefined;
  /** The launch's signal has fired: end its threads at their next call, and fail the work if any is ended. */
  abort(error: HipError): void;
}

export interface SupervisedCommand {
  readonly kind: "supervised";
  readonly launch: LaunchCommand;
  supervisor(launch: LaunchCommand, work: Work): Supervisor;
}

/** Runs the body that a condition chooses, once all earlier work has finished. Later work is held until it has. */
export interface ConditionalCommand {
  readonly kind: "conditional";
  /** `if` runs its first body unless the condition is 0, and otherwise any second one. `switch` takes it as an index. */
  readonly form: "if" | "while" | "switch";
  readonly bodies: readonly (readonly TaskCommand[])[];
  readonly condition: { read(): number };
}

/** Stands for a command that cannot be made yet, such as a launch of a kernel that is still compiling. */
export interface DeferredCommand {
  readonly kind: "deferred";
  readonly name: string;
  /** The command, or a promise after which to ask again. A rejection fails the work. */
  resolve(): TaskCommand | Promise<unknown>;
  /** The command, if `resolve` has given it. */
  known(): TaskCommand | undefined;
}

/** Launches a back end's graph. The changes are made just before, so that held launches keep their own parameters. */
export interface ReplayCommand {
  readonly kind: "replay";
  readonly graph: BackendGraph;
  readonly changes: ReadonlyMap<number, NodeCommand> | undefined;
  /** Those of every node, in an order in which the nodes could run. */
  readonly nodeAccesses: readonly Access[];
}

/** Does nothing, but carries dependencies and accesses. */
export interface EmptyCommand {
  readonly kind: "empty";
}

export const emptyCommand: EmptyCommand = { kind: "empty" };

/** A command that can be captured in a graph. */
export type TaskCommand =
  NodeCommand | HostCommand | SupervisedCommand | ConditionalCommand | DeferredCommand | LibraryCommand | EmptyCommand;

export type Command = TaskCommand | MarkerCommand | ReplayCommand;

export function isNodeCommand(command: { readonly kind: string }): command is NodeCommand {
  const { kind } = command;
  return kind === "launch" || kind === "copy" || kind === "fill" || kind === "copyRegion";
}

/** The kernel's name for a launch, and otherwise a word or two. */
export function nameOf(command: Command): string {
  switch (command.kind) {
    case "launch":
      return command.kernel.signature.name;
    case "supervised":
      return nameOf(command.launch);
    case "host":
    case "deferred":
    case "library":
      return command.name;
    case "copyRegion":
      return "copy";
    case "replay":
      return "graph";
    default:
      return command.kind;
  }
}

let worksMade = 0;

/** Greater than the `serial` of all work so far. */
export function nextSerial(): number {
  return worksMade;
}

/** A command on a queue. It is held, then submitted, then done, each in its queue's order. */
export class Work {
  /** Orders all work, on any queue, by when it was queued. */
  readonly serial: number = worksMade++;
  /** The back end's ticket for the end of this work, or -1 while it is held. */
  ticket = -1;
  /** The ticket of the command itself, which a trace follows with a marker. */
  commandTicket = -1;
  done = false;
  failure: Failure | undefined = undefined;
  /** Work on other queues that has to finish first. */
  after: Work[] | undefined = undefined;
  /** Work that this one's handlers or host function are waiting for. */
  awaiting: Set<Work> | undefined = undefined;
  signal: AbortSignal | undefined = undefined;
  supervisor: Supervisor | undefined = undefined;
  span: Span | undefined = undefined;
  /** Only on a device that checks its work. */
  position: Position | undefined = undefined;
  /** The host's last step of work that went well. A throw fails the work. */
  onSuccess: (() => void) | undefined = undefined;
  waiter: { readonly promise: Promise<void>; resolve(): void } | undefined = undefined;

  constructor(
    readonly queue: Queue,
    readonly sequence: number,
    public command: Command,
    public accesses: readonly Access[],
  ) {}

  /** The first failure stands. */
  fail(error: HipError): void {
    this.failure ??= new Failure(error);
  }

  /** Resolves when the work is done, well or badly. For waits on a user's behalf, see `waitFor`. */
  settled(): Promise<void> {
    if (this.done) return Promise.resolve();
    if (this.waiter === undefined) {
      let resolve!: () => void;
      const promise = new Promise<void>((settle) => {
        resolve = settle;
      });
      this.waiter = { promise, resolve };
      if (this.ticket >= 0) this.queue.watch(this);
    }
    return this.waiter.promise;
  }
}
