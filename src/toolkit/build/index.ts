// Builds a whole program for the CPU device: a shared library that holds its host code and its device code.
import { writeFile } from "node:fs/promises";
import { cachedFile, cachedValue, digestOf, type Product } from "../../compiler/cache/index.js";
import { createCpuCompiler } from "../../compiler/clang/index.js";
import type { CpuCompilerOptions } from "../../compiler/cpu-contract.js";
import { findClang } from "../../compiler/toolchains/clang.js";
import type { BuildRequest } from "./flags.js";
import { linkHostCode } from "./link.js";
import type { CompiledObject } from "./objects.js";
import type { Build } from "./passes.js";
import { kernelSourceOf, sourcesOf } from "./sources.js";
import { runPass, searchPathOf } from "./units.js";

export interface BuiltProgram {
  /** The path of the shared library. It may be evicted later, so load it at once. */
  readonly library: string;
  /** The compiler's warnings, if any were asked for and the program was not in the cache. */
  readonly warnings: string;
}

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
  const library = await cachedFile(["program library", digestOf(linked)], ".so", async (output) => {
    await writeFile(output, linked);
    return undefined;
  });
  return { library, warnings: warnings.join("") };
}

/** The device code of the request's one file, as `hipModuleLoad` takes it on the CPU device. */
export async function buildModule(request: BuildRequest, warpSize: 32 | 64): Promise<Uint8Array> {
  const build = { clang: await findClang(), request, warpSize };
  return (await runPass(build, kernelSourceOf(request), "device")).output;
}

async function compileAndLink(
  build: Build,
  options: CpuCompilerOptions,
  apiLibrary: Promise<string>,
  warnings: string[],
): Promise<Product<Uint8Array>> {
  const { compileObject } = await import("./objects.js");
  const objects = await allInOrder(sourcesOf(build.request).map((source) => compileObject(build, source)));
  const { linksDeviceCode } = build.request;
  if (!linksDeviceCode && (await referToEachOther(objects))) {
    const request = { ...build.request, linksDeviceCode: true };
    return compileAndLink({ ...build, request }, options, apiLibrary, warnings);
  }
  const linked = linksDeviceCode ? [await (await import("./device-link.js")).linkDeviceCode(build.clang, objects)] : [];
  const linking = apiLibrary.then((library) => linkHostCode(build, [...objects, ...linked], library));
  // What cannot run is refused now, before the program has begun.
  const modules = (linksDeviceCode ? linked : objects).flatMap(({ module }) => module ?? []);
  await allInOrder<unknown>([...modules.map((module) => createCpuCompiler(options).plan(module)), linking]);
  const host = await linking;
  warnings.push(...objects.map((object) => object.warnings));
  const files = [...host.files, ...objects.flatMap((object) => object.files)];
  return { value: host.library, dependencies: { files, searchPath: searchPathOf(build) } };
}

/** Whether one file uses device code that another defines. */
async function referToEachOther(objects: readonly CompiledObject[]): Promise<boolean> {
  const modules = objects.flatMap(({ module }) => module ?? []);
  if (modules.length < 2) return false;
  const { Outline } = await import("../../simt/index.js");
  const symbols = modules.flatMap(({ binary }) => new Outline(new TextDecoder().decode(binary)).symbols);
  const wanted = new Set(symbols.filter(({ isDefined }) => !isDefined).map(({ name }) => name));
  return symbols.some((each) => wanted.has(each.name) && each.isExported);
}

/** As `Promise.all`, but a failure is the first in the list, so that the same mistakes always give the same message. */
async function allInOrder<Value>(promises: readonly Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
