// Typed views of device memory.
import { bytesOf, scalarSize } from "../base/elements.js";
import { disposed, HipError, invalidValue, mismatch } from "../base/errors.js";
import { maxViewBytes } from "../base/ffi.js";
import { bytesToFill } from "../base/memory.js";
import { formatBytes } from "../base/numbers.js";
import { checkCount, checkFlag, checkOptions } from "../base/options.js";
import type { Context } from "../runtime/context.js";
import type { Allocation } from "../runtime/memory/allocations.js";
import { copyTask, denseRegion, fillCommands, type Task } from "../runtime/memory/copies.js";
import { readToHost, writeFromHost } from "../runtime/memory/transfers.js";
import type { Queue } from "../runtime/queue/queue.js";
import { overlaps } from "../runtime/queue/ranges.js";
import type { Access, AccessMode, Resource } from "../runtime/queue/resource.js";
import { waitForSuccess } from "../runtime/queue/waiting.js";
import type { Work } from "../runtime/queue/work.js";
import { Bindable, type Binding } from "./bindable.js";
import type { Device } from "./device.js";
import {
  type ArrayFor,
  alignmentOf,
  type Contents,
  carries,
  checkElementType,
  decodeElements,
  decodeHalves,
  describeCarrier,
  type ElementMark,
  type ElementType,
  type ElementValue,
  type elementMark,
  encodeElements,
  floatsFor,
  type HoldsFloats,
  isSameType,
  nameOfType,
  needsConverting,
  type OfSameType,
  sizeOf,
  type Writable,
} from "./element-type.js";
import { handleOf } from "./handles.js";
import type { Lease } from "./lease.js";
import { pinnedAccess } from "./pinned-arrays.js";
import { queuedWork, waiting } from "./promises.js";
import { anyQueueOf, enqueueAll, type OnStream, queueOf } from "./stream.js";

export interface ReadOptions<T extends ElementType> extends OnStream {
  /** A typed array of the buffer's type and length, to fill instead of a new one. Leave it alone until then. */
  readonly into?: ArrayFor<T>;
}

export interface ReadAsFloats extends OnStream {
  /** Gives the values of half-precision elements in a `Float32Array`, and not their bits. */
  readonly as: "f32";
}

export interface WriteOptions extends OnStream {
  /** Use the array itself until the promise settles, instead of taking its bytes at the call. */
  readonly borrow?: boolean;
}

/** @internal What a buffer and its views have in common. */
export interface Storage {
  readonly allocation: Allocation;
  readonly lease: Lease;
}

/** Device memory that holds `length` elements of one type. */
export class DeviceBuffer<out T extends ElementType = ElementType> extends Bindable {
  declare readonly [elementMark]?: ElementMark<T>;
  readonly type: T;
  readonly length: number;
  readonly byteLength: number;
  readonly #storage: Storage;
  readonly #binding: Binding & { kind: "memory" };
  readonly #isOwner: boolean;
  #isDisposed = false;

  /** @internal */
  constructor(storage: Storage, type: T, address: number, length: number, isOwner: boolean) {
    super();
    this.type = type;
    this.length = length;
    this.byteLength = length * sizeOf(type);
    this.#storage = storage;
    this.#isOwner = isOwner;
    const { resource } = storage.allocation;
    const end = address + this.byteLength;
    const [read, modify] = [resource.access("read", address, end), resource.access("modify", address, end)];
    this.#binding = { kind: "memory", type, address, read, modify };
  }

  /** The handle that the buffer came from. */
  get device(): Device {
    return handleOf(this.context);
  }

  /** Where the first element is on the device. Once that is known, the garbage collector leaves the memory alone. */
  get address(): bigint {
    const { address } = this.binding();
    this.#storage.lease.keepFromCollector();
    this.allocation.resource.isExposed = true;
    return BigInt(address);
  }

