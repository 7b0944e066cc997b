// Compiles one source file, for the host and for the device. For `hipts run`, each pass is cached.
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join, normalize, resolve } from "node:path";
import { includeDirectory } from "../../base/package.js";
import { cachedFolder, cachedValue, digestOf } from "../../compiler/cache/index.js";
import { filesInMakeRule } from "../../compiler/cache/listings.js";
import { constraintComplaint, withoutAmdOperands } from "../../compiler/clang/amd-assembly.js";
import { withoutAction } from "../../compiler/clang/cc1.js";
import { doublePercentSigns, escapeComplaint } from "../../compiler/clang/escapes.js";
import { ownIncludeDirectories } from "../../compiler/clang/front-end.js";
import { sharedObjectComplaint, withSharedObjectsUnconstructed } from "../../compiler/clang/shared-objects.js";
import { withWideShifts } from "../../compiler/clang/wide-shifts.js";
import { parseDiagnostics, withoutWarnings } from "../../compiler/diagnostics.js";
import { runTool } from "../../compiler/run-tool.js";
import { withScratchDirectory } from "../../compiler/scratch.js";
import {
  ccclArguments,
  ccclIncludeFolders,
  ccclWrappers,
  findCccl,
  withoutCcclHeaders,
} from "../../compiler/toolchains/cccl.js";
import { compileCuda } from "../dialect/index.js";
import { buildError } from "./errors.js";
import { type Build, passCommand, type Side, showsWarnings, userArguments } from "./passes.js";
import { hasKernels, type KernelLanguage, type KernelSource, type Source, userIncludeDirs } from "./sources.js";

export interface PassResult {
  /** The host's object, or the device's IR as text. */
  readonly output: Uint8Array;
  readonly warnings: string;
  readonly files: readonly string[];
}

/** Checking the C++ library's hundreds of files would slow every start, and a new version leaves old code working. */
const toolchainHeader =
  /^\/usr\/(include\/([\w-]+-linux-\w+\/)?(c\+\+|bits)|lib(64)?\/(llvm-\d+\/lib\/)?clang\/\d+\/include)\//;
const preludes = new WeakMap<Build, Map<string, Promise<string>>>();

export function searchPathOf({ request }: Build): string[] {
  const besideSources = request.sources.map((path) => dirname(path));
  return [...besideSources, ...userIncludeDirs(request), ...ownIncludeDirectories, ...ccclIncludeFolders()];
}

export async function runPass(build: Build, source: Source, side: Side): Promise<PassResult> {
  const args = await passArguments(build, source, side);
  const run = (): Promise<PassResult> => withScratchDirectory((scratch) => compile(build, source, side, args, scratch));
  // Whoever calls a driver has a build system, which has already decided that the file must be compiled.
  if (build.request.driver) return run();
  const key = ["program pass", build.clang.identity, findCccl()?.identity, process.cwd(), source.language, args];
  return cachedValue(key, async () => {
    const value = await run();
    return { value, dependencies: { files: value.files, searchPath: searchPathOf(build) } };
  });
}

/** What the preprocessor makes of a file for one side. `flags` are for the preprocessor, such as `-dM`. */
export async function preprocess(
  build: Build,
  source: KernelSource,
  side: Side,
  flags: readonly string[],
): Promise<PassResult> {
  const args = [...withoutAction(await passArguments(build, source, side)), "-E", ...flags];
  const firstOfUser = args.indexOf("-include") + 2;
  return withScratchDirectory(async (scratch) => {
    const output = join(scratch, "output");
    const command = args.toSpliced(firstOfUser, 0, "-include", preludeHeader(source.language));
    const { files } = await runCompiler(build, command, source.path, output);
    return { output: await readFile(output), warnings: "", files: worthWatching(files) };
  });
}

async function passArguments(build: Build, { path, language }: Source, side: Side): Promise<string[]> {
  const { request } = build;
  const [start = "", ...command] = await passCommand(build, language, side);
  // It sets apart the static kernels and variables of files whose device code is linked. A build may compile one file
  // several times, with different macros or headers.
  const unit = digestOf(JSON.stringify([resolve(path), request.macros, request.includeDirs, request.forcedIncludes]));
  return [
    ...[start, ...[ccclWrappers, ...userIncludeDirs(request)].flatMap((folder) => ["-I", folder]), ...command],
    ...ccclArguments({ hasHipNames: hasKernels(language) && request.driver?.name !== "nvcc" }),
    ...userArguments(request, side),
    ...(hasKernels(language) ? [`-cuid=${unit.slice(0, 16)}`] : []),
    ...["-x", hasKernels(language) ? "hip" : language, path],
  ];
}

async function compile(
  build: Build,
  { path, language }: Source,
  side: Side,
  args: readonly string[],
  scratch: string,
): Promise<PassResult> {
  const { clang, request } = build;
  const [output, placeholder] = [join(scratch, "output"), join(scratch, "placeholder")];
  const extra: string[] = [];
  if (hasKernels(language)) extra.push("-include-pch", await prelude(build, language, side), "-fno-validate-pch");
  if (hasKernels(language) && side === "host" && !request.linksDeviceCode) {
    // clang registers kernels only if it has something to embed. embed.ts puts the device code in afterwards.
    await writeFile(placeholder, "hipts");
    extra.push("-fcuda-include-gpubinary", placeholder);
  }
  const { files, warnings, command } = await (language === "cuda"
    ? runAsNvcc(build, side, [...args, ...extra], path, output)
    : runCompiler(build, [...args, ...extra], path, output));
  const repaired = hasKernels(language) && command ? await withWideShifts(clang, command, warnings) : undefined;
  return {
    output: repaired ?? (await readFile(output)),
    warnings: showsWarnings(request, side) ? warnings : side === "host" ? onlyAboutCuda12(warnings) : "",
    files: worthWatching(files),
  };
}

