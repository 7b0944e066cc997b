// The CPU device's compiler: clang's front end, `opt`, src/simt and clang's back end, with each step's result cached.
import { setImmediate } from "node:timers/promises";
import { HipError } from "../../base/errors.js";
import type { Dim3 } from "../../base/numbers.js";
import type { SimtProgram } from "../../simt/program.js";
import { cachedFile, cachedValue, digestOf } from "../cache/index.js";
import type { CompiledModule, CompileRequest } from "../contract.js";
import type { CpuCompiler, CpuCompilerOptions, CpuKernelPlan, CpuProgram } from "../cpu-contract.js";
import { runToolOrThrow } from "../run-tool.js";
import { instancesInIr } from "../source.js";
import { findClang } from "../toolchains/clang.js";
import { buildLibrary, findProcessor, targetIdentity } from "./back-end.js";
import { runFrontEnd } from "./front-end.js";
import { runOpenClFrontEnd } from "./opencl.js";

/** Looks for clang only when it is first needed. */
export function createCpuCompiler(options: CpuCompilerOptions): CpuCompiler {
  return {
    compile: (request) => compile(request, options),
    adopt,
    plan: (compiled) => plan(compiled, options),
  };
}

async function compile(request: CompileRequest, { warpSize }: CpuCompilerOptions): Promise<CompiledModule> {
  const clang = await findClang();
  return cachedValue(["device IR", clang.identity, warpSize, request], async () => {
    const frontEnd = request.language === "opencl" ? runOpenClFrontEnd : runFrontEnd;
    const { ir, warnings, dependencies } = await frontEnd(clang, request, warpSize);
    const { describeIr } = await import("../../simt/index.js");
    const description = describeIr(ir, instancesInIr(ir, request.kernels));
    return { value: { binary: new TextEncoder().encode(ir), description, warnings }, dependencies };
  });
}

async function adopt(binary: Uint8Array): Promise<CompiledModule> {
  const ir = new TextDecoder().decode(binary);
  if (!/^target triple = "nvptx64/m.test(ir)) {
    const message = "The CPU device loads only LLVM IR for nvptx64, as text, and this is something else";
    throw new HipError("hipErrorInvalidImage", "binary", message);
  }
  const { describeIr } = await import("../../simt/index.js");
  return { binary, description: describeIr(ir), warnings: [] };
}

async function plan({ binary }: CompiledModule, options: CpuCompilerOptions): Promise<CpuProgram> {
  const clang = await findClang();
  const key = [clang.identity, options, digestOf(binary)];
  let program: SimtProgram | undefined;
  const { optimised, globals, kernels } = await cachedValue(["plan", key], async () => {
    const { optimiserArguments, parseModule, prepareModule, SimtProgram } = await import("../../simt/index.js");
    const input = prepareModule(parseModule(new TextDecoder().decode(binary)), options.warpSize);
    const optimised = (await runToolOrThrow(clang.opt, optimiserArguments, { input })).toString();
    program = new SimtProgram(parseModule(optimised), options);
    const kernels = new Map<string, CpuKernelPlan>();
    for (const symbol of program.kernelSymbols()) {
      // A module can have hundreds of kernels, so let timers fire in between.
      await setImmediate();
      kernels.set(symbol, program.plan(symbol));
    }
    return { value: { optimised, globals: program.globals(), kernels } };
  });

  const build = (symbol: string, block: Dim3 | undefined): Promise<string> => {
    const shape = kernels.get(symbol)?.path === "vector" ? block : undefined;
    return cachedFile(["kernel", key, targetIdentity(), symbol, shape], ".so", async (output) => {
      const { parseModule, SimtProgram } = await import("../../simt/index.js");
      program ??= new SimtProgram(parseModule(optimised), options);
      await buildLibrary(clang, program.lower(symbol, shape, await findProcessor(clang)), output);
      return undefined;
    });
  };
  return { globals, kernels, build };
}
