// What the compiler's thread can be asked to do. Arguments and results are copied between the threads.
import type { BuildOptions } from "../../simt/pipeline.js";
import { type CacheKey, keepCompiledCode } from "../cache/index.js";
import { adopt, createCpuCompiler } from "../clang/index.js";
import { type KernelToBuild, type ModuleBuilder, type ModulePlan, moduleBuilder } from "../clang/plan.js";
import { findSlowSpots } from "../clang/slow-spots.js";
import type { CompiledModule, CompileRequest } from "../contract.js";
import type { CpuCompilerOptions } from "../cpu-contract.js";
import type { RtcFacts, RtcLibrary } from "../rtc/protocol.js";

/** A module of the CPU device. `key` stands for the rest. */
export interface ModuleToBuild {
  readonly key: CacheKey;
  readonly binary: Uint8Array;
  readonly options: BuildOptions;
}

/** A builder holds its module's parsed IR, which is large, and which saves parsing it again for each kernel. */
const mostBuilders = 8;
/** By key, with the one that was used last at the end. */
const builders = new Map<string, Promise<ModuleBuilder>>();

function builderOf({ key, binary, options }: ModuleToBuild): Promise<ModuleBuilder> {
  const name = JSON.stringify(key);
  const builder = builders.get(name) ?? moduleBuilder(binary, options);
  builders.delete(name);
  builders.set(name, builder);
  builder.catch(() => builders.delete(name));
  if (builders.size > mostBuilders) builders.delete(builders.keys().next().value!);
  return builder;
}

export const jobs = {
  compileForCpu: (request: CompileRequest, options: CpuCompilerOptions): Promise<CompiledModule> =>
    createCpuCompiler(options).compile(request),

  compileForGpu: async (
    request: CompileRequest,
    architecture: string,
    driverVersion?: number,
  ): Promise<CompiledModule> =>
    (await import("../targets.js")).gpuCompilerFor(architecture, driverVersion).compile(request),

  askFacts: async (library: RtcLibrary): Promise<RtcFacts> => (await import("../rtc/pool.js")).askFacts(library),

  adopt,

  findSlowSpots,

  plan: async (module: ModuleToBuild): Promise<ModulePlan> => (await builderOf(module)).plan,

  async buildKernel(module: ModuleToBuild, kernel: KernelToBuild, isGuess: boolean): Promise<string> {
    const path = await (await builderOf(module)).library(kernel, isGuess);
    // By now every stage has run.
    keepCompiledCode();
    return path;
  },
};

export type Jobs = typeof jobs;
