// A graph of kernel nodes in a row, which runs a batch of launches in order just as a stream would.
//
// It is used for one batch after another. A change does not touch the launches of a graph that are already queued.
import { addressOf } from "../../base/ffi.js";
import { copyWords } from "../../base/memory.js";
import type { Dim3 } from "../../base/numbers.js";
import type { LaunchCommand } from "../commands.js";
import type { GraphNode } from "../contract.js";
import { entryBytes, entryFields } from "./argument-setter.js";
import type { Encoder } from "./encoder.js";
import { Executable } from "./graph.js";
import type { GpuKernel } from "./module.js";

export type Batch = readonly LaunchCommand[];

export interface Chain {
  readonly executable: Executable;
  /** The number of the last batch sent through it. */
  lastUse: number;
  /** Whether `take` is quick with this batch. */
  suits(batch: Batch): boolean;
  /** Readies the graph to run the batch, and returns false if the driver refuses. The context has been entered. */
  take(batch: Batch): boolean;
}

/** Takes any batch of its length, with a call into the driver for each node. */
export class UpdatableChain implements Chain {
  readonly executable: Executable;
  lastUse = 0;
  /** How many launches it has taken since something last changed that a fixed chain cannot change. */
  steadyLaunches = 0;
  #launches: Batch;

  constructor(encoder: Encoder, batch: Batch) {
    this.executable = new Executable(encoder, inRow(batch));
    this.#launches = batch;
  }

  get length(): number {
    return this.#launches.length;
  }

  /** Changing a node's kernel costs ten times as much as changing its arguments. */
  suits(batch: Batch): boolean {
    const launches = this.#launches;
    return launches.length === batch.length && batch.every(({ kernel }, index) => kernel === launches[index]!.kernel);
  }

  take(batch: Batch): boolean {
    this.steadyLaunches = suitsOneFixedChain(this.#launches, batch) ? this.steadyLaunches + batch.length : 0;
    this.#launches = batch;
    return this.executable.updateLaunches(batch);
  }
}

/**
 * Takes only batches with the kernels, blocks and shared memory of its first, with one call into the driver: its first
 * node sets the arguments and grids of the rest. The host may not change those. Disposing of its executable waits for
 * every running kernel.
 */
export class FixedChain implements Chain {
  readonly executable: Executable;
  lastUse = 0;
  readonly #launches: Batch;
  readonly #setting: LaunchCommand;
  /** One that is not takes no batch, and waits to be disposed of at a time when that is harmless. */
  readonly #isUploaded: boolean;

  /** Undefined when the arguments are too many for any of the setters. */
  static tryToMake(encoder: Encoder, stream: number, batch: Batch): FixedChain | undefined {
    const bytes = batch.reduce((sum, launch) => sum + sheetBytesOf(launch), 0);
    const setter = encoder.context.argumentSetters?.find(({ signature }) => signature.argumentBytes >= bytes);
    return setter && new FixedChain(encoder, stream, batch, setter);
  }

  private constructor(encoder: Encoder, stream: number, batch: Batch, setter: GpuKernel) {
    const words = new Int32Array(setter.signature.argumentBytes / 4);
    const view = new DataView(words.buffer);
    this.#launches = batch;
    this.#setting = {
      kind: "launch",
      kernel: setter,
      grid: [1, 1, 1],
      block: [batch.length, 1, 1],
      dynamicSharedBytes: 0,
      cooperative: false,
      args: { words, view, address: addressOf(words) },
      argsOffset: 0,
      callerTag: 0,
    };
    let offset = batch.length * entryBytes;
    this.executable = new Executable(encoder, inRow([this.#setting, ...batch]), (node, index) => {
      if (index === 0) return;
      const launch = batch[index - 1]!;
      const entry = (index - 1) * entryBytes;
      view.setBigUint64(entry + entryFields.node, handleOnDevice(encoder, node), true);
      view.setUint32(entry + entryFields.offset, offset, true);
      view.setUint32(entry + entryFields.bytes, launch.kernel.signature.argumentBytes, true);
      offset += paddedBytesOf(launch);
    });
    // A launch would upload the graph while its first node ran, and undo what that had set.
    this.#isUploaded = encoder.context.calls.uploadGraph(this.executable.handle, stream) === 0;
  }

  suits(batch: Batch): boolean {
    return this.#isUploaded && suitsOneFixedChain(this.#launches, batch);
  }

  take(batch: Batch): boolean {
    this.#setGrids(batch);
    this.#setArguments(batch);
    return this.#isUploaded && this.executable.update(0, this.#setting);
  }

  /** Once a node has had another grid than its first, it is given one every time. */
  #setGrids(batch: Batch): void {
    const sheet = this.#setting.args.words;
    const firstLaunches = this.#launches;
    for (let index = 0; index < batch.length; index++) {
      const { grid } = batch[index]!;
      const at = (index * entryBytes + entryFields.grid) >> 2;
      if (sheet[at] === 0 && isSameSize(grid, firstLaunches[index]!.grid)) continue;
      sheet[at] = grid[0];
      sheet[at + 1] = grid[1];
      sheet[at + 2] = grid[2];
    }
  }

  /** A loop's launches have their arguments one after another, so those of many are copied at once. */
  #setArguments(batch: Batch): void {
    const sheet = this.#setting.args.words;
    let to = batch.length * entryBytes;
    for (let index = 0; index < batch.length; ) {
      const { args, argsOffset: start } = batch[index]!;
      let end = start;
      do end += paddedBytesOf(batch[index++]!);
      while (index < batch.length && batch[index]!.args === args && batch[index]!.argsOffset === end);
      copyWords(args.words, start >> 2, sheet, to >> 2, (end - start) >> 2);
      to += end - start;
    }
  }
}

/** Lets kernels change the node, and returns the handle by which they do. */
function handleOnDevice({ context }: Encoder, node: number): bigint {
  const [, attribute] = context.table.deviceUpdatableNode!;
  const value = new BigUint64Array(8).fill(1n, 0, 1);
  context.call("setKernelNodeAttribute", node, attribute, value);
  context.call("kernelNodeAttribute", node, attribute, value);
  return value[1]!;
}

export function sheetBytesOf(launch: LaunchCommand): number {
  return entryBytes + paddedBytesOf(launch);
}

/** Arguments begin on 16 bytes in a sheet, as they do in their chunk. */
function paddedBytesOf(launch: LaunchCommand): number {
  return (launch.kernel.signature.argumentBytes + 15) & -16;
}

function inRow(batch: Batch): GraphNode[] {
  return batch.map((command, index) => ({ command, dependencies: index > 0 ? [index - 1] : [] }));
}

function suitsOneFixedChain(first: Batch, second: Batch): boolean {
  if (first.length !== second.length) return false;
  for (let index = 0; index < first.length; index++) {
    const a = first[index]!;
    const b = second[index]!;
    if (a.kernel !== b.kernel || a.dynamicSharedBytes !== b.dynamicSharedBytes || !isSameSize(a.block, b.block)) {
      return false;
    }
    if (!(a.kernel as GpuKernel).takesAnyGrid && !isSameSize(a.grid, b.grid)) return false;
  }
  return true;
}

function isSameSize(a: Dim3, b: Dim3): boolean {
  return a === b || (a[0] === b[0] && a[1] === b[1] && a[2] === b[2]);
}