  /** The contents after the work queued so far. Rejects if a failure has poisoned any of them. */
  read(this: HoldsFloats, options: ReadAsFloats): Promise<Contents<"f32">>;
  read(options?: OnStream & { readonly into?: undefined; readonly as?: undefined }): Promise<Contents<T>>;
  read<Into extends ArrayFor<T>>(options: OnStream & { readonly into: Into }): Promise<Into>;
  read(options?: ReadOptions<T>): Promise<Contents<T> | ArrayFor<T>>;
  read(options?: ReadOptions<T> & Partial<ReadAsFloats>): Promise<unknown> {
    return waiting(this.context, () => this.#read(options));
  }

  /** Replaces all the elements. Resolves when they are on the device, which later work need not wait for. */
  write(data: Writable<T>, options?: WriteOptions): Promise<void> {
    const subject = "buffer.write()";
    return queuedWork(this.context, subject, () =>
      this.writeBytes(subject, encodeElements(subject, this.type, data), "overwrite", options),
    );
  }

  /** Queues work that sets every element. */
  fill(value: ElementValue<T>, options?: OnStream): void {
    const subject = "buffer.fill()";
    checkOptions(subject, options, ["stream"]);
    enqueueAll(queueOf(subject, this.context, options?.stream), this.fillTasks(subject, value));
  }

  /** Queues a copy to a buffer of the same type and length, on any device. The stream may be of any device too. */
  copyTo<U extends ElementType>(
    this: DeviceBuffer<U>,
    target: NoInfer<DeviceBuffer<U> & OfSameType<U>>,
    options?: OnStream,
  ): void {
    const subject = "buffer.copyTo()";
    checkOptions(subject, options, ["stream"]);
    const queue = anyQueueOf(subject, this.context, options?.stream);
    enqueueAll(queue, this.copyTasks(subject, queue.context, target));
  }

  /** A view of the elements from `begin` up to `end`. Disposing it leaves the memory alone. */
  subarray(begin = 0, end: number = this.length): DeviceBuffer<T> {
    checkCount("buffer.subarray(), end", end, this.length);
    checkCount("buffer.subarray(), begin", begin, end);
    const address = this.binding().address + begin * sizeOf(this.type);
    return new DeviceBuffer(this.#storage, this.type, address, end - begin, false);
  }

  /** A view of the same bytes as another type. */
  view<U extends ElementType>(type: U): DeviceBuffer<U> {
    const subject = "buffer.view()";
    checkElementType(subject, type);
    const { address } = this.binding();
    const [size, alignment] = [sizeOf(type), alignmentOf(type)];
    if (this.byteLength % size !== 0) {
      throw mismatch(subject, `a multiple of ${size} bytes for ${nameOfType(type)}`, `${this.byteLength} bytes`);
    }
    if (address % alignment !== 0) {
      throw mismatch(subject, `memory aligned to ${alignment} bytes`, `a start ${address % alignment} past that`);
    }
    return new DeviceBuffer(this.#storage, type, address, this.byteLength / size, false);
  }

  /** The memory is reused once queued work and graphs have finished with it. Views end with the buffer. */
  dispose(): void {
    this.#isDisposed = true;
    if (this.#isOwner) this.#storage.lease.end();
  }

  /** @internal */
  get context(): Context {
    return this.#storage.lease.context;
  }

  /** @internal */
  get allocation(): Allocation {
    return this.#storage.allocation;
  }

  /** @internal */
  binding(): Binding & { kind: "memory" } {
    if (this.#isDisposed) throw disposed("The buffer");
    this.#storage.lease.check();
    return this.#binding;
  }

  /** @internal */
  access(mode: AccessMode): Access {
    const { read } = this.binding();
    return mode === "read" ? read : read.resource.access(mode, read.start, read.end);
  }

  /** @internal Returns the work, if there is any to wait for. */
  writeBytes(subject: string, bytes: Uint8Array, mode: AccessMode, options?: WriteOptions): Work | undefined {
    checkOptions(subject, options, ["stream", "borrow"]);
    const target = this.access(mode);
    const named = queueOf(subject, this.context, options?.stream);
    const queue = mode === "initialize" ? queueForNew(target.resource, named) : named;
    const borrow = checkFlag(`${subject}, borrow`, options?.borrow, false);
    this.#checkLength(subject, bytes.length / sizeOf(this.type));
    // A captured write settles at once, so it cannot go on using the array.
    const pinned = borrow && queue.capture === undefined ? pinnedAccess(this.context, bytes, "read") : undefined;
    return pinned ? queueCopy(subject, queue, target, pinned) : writeFromHost(queue, target, bytes, borrow);
  }

  /** @internal */
  fillTasks(subject: string, value: unknown): Task[] {
    return fillTasks(this.access("overwrite"), encodeElements(subject, this.type, [value]));
  }

  /** @internal The copy, for a queue of `context`. */
  copyTasks(subject: string, context: Context, target: unknown): Task[] {
    if (!(target instanceof DeviceBuffer)) throw invalidValue(subject, "a DeviceBuffer", target);
    if (!isSameType(this.type, target.type)) {
      throw mismatch(subject, `a buffer of ${nameOfType(this.type)}`, `one of ${nameOfType(target.type)}`);
    }
    this.#checkLength(subject, target.length);
    return copyTasks(subject, context, target.access("overwrite"), this.access("read"));
  }

  async #read(options: (ReadOptions<T> & Partial<ReadAsFloats>) | undefined): Promise<unknown> {
    const subject = "buffer.read()";
    checkOptions(subject, options, ["stream", "into", "as"]);
    const source = this.access("read");
    const queue = queueOf(subject, this.context, options?.stream);
    if (options?.as !== undefined && options.into !== undefined) throw mismatch(subject, "`as` or `into`", "both");
    if (options?.as !== undefined) checkFitsArray(subject, this.length * scalarSize("f32"));
    const into: unknown =
      options?.into === undefined ? floatsFor(subject, this.type, options?.as, this.length) : options.into;
    if (into === undefined || needsConverting(into, this.type)) {
      if (into !== undefined) this.#checkLength(`${subject}, into`, into.length);
      const bytes = newBytes(subject, this.byteLength);
      await readToHost(queue, source, bytes);
      return into === undefined ? decodeElements(this.type, bytes) : decodeHalves(subject, this.type, bytes, into);
    }
    if (!carries(into, this.type)) throw invalidValue(`${subject}, into`, describeCarrier(this.type), into);
    this.#checkLength(`${subject}, into`, into.length);
    queue.checkCanWait("read()");
    const pinned = pinnedAccess(this.context, into, "overwrite");
    if (pinned) await waitForSuccess(queueCopy(subject, queue, pinned, source)!, subject);
    else await readToHost(queue, source, bytesOf(into));
    return into;
  }

  #checkLength(subject: string, length: number): void {
    if (length === this.length) return;
    throw mismatch(subject, `${this.length} elements, as the buffer has (subarray() gives a part)`, `${length}`);
  }
}

/**
 * @internal
 * Where the program has named no stream, a new buffer does not get its contents behind a busy default stream, or every
 * other stream and every handler that used the buffer would have to wait for that.
 */
export function asideIfBusy(queue: Queue): Queue {
  const { context } = queue;
  const isBusy = queue.capture === undefined && queue.last?.done === false;
  return queue === context.defaultQueue && isBusy ? context.setupQueue : queue;
}

/** @internal The queue on which a new buffer gets its contents: nothing may hold up the one that stands aside. */
export function queueForNew(resource: Resource, queue: Queue): Queue {
  const aside = asideIfBusy(queue);
  return resource.uses.every(({ user }) => user.done || user.queue === aside) ? aside : queue;
}

/** @internal */
export function fillTasks(target: Access, element: Uint8Array): Task[] {
  const size = { widthBytes: target.end - target.start, height: 1, depth: 1 };
  if (size.widthBytes === 0) return [];
  return fillCommands(denseRegion(target.start, size), size, element).map((command) => ({
    command,
    accesses: [target],
  }));
}

function copyTasks(subject: string, context: Context, to: Access, from: Access): Task[] {
  if (to.resource === from.resource && overlaps(to, from)) {
    throw mismatch(subject, "a source and a target that do not overlap", "two views of the same elements");
  }
  return from.start === from.end ? [] : [copyTask(context, to, from)];
}

function queueCopy(subject: string, queue: Queue, to: Access, from: Access): Work | undefined {
  enqueueAll(queue, copyTasks(subject, queue.context, to, from));
  return queue.justQueued;
}

/** @internal */
export function checkFitsArray(subject: string, bytes: number): void {
  if (bytes <= maxViewBytes) return;
  const [expected, given] = ["less than 4 GiB in one array", formatBytes(bytes)];
  const message = `${subject}: expected ${expected}, but got ${given}; work in parts, with subarray()`;
  throw new HipError("hipErrorInvalidValue", "limit", message, { expected, given });
}

function newBytes(subject: string, bytes: number): Uint8Array {
  checkFitsArray(subject, bytes);
  return bytesToFill(bytes);
}
