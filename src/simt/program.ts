// The second half of the compiler: from a module that `opt` has optimised to the host's IR for each kernel.
import type { Dim3 } from "../base/numbers.js";
import { type GlobalsImage, globalsImage, layOutGlobals } from "./globals-image.js";
import { lowerArithmetic } from "./host-arithmetic.js";
import { type IrModule, instructionsOf } from "./ir/model.js";
import { extractKernel, type Kernel } from "./kernel.js";
import { lowerLaneByLane } from "./lanes.js";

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
  lower(symbol: string, _block: Dim3 | undefined): string {
    return lowerLaneByLane(this.kernel(symbol));
  }

  private kernel(symbol: string): Kernel {
    const kernel = extractKernel(this.module, symbol, this.globalOffsets, this.options.warpSize);
    for (const fn of [kernel.entry, ...kernel.callees]) lowerArithmetic(fn);
    return kernel;
  }

  private plan(symbol: string): KernelPlan {
    const kernel = this.kernel(symbol);
    const bound = /"nvvm\.maxntid"="(\d+)/.exec(kernel.entry.attributes.join())?.[1];
    return {
      path: "lanes",
      reason: "the device was opened with laneByLane",
      maxThreadsPerBlock: Math.min(Number(bound ?? largestBlock), largestBlock),
      staticSharedBytes: kernel.staticSharedBytes,
      localBytes: instructionsOf(kernel.entry).reduce((sum, { allocated }) => sum + (allocated?.size ?? 0), 0),
    };
  }
}
