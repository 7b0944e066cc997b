// The table that maps any address to its owner.
import type { MemoryKind } from "../../backends/contract.js";
import type { Access, AccessMode, Resource } from "../queue/resource.js";

export type AllocationKind = MemoryKind | "registered" | "global";

export interface Allocation {
  readonly kind: AllocationKind;
  readonly address: number;
  readonly bytes: number;
  /** Of a `__managed__` variable. */
  readonly name?: string;
  /** Where the host sees registered memory. */
  readonly hostAddress?: number;
  /** It was all zeros when it was allocated. */
  readonly isZeroed?: boolean;
  /** Releasing this frees the memory, in stream order. */
  readonly resource: Resource;
}

/** A run of equal slots, each of which holds an allocation or none. */
export interface Region {
  readonly address: number;
  readonly slotBytes: number;
  readonly slots: readonly (Allocation | undefined)[];
}

export function accessTo(allocation: Allocation, mode: AccessMode): Access {
  return allocation.resource.access(mode, allocation.address, allocation.address + allocation.bytes);
}

export class AllocationTable {
  /** Sorted by address. */
  private readonly regions: Region[] = [];

  /** Told of memory that is neither the pool's nor a module's. Returns what to call when that is removed. */
  onForeign: ((allocation: Allocation) => () => void) | undefined = undefined;

  addRegion(region: Region): void {
    this.regions.splice(this.countUpTo(region.address), 0, region);
  }

  removeRegion(region: Region): void {
    this.regions.splice(this.regions.lastIndexOf(region, this.countUpTo(region.address) - 1), 1);
  }

  /** Adds memory that is not the pool's, and returns the function that removes it. */
  add(allocation: Allocation): () => void {
    const region = { address: allocation.address, slotBytes: allocation.bytes, slots: [allocation] };
    this.addRegion(region);
    const onRemoved = allocation.kind === "global" ? undefined : this.onForeign?.(allocation);
    return () => {
      this.removeRegion(region);
      onRemoved?.();
    };
  }

  /** The allocation that holds the byte at `address`. */
  find(address: number): Allocation | undefined {
    const region = this.regions[this.countUpTo(address) - 1];
    const allocation = region?.slots[Math.floor((address - region.address) / region.slotBytes)];
    const holds = allocation && address >= allocation.address && address < allocation.address + allocation.bytes;
    return holds ? allocation : undefined;
  }

  /** Whether any allocation has a byte in the range. */
  intersects(address: number, bytes: number): boolean {
    return this.find(address) !== undefined || this.countUpTo(address + bytes - 1) > this.countUpTo(address);
  }

  *[Symbol.iterator](): Iterator<Allocation> {
    for (const { slots } of this.regions) for (const allocation of slots) if (allocation) yield allocation;
  }

  /** How many regions begin at or before `address`. */
  private countUpTo(address: number): number {
    let low = 0;
    let high = this.regions.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.regions[middle]!.address <= address) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
