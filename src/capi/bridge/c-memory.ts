// Reads and writes the program's memory by address, for the call that is being served.
//
// A call's arguments are in shared memory. Anything else is read by a job, which takes a round trip, so the bytes
// around it come along. Writes are jobs too, and cost no round trip: they are made as the call returns.
import { invalidValue } from "../../base/errors.js";
import * as jobs from "./jobs.js";
import { inbox } from "./layout.js";

export { view } from "./jobs.js";
export { lend } from "./shared-heap.js";

/** A line lies within one page, so all of it can be read if any of it can. */
const lineBytes = 1024;
const mostLines = 16;
const bulk = { offset: inbox.offset + mostLines * lineBytes, bytes: inbox.bytes - mostLines * lineBytes };
/** Linux maps nothing below the first of these, or above the second. */
const [lowestAddress, highestAddress] = [2 ** 16, 2 ** 48];

/** The addresses of the lines in the inbox, which hold until the count of changes moves on. */
const lines: number[] = [];
let linesReadAt = -1;

function checkAddress(address: number): void {
  if (address >= lowestAddress && address < highestAddress) return;
  throw invalidValue("A pointer", "an address", `0x${address.toString(16)}`);
}

/** The offset in `view` at which the bytes can be read, until the next use of this file. They are 256 KiB at most. */
export function readable(address: number, bytes: number): number {
  const offset = address - jobs.base;
  return offset >= 0 && offset < jobs.viewBytes ? offset : fetch(address, bytes);
}

function fetch(address: number, bytes: number): number {
  checkAddress(address);
  const start = address - (address % lineBytes);
  // With no call waiting, any of the program's threads may be writing.
  if (address + bytes > start + lineBytes || jobs.currentSlot() === jobs.serviceSlot) {
    jobs.fetch("copy", bulk.offset, address, bytes);
    return bulk.offset;
  }
  if (linesReadAt !== jobs.changeCount() || lines.length === mostLines) lines.length = 0;
  linesReadAt = jobs.changeCount();
  let line = lines.indexOf(start);
  if (line < 0) {
    line = lines.push(start) - 1;
    jobs.fetch("peek", inbox.offset + line * lineBytes, start, lineBytes);
  }
  return inbox.offset + line * lineBytes + (address - start);
}

/** The offset in `view` at which to put a number that is to be written, before the next use of this file. */
export function writable(address: number, bytes: number): number {
  checkAddress(address);
  return jobs.addWrite(address, bytes);
}

/** Copies into `to`, at its offset `at`. */
export function readInto(to: DataView, at: number, address: number, bytes: number): void {
  if (bytes > lineBytes || bytes % 4 !== 0) {
    new Uint8Array(to.buffer, to.byteOffset + at, bytes).set(readBytes(address, bytes));
    return;
  }
  // For a few bytes, this is quicker than making arrays.
  const from = readable(address, bytes);
  for (let byte = 0; byte < bytes; byte += 4) to.setInt32(at + byte, jobs.view.getInt32(from + byte));
}

/** A copy of the bytes. */
export function readBytes(address: number, length: number): Uint8Array {
  const result = new Uint8Array(length);
  for (let done = 0; done < length; done += bulk.bytes) {
    const count = Math.min(bulk.bytes, length - done);
    const from = readable(address + done, count);
    result.set(jobs.bytes.subarray(from, from + count), done);
  }
  return result;
}

export function writeBytes(address: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; done += jobs.mostJobData) {
    const piece = bytes.subarray(done, done + jobs.mostJobData);
    jobs.bytes.set(piece, writable(address + done, piece.length));
  }
}

export function writeZeros(address: number, length: number): void {
  writeBytes(address, new Uint8Array(length));
}

/** Copies within the program's memory. */
export function copyBytes(to: number, from: number, bytes: number): void {
  checkAddress(to);
  checkAddress(from);
  jobs.addCopy(to, from, bytes);
}

/** Makes the writes and copies so far now, for work that may start before the call returns. */
export function finishWrites(): void {
  jobs.runJobs();
}

/** The bytes before the first 0. */
export function terminatedBytesAt(address: number): Buffer {
  checkAddress(address);
  const pieces: Uint8Array[] = [];
  // No page is smaller than this, so no piece runs on into one that may not be mapped.
  const pageBytes = 4096;
  for (let next = address; ; next += pageBytes - (next % pageBytes)) {
    const lead = next % pageBytes;
    jobs.fetch("peek", bulk.offset, next - lead, pageBytes);
    const piece = jobs.bytes.subarray(bulk.offset + lead, bulk.offset + pageBytes);
    const end = piece.indexOf(0);
    pieces.push(piece.slice(0, end < 0 ? piece.length : end));
    if (end >= 0) return Buffer.concat(pieces);
  }
}

export function textAt(address: number): string {
  return terminatedBytesAt(address).toString();
}

/** Writes as much as fits in `room` bytes with its terminator. */
export function writeText(address: number, room: number, text: string): void {
  const bytes = new Uint8Array(Math.min(room, Buffer.byteLength(text) + 1));
  const { written } = new TextEncoder().encodeInto(text, bytes.subarray(0, -1));
  writeBytes(address, bytes.subarray(0, written + 1));
}
