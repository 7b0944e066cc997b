// The steps by which the OpenCL platform builds a program: compiling, linking, and making a module that can be loaded.
//
// Until the last step a program is IR whose built-in functions are undefined. That is also what its binary holds.
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { invalidValue } from "../../base/errors.js";
import type { KernelFacts } from "../../simt/ir/opencl-kernels.js";
import { cachedValue, digestOf } from "../cache/index.js";
import type { CompiledModule, CompileRequest } from "../contract.js";
import { withScratchDirectory } from "../scratch.js";
import { findClang } from "../toolchains/clang.js";

export interface CompiledUnit {
  readonly ir: string;
  /** All that clang said. */
  readonly log: string;
}

/** `flags` are for `clang -cc1`. `headers` has the contents of files that are found before any others, by their names. */
export async function compileUnit(
  request: CompileRequest,
  flags: readonly string[],
  headers: ReadonlyMap<string, Uint8Array>,
): Promise<CompiledUnit> {
  const clang = await findClang();
  const compile = async (actual: CompileRequest) => {
    const { ir, log, dependencies } = await (await import("./opencl.js")).compileModule(clang, actual, flags);
    return { value: { ir, log }, dependencies };
  };
  if (headers.size === 0) return cachedValue(["OpenCL unit", clang.identity, request, flags], () => compile(request));
  return withScratchDirectory(async (folder) => {
    for (const [name, contents] of headers) {
      const path = join(folder, name);
      if (!path.startsWith(folder + sep)) throw invalidValue("The name of a header", "a path with no `..`", name);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, contents);
    }
    const includeDirs = [folder, ...request.includeDirs, request.directory];
    return (await compile({ ...request, directory: folder, includeDirs })).value;
  });
}

/** Rejects if two units define one symbol. Undefined symbols are left for a later link, or refused when loading. */
export async function linkUnits(units: readonly string[]): Promise<string> {
  return (await import("./opencl.js")).linkModules(await findClang(), units);
}

export interface ExecutableOptions {
  readonly fastMath: boolean;
  readonly warpSize: number;
  /** Whether its launches may have an offset, or be parts of a range. Indices are then harder to vectorise. */
  readonly takesAnyRange: boolean;
}

export interface ExecutableModule {
  readonly compiled: CompiledModule;
  /** By name. */
  readonly kernels: ReadonlyMap<string, KernelFacts>;
}

export async function executableOf(unit: string, options: ExecutableOptions): Promise<ExecutableModule> {
  const clang = await findClang();
  return cachedValue(["OpenCL executable", clang.identity, options, digestOf(unit)], async () => {
    const { fastMath, warpSize, takesAnyRange } = options;
    const macros = ["__HIPTS_OPENCL_PLATFORM", ...(takesAnyRange ? ["__HIPTS_OPENCL_ANY_RANGE"] : [])];
    const defines = Object.fromEntries(macros.map((name) => [name, "1"]));
    const { withBuiltins } = await import("./opencl.js");
    const { ir, dependencies } = await withBuiltins(clang, unit, { name: "The program", fastMath }, warpSize, defines);
    const { describeIr, Outline, openClKernelsIn } = await import("../../simt/index.js");
    const compiled = { binary: new TextEncoder().encode(ir), description: describeIr(new Outline(ir)), warnings: [] };
    return { value: { compiled, kernels: openClKernelsIn(new Outline(unit)) }, dependencies };
  });
}
