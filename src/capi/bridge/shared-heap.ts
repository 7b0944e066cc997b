// The part of the shared memory that the server hands out: for what both sides read and write, such as the hostcall
// channel, and for what a program is given a pointer to.
import type { SharedMemory } from "../../backends/process-contract.js";
import { HipError } from "../../base/errors.js";
import { viewMemory } from "../../base/ffi.js";
import { roundUp } from "../../base/numbers.js";
import { base } from "./jobs.js";
import { heapOffset, sharedBytes } from "./layout.js";

const leastBlockBytes = 64;

/** Blocks have sizes that are powers of two, and are reused for the same size only. */
class SharedHeap implements SharedMemory {
  #end = heapOffset;
  readonly #sizes = new Map<number, number>();
  readonly #spares = new Map<number, number[]>();

  allocate(bytes: number): number {
    const size = 2 ** Math.ceil(Math.log2(Math.max(bytes, leastBlockBytes)));
    const spare = this.#spares.get(size)?.pop();
    if (spare !== undefined) {
      sharedBytesAt(spare, bytes).fill(0);
      return spare;
    }
    const start = roundUp(this.#end, size);
    if (start + size > sharedBytes) return 0;
    this.#end = start + size;
    this.#sizes.set(base + start, size);
    return base + start;
  }

  free(address: number): void {
    const size = this.#sizes.get(address) ?? 0;
    const spares = this.#spares.get(size) ?? [];
    spares.push(address);
    this.#spares.set(size, spares);
  }
}

export const sharedHeap: SharedMemory = new SharedHeap();

export function sharedBytesAt(address: number, bytes: number): Uint8Array {
  return new Uint8Array(viewMemory(address, bytes));
}

/** Returns the address of a copy, with zeros after it up to `room` bytes. The caller frees it. */
export function copyToSharedHeap(contents: Uint8Array, room = contents.length): number {
  const address = sharedHeap.allocate(room);
  if (address === 0) throw new HipError("hipErrorOutOfMemory", "memory", "The memory shared with the program is full");
  sharedBytesAt(address, contents.length).set(contents);
  return address;
}

const loans = new FinalizationRegistry<number>((address) => sharedHeap.free(address));

/** Gives the program a pointer to a copy of the contents, which lasts at least as long as `owner`. Text gets its 0. */
export function lend(owner: object, contents: ArrayBufferView | string): number {
  const bytes =
    typeof contents === "string"
      ? Buffer.from(`${contents}\0`)
      : new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  const address = copyToSharedHeap(bytes);
  loans.register(owner, address);
  return address;
}
