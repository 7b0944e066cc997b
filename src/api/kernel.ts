// A kernel, and the checked launch.

import type { KernelInfo } from "../backends/contract.js";
import { invalidValue, mismatch } from "../base/errors.js";
import { type Dim3, volume } from "../base/numbers.js";
import { checkCount, checkDimensions, checkFlag, checkOptions, type Dimensions } from "../base/options.js";
import { briefName } from "../codeobject/readable-names.js";
import type { Context } from "../runtime/context.js";
import { checkLaunchShape, type LaunchShape, launchCommand, maxResidentBlocks } from "../runtime/launch/launch.js";
import type { LoadedKernel } from "../runtime/launch/module.js";
import { bestBlockSize, kernelOccupancy, type Occupancy } from "../runtime/launch/occupancy.js";
import type { Task } from "../runtime/memory/copies.js";
import { ArgumentPacker, type KernelArgument } from "./arguments.js";
import { type AccessOptions, namedAccesses } from "./bindable.js";
import type { Lease } from "./lease.js";
import { asHipLaunch } from "./opencl-launch.js";
import { type OnStream, queueOf } from "./stream.js";

/** A launch's size, as `grid` and `block`, or as `totalThreads`. */
export type LaunchSize =
  | { readonly grid: Dimensions; readonly block: Dimensions; readonly totalThreads?: undefined }
  | {
      /** Rounded up to whole blocks, which occupancy chooses unless `block` is given. Zero does nothing. */
      readonly totalThreads: Dimensions;
      readonly block?: Dimensions;
      readonly grid?: undefined;
    };

/** What a kernel node of a graph takes. */
export type KernelConfig = LaunchSize &
  AccessOptions & {
    readonly dynamicSharedBytes?: number;
    /** All blocks run at once, so the kernel may call `grid.sync()`. */
    readonly cooperative?: boolean;
  };

export type LaunchConfig = KernelConfig &
  OnStream & {
    /** Aborts the launch: before it starts, at its next hostcall, and on the CPU device also while it runs. */
    readonly signal?: AbortSignal;
  };

export interface KernelParameter {
  readonly name: string;
  /** As C++ spells it. */
  readonly type: string;
}

export interface PrepareOptions {
  /** Default: `bestBlockSize()`, which a launch of `totalThreads` along one axis uses. */
  readonly block?: Dimensions;
}

export interface OccupancyOptions {
  readonly block: Dimensions;
  readonly dynamicSharedBytes?: number;
}

/** @internal */
export const kernelConfigKeys = [
  "grid",
  "block",
  "totalThreads",
  "dynamicSharedBytes",
  "cooperative",
  "reads",
  "writes",
];
const launchConfigKeys = ["stream", ...kernelConfigKeys, "signal"];

export class DeviceKernel<Args extends readonly unknown[] = KernelArgument[]> {
  readonly name: string;
  readonly parameters: readonly KernelParameter[];
  readonly info: KernelInfo;
  readonly #kernel: LoadedKernel;
  readonly #lease: Lease;
  readonly #packer: ArgumentPacker;
  readonly #subject: string;
  /** What errors call each option. They are made once, since a loop may give every launch another shape. */
  readonly #optionSubjects: Readonly<Record<keyof KernelConfig, string>>;
  /** The last shape that passed the checks, with the sizes that asked for it. Loops ask again and again. */
  #last: (Record<"grid" | "block" | "total", Dim3 | undefined> & { shape: LaunchShape }) | undefined;
  #bestBlock: { readonly dynamicSharedBytes: number; readonly threads: number } | undefined;

  /** @internal */
  constructor(kernel: LoadedKernel, moduleLease: Lease) {
    const { signature, info } = kernel.backend;
    this.name = signature.name;
    this.parameters = signature.parameters.map(({ name, type }) => ({ name, type: type.name }));
    this.info = { ...info };
    this.#kernel = kernel;
    this.#lease = moduleLease;
    this.#packer = new ArgumentPacker(kernel.module.context, signature, kernel.module.launchAccess);
    this.#subject = `Launch of ${briefName(signature.name)}`;
    const subjects = kernelConfigKeys.map((key) => [key, `${this.#subject}, ${key}`]);
    this.#optionSubjects = Object.fromEntries(subjects);
  }

