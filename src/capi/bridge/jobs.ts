// Writes the jobs by which the server acts in its program's process, and has them run.
//
// Jobs wait in a slot, in order, until `runJobs` or until the slot's call is answered. While a call is being served
// they go to its thread, which is waiting anyway. At any other time they go to the service thread.
import { readAddress, viewMemory, writeAddress } from "../../base/ffi.js";
import { jobBytes, jobFields, jobKinds, slotBytes, slotCount, slotFields, slotsOffset } from "./layout.js";
import type { NativeServer } from "./native.js";

export const serviceSlot = 0;
/** The most data that one job can carry. */
export const mostJobData = jobBytes - 128;

/** The address of the shared memory, and a view of its header and the slots in use. A process serves one program at most. */
export let base = 0;
export let view = new DataView(new ArrayBuffer(0));
export let bytes = new Uint8Array(0);
export let viewBytes = 0;

let native: NativeServer;
let slot = serviceSlot;
let slotOffset = slotsOffset;
let changes = 0;

export function openSharedMemory(address: number, server: NativeServer): void {
  base = address;
  widenView(offsetOfSlot(1));
  native = server;
}

/** V8 counts a view as memory in use, and would collect garbage at once for one of all the slots. */
export function widenView(offset: number): void {
  viewBytes = Math.min(2 * (offset + slotBytes), offsetOfSlot(slotCount));
  view = new DataView(viewMemory(base, viewBytes));
  bytes = new Uint8Array(view.buffer);
}

export function offsetOfSlot(index: number): number {
  return slotsOffset + index * slotBytes;
}

export function currentSlot(): number {
  return slot;
}

/** Grows whenever the program's memory may have changed for the call that is being served. */
export function changeCount(): number {
  return changes;
}

/** Sends later jobs to this slot's thread. Those that wait for the service thread are run first, to keep their order. */
export function useSlot(index: number): void {
  if (slot === serviceSlot) runJobs();
  slot = index;
  slotOffset = offsetOfSlot(index);
  changes++;
}

export function runJobs(): void {
  if (view.getUint32(slotOffset + slotFields.jobBytes, true) > 0) native.runJobs(slot);
}

/** Returns the offset of the job's first word. `room` is for its words and its data. */
function addJob(kind: number, room: number): number {
  const size = jobFields.words + ((room + 7) & -8);
  if (view.getUint32(slotOffset + slotFields.jobBytes, true) + size > jobBytes) runJobs();
  const used = view.getUint32(slotOffset + slotFields.jobBytes, true);
  if (used === 0 && slot === serviceSlot) queueMicrotask(runJobs);
  const job = slotOffset + slotFields.jobs + used;
  view.setUint32(slotOffset + slotFields.jobBytes, used + size, true);
  view.setUint32(job + jobFields.kind, kind, true);
  view.setUint32(job + jobFields.bytes, size, true);
  return job + jobFields.words;
}

function addTransfer(kind: number, to: number, from: number, count: number, dataBytes = 0): number {
  const words = addJob(kind, 24 + dataBytes);
  writeAddress(view, words, to);
  writeAddress(view, words + 8, dataBytes > 0 ? base + words + 24 : from);
  writeAddress(view, words + 16, count);
  return words + 24;
}

export function addCopy(to: number, from: number, count: number): void {
  changes++;
  addTransfer(jobKinds.copy, to, from, count);
}

/** Returns the offset in `view` at which to put the bytes, before any other job is added. */
export function addWrite(to: number, count: number): number {
  changes++;
  return addTransfer(jobKinds.copy, to, 0, count, count);
}

/** Copies from the program to an offset in `view`, now. A peek is of whole words, and sanitizers do not judge it. */
export function fetch(kind: "copy" | "peek", offset: number, from: number, count: number): void {
  addTransfer(jobKinds[kind], base + offset, from, count);
  runJobs();
}

/** A call of the function at `address`, with up to eight whole numbers. */
export function addCall(address: number, values: readonly number[]): void {
  changes++;
  const words = addJob(jobKinds.call, 72);
  writeAddress(view, words, address);
  for (const [index, value] of values.entries()) {
    if (value < 0) view.setBigInt64(words + 8 + 8 * index, BigInt(value), true);
    else writeAddress(view, words + 8 + 8 * index, value);
  }
}

/** Runs the jobs, and gives the result of the last call among them, cut to the width of its C type. */
export function resultOfCall(type: string): number {
  runJobs();
  const at = slotOffset + slotFields.jobResult;
  if (type === "bool") return view.getUint8(at);
  if (type === "int" || type === "uint32_t" || view.getInt32(at + 4, true) === -1) return view.getInt32(at, true);
  return readAddress(view, at);
}

export function errnoOfCall(): number {
  return view.getInt32(slotOffset + slotFields.jobError, true);
}
