// Copying memory: the C library's memcpy between addresses, words between arrays, and arrays that are quick to fill.
import { addressOf, ffi } from "./ffi.js";
import { roundUp } from "./numbers.js";

interface Memcpy {
  (to: number, from: number, bytes: number): void;
  /** Runs on one of libuv's threads. */
  async(to: number, from: number, bytes: number, done: (error: Error | null) => void): void;
}

export const hugePageBytes = 2 * 2 ** 20;
/** Linux's MADV_HUGEPAGE. */
const useHugePages = 14;

let bound: Memcpy | undefined;
let madvise: ((address: number, bytes: number, advice: number) => number) | undefined;

export function memcpy(): Memcpy {
  bound ??= ffi().load(null).func("void memcpy(uintptr_t, uintptr_t, size_t)") as Memcpy;
  return bound;
}

export function copyMemory(to: number, from: number, bytes: number): void {
  memcpy()(to, from, bytes);
}

/** A loop is quicker for a few words, as `set` needs a new view. */
export function copyWords(from: Int32Array, fromAt: number, to: Int32Array, toAt: number, count: number): void {
  if (count > 32) to.set(from.subarray(fromAt, fromAt + count), toAt);
  else for (let index = 0; index < count; index++) to[toAt + index] = from[fromAt + index]!;
}

/**
 * A new array that is about to be written from end to end. A large one asks for huge pages, because faulting its memory
 * in by small ones takes longer than the copy does.
 */
export function bytesToFill(length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  if (length < 2 * hugePageBytes || process.platform !== "linux") return bytes;
  const address = addressOf(bytes);
  const [start, end] = [roundUp(address, hugePageBytes), address + length];
  madvise ??= ffi().load(null).func("int madvise(uintptr_t, size_t, int)");
  madvise(start, end - (end % hugePageBytes) - start, useHugePages);
  return bytes;
}
