// Takes a module from the front end's IR to its kernels' libraries, plain or checked, with each step's result cached.

import type { Dim3 } from "../../base/numbers.js";
import { includeDirectory } from "../../base/package.js";
import { nextTurn } from "../../base/timers.js";
import type { CheckTables } from "../../simt/check/index.js";
import type { IrModule } from "../../simt/ir/model.js";
import type { BuildOptions, SimtProgram } from "../../simt/pipeline.js";
import { cachedFile, cachedValue, digestInTurns, type Product } from "../cache/index.js";
import type { CompiledModule } from "../contract.js";
import type { CpuCompilerOptions, CpuKernelPlan, CpuProgram } from "../cpu-contract.js";
import { inCompilerThread } from "../thread/client.js";
import { findClang } from "../toolchains/clang.js";
import { buildLibrary, buildLibraryInBatch, findProcessor, targetIdentity } from "./back-end.js";
import { BuildAhead, type Guess } from "./build-ahead.js";
import { compilerHost, observationKey, reportTime } from "./observer.js";

/** Its libraries follow native/kernel_abi.h, and ask for the services of native/check too. */
export interface CheckedCpuProgram extends CpuProgram, CheckTables {
  /** Builds vector code, which serves only for trials. It rejects for a kernel that cannot have any. */
  buildTrial(symbol: string, block: Dim3 | undefined): Promise<string>;
}

export function planModule(compiled: CompiledModule, options: CpuCompilerOptions): Promise<CpuProgram> {
  return plan(compiled, { ...options, checked: false });
}

export async function planChecked(compiled: CompiledModule, warpSize: 32 | 64): Promise<CheckedCpuProgram> {
  const { tables, ...program } = await plan(compiled, { warpSize, laneByLane: true, checked: true });
  if (!tables) throw new Error("A checked build has no tables");
  return { ...program, ...tables };
}

async function plan(
  { binary, isCounted }: CompiledModule,
  options: BuildOptions,
): Promise<CpuProgram & Pick<CheckedCpuProgram, "buildTrial"> & { tables: CheckTables | undefined }> {
  const builder = await moduleBuilder(binary, isCounted ? { ...options, counted: true } : options);
  const { globals, kernels, tables, optimised } = builder.plan;
  const ahead = new BuildAhead(kernels);
  const build = (symbol: string, block: Dim3 | undefined, buildsAhead: boolean): Promise<string> => {
    const building = builder.library({ symbol, block }, false);
    // A guess that fails is built again if it is ever launched, and that reports the failure.
    if (buildsAhead && builder.hasCompiled())
      for (const each of ahead.afterLaunch(symbol, block)) builder.library(each, true).catch(() => {});
    return building;
  };
  const buildTrial = (symbol: string, block: Dim3 | undefined): Promise<string> =>
    builder.library({ symbol, block, isTrial: true }, false);
  return { globals, kernels, tables, coverage: optimised.coverage, build, buildTrial };
}

export interface ModulePlan extends Pick<CpuProgram, "globals" | "kernels"> {
  /** The module's IR, from which each kernel is lowered. */
  readonly optimised: SimtProgram["optimised"];
  readonly tables: CheckTables | undefined;
}

export interface KernelToBuild extends Guess {
  /** Whether it is the vector code of a checked kernel. */
  readonly isTrial?: true;
}

export interface ModuleBuilder {
  readonly plan: ModulePlan;
  /** Resolves with the path of a kernel's library. A guess is one that nothing waits for yet. */
  library(kernel: KernelToBuild, isGuess: boolean): Promise<string>;
  /** Whether any library has been missing from the cache. */
  hasCompiled(): boolean;
}

export async function moduleBuilder(binary: Uint8Array, options: BuildOptions): Promise<ModuleBuilder> {
  const clang = await findClang();
  const key = [clang.identity, options, includeDirectory, observationKey(), await digestInTurns(binary)];
  const module = { key, binary, options };
  let program: SimtProgram | undefined;
  const makePlan = async (): Promise<Product<ModulePlan>> => {
    const { optimiseModule, passNames } = await import("../../simt/index.js");
    program = await optimiseModule(new TextDecoder().decode(binary), options, compilerHost(clang, passNames));
    const kernels = new Map<string, CpuKernelPlan>();
    for (const symbol of program.kernelSymbols()) {
      // A module can have hundreds of kernels, so let timers fire in between.
      await nextTurn();
      kernels.set(symbol, program.plan(symbol));
    }
    return {
      value: { optimised: program.optimised, globals: program.globals(), kernels, tables: program.checkTables() },
    };
  };
  const plan = await cachedValue(["plan", key], makePlan, inCompilerThread("plan", module));

  let hasCompiled = false;
  const library = (kernel: KernelToBuild, isGuess: boolean): Promise<string> => {
    const { symbol, block, isTrial } = kernel;
    const path = isTrial ? "vector" : (plan.kernels.get(symbol)?.path ?? "lanes");
    const shape = path === "vector" ? block : undefined;
    const make = async (output: string): Promise<undefined> => {
      hasCompiled = true;
      const { passNames, SimtProgram } = await import("../../simt/index.js");
      program ??= new SimtProgram(plan.optimised, options, compilerHost(clang, passNames));
      const [source, processor] = [program, await findProcessor(clang)];
      let start = 0;
      const lower = (): IrModule => {
        const library = source.lower(symbol, path, shape, processor);
        start = performance.now();
        return library;
      };
      const { isForDebugger } = plan.optimised;
      if (isGuess && !isForDebugger) await buildLibraryInBatch(clang, await inOwnTurn(lower), options.warpSize, output);
      else await buildLibrary(clang, lower, options.warpSize, output, isForDebugger);
      reportTime("back end", symbol, performance.now() - start);
    };
    const send = inCompilerThread("buildKernel", module, kernel, isGuess);
    const elsewhere = (): Promise<string> => {
      hasCompiled = true;
      return send!();
    };
    return cachedFile(["kernel", key, targetIdentity(), symbol, path, shape], ".so", make, send && elsewhere);
  };
  return { plan, library, hasCompiled: () => hasCompiled };
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** Runs `work` in a turn of the event loop that no other such work has, so that a program's calls get in between. */
function inOwnTurn<Result>(work: () => Result): Promise<Result> {
  const turn = lastTurn.then(() => nextTurn());
  lastTurn = turn;
  return turn.then(work);
}
