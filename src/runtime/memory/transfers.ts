// Copies between typed arrays and device memory. A device never touches the array itself, which may be detached.
import { performance } from "node:perf_hooks";
import { copyMemoryTogether } from "../../base/copy-threads.js";
import { HipError } from "../../base/errors.js";
import { addressOf } from "../../base/ffi.js";
import { bytesToFill, copyMemory } from "../../base/memory.js";
import type { Context } from "../context.js";
import type { Queue } from "../queue/queue.js";
import type { Access } from "../queue/resource.js";
import { waitForSuccess } from "../queue/waiting.js";
import type { Work } from "../queue/work.js";
import { type Allocation, accessTo } from "./allocations.js";
import { placeOf, stagedCopy } from "./staging.js";

/** A large write that takes its bytes at the call goes through pinned blocks of this size. */
const blockBytes = 16 * 2 ** 20;
/** Even a slow bus moves a block in this time. */
const blockMilliseconds = 2;
/** For each GPU, the copies from its last two blocks. So all large writes together pin no more than two. */
const recentBlockCopies = new WeakMap<Context, Work[]>();

/** Up to this size a copy takes one pinned block, and does not hold its queue. */
function maxOnePieceBytes(context: Context): number {
  return context.backend.isHost ? 256 * 1024 : 8 * 2 ** 20;
}

/** Whether the host can do the access itself, now, without anyone being able to tell. */
function canBypass(queue: Queue, { resource }: Access): boolean {
  if (!queue.context.backend.isHost || queue.capture !== undefined || queue.context.tracer !== undefined) return false;
  if (queue.context.backend.checker !== undefined) return false;
  queue.checkRoom(0);
  return queue.isIdle() && resource.poison === undefined && resource.uses.every((use) => use.user.done);
}

/**
 * Queues a copy of `data` to `target.start`, and unless it is borrowed, takes its bytes. Returns the work, if there is
 * any to wait for.
 */
export function writeFromHost(queue: Queue, target: Access, data: Uint8Array, borrow: boolean): Work | undefined {
  const { context } = queue;
  const bytes = data.length;
  const isSmall = bytes <= maxOnePieceBytes(context);
  if (bytes === 0) return undefined;
  if ((isSmall || !borrow) && canBypass(queue, target)) {
    copyMemory(target.start, addressOf(data), bytes);
    return undefined;
  }

  const to = placeOf(target);
  const isCapturing = queue.capture !== undefined;
  if (to.context !== undefined && (isSmall || isCapturing)) {
    writeThrough(context.pool.allocate("host", bytes), queue, target, data);
  } else if (borrow && !isCapturing) {
    writeInPieces(queue, target, data);
  } else {
    const sent = to.context !== undefined && !context.backend.isHost ? writeWhileGpuKeepsUp(queue, target, data) : 0;
    if (sent < bytes) writeInPieces(queue, partOf(target, sent), copyOf(data.subarray(sent)));
  }
  return queue.justQueued;
}

/** Takes the bytes into pinned memory, which is released, and queues the copy from there. */
function writeThrough(staging: Allocation, queue: Queue, target: Access, data: Uint8Array): void {
  const bytes = data.length;
  try {
    copyMemoryTogether(staging.address, addressOf(data), bytes);
    const command = { kind: "copy", to: target.start, from: staging.address, bytes } as const;
    queue.enqueue(command, [accessTo(staging, "read"), target]);
  } finally {
    staging.resource.release();
  }
}

/** Queues a copy that reads the array only when its turn comes. */
function writeInPieces(queue: Queue, target: Access, source: Uint8Array): void {
  const [to, from] = [placeOf(target), { context: undefined, address: addressOf(source) }];
  const bytes = source.length;
  const run = (): Promise<void> => stagedCopy(to, from, bytes, () => checkAttached(source));
  queue.enqueue({ kind: "host", name: "write", run }, [target]);
}

/**
 * Takes the array through two pinned blocks in turn, so that the host copies each byte once. It stops if the GPU falls
 * behind, as it does when other work is ahead, or if no memory can be pinned. Returns how many bytes it has queued.
 */
function writeWhileGpuKeepsUp(queue: Queue, target: Access, data: Uint8Array): number {
  const { context } = queue;
  const bytes = data.length;
  const recent = recentBlockCopies.get(context) ?? [];
  recentBlockCopies.set(context, recent);
  queue.checkRoom(Math.ceil(bytes / blockBytes));
  for (let sent = 0; sent < bytes; sent += blockBytes) {
    const staging = recent.length < 2 || endsSoon(recent[0]!) ? tryToPinBlock(context) : undefined;
    if (staging === undefined) return sent;
    const end = Math.min(sent + blockBytes, bytes);
    writeThrough(staging, queue, partOf(target, sent, end), data.subarray(sent, end));
    if (recent.push(queue.last!) > 2) recent.shift();
  }
  return bytes;
}

/** The wait is bounded, since the work may be behind a kernel that is waiting for the event loop. */
function endsSoon(work: Work): boolean {
  const deadline = performance.now() + blockMilliseconds;
  while (!work.done && work.ticket >= 0 && performance.now() < deadline) work.queue.progress();
  return work.done;
}

function tryToPinBlock(context: Context): Allocation | undefined {
  try {
    return context.pool.allocate("host", blockBytes);
  } catch (error) {
    if (error instanceof HipError && error.kind === "memory") return undefined;
    throw error;
  }
}

function partOf({ resource, mode, start, end }: Access, from: number, to = end - start): Access {
  return resource.access(mode, start + from, start + to);
}

function copyOf(data: Uint8Array): Uint8Array {
  const copy = bytesToFill(data.length);
  copyMemoryTogether(addressOf(copy), addressOf(data), data.length);
  return copy;
}

/** Queues a copy from `source.start` into `into`, at the call. */
export async function readToHost(queue: Queue, source: Access, into: Uint8Array): Promise<void> {
  const { context } = queue;
  const bytes = into.length;
  queue.checkCanWait("read()");
  if (bytes === 0) return;

  const from = placeOf(source);
  if (from.context === undefined || bytes > maxOnePieceBytes(context)) {
    const to = { context: undefined, address: addressOf(into) };
    let isWanted = true;
    const run = (): unknown => isWanted && stagedCopy(to, from, bytes, () => checkAttached(into));
    queue.enqueue({ kind: "host", name: "read", run }, [source]);
    return waitForSuccess(queue.last!, "read()").finally(() => {
      isWanted = false;
    });
  }
  if (canBypass(queue, source)) return copyMemory(addressOf(into), source.start, bytes);

  const staging = context.pool.allocate("host", bytes);
  try {
    const command = { kind: "copy", to: staging.address, from: source.start, bytes } as const;
    queue.enqueue(command, [source, accessTo(staging, "overwrite")]);
    const work = queue.last!;
    // As part of retiring, since a disposal that waits for the same work frees the pinned block.
    work.onSuccess = () => {
      checkAttached(into);
      copyMemoryTogether(addressOf(into), staging.address, bytes);
    };
    await waitForSuccess(work, "read()").finally(() => {
      work.onSuccess = undefined;
    });
  } finally {
    staging.resource.release();
  }
}

function checkAttached(array: Uint8Array): void {
  if (array.length > 0) return;
  throw new HipError("hipErrorInvalidValue", "argument", "An array was detached or shrunk while a copy was using it");
}