/** These are shown unasked, because NVIDIA's present compiler gives errors in their place. */
function onlyAboutCuda12(log: string): string {
  const mark = "CUDA 13 has dropped this";
  return log.includes(mark) ? withoutWarnings(log, (_, heading) => !heading.includes(mark)) : "";
}

function preludeHeader(language: KernelLanguage): string {
  return join(includeDirectory, "hipts", "program", `${language}_prelude.h`);
}

function worthWatching(files: readonly string[]): string[] {
  return withoutCcclHeaders(files, ccclIncludeFolders()).filter((file) => !isToolchainHeader(file));
}

export function isToolchainHeader(file: string): boolean {
  return toolchainHeader.test(normalize(file));
}

/** What the vendors' compilers include unasked, precompiled: parsing it is most of a small program's build. */
function prelude(build: Build, language: KernelLanguage, side: Side): Promise<string> {
  const known = preludes.get(build) ?? new Map<string, Promise<string>>();
  const made = known.get(language + side) ?? precompile(build, language, side);
  preludes.set(build, known.set(language + side, made));
  return made;
}

async function precompile(build: Build, language: KernelLanguage, side: Side): Promise<string> {
  const header = preludeHeader(language);
  const command = withoutAction(await passCommand(build, language, side));
  const args = [
    ...command,
    "-w",
    "-emit-pch",
    "-fpch-instantiate-templates",
    "-fno-pch-timestamp",
    "-x",
    "hip",
    header,
  ];
  // It is kept as a folder, because the cache can then tell that it is intact without reading its megabytes.
  const fileName = "prelude.pch";
  const kept = await cachedFolder(["prelude", build.clang.identity, args], async (folder, scratch) => {
    const { files } = await runCompiler(build, args, header, join(scratch, fileName));
    await rename(join(scratch, fileName), join(folder, fileName));
    return { files, searchPath: [], areInstalled: true };
  });
  return join(kept, fileName);
}

interface Compiled {
  readonly files: string[];
  readonly warnings: string;
  /** The command that succeeded, unless the source had to be rewritten first. */
  readonly command: readonly string[] | undefined;
}

function ruleArguments(output: string): string[] {
  return ["-dependency-file", `${output}.d`, "-MT", "output", "-sys-header-deps"];
}

async function filesReadFor(output: string): Promise<string[]> {
  return filesInMakeRule(await readFile(`${output}.d`, "utf8"), process.cwd());
}

function failure({ clang, request }: Build, name: string, log: string): Error {
  return buildError(clang, name, request.warningFlags.length > 0 ? log : withoutWarnings(log));
}

async function runAsNvcc(build: Build, side: Side, args: string[], name: string, output: string): Promise<Compiled> {
  const pass = { clang: build.clang, side, args, output, prelude: preludeHeader("cuda") };
  const { succeeded, log, isRepaired } = await compileCuda({ ...pass, dependencyArguments: ruleArguments(output) });
  if (!succeeded) throw failure(build, name, log);
  return { files: await filesReadFor(output), warnings: log, command: isRepaired ? undefined : args };
}

async function runCompiler(build: Build, args: readonly string[], name: string, output: string): Promise<Compiled> {
  const { status, stderr } = await runTool(build.clang.path, [...args, ...ruleArguments(output), "-o", output]);
  if (status === 0) return { files: await filesReadFor(output), warnings: stderr, command: args };
  const repairs = await repairFiles(build, stderr, dirname(output));
  if (repairs.length === 0) throw failure(build, name, stderr);
  return runCompiler(build, [...args, ...repairs], name, output);
}

/** Returns the arguments that put a repaired copy in the place of each file in the log that needs one and has none. */
async function repairFiles({ request }: Build, log: string, scratch: string): Promise<string[]> {
  const isAboutAssembly = log.includes(escapeComplaint) || constraintComplaint.test(log);
  // AMD's compiler refuses a shared object with a constructor, so `hipcc` does too.
  const isAboutShared = !request.driver && log.includes(sharedObjectComplaint);
  if (!isAboutAssembly && !isAboutShared) return [];
  const repairs: string[] = [];
  for (const file of new Set(parseDiagnostics(log).map((diagnostic) => diagnostic.file))) {
    const copy = join(scratch, digestOf(file));
    if (existsSync(copy) || !existsSync(file)) continue;
    const text = await readFile(file, "latin1");
    // Shared objects come first, as they are found by their columns.
    let repaired = isAboutShared ? withSharedObjectsUnconstructed(file, text, log) : text;
    if (constraintComplaint.test(log)) repaired = withoutAmdOperands(repaired);
    if (isAboutAssembly) repaired = doublePercentSigns(repaired);
    if (repaired === text) continue;
    await writeFile(copy, repaired, "latin1");
    repairs.push("-remap-file", `${file};${copy}`);
  }
  return repairs;
}
