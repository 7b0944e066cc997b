// The C library's memcpy, between addresses.
import { ffi } from "./ffi.js";

interface Memcpy {
  (to: number, from: number, bytes: number): void;
  /** Runs on one of libuv's threads. */
  async(to: number, from: number, bytes: number, done: (error: Error | null) => void): void;
}

let bound: Memcpy | undefined;

export function memcpy(): Memcpy {
  bound ??= ffi().load(null).func("void memcpy(uintptr_t, uintptr_t, size_t)") as Memcpy;
  return bound;
}

export function copyMemory(to: number, from: number, bytes: number): void {
  memcpy()(to, from, bytes);
}
