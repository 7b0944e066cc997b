// Moves bytes between places that no single engine reaches: in pieces, through pinned memory, off the event loop.
import type { NodeCommand } from "../../backends/commands.js";
import { copyMemoryAsync } from "../../base/copy-threads.js";
import { hugePageBytes } from "../../base/memory.js";
import type { Context } from "../context.js";
import { type Access, noAccesses } from "../queue/resource.js";
import type { Allocation } from "./allocations.js";

/** An address on a device, or with no context, in ordinary host memory. */
export interface Place {
  readonly context: Context | undefined;
  readonly address: number;
}

/** Where an access begins. A GPU's pinned memory counts as the host's: drivers block to copy from there to there. */
export function placeOf({ resource, start }: Access): Place {
  const { context } = resource;
  const allocation = context.backend.isHost ? undefined : context.allocations.find(start);
  const isManagedOnHost = allocation?.kind === "managed" && context.backend.traits?.pinsManagedMemory === true;
  if (allocation?.kind !== "host" && allocation?.kind !== "registered" && !isManagedOnHost)
    return { context, address: start };
  return { context: undefined, address: start - allocation.address + (allocation.hostAddress ?? allocation.address) };
}

/** Pieces end where the target's huge pages do, so that no two threads fault the same page in. */
const pieceBytes = hugePageBytes;
/** More than there are threads, so that some pieces cross the bus while others are being copied on the host. */
const piecesInFlight = 24;

/** Runs a command at once, whatever the device's streams are waiting for. */
export async function runDirectly(context: Context, command: NodeCommand): Promise<void> {
  const queue = context.transferQueue;
  queue.enqueue(command, noAccesses);
  const work = queue.last!;
  await work.settled();
  if (work.failure !== undefined) throw work.failure.report();
}

/** `check` is called before each piece, and stops the copy by throwing. Nothing is in flight once this settles. */
export async function stagedCopy(to: Place, from: Place, bytes: number, check?: () => void): Promise<void> {
  let next = 0;
  const copyPieces = async (): Promise<void> => {
    let download: Allocation | undefined;
    let upload: Allocation | undefined;
    try {
      download = stagingFor(from);
      upload = stagingFor(to);
      while (next < bytes) {
        const offset = next;
        const length = Math.min(pieceBytes - ((to.address + offset) % pieceBytes), bytes - offset);
        next += length;
        const [source, target] = [from.address + offset, to.address + offset];
        if (download)
          await runDirectly(from.context!, { kind: "copy", to: download.address, from: source, bytes: length });
        check?.();
        await copyMemoryAsync(upload?.address ?? target, download?.address ?? source, length);
        if (upload) await runDirectly(to.context!, { kind: "copy", to: target, from: upload.address, bytes: length });
      }
    } finally {
      next = bytes;
      download?.resource.release();
      upload?.resource.release();
    }
  };
  const lanes = Math.min(piecesInFlight, Math.ceil(bytes / pieceBytes));
  for (const outcome of await Promise.allSettled(Array.from({ length: lanes }, copyPieces))) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
}

function stagingFor({ context }: Place): Allocation | undefined {
  const isInReach = context === undefined || (context.backend.isHost && context.backend.checker === undefined);
  return isInReach ? undefined : context.pool.allocate("host", pieceBytes);
}
