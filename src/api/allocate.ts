// New buffers in device memory, in stream order.

import { checkCount } from "../base/options.js";
import type { Context } from "../runtime/context.js";
import type { Task } from "../runtime/memory/copies.js";
import type { Queue } from "../runtime/queue/queue.js";
import { noAccesses } from "../runtime/queue/resource.js";
import { currentCaller } from "../runtime/queue/waiting.js";
import { emptyCommand } from "../runtime/queue/work.js";
import { asideIfBusy, DeviceBuffer, fillTasks, queueForNew } from "./buffer.js";
import { checkElementType, type ElementType, sizeOf } from "./element-type.js";
import { Lease } from "./lease.js";
import { enqueueAll } from "./stream.js";

/** A buffer with any contents. The first work on it must have the access "initialize". */
export function newBuffer<T extends ElementType>(
  subject: string,
  context: Context,
  type: T,
  length: number,
  queue: Queue | undefined,
): DeviceBuffer<T> {
  checkElementType(`${subject}, type`, type);
  const bytes = checkCount(`${subject}, length`, length) * sizeOf(type);
  if (queue?.capture === undefined) queue?.checkRoom(1);
  const allocation = context.pool.allocate("device", bytes, queue);
  const lease = Lease.on(allocation.resource, "The buffer");
  return new DeviceBuffer({ allocation, lease }, type, allocation.address, length, true);
}

export function zeroTasks(buffer: DeviceBuffer): Task[] {
  return fillTasks(buffer.access("initialize"), Uint8Array.of(0));
}

export function allocateZeroed<T extends ElementType>(
  subject: string,
  queue: Queue,
  type: T,
  length: number,
): DeviceBuffer<T> {
  // A handler could not wait for memory that its caller's stream has yet to finish with.
  const buffer = newBuffer(subject, queue.context, type, length, currentCaller() ? asideIfBusy(queue) : queue);
  const { allocation } = buffer;
  if (queue.capture !== undefined) {
    queue.capture.add({ type: "allocation", allocation, tasks: zeroTasks(buffer) });
  } else if (!allocation.isZeroed) {
    const filler = queueForNew(allocation.resource, queue);
    enqueueAll(filler, zeroTasks(buffer));
    // Later work on the stream may reach the buffer by its address alone.
    if (filler !== queue) queue.enqueue(emptyCommand, noAccesses, { after: [filler.last] });
  }
  return buffer;
}
