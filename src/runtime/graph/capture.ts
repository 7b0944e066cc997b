// Records queues' commands as a graph. Events fork the capture to more queues, and join them again.
import { captureError, HipError } from "../../base/errors.js";
import { recordUse, type Use } from "../queue/ordering.js";
import type { EnqueueOptions, Queue } from "../queue/queue.js";
import type { Access, Resource } from "../queue/resource.js";
import type { Command, TaskCommand } from "../queue/work.js";
import { actionFor, graphsIn, type NodeAction, tasksOf, type WorkGraph, type WorkNode, withNested } from "./graph.js";

/** What an event that is recorded inside a capture stands for. */
export interface CapturedPoint {
  readonly session: CaptureSession;
  readonly nodes: readonly WorkNode[];
}

interface CapturedUser {
  readonly queue: Queue;
  readonly node: WorkNode;
  readonly done: false;
}

/** One queue's part in a capture. */
export class CaptureBranch {
  /** The nodes on which the next one depends. */
  frontier = new Set<WorkNode>();

  constructor(
    readonly session: CaptureSession,
    private readonly queue: Queue,
  ) {}

  record(command: Command, accesses: readonly Access[], options: EnqueueOptions | undefined): void {
    if (options?.signal !== undefined) {
      const message = "A captured launch cannot take a signal";
      throw this.session.invalidate(captureError("hipErrorStreamCaptureUnsupported", message));
    }
    if (options?.after !== undefined) {
      const message =
        "Captured work cannot wait for an event from outside the capture; wait before launching the graph";
      throw this.session.invalidate(captureError("hipErrorStreamCaptureIsolation", message));
    }
    // Events and executables see to their own capture, so no marker or replay gets here.
    this.add(actionFor({ command: command as TaskCommand, accesses }));
  }

  add(action: NodeAction): WorkNode {
    const { session, queue } = this;
    session.checkValid();
    const node = session.graph.add(action, this.frontier);
    this.frontier = new Set([node]);
    const user = { queue, node, done: false } as const;
    for (const access of accessesOf(action)) {
      recordUse(session.usesOf(access.resource), user, access, (_, earlier) =>
        session.graph.addEdge(earlier.node, node),
      );
    }
    return node;
  }

  point(): CapturedPoint {
    this.session.checkValid();
    return { session: this.session, nodes: [...this.frontier] };
  }
}

function accessesOf(root: NodeAction): Access[] {
  const nested = graphsIn(root)
    .flatMap(withNested)
    .flatMap(({ nodes }) => Array.from(nodes, ({ action }) => action));
  return [root, ...nested].flatMap(tasksOf).flatMap((task) => task.accesses);
}

export class CaptureSession {
  /** Why the capture can no longer give a graph. */
  fault: HipError | undefined = undefined;
  isOpen = true;
  private readonly queues: Queue[] = [];
  private readonly uses = new Map<Resource, Use<CapturedUser>[]>();

  /** Begins to capture a queue that is not being captured. The caller owns `graph`. */
  constructor(
    readonly origin: Queue,
    readonly graph: WorkGraph,
    /** Lets it fork to other CPU devices, whose commands any of them can run. */
    private readonly spansHosts = false,
  ) {
    this.branchFor(origin);
  }

  /** Returns the error, for the caller to throw. */
  invalidate(error: HipError): HipError {
    this.fault ??= error;
    return error;
  }

  checkValid(): void {
    if (this.fault === undefined) return;
    const message = `The capture was invalidated by an earlier error: ${this.fault.message}`;
    throw new HipError("hipErrorStreamCaptureInvalidated", "capture", message, { cause: this.fault });
  }

  /** Makes the queue's next node depend on the point, and brings the queue into the capture. */
  join(queue: Queue, point: CapturedPoint): void {
    if (!this.isOpen) throw captureError("hipErrorCapturedEvent", "The event was recorded in a capture that has ended");
    if (queue.capture !== undefined && queue.capture.session !== this) {
      const error = captureError("hipErrorStreamCaptureMerge", "Two captures cannot be joined");
      throw this.invalidate(queue.capture.session.invalidate(error));
    }
    const areBothHosts = queue.context.backend.isHost && this.origin.context.backend.isHost;
    if (queue.context !== this.origin.context && !(this.spansHosts && areBothHosts)) {
      throw this.invalidate(captureError("hipErrorStreamCaptureUnsupported", "A capture stays on one device"));
    }
    const { frontier } = queue.capture ?? this.branchFor(queue);
    for (const node of point.nodes) frontier.add(node);
  }

  usesOf(resource: Resource): Use<CapturedUser>[] {
    if (!this.uses.has(resource)) this.uses.set(resource, []);
    return this.uses.get(resource)!;
  }

  /** Returns every queue to ordinary work, and throws unless the graph is whole. */
  end(): void {
    const unjoined = this.unjoinedQueue();
    this.abandon();
    this.checkValid();
    if (unjoined === undefined) return;
    const message = `${unjoined.name} was forked from the capture but not joined: record an event on it and wait for that`;
    throw captureError("hipErrorStreamCaptureUnjoined", message);
  }

  abandon(): void {
    this.isOpen = false;
    for (const queue of this.queues.splice(0)) queue.capture = undefined;
    this.uses.clear();
  }

  private branchFor(queue: Queue): CaptureBranch {
    this.queues.push(queue);
    queue.capture = new CaptureBranch(this, queue);
    return queue.capture;
  }

  private unjoinedQueue(): Queue | undefined {
    if (this.queues.length === 1) return undefined;
    const joined = new Set(this.origin.capture!.frontier);
    for (const node of joined) for (const dependency of node.dependencies) joined.add(dependency);
    return this.queues.find((queue) => [...queue.capture!.frontier].some((node) => !joined.has(node)));
  }
}
