// Boxes of elements whose rows lie apart: pitched allocations, their sub-regions, and the copies between boxes.
import type { LinearRegion } from "../backends/commands.js";
import { invalidValue, mismatch } from "../base/errors.js";
import { bytesToFill } from "../base/memory.js";
import { type Dim3, roundUp, volume } from "../base/numbers.js";
import { checkCount, checkDimensions, checkOptions, type Dimensions } from "../base/options.js";
import type { Context } from "../runtime/context.js";
import { type Box, type BoxSize, copyBoxTask, denseRegion, fillCommands, type Task } from "../runtime/memory/copies.js";
import { readToHost } from "../runtime/memory/transfers.js";
import type { Queue } from "../runtime/queue/queue.js";
import type { Rows } from "../runtime/queue/ranges.js";
import type { Access, AccessMode } from "../runtime/queue/resource.js";
import { allocateZeroed, newBuffer } from "./allocate.js";
import { Bindable, type Binding } from "./bindable.js";
import { checkFitsArray, DeviceBuffer, type ReadAsFloats, type WriteOptions } from "./buffer.js";
import type { Device } from "./device.js";
import {
  type Contents,
  checkElementType,
  decodeElements,
  decodeHalves,
  type ElementMark,
  type ElementType,
  type ElementValue,
  type elementMark,
  encodeElements,
  floatsFor,
  type HoldsFloats,
  isSameType,
  nameOfType,
  type OfSameType,
  sizeOf,
  type Writable,
} from "./element-type.js";
import { handleOf } from "./handles.js";
import { queuedWork, waiting } from "./promises.js";
import { anyQueueOf, enqueueAll, type OnStream, queueOf } from "./stream.js";

/** Suits textures, and keeps a warp's accesses aligned, on every device. */
const pitchAlignment = 512;

/** The other end of a region's copy. */
type Counterpart<T extends ElementType> = (DeviceRegion<T> | DeviceBuffer<T>) & OfSameType<T>;

/** A box of elements, `size` wide, high and deep, that can be read, written and copied as a whole. */
export abstract class DeviceRegion<out T extends ElementType = ElementType> extends Bindable {
  declare readonly [elementMark]?: ElementMark<T>;
  abstract readonly type: T;
  /** In elements, rows and slices. */
  abstract readonly size: Dim3;
  /** @internal */
  abstract readonly context: Context;
  /** @internal Throws if the memory has been disposed. `mode` is "read" or "overwrite". */
  abstract box(mode: AccessMode): Box;

  /** The handle that the memory came from. */
  get device(): Device {
    return handleOf(this.context);
  }

  /** The elements, row after row with no gaps. */
  read(this: HoldsFloats, options: ReadAsFloats): Promise<Contents<"f32">>;
  read(options?: OnStream & { readonly as?: undefined }): Promise<Contents<T>>;
  read(options?: Partial<ReadAsFloats>): Promise<unknown> {
    return waiting(this.context, () => this.#read(options));
  }

  /** Replaces the elements from data that has no gaps. */
  write(data: Writable<T>, options?: WriteOptions): Promise<void> {
    const subject = "region.write()";
    return queuedWork(this.context, subject, () => {
      const queue = queueOf(subject, this.context, options?.stream);
      const bytes = encodeElements(subject, this.type, data);
      const target = this.box("overwrite");
      return this.#withDense(subject, queue, (dense) => {
        dense.writeBytes(subject, bytes, "initialize", options);
        enqueueAll(queue, this.#boxTasks(this.context, target, denseBox(dense, this.boxSize, "read")));
        return bytes.length > 0 ? queue.justQueued : undefined;
      });
    });
  }

  /** Queues a copy to a region of the same type and size, or to a buffer of as many elements, on any device. */
  copyTo<U extends ElementType>(this: DeviceRegion<U>, target: NoInfer<Counterpart<U>>, options?: OnStream): void {
    const subject = "region.copyTo()";
    checkOptions(subject, options, ["stream"]);
    const queue = anyQueueOf(subject, this.context, options?.stream);
    enqueueAll(queue, this.copyTasks(subject, queue.context, target));
  }

  /** Queues a copy from a region of the same type and size, or from a buffer of as many elements, on any device. */
  copyFrom<U extends ElementType>(this: DeviceRegion<U>, source: NoInfer<Counterpart<U>>, options?: OnStream): void {
    this.asRegion("region.copyFrom()", source).copyTo(this, options);
  }

  /** @internal */
  get boxSize(): BoxSize {
    return { widthBytes: this.size[0] * sizeOf(this.type), height: this.size[1], depth: this.size[2] };
  }

