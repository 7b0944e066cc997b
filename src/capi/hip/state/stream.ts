// Streams and events, with the legacy stream's implicit ordering and what HIP adds to a capture.

import { captureError } from "../../../base/errors.js";
import type { CaptureSession } from "../../../runtime/graph/capture.js";
import { type NodeAction, tasksOf, type WorkNode } from "../../../runtime/graph/graph.js";
import type { QueueEvent } from "../../../runtime/queue/event.js";
import { needsFollowing } from "../../../runtime/queue/promised-order.js";
import type { Queue } from "../../../runtime/queue/queue.js";
import { noAccesses } from "../../../runtime/queue/resource.js";
import { emptyCommand, type Work } from "../../../runtime/queue/work.js";
import type { Device } from "./device.js";
import type { Graph } from "./graph.js";
import { Handled } from "./handles.js";
import type { Block } from "./memory.js";
import { HostThread } from "./thread.js";

export type CaptureMode = "Global" | "ThreadLocal" | "Relaxed";

export interface Capture {
  readonly id: number;
  readonly session: CaptureSession;
  readonly origin: Stream;
  readonly graph: Graph;
  /** The program gave the graph, and keeps it whatever happens. */
  readonly isBorrowed: boolean;
  readonly mode: CaptureMode;
  readonly thread: HostThread;
  /** The origin, and every stream that has been forked from it. */
  readonly streams: Set<Stream>;
  /** Nodes that the program has told a stream to stop following. They still count as joined. */
  readonly dropped: Set<WorkNode>;
}

/** The legacy stream and the blocking streams of a device wait for each other. */
export type StreamKind = "legacy" | "blocking" | "nonBlocking";

/** A lower number is more urgent. Only HIP has a priority below the default one. */
export function priorityRange({ followsHip }: HostThread): { readonly least: number; readonly greatest: number } {
  return { least: followsHip ? 1 : 0, greatest: -1 };
}

export function nearestPriority(thread: HostThread, wanted: number): number {
  const { least, greatest } = priorityRange(thread);
  return Math.min(Math.max(wanted, greatest), least);
}

export class Stream extends Handled {
  readonly queue: Queue;
  /** Hints, which a program can read back. */
  readonly attributes = new Map<string, object>();
  /** The legacy stream's last work that this stream follows. */
  #followed: Work | undefined = undefined;

  constructor(
    readonly device: Device,
    readonly kind: StreamKind,
    /** A later change can be read back, but the queue keeps the priority with which it was made. */
    public priority: number,
  ) {
    super();
    this.queue = device.context.createQueue({
      name: kind === "legacy" ? "null stream" : `stream 0x${this.handle.toString(16)}`,
      priority: priority < 0 ? "high" : priority > 0 ? "low" : "normal",
      autoOrder: false,
      isStream: true,
    });
    if (kind !== "legacy") device.contextResources.add(this);
  }

  get capture(): Capture | undefined {
    const session = this.queue.capture?.session;
    return session && [...this.device.program.captures].find((capture) => capture.session === session);
  }

  /** The queue, ready for more work: it now follows whatever this stream implicitly waits for. */
  ordered(): Queue {
    const { queue, device } = this;
    if (queue.isLong) device.program.longQueue = queue;
    if (this.kind === "legacy") {
      this.checkNoBlockingCapture(true);
      if (device.streamsAhead.size === 0) return queue;
      const after = Array.from(device.streamsAhead, (stream) => stream.queue.last);
      device.streamsAhead.clear();
      if (after.some(needsFollowing)) queue.enqueue(emptyCommand, noAccesses, { after });
    } else if (this.kind === "blocking" && queue.capture === undefined) {
      const { last } = device.legacyStream.queue;
      if (needsFollowing(last) && last !== this.#followed) queue.enqueue(emptyCommand, noAccesses, { after: [last] });
      this.#followed = last;
      device.streamsAhead.add(this);
    }
    return queue;
  }

  /** Queues what a node would do, or during a capture adds the node. */
  submit(action: NodeAction): void {
    const queue = this.ordered();
    if (queue.capture !== undefined) queue.capture.add(action);
    else for (const { command, accesses } of tasksOf(action)) queue.enqueue(command, accesses);
  }

  /** As `submit`, for a copy or a fill. One of no bytes adds no node to a capture. */
  submitUnlessEmpty(action: NodeAction): void {
    if (tasksOf(action).length > 0) this.submit(action);
  }

  /** For a checker: marks this point of the stream's order, at which memory is allocated or freed. */
  noteLifetime(event: "noteAllocated" | "noteFreed", { address, device }: Block): void {
    const { checker } = device.context.backend;
    if (checker === undefined) return;
    this.queue.enqueue(emptyCommand, noAccesses);
    checker[event](address, this.queue.last!.position!);
  }

  /** The work for which a wait on this stream waits. Throws during a capture. */
  awaited(): (Work | undefined)[] {
    this.queue.checkCanWait("This call");
    if (this.kind !== "legacy") return [this.queue.last];
    this.checkNoBlockingCapture(true);
    return [this.queue.last, ...Array.from(this.device.streamsAhead, (stream) => stream.queue.last)];
  }

  synchronize(): Promise<void> | undefined {
    return this.device.program.waitFor(this.awaited());
  }

  /** For calls that CUDA neither captures nor allows on a stream that is being captured. They invalidate the capture. */
  checkNotCapturedInCuda(): void {
    const { capture } = this.queue;
    if (capture === undefined || HostThread.current.followsHip) return;
    throw capture.session.invalidate(captureError("hipErrorStreamCaptureUnsupported", "This call cannot be captured"));
  }

  /** The legacy stream would have to wait for a blocking stream, which it cannot while that is being captured. */
  checkNoBlockingCapture(invalidates: boolean): void {
    for (const { streams, session } of this.device.program.captures) {
      if (![...streams].some(({ kind, device }) => kind === "blocking" && device === this.device)) continue;
      const error = captureError("hipErrorStreamCaptureImplicit", "The null stream was used during a capture");
      throw invalidates ? session.invalidate(error) : error;
    }
  }

  /** Its work still runs. */
  destroy(): void {
    const { capture, device } = this;
    if (capture?.origin === this) {
      capture.session.abandon();
      device.program.captures.delete(capture);
      if (!capture.isBorrowed) capture.graph.destroy();
    }
    capture?.streams.delete(this);
    if (this.queue.isIdle() && !needsFollowing(this.queue.last)) device.streamsAhead.delete(this);
    device.contextResources.delete(this);
    device.context.closeQueue(this.queue);
    this.close();
    device.program.native.withdrawPermits();
  }
}

const events = new WeakMap<QueueEvent, Event>();

export class Event extends Handled {
  constructor(
    readonly device: Device,
    readonly point: QueueEvent,
  ) {
    super();
    events.set(this.point, this);
    device.contextResources.add(this);
  }

  static of(point: QueueEvent): Event {
    return events.get(point)!;
  }

  destroy(): void {
    this.device.contextResources.delete(this);
    this.point.resource.release();
    this.close();
  }
}
