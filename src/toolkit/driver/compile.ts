// Takes one source file as far as a driver was asked to: to preprocessed text, a rule for Make, a module or an object.
import { spawnSync } from "node:child_process";
import { format, parse } from "node:path";
import { badCommand, HipError } from "../../base/errors.js";
import { digestOf } from "../../compiler/cache/index.js";
import { withWarpSizeNote } from "../../compiler/clang/index.js";
import { requestOf } from "../build/flags.js";
import { compileObject } from "../build/objects.js";
import { type Build, perThreadMacro } from "../build/passes.js";
import { isSdkIncludeFolder, type KernelSource, type Source } from "../build/sources.js";
import { preprocess, runPass } from "../build/units.js";
import { dependencyRule, quoteForMake } from "./dependencies.js";
import { compileOptions } from "./host-options.js";
import { announce, runStep, type Session, writeOutput } from "./session.js";
import { ownWarnings } from "./warnings.js";

export interface Outputs {
  /** Where the result goes. */
  readonly path: string;
  /** What a rule for Make calls the object. The rule's own file is named after it too. */
  readonly object: string;
}

export async function compileKernels(
  session: Session,
  build: Build,
  source: KernelSource,
  outputs: Outputs,
): Promise<void> {
  const { phase, dependencies, driver } = session.invocation;
  // CMake reads the default architecture from this line, after the flag by which the vendor's compiler passes it on.
  const step = ["hipts", "compile", driver === "nvcc" ? "-arch" : "-target-cpu", session.target.name];
  if (!announce(session, [...step, source.path, "-o", outputs.path])) return;
  const translation = await translate(session, build, source).catch((error: unknown) => {
    if (!compilesWithoutHip(session, source, outputs, error)) throw error;
  });
  if (!translation) return;
  const { output, files } = translation;
  const rule = (): string => dependencyRule(dependencies, build.request, { ...outputs, source: source.path, files });
  if (phase === "dependencies") return writeOutput(dependencies.file ?? outputs.path, rule());
  if (dependencies.areWritten) writeOutput(dependencies.file ?? ruleFileOf(outputs), rule());
  writeOutput(outputs.path, output);
}

/**
 * hipcc takes every C++ file for HIP, and here each such file starts with HIP's declarations. AMD's compiler has them
 * only once a header is included, so a file that includes none may use their names, such as `float3`, for its own. It
 * has no device code, and is compiled as plain C++. `__HIP__` makes that fail if it does include one of our headers.
 */
function compilesWithoutHip(session: Session, { path }: KernelSource, outputs: Outputs, error: unknown): boolean {
  const { driver, phase } = session.invocation;
  if (driver !== "hipcc" || phase === "module" || !(error instanceof HipError) || error.kind !== "compile")
    return false;
  const command = plainCommand(session, { path, language: "c++" }, outputs);
  const attempt = spawnSync(session.host.path, ["-D__HIP__=1", "-D__HIPCC__=1", "-O3", ...command], {
    stdio: "ignore",
  });
  return attempt.status === 0;
}

async function translate(session: Session, build: Build, source: KernelSource): Promise<Translation> {
  const { phase } = session.invocation;
  if (phase === "preprocess" || phase === "dependencies") return preprocessBothSides(session, build, source);
  if (phase === "module") {
    const { output, files } = await runPass(build, source, "device");
    return { output: withWarpSizeNote(output, build.warpSize), files };
  }
  const object = await compileObject(build, source, { warpSize: build.warpSize, laneByLane: false });
  process.stderr.write(ownWarnings(object.warnings, session));
  return object;
}

interface Translation {
  readonly output: Uint8Array;
  readonly files: readonly string[];
}

/**
 * The text is that of one side. But ccache takes it for all that an object depends on, so it begins with a digest of
 * the other side's text, and with a line marker for each file that only the other side reads.
 */
async function preprocessBothSides({ invocation }: Session, build: Build, source: KernelSource): Promise<Translation> {
  const flags = compileOptions(invocation.args).flatMap(([name = ""]) => (/^-(dM|P|CC?)$/.test(name) ? name : []));
  const side = invocation.preprocessedSide;
  const passes = [side, side === "host" ? "device" : "host"] as const;
  const [main, other] = await Promise.all([
    preprocess(build, source, passes[0], flags),
    preprocess(build, source, passes[1], flags),
  ]);
  const files = [...main.files, ...other.files];
  if (flags.includes("-dM") || flags.includes("-P")) return { output: main.output, files };
  const markers = other.files
    .filter((file) => !main.files.includes(file))
    .map((file) => `# 1 ${JSON.stringify(file)}\n`);
  const opening = `# 1 ${JSON.stringify(source.path)}\n#pragma hipts other_side ${digestOf(other.output)}\n${markers.join("")}`;
  return { output: Buffer.concat([Buffer.from(opening), main.output]), files };
}

/** A file with no kernels is the host compiler's. With no language, that compiler goes by the file's name. */
export function compilePlain(session: Session, source: PlainSource, outputs: Outputs): void {
  runStep(session, session.host.path, plainCommand(session, source, outputs));
}

function plainCommand({ invocation, toolkit }: Session, { path, language }: PlainSource, outputs: Outputs): string[] {
  const { phase, dependencies } = invocation;
  if (phase === "module") throw badCommand(`${path} has no device code, as it is compiled as plain C or C++`);
  const isForeign = ([name = "", value = ""]: readonly string[]): boolean =>
    (/^-(I|isystem)$/.test(name) && isSdkIncludeFolder(value)) || (language === "c" && /^-std=.*\+\+/.test(name));
  const kind = dependencies.hasSystemHeaders ? "-M" : "-MM";
  const ruleFile = dependencies.file ?? (phase === "dependencies" ? outputs.path : ruleFileOf(outputs));
  const rule = [
    ...[
      phase === "dependencies" ? kind : `${kind}D`,
      "-MF",
      ruleFile,
      ...(dependencies.hasPhonyTargets ? ["-MP"] : []),
    ],
    ...["-MT", dependencies.targets.join(" ") || quoteForMake(outputs.object)],
  ];
  return [
    ...compileOptions(invocation.args)
      .filter((words) => !isForeign(words))
      .flat(),
    ...["-isystem", toolkit.include, invocation.driver === "nvcc" ? "-D__NVCC__" : "-D__HIP_PLATFORM_AMD__=1"],
    ...(requestOf(invocation.deviceWords).streamPerThread ? [perThreadMacro(invocation.driver)] : []),
    ...(invocation.driver === "hipcc" && invocation.isVerbose ? ["-v"] : []),
    ...(phase === "dependencies" || dependencies.areWritten ? rule : []),
    ...(phase === "dependencies" ? [] : [phase === "preprocess" ? "-E" : "-c", "-o", outputs.path]),
    ...(language ? ["-x", language, path] : [path]),
  ];
}

export type PlainSource = Pick<Source, "path"> & { readonly language: Source["language"] | undefined };

function ruleFileOf({ object }: Outputs): string {
  const { dir, name } = parse(object);
  return format({ dir, name, ext: ".d" });
}
