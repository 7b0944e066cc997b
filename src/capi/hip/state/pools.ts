// Memory that is allocated and freed in stream order: HIP's pools, and what graphs allocate.
import type { Allocation } from "../../../runtime/memory/allocations.js";
import { PhysicalMemory } from "../../../runtime/memory/virtual-memory.js";
import type { Work } from "../../../runtime/queue/work.js";
import { check } from "../define.js";
import type { Device } from "./device.js";
import { Handled } from "./handles.js";
import { Block } from "./memory.js";
import type { Stream } from "./stream.js";

/** A number of bytes, and the most that it has been since the program last asked for a fresh start. */
export class Gauge {
  current = 0;
  high = 0;

  add(bytes: number): void {
    this.current += bytes;
    this.high = Math.max(this.high, this.current);
  }
}

interface Spare {
  readonly allocation: Allocation;
  /** The work after which nothing uses it. */
  readonly after: Work | undefined;
}

export class StreamPool extends Handled {
  readonly used = new Gauge();
  readonly reserved = new Gauge();
  releaseThreshold = 0n;
  maxBytes = Number.POSITIVE_INFINITY;
  /** The ways of reusing memory that the program has turned on or off, by attribute. */
  readonly reuse = new Map<string, number>();
  /** Other devices that have been granted access, with their flags. */
  readonly access = new Map<Device, "None" | "Read" | "ReadWrite">();
  readonly isShareable: boolean;
  /** For a pool that stands for another process's: the inode of that one's token. */
  readonly importedAs: bigint | undefined;
  #spares: Spare[] = [];
  /** An empty file, whose descriptor stands for the pool in other processes. */
  #token: PhysicalMemory | undefined = undefined;

  constructor(
    readonly device: Device,
    { isShareable = false, importedAs }: Partial<Pick<StreamPool, "isShareable" | "importedAs">> = {},
  ) {
    super();
    this.isShareable = isShareable;
    this.importedAs = importedAs;
    device.pools.add(this);
  }

  /** The inode of its token, once it has been exported. */
  get exportedAs(): bigint | undefined {
    return this.#token?.place.inode;
  }

  export(): PhysicalMemory {
    this.#token ??= PhysicalMemory.create(0);
    return this.#token;
  }

  checkCanAllocate(): void {
    check(this.importedAs === undefined, "An imported pool only maps what its exporter has allocated");
  }

  allocate(bytes: number, stream: Stream): Block {
    check(this.used.current + bytes <= this.maxBytes, "The pool is at its largest size", "hipErrorOutOfMemory");
    const allocation = this.#takeSpare(bytes, stream) ?? this.#grow(bytes);
    this.used.add(bytes);
    const block: Block = new Block(this.device, "pool", allocation, {
      pool: this,
      bytes,
      release: () => this.takeBack(block, undefined),
    });
    return block;
  }

  /** The block is no longer listed. */
  takeBack(block: Block, after: Work | undefined): void {
    this.used.add(-block.bytes);
    this.#spares.push({ allocation: block.allocation, after });
    if (after === undefined) this.trimToThreshold();
  }

  trimToThreshold(): void {
    if (this.#spares.length > 0) this.trim(Number(this.releaseThreshold));
  }

  /** Gives back idle memory for as long as at least `keep` bytes stay reserved. */
  trim(keep: number): void {
    this.#spares = this.#spares.filter(({ allocation, after }) => {
      if (after?.done === false || this.reserved.current - allocation.bytes < keep) return true;
      this.reserved.add(-allocation.bytes);
      allocation.resource.release();
      return false;
    });
    if (!this.isOpen && this.reserved.current === 0) this.device.pools.delete(this);
  }

  /** Its allocations stay valid until they are freed. */
  destroy(): void {
    this.close();
    this.#token?.dispose();
    this.#token = undefined;
    this.releaseThreshold = 0n;
    this.trim(0);
    if (this.device.pool === this) this.device.pool = this.device.defaultPool;
  }

  #takeSpare(bytes: number, stream: Stream): Allocation | undefined {
    if (this.device.context.backend.checker !== undefined) return undefined;
    const index = this.#spares.findLastIndex(({ allocation, after }) => {
      const isFree = after === undefined || after.queue === stream.queue;
      const fits = allocation.bytes >= bytes && allocation.bytes <= 2 * bytes;
      return fits && (isFree || (after.done && this.reuse.get("ReuseAllowOpportunistic") !== 0));
    });
    return index < 0 ? undefined : this.#spares.splice(index, 1)[0]!.allocation;
  }

  #grow(bytes: number): Allocation {
    if (bytes > this.device.freeBytes) this.trim(0);
    const allocation = this.device.context.pool.allocate("device", bytes);
    this.reserved.add(bytes);
    return allocation;
  }
}

/** A node's memory is set aside for as long as the node exists, but counts only from its launch until it is freed. */
export class GraphMemory {
  readonly used = new Gauge();
  readonly reserved = new Gauge();

  add(bytes: number): void {
    this.used.add(bytes);
    this.reserved.add(Math.max(0, this.used.current - this.reserved.current));
  }

  trim(): void {
    this.reserved.current = this.used.current;
  }
}
