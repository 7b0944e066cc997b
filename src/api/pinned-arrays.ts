// ArrayBuffers over memory that a device can reach. One keeps its memory alive, and is detached before that goes.
import { addressOf, viewMemory } from "../base/ffi.js";
import type { Context } from "../runtime/context.js";
import type { Allocation } from "../runtime/memory/allocations.js";
import type { Access, AccessMode } from "../runtime/queue/resource.js";
import { Lease } from "./lease.js";

interface Pin {
  readonly allocation: Allocation;
  readonly lease: Lease;
  readonly hostAddress: number;
}

const pins = new WeakMap<ArrayBufferLike, Pin>();

/** The access that a device makes when it uses the array directly, if it can. */
export function pinnedAccess(context: Context, array: ArrayBufferView, mode: AccessMode): Access | undefined {
  const pin = pins.get(array.buffer);
  if (pin === undefined || pin.lease.isEnded || pin.lease.context !== context || array.byteLength === 0)
    return undefined;
  const { allocation, hostAddress } = pin;
  const offset = addressOf(array) - hostAddress;
  if (offset < 0 || offset + array.byteLength > allocation.bytes) return undefined;
  return allocation.resource.access(mode, allocation.address + offset, allocation.address + offset + array.byteLength);
}

/** Notes that a user's own array has been registered as `allocation`. */
export function pinArray(array: ArrayBufferView, allocation: Allocation): Lease {
  const lease = Lease.on(allocation.resource, "The buffer");
  pins.set(array.buffer, { allocation, lease, hostAddress: addressOf(array) });
  return lease;
}

/** Takes over an allocation of pinned or managed memory, and shows it to the host. */
export function exposeMemory(allocation: Allocation): { readonly lease: Lease; readonly memory: ArrayBuffer } {
  const memory = viewMemory(allocation.address, allocation.bytes);
  const lease = new Lease(allocation.resource.context, "The buffer", releaserOf(allocation, new WeakRef(memory)));
  pins.set(memory, { allocation, lease, hostAddress: allocation.address });
  return { lease, memory };
}

function releaserOf({ resource, bytes }: Allocation, memory: WeakRef<ArrayBuffer>): () => void {
  const { context } = resource;
  const cleanup = context.own(() => detach(memory.deref()));
  return () => {
    // An ArrayBuffer that the user has transferred lives on out of reach, so its memory is not reused.
    const wasTransferred = (memory.deref()?.byteLength ?? bytes) !== bytes;
    context.cleanUpNow(cleanup);
    if (!wasTransferred) resource.release();
  };
}

/** Node 20 has no `transfer`, and `structuredClone` copies external memory. A byte stream takes what it is given. */
function detach(memory: ArrayBuffer | undefined): void {
  if (memory === undefined || memory.byteLength === 0) return;
  new ReadableStream({ type: "bytes", start: (controller) => controller.enqueue(new Uint8Array(memory)) });
}