  /** @internal */
  copyTasks(subject: string, context: Context, target: unknown): Task[] {
    const [to, from] = [this.asRegion(subject, target).box("overwrite"), this.box("read")];
    if (to.access.resource === from.access.resource && boxesOverlap(to.region, from.region, this.boxSize)) {
      throw mismatch(subject, "a source and a target that do not overlap", "regions that share elements");
    }
    return this.#boxTasks(context, to, from);
  }

  /** @internal The other end of a copy, checked to have this region's type and size. */
  asRegion(subject: string, other: unknown): DeviceRegion<T> {
    if (!(other instanceof DeviceRegion || other instanceof DeviceBuffer)) {
      throw invalidValue(subject, "a region or a DeviceBuffer", other);
    }
    if (!isSameType(this.type, other.type)) throw mismatch(subject, nameOfType(this.type), nameOfType(other.type));
    const given = other instanceof DeviceBuffer ? `${other.length} elements` : `the size [${other.size}]`;
    const expected = other instanceof DeviceBuffer ? `${volume(this.size)} elements` : `the size [${this.size}]`;
    if (given !== expected) throw mismatch(subject, expected, given);
    if (other instanceof DeviceRegion) return other;
    const { pitch, slicePitch } = denseRegion(0, this.boxSize);
    return new PitchedBuffer<T>(other, this.size, pitch, slicePitch, pitch);
  }

  async #read(options: Partial<ReadAsFloats> | undefined): Promise<unknown> {
    const subject = "region.read()";
    checkOptions(subject, options, ["stream", "as"]);
    const queue = queueOf(subject, this.context, options?.stream);
    queue.checkCanWait(subject);
    const source = this.box("read");
    checkFitsArray(subject, volume(this.size) * sizeOf(options?.as === "f32" ? "f32" : this.type));
    const floats = floatsFor(subject, this.type, options?.as, volume(this.size));
    const bytes = bytesToFill(volume(this.size) * sizeOf(this.type));
    await this.#withDense(subject, queue, (dense) => {
      enqueueAll(queue, this.#boxTasks(this.context, denseBox(dense, this.boxSize, "initialize"), source));
      return readToHost(queue, dense.access("read"), bytes);
    });
    return floats === undefined ? decodeElements(this.type, bytes) : decodeHalves(subject, this.type, bytes, floats);
  }

  #boxTasks(context: Context, to: Box, from: Box): Task[] {
    return volume(this.size) === 0 ? [] : [copyBoxTask(context, to, from, this.boxSize)];
  }

  #withDense<R>(subject: string, queue: Queue, use: (dense: DeviceBuffer<T>) => R): R {
    const dense = newBuffer(subject, this.context, this.type, volume(this.size), queue);
    try {
      return use(dense);
    } finally {
      dense.dispose();
    }
  }
}

/** A 2-D or 3-D box in linear memory. As a kernel's argument it is a pointer to its first element. */
export class PitchedBuffer<out T extends ElementType = ElementType> extends DeviceRegion<T> {
  readonly type: T;
  readonly size: Dim3;
  /** The bytes from one row to the next. */
  readonly pitch: number;
  /** The bytes from one slice to the next. */
  readonly slicePitch: number;
  /** From the first element to the end of the last row. */
  readonly #span: DeviceBuffer;
  /** Which bytes of the span are this box's. The padding after a row goes with the row's last element. */
  readonly #rows: Rows;
  readonly #binding: Binding & { kind: "memory" };

  /** @internal `rowBytes` includes any padding. */
  constructor(span: DeviceBuffer<T>, size: Dim3, pitch: number, slicePitch: number, rowBytes: number) {
    super();
    this.type = span.type;
    this.size = size;
    this.pitch = pitch;
    this.slicePitch = slicePitch;
    this.#span = span;
    const binding = span.binding();
    this.#rows = { start: binding.address, width: rowBytes, height: size[1], depth: size[2], pitch, slicePitch };
    this.#binding = { ...binding, modify: this.#access("modify") };
  }

  /** Where the first element is on the device. */
  get address(): bigint {
    return this.#span.address;
  }

