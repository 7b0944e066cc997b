// The front end for OpenCL C. It gives the same kind of IR as HIP's does, with the built-in functions linked in.
import { realpath, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { invalidValue, messageOf, unsupported } from "../../base/errors.js";
import { includeDirectory } from "../../base/package.js";
import { Outline } from "../../simt/ir/outline.js";
import { cachedValue } from "../cache/index.js";
import type { CompileRequest } from "../contract.js";
import { compileError, parseWarnings } from "../diagnostics.js";
import { runToolOrThrow } from "../run-tool.js";
import { withScratchDirectory } from "../scratch.js";
import { defineArguments, sourceForClang } from "../source.js";
import type { Clang } from "../toolchains/clang.js";
import {
  debugFolderArguments,
  debuggerArguments,
  type FrontEndResult,
  includeArguments,
  irArguments,
  runClang,
  runFrontEnd,
} from "./front-end.js";
import { builtinsFor } from "./opencl-builtins.js";
import { versionArguments } from "./opencl-features.js";

const languageArguments = [
  ...["-cc1", "-triple", "nvptx64-nvidia-cuda", "-emit-llvm", "-discard-value-names"],
  ...["-O2", ...irArguments],
  ...["-finclude-default-header", "-fdeclare-opencl-builtins", "-ferror-limit", "19"],
  // The target is only a means. A source must not take it for an NVIDIA GPU.
  ...["-U__NVPTX__", "-U__PTX__", "-U__CUDA_ARCH__"],
];

/** Newer clangs have made errors of these, but older ones only warn, and programs in wide use have them. */
const toleratedMistakes = ["incompatible-pointer-types", "int-conversion", "implicit-int"];

export async function runOpenClFrontEnd(
  clang: Clang,
  request: CompileRequest,
  warpSize: number,
): Promise<FrontEndResult> {
  const module = await compileModule(clang, request, versionArguments(request.openClVersion ?? "1.2", "cpu"));
  const { ir, dependencies } = await withBuiltins(clang, module.ir, request, warpSize);
  const files = [...module.dependencies.files, ...dependencies.files];
  return { ir, warnings: module.warnings, dependencies: { ...module.dependencies, files } };
}

const builtinsHeader = join(includeDirectory, "hipts", "opencl", "builtins.h");

/** Links in the built-in functions that a module calls. `defines` are for their headers. */
export async function withBuiltins(
  clang: Clang,
  module: string,
  { name, fastMath, debug }: Pick<CompileRequest, "name" | "fastMath" | "debug">,
  warpSize: number,
  defines: CompileRequest["defines"] = {},
): Promise<Omit<FrontEndResult, "warnings">> {
  const { ir, source } = builtinsFor(module, new Outline(module));
  const request: CompileRequest = {
    ...{ text: source, name: "built-ins", directory: includeDirectory },
    ...{ kernels: [], defines, includeDirs: [], fastMath, flushesSubnormals: false, dividesExactly: true },
    // The built-ins carry the mark of a module that is built for a debugger.
    ...(debug && { debug }),
  };
  // Many modules call the same few functions.
  const library = await cachedValue(["OpenCL's built-ins", clang.identity, warpSize, request], async () => {
    const { ir, dependencies: read } = await runFrontEnd(clang, request, warpSize, [builtinsHeader]);
    // No folder of the user's is searched, so nothing can come to shadow these headers.
    const dependencies = { files: read.files, searchPath: [], areInstalled: true };
    return { value: { ir, dependencies }, dependencies };
  }).catch((cause) => {
    const [summary] = messageOf(cause).split("\n");
    throw unsupported(`${name} calls a function that is neither defined nor supported (${summary})`, { cause });
  });
  return { ir: await linkModules(clang, [ir, library.ir]), dependencies: library.dependencies };
}

/** Leaves the built-in functions undefined. `flags` are for `clang -cc1`, and choose the version of the language. */
export async function compileModule(
  clang: Clang,
  request: CompileRequest,
  flags: readonly string[],
): Promise<FrontEndResult & { readonly log: string }> {
  if (request.kernels.length > 0) throw invalidValue("kernels", "none, as OpenCL C has no templates", request.kernels);
  const args = [
    ...languageArguments,
    ...(request.fastMath ? ["-ffp-contract=fast", "-D__FAST_RELAXED_MATH__=1"] : ["-ffp-contract=on"]),
    ...includeArguments(request),
    ...defineArguments(request),
    ...debuggerArguments(request.debug),
    ...debugFolderArguments(request),
    ...(flags.includes("-Werror") ? [] : toleratedMistakes.map((name) => `-Wno-error=${name}`)),
    ...flags,
    ...["-o", "-"],
  ];
  const { status, stdout, stderr, files } = await runClang(clang, args, sourceForClang(request), "cl");
  if (status !== 0) throw compileError(request.name, stderr);
  const dependencies = { files, searchPath: [request.directory, ...request.includeDirs], text: request.text };
  return { ir: stdout.toString(), warnings: parseWarnings(stderr), log: stderr, dependencies };
}

/** llvm-link comes with opt. */
export function linkModules(clang: Clang, modules: readonly string[]): Promise<string> {
  return withScratchDirectory(async (scratch) => {
    const names = modules.map((_, index) => `input-${index + 1}.ll`);
    for (const [index, name] of names.entries()) await writeFile(join(scratch, name), modules[index]!);
    const linker = join(dirname(await realpath(clang.opt)), "llvm-link");
    return (await runToolOrThrow(linker, ["-S", ...names], { cwd: scratch })).toString();
  });
}
