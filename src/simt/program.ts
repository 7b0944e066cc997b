// The second half of the compiler: from a module that `opt` has optimised to the host's IR for each kernel.
import type { Dim3 } from "../base/numbers.js";
import { CallGraph } from "./call-graph.js";
import { type GlobalsImage, globalsImage, layOutGlobals } from "./globals-image.js";
import { lowerArithmetic } from "./host-arithmetic.js";
import { describeLocation, type IrModule, instructionsOf } from "./ir/model.js";
import { extractKernel, type Kernel } from "./kernel.js";
import { lowerLaneByLane } from "./lanes.js";
import { vectorise } from "./vector/index.js";
import { NotInLockStep, type Processor } from "./vector/variant.js";

export interface SimtOptions {
  readonly warpSize: 32 | 64;
  readonly laneByLane: boolean;
}

export interface KernelPlan {
  readonly path: "vector" | "lanes";
  /** Why the kernel runs lane by lane. */
  readonly reason?: string;
  readonly maxThreadsPerBlock: number;
  readonly staticSharedBytes: number;
  readonly localBytes: number;
}

const largestBlock = 1024;

export class SimtProgram {
  private readonly globalOffsets: ReadonlyMap<string, number>;

  constructor(
    private readonly module: IrModule,
    private readonly options: SimtOptions,
  ) {
    this.globalOffsets = layOutGlobals(module).offsets;
  }

  globals(): GlobalsImage {
    return globalsImage(this.module);
  }

  /** By symbol. Throws if a kernel holds something that cannot run. */
  plans(): Map<string, KernelPlan> {
    const kernels = [...this.module.functions.values()].filter((fn) => fn.isKernel && fn.blocks.length > 0);
    return new Map(kernels.map(({ name }) => [name, this.plan(name)]));
  }

  /** The host's IR for a library that runs blocks of one shape, or with none, of every shape. */
  lower(symbol: string, block: Dim3 | undefined, processor: Processor): string {
    const vectorised = this.vectorised(this.kernel(symbol), block, processor);
    return typeof vectorised === "function" ? vectorised() : lowerLaneByLane(this.kernel(symbol));
  }

  /** What generates the vector code, or the reason why there is none. */
  private vectorised(kernel: Kernel, block: Dim3 | undefined, processor: Processor): (() => string) | string {
    if (this.options.laneByLane) return "the device was opened with laneByLane";
    const graph = new CallGraph(this.module);
    const called = kernel.callees.map(({ name }) => this.module.functions.get(name)!);
    const recursive = called.find((fn) => graph.isRecursive(fn));
    if (recursive) return `the function at ${describeLocation(recursive.location)} is recursive`;
    if (called[0]) return `the function at ${describeLocation(called[0].location)} is too large to inline`;
    try {
      return vectorise(kernel, block, processor);
    } catch (error) {
      if (error instanceof NotInLockStep) return error.message;
      throw error;
    }
  }

  private kernel(symbol: string): Kernel {
    const kernel = extractKernel(this.module, symbol, this.globalOffsets, this.options.warpSize);
    for (const fn of [kernel.entry, ...kernel.callees]) lowerArithmetic(fn);
    return kernel;
  }

  private plan(symbol: string): KernelPlan {
    const kernel = this.kernel(symbol);
    const bound = /"nvvm\.maxntid"="(\d+)/.exec(kernel.entry.attributes.join())?.[1];
    const localBytes = instructionsOf(kernel.entry).reduce((sum, { allocated }) => sum + (allocated?.size ?? 0), 0);
    // A usual shape, in which no axis is constant and no warp spans two rows.
    const vectorised = this.vectorised(kernel, [2 * this.options.warpSize, 2, 2], { family: "other" });
    return {
      ...(typeof vectorised === "string" ? { path: "lanes", reason: vectorised } : { path: "vector" }),
      maxThreadsPerBlock: Math.min(Number(bound ?? largestBlock), largestBlock),
      staticSharedBytes: kernel.staticSharedBytes,
      localBytes,
    };
  }
}
