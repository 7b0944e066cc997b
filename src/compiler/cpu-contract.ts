// The CPU device's compiler: source to LLVM IR as for any device, and then IR to a shared library for each kernel.
import type { Dim3 } from "../base/numbers.js";
import type { CompiledModule, Compiler } from "./contract.js";

export interface CpuCompilerOptions {
  readonly warpSize: 32 | 64;
  readonly laneByLane: boolean;
}

/** A module's variables, which the loader lays out in zeroed memory aligned to 4096. */
export interface GlobalsImage {
  readonly bytes: number;
  readonly initialData: readonly { readonly offset: number; readonly data: Uint8Array }[];
  /** Offsets of 64-bit words to which the image's own address is added. */
  readonly relocations: readonly number[];
  /** Where each variable lies, by symbol. */
  readonly offsets: ReadonlyMap<string, number>;
}

export interface CpuKernelPlan {
  readonly path: "vector" | "lanes";
  readonly reason?: string;
  readonly maxThreadsPerBlock: number;
  readonly staticSharedBytes: number;
  readonly localBytes: number;
}

export interface CpuProgram {
  readonly globals: GlobalsImage;
  /** By symbol. */
  readonly kernels: ReadonlyMap<string, CpuKernelPlan>;
  /**
   * Builds a kernel for one block shape, or with none for every shape, and returns the path of a library that follows
   * native/kernel_abi.h. The file may be evicted later, so load it at once.
   */
  build(symbol: string, block: Dim3 | undefined): Promise<string>;
}

export interface CpuCompiler extends Compiler {
  /** Rejects, naming the construct and its source line, if the module holds something that cannot run. */
  plan(compiled: CompiledModule): Promise<CpuProgram>;
}
