// Reads and writes a program's memory by address. Making a view is slow, so views are kept, each over a window.
import { invalidValue } from "../../base/errors.js";
import { ffi, viewMemory } from "../../base/ffi.js";
import { copyMemory } from "../../base/memory.js";

const windowBytes = 2 ** 20;
/** Windows overlap by this much, so that no number straddles two. */
const overlapBytes = 8;
const maxWindows = 64;
const highestAddress = 2 ** 48 - 2 * windowBytes;

interface Window {
  readonly base: number;
  readonly view: DataView;
}

const windows = new Map<number, Window>();
let latest: Window = { base: Number.NEGATIVE_INFINITY, view: new DataView(new ArrayBuffer(0)) };

/** A view that holds the address. Only what the program has mapped there may be touched. */
export function windowAt(address: number): Window {
  if (address >= latest.base && address < latest.base + windowBytes) return latest;
  const index = Math.floor(address / windowBytes);
  let window = windows.get(index);
  if (window === undefined) {
    if (windows.size === maxWindows) windows.clear();
    if (index === 0 || address > highestAddress)
      throw invalidValue("A pointer", "an address", `0x${address.toString(16)}`);
    const base = index * windowBytes;
    window = { base, view: new DataView(viewMemory(base, windowBytes + overlapBytes)) };
    windows.set(index, window);
  }
  latest = window;
  return window;
}

/** The bytes themselves, not a copy. */
export function bytesAt(address: number, length: number): Uint8Array {
  const { base, view } = windowAt(address);
  const fits = address - base + length <= view.byteLength;
  return fits ? new Uint8Array(view.buffer, address - base, length) : new Uint8Array(viewMemory(address, length));
}

export function textAt(address: number): string {
  return ffi().decode(BigInt(address), "char", -1);
}

/** Writes as much as fits in `room` bytes with its terminator. */
export function writeText(address: number, room: number, text: string): void {
  const bytes = bytesAt(address, Math.min(room, Buffer.byteLength(text) + 1));
  bytes[new TextEncoder().encodeInto(text, bytes.subarray(0, -1)).written] = 0;
}

/** For a few bytes, this is quicker than a call to memcpy. */
export function copyBytes(to: number, from: number, bytes: number): void {
  if (bytes > overlapBytes || bytes % 4 !== 0) {
    copyMemory(to, from, bytes);
    return;
  }
  const [source, target] = [windowAt(from), windowAt(to)];
  for (let offset = 0; offset < bytes; offset += 4) {
    target.view.setInt32(to - target.base + offset, source.view.getInt32(from - source.base + offset));
  }
}
