// Compiles one source file, for the host and for the device. Each pass is cached.
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { dirname, join, normalize, resolve } from "node:path";
import { includeDirectory } from "../../base/package.js";
import { cachedFile, cachedValue, digestOf } from "../../compiler/cache/index.js";
import { filesInMakeRule } from "../../compiler/cache/listings.js";
import { doublePercentSigns, escapeComplaint } from "../../compiler/clang/escapes.js";
import { ownIncludeDirectories } from "../../compiler/clang/front-end.js";
import { withWideShifts } from "../../compiler/clang/wide-shifts.js";
import { parseDiagnostics, withoutWarnings } from "../../compiler/diagnostics.js";
import { runTool } from "../../compiler/run-tool.js";
import { withScratchDirectory } from "../../compiler/scratch.js";
import { buildError } from "./errors.js";
import { type Build, passCommand, type Side, showsWarnings, userArguments } from "./passes.js";
import { hasKernels, type KernelLanguage, type Source, userIncludeDirs } from "./sources.js";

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
  return [...request.sources.map((path) => dirname(path)), ...userIncludeDirs(request), ...ownIncludeDirectories];
}

export async function runPass(build: Build, source: Source, side: Side): Promise<PassResult> {
  const { clang, request } = build;
  const { path, language } = source;
  const [start, ...command] = await passCommand(build, language, side);
  const args = [
    ...[start!, ...userIncludeDirs(request).flatMap((folder) => ["-I", folder]), ...command],
    ...userArguments(request, side),
    // It sets apart the static kernels and variables of files whose device code is linked.
    ...(hasKernels(language) ? [`-cuid=${digestOf(resolve(path)).slice(0, 16)}`] : []),
    ...["-x", hasKernels(language) ? "hip" : language, path],
  ];
  return cachedValue(["program pass", clang.identity, process.cwd(), language, args], () =>
    withScratchDirectory(async (scratch) => {
      const [output, placeholder] = [join(scratch, "output"), join(scratch, "placeholder")];
      const extra: string[] = [];
      if (hasKernels(language)) extra.push("-include-pch", await prelude(build, language, side), "-fno-validate-pch");
      if (hasKernels(language) && side === "host" && !request.linksDeviceCode) {
        // clang registers kernels only if it has something to embed. embed.ts puts the device code in afterwards.
        await writeFile(placeholder, "hipts");
        extra.push("-fcuda-include-gpubinary", placeholder);
      }
      const { files, warnings, command } = await runCompiler(build, [...args, ...extra], path, output);
      const mended = hasKernels(language) ? await withWideShifts(clang, command, warnings) : undefined;
      const value = {
        output: mended ?? (await readFile(output)),
        warnings: showsWarnings(request, side) ? warnings : "",
        files: files.filter((file) => !isToolchainHeader(file)),
      };
      return { value, dependencies: { files: value.files, searchPath: searchPathOf(build) } };
    }),
  );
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
  const header = join(includeDirectory, "hipts", "program", `${language}_prelude.h`);
  const command = (await passCommand(build, language, side)).filter((word) => !/^-emit-(obj|llvm)$/.test(word));
  const args = [...command, "-w", "-emit-pch", "-fno-pch-timestamp", "-x", "hip", header];
  return cachedFile(["prelude", build.clang.identity, args], ".pch", async (output) => {
    const { files } = await runCompiler(build, args, header, output);
    return { files, searchPath: [] };
  });
}

/** Resolves with the command that succeeded, too. */
async function runCompiler(
  build: Build,
  args: readonly string[],
  name: string,
  output: string,
): Promise<{ files: string[]; warnings: string; command: readonly string[] }> {
  const rule = `${output}.d`;
  const outputs = ["-dependency-file", rule, "-MT", "output", "-sys-header-deps", "-o", output];
  const { status, stderr } = await runTool(build.clang.path, [...args, ...outputs]);
  if (status === 0)
    return { files: filesInMakeRule(await readFile(rule, "utf8"), process.cwd()), warnings: stderr, command: args };
  const repairs = stderr.includes(escapeComplaint) ? await repairEscapes(stderr, dirname(output)) : [];
  if (repairs.length === 0)
    throw buildError(build.clang, name, build.request.warningFlags.length > 0 ? stderr : withoutWarnings(stderr));
  return runCompiler(build, [...args, ...repairs], name, output);
}

/** Returns the arguments that put a mended copy in the place of each file in the log that needs one and has none. */
async function repairEscapes(log: string, scratch: string): Promise<string[]> {
  const repairs: string[] = [];
  for (const file of new Set(parseDiagnostics(log).map((diagnostic) => diagnostic.file))) {
    const copy = join(scratch, digestOf(file));
    if (existsSync(copy) || !existsSync(file)) continue;
    const text = await readFile(file, "latin1");
    if (doublePercentSigns(text) === text) continue;
    await writeFile(copy, doublePercentSigns(text), "latin1");
    repairs.push("-remap-file", `${file};${copy}`);
  }
  return repairs;
}
