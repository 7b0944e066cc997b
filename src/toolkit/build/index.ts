// Builds a whole program for the CPU device: an executable that holds its host code and its device code.
import { join, parse } from "node:path";
import { cachedFolder, type Dependencies } from "../../compiler/cache/index.js";
import { createCpuCompiler, withWarpSizeNote } from "../../compiler/clang/index.js";
import type { CpuCompilerOptions } from "../../compiler/cpu-contract.js";
import { findCccl } from "../../compiler/toolchains/cccl.js";
import { findClang } from "../../compiler/toolchains/clang.js";
import type { BuildRequest } from "./flags.js";
import { linkHostCode } from "./link.js";
import type { CompiledObject } from "./objects.js";
import type { Build } from "./passes.js";
import { kernelSourceOf, sourcesOf } from "./sources.js";
import { runPass, searchPathOf } from "./units.js";

export interface BuiltProgram {
  /** It is named after the first source file. It may be evicted later, so start it at once. */
  readonly executable: string;
  /** The compiler's warnings, if any were asked for and the program was not in the cache. */
  readonly warnings: string;
}

/** `libraryFolder` holds the runtime. */
export async function buildProgram(
  request: BuildRequest,
  options: CpuCompilerOptions,
  libraryFolder: string,
): Promise<BuiltProgram> {
  const build = { clang: await findClang(), request, warpSize: options.warpSize };
  const key = ["program", build.clang.identity, findCccl()?.identity, process.cwd(), request, options, libraryFolder];
  const { name } = parse(request.sources[0] ?? "");
  const warnings: string[] = [];
  const folder = await cachedFolder(key, (folder) =>
    compileAndLink(build, options, { libraryFolder, output: join(folder, name), warnings }),
  );
  return { executable: join(folder, name), warnings: warnings.join("") };
}

/** The device code of the request's one file, as `hipModuleLoad` takes it on the CPU device. */
export async function buildModule(request: BuildRequest, warpSize: 32 | 64): Promise<Uint8Array> {
  const build = { clang: await findClang(), request, warpSize };
  return withWarpSizeNote((await runPass(build, kernelSourceOf(request), "device")).output, warpSize);
}

async function compileAndLink(
  build: Build,
  options: CpuCompilerOptions,
  target: { readonly libraryFolder: string; readonly output: string; readonly warnings: string[] },
): Promise<Dependencies> {
  const { compileObject } = await import("./objects.js");
  const objects = await allInOrder(sourcesOf(build.request).map((source) => compileObject(build, source)));
  const { linksDeviceCode } = build.request;
  if (!linksDeviceCode && (await referToEachOther(objects))) {
    const request = { ...build.request, linksDeviceCode: true };
    return compileAndLink({ ...build, request }, options, target);
  }
  const linked = linksDeviceCode ? [await (await import("./device-link.js")).linkDeviceCode(build.clang, objects)] : [];
  const linking = linkHostCode(build, [...objects, ...linked], target.libraryFolder, target.output);
  // What cannot run is refused now, before the program has begun.
  const modules = (linksDeviceCode ? linked : objects).flatMap(({ module }) => module ?? []);
  await allInOrder<unknown>([...modules.map((module) => createCpuCompiler(options).plan(module)), linking]);
  target.warnings.push(...objects.map((object) => object.warnings));
  const files = [...(await linking), ...objects.flatMap((object) => object.files)];
  return { files, searchPath: searchPathOf(build) };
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
