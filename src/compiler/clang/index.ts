// The CPU device's compiler: clang's front end, `opt`, src/simt and clang's back end, with each step's result cached.
import { HipError } from "../../base/errors.js";
import { cachedValue } from "../cache/index.js";
import type { CompiledModule, CompileRequest } from "../contract.js";
import type { CpuCompiler, CpuCompilerOptions } from "../cpu-contract.js";
import { instancesInIr } from "../source.js";
import { findClang } from "../toolchains/clang.js";
import { runFrontEnd } from "./front-end.js";
import { runOpenClFrontEnd } from "./opencl.js";
import { planModule } from "./plan.js";

/** Looks for clang only when it is first needed. */
export function createCpuCompiler(options: CpuCompilerOptions): CpuCompiler {
  return {
    compile: (request) => compile(request, options),
    adopt,
    plan: (compiled) => planModule(compiled, options),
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
