// Builds a whole program for the CPU device: a shared library of its host code, and modules of its device code.
import { writeFile } from "node:fs/promises";
import { cachedFile, cachedValue, digestOf, type Product } from "../../compiler/cache/index.js";
import { createCpuCompiler } from "../../compiler/clang/index.js";
import type { CompiledModule } from "../../compiler/contract.js";
import type { CpuCompilerOptions } from "../../compiler/cpu-contract.js";
import { findClang } from "../../compiler/toolchains/clang.js";
import { checkLambdas, checkLongDoubles } from "./agreement.js";
import type { BuildRequest } from "./flags.js";
import { type LinkInput, linkDeviceCode, linkHostCode } from "./link.js";
import type { Build, Side } from "./passes.js";
import { hasKernels, kernelSourceOf, type Source, sourcesOf } from "./sources.js";
import { moduleKeyOf, type PassResult, runPass, searchPathOf } from "./units.js";

export interface BuiltProgram {
  /** The path of the shared library. It may be evicted later, so load it at once. */
  readonly library: string;
  /** By the key with which host code registers them. */
  readonly modules: ReadonlyMap<string, CompiledModule>;
  /** The compiler's warnings, if any were asked for and the program was not in the cache. */
  readonly warnings: string;
}

interface Linked {
  readonly library: Uint8Array;
  readonly modules: Map<string, CompiledModule>;
}

type Unit = Source & PassResult;

/** `apiLibrary` is the library of HIP's functions, which is needed only by the last step. */
export async function buildProgram(
  request: BuildRequest,
  options: CpuCompilerOptions,
  apiLibrary: Promise<string>,
): Promise<BuiltProgram> {
  const build = { clang: await findClang(), request, warpSize: options.warpSize };
  const key = ["program", build.clang.identity, process.cwd(), request, options];
  const warnings: string[] = [];
  const linked = await cachedValue(key, () => compileAndLink(build, options, apiLibrary, warnings));
  const library = await cachedFile(["program library", digestOf(linked.library)], ".so", async (output) => {
    await writeFile(output, linked.library);
    return undefined;
  });
  return { library, modules: linked.modules, warnings: warnings.join("") };
}

/** The device code of the request's one file, as `hipModuleLoad` takes it on the CPU device. */
export async function buildModule(request: BuildRequest, warpSize: number): Promise<Uint8Array> {
  const build = { clang: await findClang(), request, warpSize };
  return (await runPass(build, kernelSourceOf(request), "device")).output;
}

async function compileAndLink(
  build: Build,
  options: CpuCompilerOptions,
  apiLibrary: Promise<string>,
  warnings: string[],
): Promise<Product<Linked>> {
  const sources = sourcesOf(build.request);
  const withKernels = sources.filter(({ language }) => hasKernels(language));
  const [deviceUnits, objects] = [compileAll(build, withKernels, "device"), compileAll(build, sources, "host")];
  const linking = objects.then(async (units) => linkHostCode(build, units, await apiLibrary));
  const planning = deviceUnits.then((units) => modulesOf(build, options, units));
  // The passes are loaded while clang runs, since they will be needed as soon as it has finished.
  const loading = withKernels.length > 0 && import("../../simt/index.js");
  // The order of these waits decides which of several errors is shown.
  await Promise.allSettled([linking, planning, loading]);
  await objects;
  const modules = await planning;
  if (modules === undefined) {
    const request = { ...build.request, linksDeviceCode: true };
    return compileAndLink({ ...build, request }, options, apiLibrary, warnings);
  }
  const host = await linking;
  for (const object of await objects) {
    warnings.push(object.warnings);
    if (hasKernels(object.language)) checkLambdas(object, modules.get(moduleKeyOf(build, object))!.description);
  }
  const files = [...host.files, ...[...(await objects), ...(await deviceUnits)].flatMap((unit) => unit.files)];
  return { value: { library: host.library, modules }, dependencies: { files, searchPath: searchPathOf(build) } };
}

function compileAll(build: Build, sources: readonly Source[], side: Side): Promise<Unit[]> {
  return allInOrder(sources.map(async (source) => ({ ...source, ...(await runPass(build, source, side)) })));
}

/** Undefined if one file uses another's device code, and the files were not compiled for that. */
async function modulesOf(
  build: Build,
  options: CpuCompilerOptions,
  units: readonly Unit[],
): Promise<Map<string, CompiledModule> | undefined> {
  const { linksDeviceCode } = build.request;
  if (!linksDeviceCode && (await referToEachOther(units))) return undefined;
  const inputs =
    linksDeviceCode && units.length > 1 ? [{ ...units[0]!, output: await linkDeviceCode(build, units) }] : units;
  const compiler = createCpuCompiler(options);
  const adopt = async (unit: Unit): Promise<[string, CompiledModule]> => {
    const module = await compiler.adopt(unit.output);
    checkLongDoubles(unit.path, module.description);
    // What cannot run is refused now, before the program has begun.
    await compiler.plan(module);
    return [moduleKeyOf(build, unit), module];
  };
  return new Map(await allInOrder(inputs.map(adopt)));
}

async function referToEachOther(units: readonly LinkInput[]): Promise<boolean> {
  if (units.length < 2) return false;
  const { Outline } = await import("../../simt/index.js");
  const symbols = units.flatMap(({ output }) => new Outline(new TextDecoder().decode(output)).symbols);
  const wanted = new Set(symbols.filter(({ isDefined }) => !isDefined).map(({ name }) => name));
  return symbols.some((each) => wanted.has(each.name) && each.isExported);
}

/** As `Promise.all`, but a failure is the first in the list, so that the same mistakes always give the same message. */
async function allInOrder<Value>(promises: readonly Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
