// The commands for copies and fills of device memory, on one device or between two.
import type { ArrayRegion, CopyRegionCommand, LinearRegion } from "../../backends/commands.js";
import { bytesOf } from "../../base/elements.js";
import type { Context } from "../context.js";
import type { Access } from "../queue/resource.js";
import type { TaskCommand } from "../queue/work.js";
import { type Allocation, accessTo } from "./allocations.js";
import { placeOf, runDirectly, stagedCopy } from "./staging.js";

/** A command with what it touches: ready to be queued, or to be a node of a graph. */
export interface Task {
  readonly command: TaskCommand;
  readonly accesses: readonly Access[];
}

export interface BoxSize {
  readonly widthBytes: number;
  readonly height: number;
  readonly depth: number;
}

/** One end of a copy of a box. */
export interface Box {
  readonly region: LinearRegion | ArrayRegion;
  readonly access: Access;
}

function reaches(engine: Context, memory: Context): boolean {
  const isOnePool = engine.backend.isHost && engine.backend.enablePeerAccess(memory.backend);
  return engine === memory || isOnePool || engine.peers.has(memory);
}

/** A copy for a queue of `context`. The source's device does the work, whichever device the queue is of. */
export function copyTask(context: Context, to: Access, from: Access): Task {
  const [target, source] = [to.resource.context, from.resource.context];
  const command = { kind: "copy", to: to.start, from: from.start, bytes: from.end - from.start } as const;
  const accesses = [from, to];
  const [toPlace, fromPlace] = [placeOf(to), placeOf(from)];
  if (toPlace.context === undefined && fromPlace.context === undefined) {
    const run = (): Promise<void> => stagedCopy(toPlace, fromPlace, command.bytes);
    return { command: { kind: "host", name: "copy on the host", run }, accesses };
  }
  if (context === source && reaches(source, target)) return { command, accesses };
  const run = (): Promise<void> =>
    reaches(source, target) ? runDirectly(source, command) : stagedCopy(toPlace, fromPlace, command.bytes);
  return { command: { kind: "host", name: "copy between devices", run }, accesses };
}

/** As `copyTask`, for a box that is not empty. */
export function copyBoxTask(context: Context, to: Box, from: Box, size: BoxSize): Task {
  const [target, source] = [to.access.resource.context, from.access.resource.context];
  const accesses = [from.access, to.access];
  if (context === source && source === target) return { command: regionCopy(to.region, from.region, size), accesses };

  const run = async (): Promise<void> => {
    const bytes = size.widthBytes * size.height * size.depth;
    const gathered = source.pool.allocate("device", bytes);
    let arrived: Allocation | undefined;
    try {
      arrived = target.pool.allocate("device", bytes);
      await runDirectly(source, regionCopy(denseRegion(gathered.address, size), from.region, size));
      await stagedCopy(placeOf(accessTo(arrived, "overwrite")), placeOf(accessTo(gathered, "read")), bytes);
      await runDirectly(target, regionCopy(to.region, denseRegion(arrived.address, size), size));
    } finally {
      gathered.resource.release();
      arrived?.resource.release();
    }
  };
  return { command: { kind: "host", name: "copy between devices", run }, accesses };
}

function regionCopy(to: Box["region"], from: Box["region"], { widthBytes, height, depth }: BoxSize): CopyRegionCommand {
  return { kind: "copyRegion", to, from, widthBytes, height, depth };
}

export function denseRegion(address: number, size: BoxSize): LinearRegion {
  return { address, pitch: size.widthBytes, slicePitch: size.widthBytes * size.height };
}

/** The commands, in order, that repeat `element` over a box of linear memory that is not empty. */
export function fillCommands(region: LinearRegion, size: BoxSize, element: Uint8Array): TaskCommand[] {
  const { address, pitch, slicePitch } = region;
  const isOneSlab = size.depth === 1 || slicePitch === pitch * size.height;
  const rows = isOneSlab ? size.height * size.depth : size.height;
  const slabs = Array.from({ length: isOneSlab ? 1 : size.depth }, (_, z) => address + z * slicePitch);

  const patternBytes = ([4, 2, 1] as const).find(
    (width) => [address, pitch, slicePitch, size.widthBytes].every((n) => n % width === 0) && repeats(element, width),
  );
  if (patternBytes !== undefined) {
    const pattern = patternOf(element, 0, patternBytes);
    const count = size.widthBytes / patternBytes;
    return slabs.map((to) => ({ kind: "fill", to, pattern, patternBytes, count, rows, pitch }));
  }
  return slabs.flatMap((to) => fillByDoubling(to, pitch, size.widthBytes, rows, element));
}

/** Writes the first element of each row piece by piece, and then copies what is there to twice its width. */
function fillByDoubling(
  to: number,
  pitch: number,
  widthBytes: number,
  rows: number,
  element: Uint8Array,
): TaskCommand[] {
  const patternBytes = [to, pitch, element.length].every((n) => n % 4 === 0) ? 4 : 1;
  const commands: TaskCommand[] = [];
  for (let offset = 0; offset < element.length; offset += patternBytes) {
    const pattern = patternOf(element, offset, patternBytes);
    commands.push({ kind: "fill", to: to + offset, pattern, patternBytes, count: 1, rows, pitch });
  }
  for (let filled = element.length; filled < widthBytes; filled *= 2) {
    const bytes = Math.min(filled, widthBytes - filled);
    const from = { address: to, pitch, slicePitch: pitch * rows };
    const size = { widthBytes: bytes, height: rows, depth: 1 };
    const rest = { ...from, address: to + filled };
    commands.push(rows === 1 ? { kind: "copy", to: rest.address, from: to, bytes } : regionCopy(rest, from, size));
  }
  return commands;
}

/** Whether an endless run of `element` has this period. */
function repeats(element: Uint8Array, period: number): boolean {
  return element.every((byte, index) => byte === element[(index + period) % element.length]);
}

function patternOf(element: Uint8Array, offset: number, width: number): number {
  const word = new Uint32Array(1);
  for (let index = 0; index < width; index++) bytesOf(word)[index] = element[(offset + index) % element.length]!;
  return word[0]!;
}
