// The compiler for NVIDIA GPUs. One compile makes the code that runs, and a second, beside it, its debug information.

import { join } from "node:path";
import { type Diagnostic, unsupported } from "../../base/errors.js";
import type { CodeObject } from "../../codeobject/code-object.js";
import { readCodeObjects } from "../../codeobject/containers.js";
import { readDwarf } from "../../codeobject/debug/dwarf.js";
import type { DebugEntry, DebugInfo, TypeFacts } from "../../codeobject/debug/entry.js";
import { describeCodeObject, describeModule } from "../../codeobject/describe.js";
import { functionsOfPtx, withUsers } from "../../codeobject/reach.js";
import { readableName } from "../../codeobject/readable-names.js";
import type { Product } from "../cache/index.js";
import { filesInNvrtcTrace } from "../cache/listings.js";
import type { CompiledModule, CompileRequest, Compiler } from "../contract.js";
import { parseWarnings } from "../diagnostics.js";
import {
  binaryOf,
  cachedCompile,
  commonOptions,
  instancesOf,
  noBinaryFor,
  programText,
  tracedDependencies,
  unknownArchitecture,
} from "../rtc/common.js";
import { askFacts, runJob } from "../rtc/pool.js";
import type { RtcFacts, RtcJob, RtcLibrary } from "../rtc/protocol.js";
import { checkedInstanceName } from "../source.js";
import { cleanSource } from "./clean-source.js";
import { probeTypes } from "./type-probe.js";

interface Reflection {
  readonly debug?: DebugInfo;
  readonly facts?: ReadonlyMap<DebugEntry, TypeFacts>;
}

/** Arguments lie in a constant bank whose start is aligned to this on every architecture, and to more on only some. */
const assuredArgumentAlignment = 16;

/** `architecture` is such as "sm_90", or "compute_90" for PTX. NVRTC is not looked for until a source is compiled. */
export function createNvrtcCompiler(architecture: string): Compiler {
  return {
    compile: cachedCompile("nvrtc", architecture, compile),
    async adopt(binary) {
      const code = bestFor(architecture, readCodeObjects(binary));
      return { binary: loadable(code), description: describeCodeObject(code), warnings: [] };
    },
  };
}

async function compile(
  nvrtc: RtcLibrary,
  architecture: string,
  request: CompileRequest,
): Promise<Product<CompiledModule>> {
  const job = jobFor(request, architecture, await askFacts(nvrtc));
  const [{ value: result, stderr }, reflection] = await Promise.all([
    runJob(nvrtc, { ...job, options: [...job.options, "-Xcudafe=--trace_includes"] }),
    reflect(nvrtc, job),
  ]);
  const [code] = readCodeObjects(binaryOf(result, request)) as [CodeObject];
  const instances = instancesOf(request, result, code);
  const description = describeModule(code, reflection.debug, { instances, facts: reflection.facts });
  const warnings = parseWarnings(result.log);
  if (!reflection.debug && code.kernels.length > 0) warnings.push(uncheckedWarning(request));
  return {
    value: { binary: loadable(code), description: withUsers(description, () => functionsOfPtx(result.ptx!)), warnings },
    dependencies: tracedDependencies("nvrtc", filesInNvrtcTrace(stderr), request),
  };
}

function jobFor(request: CompileRequest, architecture: string, facts: RtcFacts): RtcJob {
  const target = targetFor(architecture, facts);
  const [major, minor] = facts.version;
  const options = [
    `--gpu-architecture=${target}`,
    "--device-as-default-execution-space",
    "--device-int128",
    "-DHIPTS_NVIDIA=1",
    "-DHIPTS_WARP_SIZE=32",
    ...commonOptions("nvrtc", request),
    ...(request.fastMath ? ["--use_fast_math"] : []),
    // Otherwise NVRTC starts the driver, which is slow, for the sake of a cache that ours makes needless.
    ...(major * 100 + minor >= 1209 ? ["--no-cache"] : []),
  ];
  const { text, headers } = cleanSource(request);
  return {
    text: programText({ ...request, text }),
    headers,
    // Quoted includes are looked for beside this file, which need not exist.
    fileName: join(request.directory, "hipts-source.cu"),
    options,
    expressions: request.kernels.map(checkedInstanceName),
    output: target.startsWith("sm_") ? "CUBIN" : "PTX",
  };
}

