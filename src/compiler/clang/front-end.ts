// Runs clang's front end on kernel source, for the device, with no vendor's SDK.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Diagnostic } from "../../base/errors.js";
import { includeDirectory } from "../../base/package.js";
import { cachedFile, type Dependencies } from "../cache/index.js";
import { filesInMakeRule } from "../cache/listings.js";
import type { CompileRequest, MathOptions } from "../contract.js";
import { compileError, parseWarnings } from "../diagnostics.js";
import { runTool, type ToolResult } from "../run-tool.js";
import { withScratchDirectory } from "../scratch.js";
import { defineArguments, sourceForClang } from "../source.js";
import { ccclArguments, ccclIncludeFolders, ccclWrappers, withoutCcclHeaders } from "../toolchains/cccl.js";
import type { Clang } from "../toolchains/clang.js";
import { cc1Command } from "./cc1.js";
import { doublePercentSigns } from "./escapes.js";
import { withSharedObjectsUnconstructed } from "./shared-objects.js";
import { withWideShifts } from "./wide-shifts.js";

export interface FrontEndResult {
  /** Not optimised, and with full debug information. */
  readonly ir: string;
  readonly warnings: Diagnostic[];
  readonly dependencies: Dependencies;
}

/** For clang's driver. They keep it away from any CUDA toolkit, which would change what it generates. */
export const driverArguments: readonly string[] = [
  ...["-x", "cuda", "--cuda-path=/nonexistent", "-nogpuinc", "-nogpulib"],
  ...["--cuda-gpu-arch=sm_80", "--cuda-feature=+ptx80", "-std=c++17", "-O2"],
];

export const ownIncludeDirectories = [
  includeDirectory,
  join(includeDirectory, "compat"),
  join(includeDirectory, "hipts", "cpu", "wrappers"),
];

/** For `clang -cc1`, on both sides of a program: the kernel language as hipts has it. */
export function languageArguments(warpSize: number): string[] {
  return [
    ...ownIncludeDirectories.flatMap((directory) => ["-I", directory]),
    ...["-DHIPTS_CPU=1", `-DHIPTS_WARP_SIZE=${warpSize}`, "-include", join(includeDirectory, "hipts", "device.h")],
    ...["-fdeclspec", "-fcuda-allow-variadic-functions", "-Wno-c++11-narrowing", "-Wno-register"],
    // With C++20's modules on, clang 19 takes a precompiled function's host and device overloads for one function.
    "-fno-cxx-modules",
  ];
}

/**
 * LLVM deletes code that branches on an uninitialised variable, so small ones start as zero. A larger one is an array
 * that nearly always stays in memory, where the optimiser cannot tell, and clearing it would take time.
 */
export const zeroedLocals: readonly string[] = ["-ftrivial-auto-var-init=zero", "-ftrivial-auto-var-init-max-size=64"];

/** For `clang -cc1`, in any language: IR that is not optimised, with full debug information. */
export const irArguments: readonly string[] = [
  "-disable-llvm-passes",
  "-relaxed-aliasing",
  ...zeroedLocals,
  // Otherwise the front end itself folds a constant that does not fit an integer, into an undefined value.
  "-fno-strict-float-cast-overflow",
  "-debug-info-kind=standalone",
  "-dwarf-version=5",
];

/** For `clang -cc1`, on the device's side. */
export function deviceArguments(options: MathOptions): string[] {
  const { fastMath, flushesSubnormals = fastMath, dividesExactly = !fastMath, contracts = true } = options;
  return [
    ...irArguments,
    ...(contracts ? ["-ffp-contract=fast-honor-pragmas"] : ["-ffp-contract=off", "-D__HIPTS_NEVER_FUSES=1"]),
    ...(fastMath ? ["-DHIPTS_FAST_MATH=1"] : []),
    ...(flushesSubnormals ? ["-D__HIPTS_FLUSHES_SUBNORMALS=1"] : []),
    ...(fastMath && !dividesExactly ? ["-D__HIPTS_DIVIDES_FAST=1"] : []),
  ];
}

/** For `clang -cc1`, on both sides. The ends of variables' lifetimes would make steps jump to and fro. */
export function debuggerArguments(isForDebugger: boolean | undefined): string[] {
  return isForDebugger ? ["-D__HIPTS_FOR_DEBUGGER=1", "-disable-lifetime-markers"] : [];
}

