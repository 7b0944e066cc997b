// The second half of the compiler: from a module that `opt` has optimised to the host's IR for each kernel.
import { HipError } from "../base/errors.js";
import { type Dim3, formatBytes } from "../base/numbers.js";
import { CallGraph } from "./analysis/call-graph.js";
import { describeLocation, type IrModule, instructionsOf } from "./ir/model.js";
import { type GlobalsImage, globalsImage, layOutGlobals } from "./lower/common/globals-image.js";
import { lowerArithmetic } from "./lower/common/host-arithmetic.js";
import { extractKernel, type Kernel, sourceName } from "./lower/common/kernel.js";
import { lowerLaneByLane } from "./lower/lanes/index.js";
import { checkVectorisable, vectorise } from "./lower/vector/index.js";
import { NotInLockStep, type Processor } from "./lower/vector/variant.js";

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
const mostLocalBytes = 512 * 1024;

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

  kernelSymbols(): string[] {
    return [...this.module.functions.values()]
      .filter((fn) => fn.isKernel && fn.blocks.length > 0)
      .map(({ name }) => name);
  }

  /** Throws if the kernel holds something that cannot run. */
  plan(symbol: string): KernelPlan {
    const kernel = this.kernel(symbol);
    const bound = /"nvvm\.maxntid"="(\d+)/.exec(kernel.entry.attributes.join())?.[1];
    const code = [kernel.entry, ...kernel.callees].flatMap(instructionsOf);
    const localBytes = code.reduce((sum, { allocated }) => sum + (allocated?.size ?? 0), 0);
    if (localBytes > mostLocalBytes) {
      const subject = `${describeLocation(kernel.entry.location)}: ${sourceName(symbol)}`;
      const [given, limit] = [localBytes, mostLocalBytes].map(formatBytes);
      const message = `${subject} has ${given} of locals for each thread, and the limit is ${limit}`;
      throw new HipError("hipErrorLaunchOutOfResources", "limit", message);
    }
    const reason = this.obstacleTo(kernel, () => checkVectorisable(kernel));
    return {
      ...(reason ? { path: "lanes", reason } : { path: "vector" }),
      maxThreadsPerBlock: Math.min(Number(bound ?? largestBlock), largestBlock),
      staticSharedBytes: kernel.staticSharedBytes,
      localBytes,
    };
  }

  /** The host's IR for a library that runs blocks of one shape, or with none, of every shape. */
  lower(symbol: string, block: Dim3 | undefined, processor: Processor): string {
    const kernel = this.kernel(symbol);
    let ir: string | undefined;
    this.obstacleTo(kernel, () => {
      ir = vectorise(kernel, block, processor);
    });
    return ir ?? lowerLaneByLane(kernel);
  }

  /** Makes an attempt on the vector path, and returns the reason if the kernel cannot take it. */
  private obstacleTo(kernel: Kernel, attempt: () => void): string | undefined {
    if (this.options.laneByLane) return "the device was opened with laneByLane";
    const graph = new CallGraph(new Map(kernel.callees.map((fn) => [fn.name, fn])));
    const recursive = kernel.callees.find((fn) => graph.isRecursive(fn));
    if (recursive) return `${sourceName(recursive.name)} at ${describeLocation(recursive.location)} is recursive`;
    try {
      attempt();
      return undefined;
    } catch (error) {
      if (error instanceof NotInLockStep) return error.message;
      throw error;
    }
  }

  kernel(symbol: string): Kernel {
    const kernel = extractKernel(this.module, symbol, this.globalOffsets, this.options.warpSize);
    for (const fn of [kernel.entry, ...kernel.callees]) lowerArithmetic(fn);
    return kernel;
  }
}
