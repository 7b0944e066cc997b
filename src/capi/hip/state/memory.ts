// The memory that a program has been given or has registered, on any device. All other memory is pageable.

import type { CheckedProgram } from "../../../checker/program.js";
import { type Allocation, AllocationTable } from "../../../runtime/memory/allocations.js";
import { nextSerial } from "../../../runtime/queue/work.js";
import { check } from "../define.js";
import type { Device } from "./device.js";
import type { StreamPool } from "./pools.js";

/** Which call made the memory, and so which call frees it. */
export type Origin =
  "device" | "pinned" | "managed" | "registered" | "variable" | "pool" | "graph" | "mapping" | "imported";

export interface BlockDetails {
  readonly flags?: number;
  readonly pool?: StreamPool;
  /** Fewer than the allocation has. */
  readonly bytes?: number;
  /** Default: releases the allocation. */
  release?(): void;
}

let blocksMade = 0;

export class Block implements Allocation {
  readonly id = ++blocksMade;
  readonly kind: Allocation["kind"];
  readonly address: number;
  readonly bytes: number;
  readonly resource: Allocation["resource"];
  /** CUDA's `SYNC_MEMOPS`: calls that are not asynchronous always wait for copies to and from here. */
  alwaysWaits = false;
  /** Also set for a `__managed__` variable. */
  isManaged: boolean;
  readonly #unlist: () => void;

  constructor(
    readonly device: Device,
    readonly origin: Origin,
    readonly allocation: Allocation,
    readonly details: BlockDetails = {},
  ) {
    this.kind = allocation.kind;
    this.address = allocation.address;
    this.bytes = details.bytes ?? allocation.bytes;
    this.resource = allocation.resource;
    this.isManaged = origin === "managed";
    this.#unlist = device.program.memory.add(this);
    // A pool belongs to its device, so its memory outlasts the context in which it was asked for.
    if (origin === "pool") device.contextResources.add(this, device.primaryContext);
    else if (origin !== "variable" && origin !== "mapping" && origin !== "graph") device.contextResources.add(this);
  }

  /** Whether the host could see it change, were the device a GPU. */
  get isHostVisible(): boolean {
    return this.isOnHost || this.isManaged;
  }

  get isOnHost(): boolean {
    return this.kind === "host" || this.kind === "registered";
  }

  /** Tells a checker that work queued from now on must not use it. A graph's memory comes back with each launch. */
  noteFreed(): void {
    if (this.origin !== "graph") this.device.context.backend.checker?.free(this.address, nextSerial());
  }

  /** Tells a checker that the host has freed a graph's memory, after waiting for the device. */
  noteFreedByHost(): void {
    const { order } = this.device.context;
    order?.checker.noteFreed(this.address, order.hostPosition(nextSerial()));
  }

  /** Where the host can read and write one of its words. */
  reach(address: number, bytes: number): number {
    return this.device.context.backend.checker?.reveal(address, bytes) ?? address;
  }

  /** Makes the address unknown, and leaves the memory to the caller. */
  unlist(): void {
    this.#unlist();
    this.device.contextResources.delete(this);
  }

  /** No work may be using it. */
  destroy(): void {
    this.unlist();
    if (this.details.release === undefined) this.resource.release();
    else this.details.release();
  }
}

export class MemoryMap {
  /** The pinned and managed memory, with `__managed__` variables. */
  readonly sharedWithHost = new Set<Block>();
  readonly #table = new AllocationTable();

  constructor(private readonly checks: CheckedProgram | undefined) {}

  add(block: Block): () => void {
    const unlist = this.#table.add(block);
    if (block.origin !== "pinned" && block.kind !== "managed") return unlist;
    this.sharedWithHost.add(block);
    return () => {
      this.sharedWithHost.delete(block);
      unlist();
    };
  }

  find(address: number): Block | undefined {
    return this.#table.find(address) as Block | undefined;
  }

  intersects(address: number, bytes: number): boolean {
    return this.#table.intersects(address, bytes);
  }

  /** The block in which the range begins, if any. Throws if the range runs out of it. */
  findRange(address: number, bytes: number): Block | undefined {
    const first = this.find(address);
    if (first === undefined) this.checks?.noteBadRange(address, bytes);
    let last = first;
    // Mappings that lie side by side make one range.
    while (last !== undefined && address + bytes > last.address + last.bytes) {
      const next: Block | undefined = last.origin === "mapping" ? this.find(last.address + last.bytes) : undefined;
      if (next?.origin !== "mapping") this.checks?.noteBadRange(address, bytes, first);
      check(next?.origin === "mapping", () => `${bytes} bytes run past the end of an allocation of ${first!.bytes}`);
      last = next;
    }
    return first;
  }
}