/** The "/." keeps clang from making an absolute path relative where it begins as the folder does. */
export function debugFolderArguments({ debugFolder }: CompileRequest): string[] {
  return debugFolder === undefined ? [] : [`-fdebug-compilation-dir=/.${debugFolder}`];
}

/** The driver's command for the device's side, less its files. It says `-x cuda`, and only HIP has `__managed__`. */
function deviceCommand(clang: Clang, { standard }: CompileRequest): Promise<string[]> {
  const language = [...driverArguments, ...(standard ? [`-std=${standard}`] : [])];
  return cc1Command(clang, [...language, "--cuda-device-only", "-S", "-emit-llvm", "-fuse-cuid=none"]);
}

export function includeArguments({ directory, includeDirs }: CompileRequest): string[] {
  return ["-iquote", directory, ...includeDirs.flatMap((folder) => ["-I", folder])];
}

/** Runs the front end in a scratch folder, and lists the files that it read. */
export function runClang(
  clang: Clang,
  args: readonly string[],
  input: string,
  language: "hip" | "cl" = "hip",
): Promise<ToolResult & { files: string[] }> {
  return withScratchDirectory(async (scratch) => {
    const rule = join(scratch, "dependencies.d");
    const folder = args.some((word) => word.startsWith("-fdebug-compilation-dir="))
      ? []
      : ["-fdebug-compilation-dir=/"];
    const listing = [...folder, "-dependency-file", rule, "-MT", "module", "-sys-header-deps"];
    const [command, options] = [[...args, ...listing, "-x", language, "-"], { input, cwd: scratch }];
    const result = await runTool(clang.path, command, options);
    const files = result.status === 0 ? filesInMakeRule(await readFile(rule, "utf8"), scratch) : [];
    // OpenCL C defines every shift.
    const isMendable = result.status === 0 && language === "hip";
    const mended = isMendable ? await withWideShifts(clang, command, result.stderr, options) : undefined;
    return { ...result, stdout: mended ?? result.stdout, files };
  });
}

/** Reading hipts's own headers would be most of a small kernel's time in the front end. */
function precompileHeaders(clang: Clang, command: readonly string[], name: string): Promise<string> {
  return cachedFile(["precompiled headers", clang.identity, command], ".pch", async (output) => {
    const args = [...command, "-emit-pch", "-fpch-instantiate-templates", "-fno-pch-timestamp", "-o", output];
    const { status, stderr, files } = await runClang(clang, args, "");
    if (status !== 0) throw compileError(name, stderr);
    return { files, searchPath: ownIncludeDirectories };
  });
}

/** `prelude` lists more of hipts's headers to come before the source. They are precompiled with the usual ones. */
export async function runFrontEnd(
  clang: Clang,
  request: CompileRequest,
  warpSize: number,
  prelude: readonly string[] = [],
): Promise<FrontEndResult> {
  const base = await deviceCommand(clang, request);
  const settings = [...languageArguments(warpSize), ...deviceArguments(request), ...defineArguments(request)];
  settings.push(...debuggerArguments(request.debug), ...prelude.flatMap((path) => ["-include", path]));
  const headers = await precompileHeaders(
    clang,
    [...base.filter((word) => word !== "-emit-llvm"), ...settings],
    request.name,
  );
  const cccl = ccclIncludeFolders();
  const includes = ["-I", ccclWrappers, ...includeArguments(request), ...ccclArguments({ hasHipNames: true })];
  const args = [...base, ...includes, ...settings, ...debugFolderArguments(request), "-o", "-"];
  const input = doublePercentSigns(sourceForClang(request));
  // The cache has checked the headers by their contents, but it may evict the file before clang opens it.
  const attempt = await runClang(clang, [...args, "-include-pch", headers, "-fno-validate-pch"], input);
  const { status, stdout, stderr, files } = attempt.stderr.includes(headers)
    ? await runClang(clang, args, input)
    : attempt;
  if (status !== 0) {
    const bytes = withSharedObjectsUnconstructed(request.name, Buffer.from(request.text).toString("latin1"), stderr);
    const text = Buffer.from(bytes, "latin1").toString();
    if (text === request.text) throw compileError(request.name, stderr);
    return runFrontEnd(clang, { ...request, text }, warpSize, prelude);
  }
  const searchPath = [request.directory, ...request.includeDirs, ...ownIncludeDirectories, ...cccl];
  const dependencies = { files: withoutCcclHeaders(files, cccl), searchPath, text: request.text };
  return { ir: stdout.toString(), warnings: parseWarnings(stderr), dependencies };
}
