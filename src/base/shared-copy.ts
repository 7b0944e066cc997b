// A copy that several threads make together. Each takes the next slice until none is left, so the thread that asked for
// the copy waits only for slices that are under way, and never for a thread to start.
import { copyMemory } from "./memory.js";

export interface SharedCopy {
  readonly to: number;
  readonly from: number;
  readonly bytes: number;
  /** In shared memory: how many slices have been taken, and how many are done. */
  readonly counts: Int32Array;
}

const [taken, done] = [0, 1];
const sliceBytes = 512 * 1024;

export function newSharedCopy(to: number, from: number, bytes: number): SharedCopy {
  return { to, from, bytes, counts: new Int32Array(new SharedArrayBuffer(8)) };
}

/** A thread that comes after the last slice was taken touches neither range. */
export function copySlices({ to, from, bytes, counts }: SharedCopy): void {
  for (;;) {
    const offset = Atomics.add(counts, taken, 1) * sliceBytes;
    if (offset >= bytes) return;
    copyMemory(to + offset, from + offset, Math.min(sliceBytes, bytes - offset));
    if ((Atomics.add(counts, done, 1) + 1) * sliceBytes >= bytes) Atomics.notify(counts, done);
  }
}

/** Blocks until every slice is done. */
export function waitForSlices({ bytes, counts }: SharedCopy): void {
  for (let count = Atomics.load(counts, done); count * sliceBytes < bytes; count = Atomics.load(counts, done)) {
    Atomics.wait(counts, done, count);
  }
}