  /** A view of the box of `size` at `origin`. Disposing it leaves the memory alone. */
  region(origin: Dimensions, size: Dimensions): PitchedBuffer<T> {
    const { start, extent } = checkSubregion("pitched.region()", this.size, origin, size);
    const elementBytes = sizeOf(this.type);
    const indexOf = (x: number, y: number, z: number): number =>
      x + (y * this.pitch + z * this.slicePitch) / elementBytes;
    const endsRows = start[0] + extent[0] === this.size[0];
    const rowLength = endsRows ? this.#rows.width / elementBytes - start[0] : extent[0];
    const first = volume(extent) === 0 ? 0 : indexOf(...start);
    const length = volume(extent) === 0 ? 0 : indexOf(rowLength, extent[1] - 1, extent[2] - 1);
    const span = this.#span.subarray(first, first + length) as DeviceBuffer<T>;
    return new PitchedBuffer(
      span,
      extent,
      this.pitch,
      this.slicePitch,
      volume(extent) === 0 ? 0 : rowLength * elementBytes,
    );
  }

  /** Queues work that sets every element. */
  fill(value: ElementValue<T>, options?: OnStream): void {
    const subject = "pitched.fill()";
    checkOptions(subject, options, ["stream"]);
    enqueueAll(queueOf(subject, this.context, options?.stream), this.fillTasks(subject, value));
  }

  dispose(): void {
    this.#span.dispose();
  }

  /** @internal */
  get context(): Context {
    return this.#span.context;
  }

  /** @internal */
  binding(): Binding & { kind: "memory" } {
    // It throws if the memory has been disposed.
    this.#span.binding();
    return this.#binding;
  }

  /** @internal */
  box(mode: AccessMode): Box & { readonly region: LinearRegion } {
    const region = { address: this.binding().address, pitch: this.pitch, slicePitch: this.slicePitch };
    return { region, access: this.#access(mode) };
  }

  /** @internal */
  fillTasks(subject: string, value: unknown): Task[] {
    const element = encodeElements(subject, this.type, [value]);
    const { region, access } = this.box("overwrite");
    if (volume(this.size) === 0) return [];
    return fillCommands(region, this.boxSize, element).map((command) => ({ command, accesses: [access] }));
  }

  #access(mode: AccessMode): Access {
    const { resource, start, end } = this.#span.binding().read;
    return resource.access(mode, start, end, this.#rows);
  }
}

/** @internal */
export function allocatePitched<T extends ElementType>(
  subject: string,
  queue: Queue,
  type: T,
  size: Dimensions,
): PitchedBuffer<T> {
  checkElementType(`${subject}, type`, type);
  const extent = checkDimensions(`${subject}, size`, size);
  const elementBytes = sizeOf(type);
  // A whole number of elements, so that kernels can index by `pitch / sizeof(T)`.
  const pitch = roundUp(
    extent[0] * elementBytes,
    (pitchAlignment * elementBytes) / Math.min(elementBytes & -elementBytes, pitchAlignment),
  );
  const span = allocateZeroed(subject, queue, type, (pitch / elementBytes) * extent[1] * extent[2]);
  return new PitchedBuffer(span, extent, pitch, pitch * extent[1], pitch);
}

/** @internal */
export function checkSubregion(
  subject: string,
  whole: Dim3,
  origin: unknown,
  size: unknown,
): { start: Dim3; extent: Dim3 } {
  const start = checkDimensions(`${subject}, origin`, origin, 0);
  const extent = checkDimensions(`${subject}, size`, size);
  for (const [axis, name] of ["x", "y", "z"].entries()) {
    checkCount(`${subject}, origin + size in ${name}`, start[axis]! + extent[axis]!, whole[axis]);
  }
  return { start, extent };
}

function denseBox(buffer: DeviceBuffer, size: BoxSize, mode: AccessMode): Box {
  const access = buffer.access(mode);
  return { region: denseRegion(access.start, size), access };
}

/** For two boxes of one size in one allocation or array. */
function boxesOverlap(a: Box["region"], b: Box["region"], size: BoxSize): boolean {
  if ("array" in a && "array" in b) {
    const apart = [a.xBytes - b.xBytes, a.y - b.y, a.z - b.z].map(Math.abs);
    return a.level === b.level && [size.widthBytes, size.height, size.depth].every((n, axis) => apart[axis]! < n);
  }
  if ("array" in a || "array" in b) return false;
  // Both lists of rows are in order of address, so one pass finds any two that meet.
  const rowAt = (region: LinearRegion, row: number): number =>
    region.address + (row % size.height) * region.pitch + Math.floor(row / size.height) * region.slicePitch;
  const rows = size.height * size.depth;
  for (let i = 0, j = 0; i < rows && j < rows; ) {
    const gap = rowAt(a, i) - rowAt(b, j);
    if (Math.abs(gap) < size.widthBytes) return true;
    if (gap < 0) i++;
    else j++;
  }
  return false;
}