/** A GPU that is newer than NVRTC gets the newest PTX, which its driver compiles. */
function targetFor(architecture: string, { architectures, version }: RtcFacts): string {
  const generation = generationOf(architecture);
  const known = architectures.map(generationOf);
  if (known.includes(generation)) return architecture;
  const newest = Math.max(...known);
  if (generation > newest && generation < 2 * newest) return `compute_${newest}`;
  throw unknownArchitecture(`NVRTC ${version.join(".")}`, architecture, architectures);
}

function generationOf(architecture: string): number {
  return Number(/^(?:sm|compute)_(\d+)[af]?$/.exec(architecture)?.[1]);
}

/** The debug compile stops at PTX, and keeps the definitions of structs that are only pointed to. */
async function reflect(nvrtc: RtcLibrary, job: RtcJob): Promise<Reflection> {
  const options = [...job.options.map((option) => option.replace(/^(--gpu-architecture)=sm_/, "$1=compute_")), "-w"];
  const debugOptions = [...options, "--device-debug", "-Xcudafe=--no_remove_unneeded_entities"];
  const { binary } = (await runJob(nvrtc, { ...job, options: debugOptions, output: "PTX" })).value;
  const [code] = binary ? readCodeObjects(binary) : [];
  const debug = code && readDwarf(code.debugSections);
  const probe = debug && probeTypes(code, debug);
  if (!probe) return { debug };
  const questions = { text: job.text + probe.text, options: [...options, "-Xcudafe=--error_limit=1000000"] };
  const { log } = (await runJob(nvrtc, { ...job, ...questions, output: "PTX" })).value;
  return { debug, facts: probe.readAnswers(log) };
}

function uncheckedWarning({ name }: CompileRequest): Diagnostic {
  const message = "NVRTC cannot compile this source for debugging, so only the sizes of kernels' arguments are known";
  return { severity: "warning", message, file: name, line: 1, column: 1 };
}

/**
 * A cubin runs on later minor versions of its own architecture, and PTX on any later one. PTX whose target ends in "a"
 * is for that GPU alone, and in "f" for its later minor versions too.
 */
function bestFor(architecture: string, found: readonly CodeObject[]): CodeObject {
  const wanted = generationOf(architecture);
  const newestFirst = found
    .filter((code) => generationOf(code.architecture) <= wanted)
    .sort((a, b) => generationOf(b.architecture) - generationOf(a.architecture));
  const isSameMajor = (code: CodeObject): boolean => generationOf(code.architecture) >= wanted - (wanted % 10);
  const suitsPtx = (code: CodeObject): boolean => {
    if (code.architecture.endsWith("a")) return generationOf(code.architecture) === wanted;
    return !code.architecture.endsWith("f") || isSameMajor(code);
  };
  const best =
    newestFirst.find((code) => code.format === "cubin" && isSameMajor(code)) ??
    newestFirst.find((code) => code.format === "ptx" && suitsPtx(code));
  if (!best) throw noBinaryFor(architecture, found);
  return best;
}

function loadable(code: CodeObject): Uint8Array {
  if (code.format !== "ptx") return code.bytes;
  const isPlaceable = ({ alignment = 1 }: { alignment?: number }): boolean => alignment <= assuredArgumentAlignment;
  const kernel = code.kernels.find(({ slots }) => !slots.every(isPlaceable));
  if (kernel) {
    const problem = `takes an argument aligned to more than ${assuredArgumentAlignment} bytes`;
    throw unsupported(`${readableName(kernel.symbol)} ${problem}. PTX does not say where that lies: use a cubin`);
  }
  return code.bytes.at(-1) === 0 ? code.bytes : Buffer.concat([code.bytes, Uint8Array.of(0)]);
}
