// New buffers in device memory, in stream order.
import { DeviceBuffer, fillTasks, queueForNew } from "./buffer.js";
import type { Context } from "./core/context.js";
import type { Task } from "./core/copies.js";
import type { Queue } from "./core/queue.js";
import { checkElementType, type ElementType, sizeOf } from "./element-type.js";
import { Lease } from "./lease.js";
import { checkCount } from "./options.js";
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
  const buffer = newBuffer(subject, queue.context, type, length, queue);
  const tasks = zeroTasks(buffer);
  if (queue.capture !== undefined) queue.capture.add({ type: "allocation", allocation: buffer.allocation, tasks });
  else enqueueAll(queueForNew(buffer.allocation.resource, queue), tasks);
  return buffer;
}
