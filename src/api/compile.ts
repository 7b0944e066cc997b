// From source, a file or a binary to a module on a device.
import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import type { Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { bytesOf } from "../base/elements.js";
import { cannotRead, HipError, invalidValue, mismatch } from "../base/errors.js";
import { formatBytes } from "../base/numbers.js";
import { checkChoice, checkFlag, checkList, checkOptions, checkText } from "../base/options.js";
import { nextTurn } from "../base/timers.js";
import type { CompiledModule, CompileRequest } from "../compiler/contract.js";
import type { HostcallHandler } from "../hostcall/callers.js";
import { outputTo } from "../hostcall/output.js";
import type { Context } from "../runtime/context.js";
import { type HostServices, loadWithHostcalls } from "../runtime/hostcalls/load.js";
import { DeviceModule } from "./module.js";

export interface LoadOptions {
  /** A handler for each hostcall that the source declares, by name. */
  readonly hostcalls?: Readonly<Record<string, HostcallHandler>>;
  /** Where `printf` writes. Default: standard output. */
  readonly stdout?: Writable;
}

export interface CompileOptions extends LoadOptions {
  /** Template instances to build, such as "axpy<float>". */
  readonly kernels?: readonly string[];
  /** Macros. `true` is 1 and `false` is 0. */
  readonly defines?: Readonly<Record<string, string | number | bigint | boolean>>;
  readonly includeDirs?: readonly (string | URL)[];
  /** Allows the faster and less exact math of nvcc's `--use_fast_math`. */
  readonly fastMath?: boolean;
  /** Builds the kernels for gdb, as nvcc's `-G` does. They are far slower. Only the CPU device has this. */
  readonly debug?: boolean;
  /** "hip" takes CUDA too. Default: "opencl" for a file that ends in .cl, and otherwise "hip". */
  readonly language?: "hip" | "opencl";
  /** The version of OpenCL C. Default: "1.2". */
  readonly openClVersion?: "1.2" | "3.0";
}

const loadKeys = ["hostcalls", "stdout"];
const compileKeys = [
  "kernels",
  "defines",
  "includeDirs",
  "fastMath",
  "debug",
  "language",
  "openClVersion",
  ...loadKeys,
];
const inlineName = "source.hip";
const maxSourceBytes = 16 * 2 ** 20;

/** @internal */
export interface Source {
  readonly text: string;
  readonly name: string;
  readonly directory: string;
}

/** @internal */
export function inlineSource(subject: string, text: string): Source {
  checkSourceSize(subject, checkText(subject, text).length);
  return { text: text.replace(/^\uFEFF/, ""), name: inlineName, directory: process.cwd() };
}

/** @internal */
export async function readSource(subject: string, file: string | URL): Promise<Source> {
  const name = pathOf(subject, file);
  try {
    checkSourceSize(name, (await stat(name)).size);
    return { text: new TextDecoder().decode(await readFile(name)), name, directory: dirname(resolve(name)) };
  } catch (cause) {
    if (cause instanceof HipError) throw cause;
    throw cannotRead(name, cause);
  }
}

/** @internal */
export function compileRequest(subject: string, source: Source, options: CompileOptions = {}): CompileRequest {
  checkOptions(subject, options, compileKeys);
  const { language = /\.cl$/i.test(source.name) ? "opencl" : "hip" } = options;
  const includeSubject = `${subject}, includeDirs`;
  return {
    ...source,
    name: language === "opencl" && source.name === inlineName ? "source.cl" : source.name,
    language: checkChoice(`${subject}, language`, language, ["hip", "opencl"] as const),
    ...(options.openClVersion !== undefined && {
      openClVersion: checkChoice(`${subject}, openClVersion`, options.openClVersion, ["1.2", "3.0"] as const),
    }),
    kernels: checkList(`${subject}, kernels`, options.kernels).map((name) => checkLine(`${subject}, kernels`, name)),
    defines: definesOf(`${subject}, defines`, options.defines ?? {}),
    includeDirs: checkList(includeSubject, options.includeDirs).map((each) => resolve(pathOf(includeSubject, each))),
    fastMath: checkFlag(`${subject}, fastMath`, options.fastMath, false),
    ...(checkFlag(`${subject}, debug`, options.debug, false) && { debug: true }),
  };
}

/** @internal */
export async function compileModule(
  subject: string,
  context: Context,
  source: Source,
  options?: CompileOptions,
): Promise<DeviceModule> {
  context.checkUsable();
  const request = compileRequest(subject, source, options);
  const { kind, id } = context.properties;
  if (request.debug && kind !== "cpu") throw mismatch(`${subject}, debug`, "the CPU device", id);
  const host = hostServices(subject, options);
  return load(context, await context.backend.compiler.compile(request), host);
}

/** @internal */
export async function loadBinary(
  subject: string,
  context: Context,
  binary: unknown,
  options?: LoadOptions,
): Promise<DeviceModule> {
  context.checkUsable();
  checkOptions(subject, options, loadKeys);
  if (!ArrayBuffer.isView(binary) && !(binary instanceof ArrayBuffer)) throw invalidValue(subject, "bytes", binary);
  const bytes = ArrayBuffer.isView(binary) ? bytesOf(binary) : new Uint8Array(binary);
  const host = hostServices(subject, options);
  return load(context, await context.backend.compiler.adopt(bytes.slice()), host);
}

async function load(context: Context, compiled: CompiledModule, host: HostServices): Promise<DeviceModule> {
  // With everything in the cache, compiling, loading and the first launch would otherwise be one long turn.
  await nextTurn();
  const module = await loadWithHostcalls(context, compiled, host);
  await nextTurn();
  return new DeviceModule(module, compiled.warnings);
}

function hostServices(subject: string, { hostcalls = {}, stdout }: LoadOptions = {}): HostServices {
  if (typeof hostcalls !== "object" || hostcalls === null || Array.isArray(hostcalls)) {
    throw invalidValue(`${subject}, hostcalls`, "an object of handlers", hostcalls);
  }
  if (stdout !== undefined && typeof stdout?.write !== "function") {
    throw invalidValue(`${subject}, stdout`, "a Writable", stdout);
  }
  return { handlers: hostcalls, output: () => outputTo(stdout ?? process.stdout) };
}

export function pathOf(subject: string, file: unknown): string {
  if (typeof file === "string" && !file.startsWith("file://")) return checkLine(subject, file);
  try {
    return fileURLToPath(file as string | URL);
  } catch {
    throw invalidValue(subject, "a path or a file: URL", file);
  }
}

/** A line break would let text leave the place that it is meant for. */
function checkLine(subject: string, text: unknown): string {
  if (/[\r\n\0]/.test(checkText(subject, text))) throw invalidValue(subject, "text on one line", text);
  return text as string;
}

function definesOf(subject: string, defines: NonNullable<CompileOptions["defines"]>): Record<string, string> {
  if (typeof defines !== "object" || Array.isArray(defines)) throw invalidValue(subject, "an object", defines);
  const entries = Object.entries(defines).map(([name, value]) => {
    if (!/^[A-Za-z_]\w*(\([\w, .]*\))?$/.test(name)) throw invalidValue(subject, "the name of a macro", name);
    if (typeof value === "boolean") return [name, value ? "1" : "0"];
    if (typeof value === "bigint" || Number.isFinite(value)) return [name, String(value)];
    return [name, checkLine(`${subject}.${name}`, value)];
  });
  return Object.fromEntries(entries);
}

function checkSourceSize(subject: string, bytes: number): void {
  if (bytes <= maxSourceBytes) return;
  const { message, expected, given } = mismatch(
    subject,
    `at most ${formatBytes(maxSourceBytes)} of source`,
    formatBytes(bytes),
  );
  throw new HipError("hipErrorInvalidValue", "limit", message, { expected, given });
}
