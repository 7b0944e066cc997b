// The C library's memcpy, between addresses.
import { promisify } from "node:util";
import { ffi } from "./ffi.js";

interface Memcpy {
  readonly now: (to: number, from: number, bytes: number) => void;
  readonly later: (to: number, from: number, bytes: number) => Promise<void>;
}

let bound: Memcpy | undefined;

function memcpy(): Memcpy {
  if (bound === undefined) {
    const now = ffi().load(null).func("void memcpy(uintptr_t, uintptr_t, size_t)");
    bound = { now, later: promisify(now.async) as Memcpy["later"] };
  }
  return bound;
}

export function copyMemory(to: number, from: number, bytes: number): void {
  memcpy().now(to, from, bytes);
}

/** koffi refuses more than 256 pending calls in all, so copies past this many wait their turn. */
const maxPending = 32;
const turns: Promise<void>[] = new Array(maxPending).fill(Promise.resolve());
let nextTurn = 0;

/** Copies on one of libuv's threads. */
export function copyMemoryAsync(to: number, from: number, bytes: number): Promise<void> {
  const turn = nextTurn++ % maxPending;
  const copy = (): Promise<void> => memcpy().later(to, from, bytes);
  turns[turn] = turns[turn]!.then(copy, copy);
  return turns[turn];
}
