// A device as a program sees it.

import type { DeviceProperties } from "../../../backends/contract.js";
import { captureError, type HipError } from "../../../base/errors.js";
import type { Context } from "../../../runtime/context.js";
import { resourcesOf } from "../../../runtime/hostcalls/memory.js";
import { check } from "../define.js";
import { ContextResources, PrimaryContext } from "./contexts.js";
import { GraphMemory, StreamPool } from "./pools.js";
import type { Program } from "./program.js";
import { Stream } from "./stream.js";
import { HostThread } from "./thread.js";

/** The size of the heap behind a kernel's `malloc` on NVIDIA's GPUs, until the program sets another. */
const cudaHeapBytes = 8 * 2 ** 20;

export class Device {
  readonly properties: DeviceProperties;
  readonly contextResources = new ContextResources(this);
  /** Blocking streams with work that the legacy stream has yet to follow. */
  readonly streamsAhead = new Set<Stream>();
  readonly legacyStream: Stream;
  readonly primaryContext = new PrimaryContext(this);
  readonly peers = new Set<Device>();
  readonly pools = new Set<StreamPool>();
  readonly defaultPool = new StreamPool(this);
  pool = this.defaultPool;
  readonly graphMemory = new GraphMemory();
  /** The limits, flags and preferences that the program has set, by name. */
  readonly settings = new Map<string, number>();
  /** The bytes of arrays and mapped memory, which do not come from the context's pool. */
  otherBytes = 0;
  /** Undefined until the size of the heap has been settled. */
  #heapSizing: Promise<void> | undefined = undefined;
  readonly #freeAtStart: number;
  readonly #hipHeapBytes: number;

  constructor(
    readonly program: Program,
    readonly context: Context,
    readonly ordinal: number,
  ) {
    this.properties = context.properties;
    this.legacyStream = new Stream(this, "legacy", 0);
    this.#freeAtStart = context.backend.freeMemory();
    this.#hipHeapBytes = resourcesOf(context).heapBytes;
  }

  /** Until it is set, or device code is loaded, it is what the rules of the call that asks make it. */
  get heapBytes(): number {
    if (this.#heapSizing !== undefined) return resourcesOf(this.context).heapBytes;
    return HostThread.current.followsHip ? this.#hipHeapBytes : cudaHeapBytes;
  }

  /** No kernel may be in flight. */
  resizeHeap(bytes: number): Promise<void> {
    const resizing = resourcesOf(this.context).resizeHeap(bytes);
    // A size that cannot be had fails the call that asked for it, and leaves the heap as it was.
    this.#heapSizing = resizing.catch(() => {});
    return resizing;
  }

  settleHeapSize(): Promise<void> {
    return this.#heapSizing ?? this.resizeHeap(this.heapBytes);
  }

  /** Moves with the program's own allocations alone, as it would on a GPU that it has to itself. */
  get freeBytes(): number {
    return Math.max(0, this.#freeAtStart - this.context.pool.statistics.used - this.otherBytes);
  }

  checkCouldHold(bytes: number): void {
    check(bytes <= this.properties.totalMemory, () => `${bytes} bytes are more than there are`, "hipErrorOutOfMemory");
  }

  /** Waits for all work queued so far. */
  drain(): Promise<void> | undefined {
    return this.program.waitFor(this.context.lastWork());
  }

  /** As `drain`, for the calls with which a program gets over a failure. That has been explained, and is not thrown. */
  async drainDespiteFaults(): Promise<void> {
    try {
      await this.drain();
    } catch (error) {
      if ((error as HipError).code === "hipErrorNotPermitted") throw error;
    }
  }

  /** Invalidates the captures on this device, if there are any, as waiting for a stream that is captured does. */
  checkNotCaptured(): void {
    const captures = [...this.program.captures].filter(({ origin }) => origin.device === this);
    if (captures.length === 0) return;
    const error = captureError("hipErrorStreamCaptureUnsupported", "A device cannot be waited for during a capture");
    for (const { session } of captures) session.invalidate(error);
    throw error;
  }

  /** Pools give back what they hold over their thresholds whenever the program waits. */
  trimPools(): void {
    for (const pool of this.pools) pool.trimToThreshold();
  }

  /** Called with the device idle. Contexts other than the primary one keep what they own. */
  reset(): void {
    this.contextResources.destroyAllOf(this.primaryContext);
    this.primaryContext.deactivate();
    for (const pool of this.pools) pool.trim(0);
    for (const other of this.program.devices) other.peers.delete(this);
    this.peers.clear();
    this.settings.clear();
    this.pool = this.defaultPool;
    this.program.registry.unload(this);
    this.program.setFault(undefined);
    this.#heapSizing = undefined;
  }
}