  /** Queues the kernel. The arguments are checked and copied now; a failure while it runs is reported by a wait. */
  launch(config: LaunchConfig, ...args: Args): void {
    if (!hasOnlyUsualKeys(config)) checkOptions(this.#subject, config ?? null, launchConfigKeys);
    const task = this.task(config, args);
    const queue = queueOf(this.#subject, this.context, config.stream);
    const { signal } = config;
    if (signal !== undefined && !(signal instanceof AbortSignal)) {
      throw invalidValue(`${this.#subject}, signal`, "an AbortSignal", signal);
    }
    if (task !== undefined) queue.enqueue(task.command, task.accesses, signal && { signal });
  }

  /**
   * Builds the code for a block shape now, so that the first launch with that shape does not hold its stream. Only the
   * CPU device has such code to build. Elsewhere this only checks the shape.
   */
  async prepare(options?: PrepareOptions): Promise<void> {
    const subject = "kernel.prepare()";
    checkOptions(subject, options, ["block"]);
    const { backend } = this.#kernel;
    const size = options?.block ?? backend.signature.openCl?.requiredGroupSize ?? (this.#bestThreads(0) || 1);
    const [grid, block]: [Dim3, Dim3] = [[1, 1, 1], checkDimensions(`${subject}, block`, size)];
    checkLaunchShape(this.#kernel, { grid, block, dynamicSharedBytes: 0, cooperative: false });
    for (;;) {
      this.#lease.check();
      const building = backend.prepare?.(grid, block);
      if (building === undefined) return;
      await building;
    }
  }

  /** How many blocks of this shape one multiprocessor holds at once, and what limits them. */
  occupancy(options: OccupancyOptions): Occupancy & { readonly maxCooperativeBlocks: number } {
    const subject = "kernel.occupancy()";
    checkOptions(subject, options ?? null, ["block", "dynamicSharedBytes"]);
    const threads = volume(checkDimensions(`${subject}, block`, options.block));
    if (threads === 0) throw mismatch(`${subject}, block`, "at least one thread", "none");
    const sharedBytes = checkCount(`${subject}, dynamicSharedBytes`, options.dynamicSharedBytes ?? 0);
    return {
      ...kernelOccupancy(this.context.properties, this.#kernel.backend, threads, sharedBytes),
      maxCooperativeBlocks: maxResidentBlocks(this.#kernel, threads, sharedBytes),
    };
  }

  /** The threads per block that keep the most warps active, or 0 if no block fits. */
  bestBlockSize(options?: { readonly dynamicSharedBytes?: number }): number {
    const subject = "kernel.bestBlockSize()";
    checkOptions(subject, options, ["dynamicSharedBytes"]);
    return this.#bestThreads(checkCount(`${subject}, dynamicSharedBytes`, options?.dynamicSharedBytes ?? 0));
  }

  /** @internal */
  get context(): Context {
    return this.#lease.context;
  }

  /** @internal The launch, or undefined when it has no threads. */
  task(config: KernelConfig, args: readonly unknown[]): Task | undefined {
    this.#lease.check();
    const kernel = this.#kernel;
    const { signature } = kernel.backend;
    if (signature.openCl) [config, args] = asHipLaunch(this.#subject, signature, config, args);
    const shape = this.#shapeOf(config);
    const arena = kernel.module.context.arguments;
    const offset = arena.reserve(signature.argumentBytes);
    const { chunk } = arena;
    let accesses = this.#packer.pack(args, chunk.view, offset);
    if (config.reads !== undefined || config.writes !== undefined) {
      accesses = [...accesses, ...namedAccesses(this.#subject, config)];
    }
    return shape && { command: launchCommand(kernel, shape, chunk, offset), accesses };
  }

  #shapeOf(config: KernelConfig): LaunchShape | undefined {
    const { grid, block, totalThreads, dynamicSharedBytes = 0, cooperative = false } = config;
    const last = this.#last;
    const isAsBefore =
      last?.shape.dynamicSharedBytes === dynamicSharedBytes &&
      last.shape.cooperative === cooperative &&
      isSameSize(last.grid, grid) &&
      isSameSize(last.block, block) &&
      isSameSize(last.total, totalThreads);
    return isAsBefore ? last.shape : this.#newShape(config);
  }

  #newShape(config: KernelConfig): LaunchShape | undefined {
    const subject = this.#subject;
    const subjects = this.#optionSubjects;
    const last = this.#last;
    const grid = checkSize(subjects.grid, config.grid, last?.grid);
    const block = checkSize(subjects.block, config.block, last?.block);
    const total = checkSize(subjects.totalThreads, config.totalThreads, last?.total);
    if ((grid === undefined) === (total === undefined) || (grid !== undefined && block === undefined)) {
      throw mismatch(subject, "either grid and block, or totalThreads", `{ ${Object.keys(config).join(", ")} }`);
    }
    const dynamicSharedBytes = checkCount(subjects.dynamicSharedBytes, config.dynamicSharedBytes ?? 0);
    const cooperative = checkFlag(subjects.cooperative, config.cooperative, false);
    if (total !== undefined && volume(total) === 0) return undefined;

    const size = block ?? this.#blockFor(total!, dynamicSharedBytes);
    const shape = { grid: grid ?? gridCovering(total!, size), block: size, dynamicSharedBytes, cooperative };
    checkLaunchShape(this.#kernel, shape);
    this.#last = { grid, block, total, shape };
    return shape;
  }

  /** Rows of 32 threads keep a warp's accesses together; what is left goes to the other axes in use. */
  #blockFor(total: Dim3, dynamicSharedBytes: number): Dim3 {
    const threads = this.#bestThreads(dynamicSharedBytes) || 1;
    if (total[1] === 1 && total[2] === 1) return [threads, 1, 1];
    const x = Math.min(threads, 32);
    const z = total[2] > 1 && threads % (2 * x) === 0 ? 2 : 1;
    return [x, Math.floor(threads / x / z), z];
  }

  #bestThreads(dynamicSharedBytes: number): number {
    if (this.#bestBlock?.dynamicSharedBytes !== dynamicSharedBytes) {
      const threads = bestBlockSize(this.context.properties, this.#kernel.backend.info, dynamicSharedBytes);
      this.#bestBlock = { dynamicSharedBytes, threads };
    }
    return this.#bestBlock.threads;
  }
}

/** Much quicker than the full check, which the rarer options get. */
function hasOnlyUsualKeys(config: object): boolean {
  let hasKeys = false;
  for (const key in config) {
    if (key !== "grid" && key !== "block" && key !== "totalThreads" && key !== "stream") return false;
    hasKeys = true;
  }
  return hasKeys;
}

function checkSize(subject: string, given: unknown, last: Dim3 | undefined): Dim3 | undefined {
  if (given === undefined) return undefined;
  return isSameSize(last, given) ? last : checkDimensions(subject, given);
}

function gridCovering(total: Dim3, block: Dim3): Dim3 {
  return [
    Math.ceil(total[0] / (block[0] || 1)),
    Math.ceil(total[1] / (block[1] || 1)),
    Math.ceil(total[2] / (block[2] || 1)),
  ];
}

function isSameSize(known: Dim3 | undefined, given: unknown): boolean {
  if (known === undefined) return given === undefined;
  if (!Array.isArray(given)) return given === known[0] && known[1] === 1 && known[2] === 1;
  const [y, z] = [given.length > 1 ? given[1] : 1, given.length > 2 ? given[2] : 1];
  return given.length <= 3 && given[0] === known[0] && y === known[1] && z === known[2];
}
