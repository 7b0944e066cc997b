// The compiler drivers: `nvcc`, `hipcc`, and the `clang++` that CMake wants in hipcc's place.
//
// A driver reads its vendor's command line into an Invocation. Files with kernels go through the steps in ../build,
// and other files go to the host's compiler, which also links.
import { readFileSync, writeFileSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { badCommand } from "../../base/errors.js";
import { withScratchDirectory } from "../../compiler/scratch.js";
import { findClang } from "../../compiler/toolchains/clang.js";
import type { Build } from "../build/passes.js";
import { hasKernels } from "../build/sources.js";
import type { ToolkitLayout } from "../folder/layout.js";
import { targetOf } from "./architectures.js";
import { hipccBanner, hipVersion } from "./banners.js";
import { hostCompilerOf } from "./host-compiler.js";
import { compileOptions } from "./host-options.js";
import type { Argument, Invocation } from "./invocation.js";
import { runStep, type Session } from "./session.js";
import { readInput, showCommand } from "./words.js";

export type DriverName = "nvcc" | "hipcc" | "clang++";
type FileArgument = Argument & { kind: "file" };

export async function runDriver(name: DriverName, words: readonly string[], toolkit: ToolkitLayout): Promise<void> {
  const invocation =
    name === "nvcc"
      ? (await import("./nvcc-options.js")).readNvccOptions(words)
      : (await import("./hipcc-options.js")).readHipccOptions(words, name);
  if (invocation.answer !== undefined) return console.log(invocation.answer);
  if (invocation.isVerbose) process.stderr.write(describeToolkit(invocation, toolkit));
  const clang = await findClang();
  const session = { invocation, toolkit, clang, target: targetOf(invocation), host: hostCompilerOf(invocation, clang) };
  const files = invocation.args.filter((each) => each.kind === "file");
  if (name !== "nvcc" && (files.length === 0 || words.includes("--version"))) return askClang(session, name);
  const program = invocation.phase === "run" && files.length === 1 ? files.find(isUnknownToNvcc) : undefined;
  if (program) return runStep(session, resolve(program.path), invocation.runArguments);
  checkFiles(invocation, files);
  await withScratchDirectory((scratch) => carryOut(session, scratch));
}

/** Build systems read a toolkit's folders from these lines. */
function describeToolkit({ driver }: Invocation, { root, include, lib, libdevice }: ToolkitLayout): string {
  if (driver === "hipcc") return `Found HIP installation: ${root}, version ${hipVersion}\n`;
  const settings = {
    ...{ TOP: root, NVVMIR_LIBRARY_DIR: libdevice, PATH: process.env.PATH ?? "" },
    ...{ INCLUDES: showCommand([`-I${include}`]), LIBRARIES: showCommand([`-L${lib}`]) },
  };
  return Object.entries(settings)
    .map(([name, value]) => `#$ ${name}=${value}\n`)
    .join("");
}

/** With no files, a call is a question such as `--version` or `-print-search-dirs`, which is clang's to answer. */
function askClang(session: Session, name: DriverName): void {
  const { invocation, host } = session;
  const words = invocation.args.flatMap((each) => (each.kind === "option" ? each.words : []));
  if (name === "hipcc" && words.includes("--version")) writeFileSync(1, `${hipccBanner}\n`);
  const quiet = { ...session, invocation: { ...invocation, isVerbose: false } };
  runStep(quiet, host.path, [...words, ...(invocation.isVerbose ? ["-v"] : [])]);
}

function checkFiles({ driver, phase, output }: Invocation, files: readonly FileArgument[]): void {
  if (files.length === 0) throw badCommand("No input files were named. `nvcc --help` lists the options");
  const unknown = files.find(isUnknownToNvcc);
  if (unknown && driver === "nvcc") throw badCommand(`Don't know what to do with '${unknown.path}'`);
  const sources = files.filter(isSource);
  if (stopsAtFiles(phase) && output !== undefined && sources.length > 1) {
    throw badCommand("-o names one file, but there is an output for each of several sources");
  }
  const overwritten = sources.find(({ path }) => output !== undefined && resolve(path) === resolve(output));
  if (overwritten && output !== "-" && output !== "/dev/null")
    throw badCommand(`-o names the source ${overwritten.path}`);
}

function isUnknownToNvcc({ path, language }: FileArgument): boolean {
  return !language && !/\.(o|obj|a|lib|so[.\d]*|ii?)$/.test(path);
}

function isSource({ path, language }: FileArgument): boolean {
  return language !== undefined || /\.(ii?|[sS])$/.test(path);
}

function stopsAtFiles(phase: Invocation["phase"]): boolean {
  return ["preprocess", "dependencies", "module", "object"].includes(phase);
}

async function carryOut(session: Session, scratch: string): Promise<void> {
  const { invocation } = session;
  const { phase, output, outputDirectory = "" } = invocation;
  const args = await compileSources(session, scratch);
  if (stopsAtFiles(phase)) return;
  const { writeArchive, writeDeviceLink, writeProgram } = await import("./link.js");
  const named = (usual: string): string => output ?? join(outputDirectory, usual);
  if (phase === "device link") return writeDeviceLink(session, args, named("a_dlink.o"));
  if (phase === "archive") return writeArchive(session, args, scratch, named("a.a"));
  await writeProgram(session, args, scratch, named("a.out"));
  if (phase === "run") runStep(session, resolve(named("a.out")), invocation.runArguments);
}

/** Resolves with the command's arguments, in which each source has been replaced by what was made of it. */
async function compileSources(session: Session, scratch: string): Promise<Argument[]> {
  const { invocation } = session;
  const args: Argument[] = [];
  let build: Build | undefined;
  for (const argument of invocation.args) {
    if (argument.kind === "option" || !isSource(argument)) {
      args.push(argument);
      continue;
    }
    const { compileKernels, compilePlain } = await import("./compile.js");
    const outputs = outputsOf(invocation, argument.path, join(scratch, `${args.length}-`));
    const { language } = argument;
    if (language && hasKernels(language)) {
      build ??= await prepareBuild(session);
      await compileKernels(session, build, { language, path: readablePath(argument.path, scratch) }, outputs);
    } else compilePlain(session, argument, outputs);
    args.push({ kind: "file", path: outputs.path, language: undefined });
  }
  return args;
}

async function prepareBuild(session: Session): Promise<Build> {
  const { driver, isVerbose, args } = session.invocation;
  // CMake learns the system's include folders from what the host compiler prints for `-v`.
  if (driver === "hipcc" ? isVerbose : compileOptions(args).some(([name]) => name === "-v")) {
    runStep(session, session.host.path, ["-v", "-fsyntax-only", "-x", "c++", "/dev/null"]);
  }
  return (await import("./request.js")).buildOf(session);
}

function outputsOf(invocation: Invocation, source: string, scratchPrefix: string): { path: string; object: string } {
  const { phase, output, outputDirectory = "", moduleExtension } = invocation;
  const usual = join(outputDirectory, parse(source).name + (phase === "module" ? moduleExtension : ".o"));
  if (phase === "preprocess" || phase === "dependencies") return { path: output ?? "-", object: usual };
  const object = output ?? usual;
  return { path: stopsAtFiles(phase) ? object : `${scratchPrefix}${parse(source).name}.o`, object };
}

/** A file with kernels is read once for each side, which standard input cannot be. */
function readablePath(path: string, scratch: string): string {
  if (path !== "-" && path !== "/dev/stdin") {
    readInput(path);
    return path;
  }
  const copy = join(scratch, "standard-input");
  writeFileSync(copy, readFileSync(0));
  return copy;
}
