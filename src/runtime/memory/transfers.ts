// Copies between typed arrays and device memory. A device never touches the array itself, which may be detached.
import { HipError } from "../../base/errors.js";
import { addressOf } from "../../base/ffi.js";
import { copyMemory } from "../../base/memory.js";
import type { Context } from "../context.js";
import type { Queue } from "../queue/queue.js";
import type { Access } from "../queue/resource.js";
import { waitForSuccess } from "../queue/waiting.js";
import type { Work } from "../queue/work.js";
import { accessTo } from "./allocations.js";
import { placeOf, stagedCopy } from "./staging.js";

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
  if (to.context !== undefined && (isSmall || queue.capture !== undefined)) {
    const staging = context.pool.allocate("host", bytes);
    try {
      copyMemory(staging.address, addressOf(data), bytes);
      const command = { kind: "copy", to: target.start, from: staging.address, bytes } as const;
      queue.enqueue(command, [accessTo(staging, "read"), target]);
    } finally {
      staging.resource.release();
    }
  } else {
    const source = borrow && queue.capture === undefined ? data : data.slice();
    const from = { context: undefined, address: addressOf(source) };
    const run = (): Promise<void> => stagedCopy(to, from, bytes, () => checkAttached(source));
    queue.enqueue({ kind: "host", name: "write", run }, [target]);
  }
  return queue.justQueued;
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
      copyMemory(addressOf(into), staging.address, bytes);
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
