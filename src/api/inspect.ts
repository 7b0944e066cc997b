// Reports on GPU code with no GPU: each kernel's arguments, resources and occupancy, and the module's globals.
import { readFile } from "node:fs/promises";
import { bytesOf } from "../base/elements.js";
import { cannotRead, HipError, mismatch } from "../base/errors.js";
import { checkCount, checkOptions, checkText } from "../base/options.js";
import { type CodeObject, type KernelResources, sizeOnlyName } from "../codeobject/code-object.js";
import { multiprocessorOf } from "../codeobject/occupancy-table.js";
import type { ModuleDescription, ValueType } from "../codeobject/signature.js";
import { useCompilerThread } from "../compiler/thread/client.js";
import { bestBlockSizeOn, type Occupancy, occupancyOn } from "../runtime/launch/occupancy.js";
import { type CompileOptions, compileRequest, pathOf, readSource } from "./compile.js";
import { isVisible, visibleGlobals } from "./module.js";

export interface InspectOptions extends Pick<CompileOptions, "kernels" | "defines" | "includeDirs" | "fastMath"> {
  /** What a source file is compiled for, such as "sm_90" or "gfx942". Of a binary, only code for this is reported. */
  readonly architecture?: string;
  /** The threads in a block, for occupancy. Default: for each kernel, the size that keeps most warps active. */
  readonly blockThreads?: number;
  readonly dynamicSharedBytes?: number;
}

/** An argument or a global. Its type is known only from debug information. */
export interface ValueReport {
  readonly name: string;
  readonly type?: string;
  readonly size: number;
}

export interface KernelReport extends KernelResources {
  readonly name: string;
  readonly symbol: string;
  readonly parameters: readonly (ValueReport & { readonly offset: number })[];
  /** Absent for PTX, whose registers are not yet allocated, and for an architecture that hipts does not know. */
  readonly occupancy?: Occupancy & {
    readonly blockThreads: number;
    readonly maxWarps: number;
    readonly warpsPerSimd: number;
  };
}

/** One cubin, PTX text or AMD code object. */
export interface CodeReport {
  readonly format: "cubin" | "ptx" | "amdgpu";
  readonly architecture: string;
  readonly kernels: readonly KernelReport[];
  readonly globals: readonly ValueReport[];
  /** On AMD, all that is loaded and is not code, which includes kernels' descriptors. */
  readonly globalBytes: number;
}

const subject = "inspect()";
const optionKeys = [
  "architecture",
  "blockThreads",
  "dynamicSharedBytes",
  "kernels",
  "defines",
  "includeDirs",
  "fastMath",
];
const maxThreadsPerBlock = 1024;

/**
 * Reads a code object, cubin, PTX, offload bundle, fat binary or host program, as a file or as bytes; or compiles a
 * source file for `architecture`.
 */
export async function inspect(
  input: string | URL | ArrayBufferView,
  options: InspectOptions = {},
): Promise<CodeReport[]> {
  checkOptions(subject, options, optionKeys);
  const { architecture, blockThreads, dynamicSharedBytes = 0, ...compileOptions } = options;
  if (architecture !== undefined) checkText(`${subject}, architecture`, architecture);
  if (blockThreads !== undefined && checkCount(`${subject}, blockThreads`, blockThreads, maxThreadsPerBlock) === 0) {
    throw mismatch(`${subject}, blockThreads`, "at least one thread", "none");
  }
  checkCount(`${subject}, dynamicSharedBytes`, dynamicSharedBytes);
  // Loaded here, so that importing hipts does not pay for them.
  const { isDeviceBinary, readCodeObjects } = await import("../codeobject/containers.js");
  const { describeCodeObject } = await import("../codeobject/describe.js");

  const bytes = ArrayBuffer.isView(input) ? bytesOf(input) : await readBytes(pathOf(subject, input));
  if (ArrayBuffer.isView(input) || isDeviceBinary(bytes) || bytes.includes(0)) {
    const chosen = only(architecture, readCodeObjects(bytes));
    return chosen.map((code) => reportOn(code, describeCodeObject(code), options));
  }
  if (architecture === undefined) {
    const message = `${input} is not a GPU binary. To compile it as source, name an architecture, such as sm_90 or gfx942`;
    throw new HipError("hipErrorInvalidValue", "argument", message);
  }
  const { gpuCompilerFor } = await import("../compiler/targets.js");
  useCompilerThread();
  const request = compileRequest(subject, await readSource(subject, input), compileOptions);
  const { binary, description } = await gpuCompilerFor(architecture).compile(request);
  return readCodeObjects(binary).map((code) => reportOn(code, description, options));
}

async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await readFile(path);
  } catch (cause) {
    throw cannotRead(path, cause);
  }
}

function only(architecture: string | undefined, found: CodeObject[]): CodeObject[] {
  if (architecture === undefined) return found;
  const chosen = found.filter((code) => [code.architecture, code.architecture.split(":")[0]].includes(architecture));
  if (chosen.length > 0) return chosen;
  const held = [...new Set(found.map((code) => code.architecture))].join(", ");
  throw new HipError(
    "hipErrorNoBinaryForGpu",
    "not-found",
    `The file has code for ${held}, but none for ${architecture}`,
  );
}

function reportOn(code: CodeObject, description: ModuleDescription, options: InspectOptions): CodeReport {
  const { format, architecture } = code;
  const kernels = description.kernels.map(({ name, symbol, parameters }, index): KernelReport => {
    const { resources } = code.kernels[index]!;
    return {
      name,
      symbol,
      parameters: parameters.map(({ name, offset, type }) => ({ ...valueReport(name, type), offset })),
      ...resources,
      occupancy: occupancyOf(architecture, resources, options),
    };
  });
  return {
    format,
    architecture,
    kernels: kernels.filter(isVisible).sort(byName),
    globals: visibleGlobals(description)
      .map(({ name, type }) => valueReport(name, type))
      .sort(byName),
    globalBytes: code.variableBytes,
  };
}

function byName(a: { readonly name: string }, b: { readonly name: string }): number {
  return Number(a.name > b.name) - Number(a.name < b.name);
}

function valueReport(name: string, type: ValueType): ValueReport {
  return { name, type: type.name === sizeOnlyName(type.size) ? undefined : type.name, size: type.size };
}

function occupancyOf(
  architecture: string,
  resources: KernelResources,
  options: InspectOptions,
): KernelReport["occupancy"] {
  const unit = multiprocessorOf(architecture, resources.warpSize);
  if (unit === undefined || resources.registers === undefined) return undefined;
  const kernel = {
    maxThreadsPerBlock: Math.min(resources.maxThreadsPerBlock || maxThreadsPerBlock, maxThreadsPerBlock),
    staticSharedBytes: resources.staticSharedBytes ?? 0,
    registers: resources.registers,
    scalarRegisters: resources.scalarRegisters,
  };
  const { dynamicSharedBytes = 0 } = options;
  const blockThreads = options.blockThreads ?? (bestBlockSizeOn(unit, kernel, dynamicSharedBytes) || unit.warpSize);
  const occupancy = occupancyOn(unit, kernel, blockThreads, dynamicSharedBytes);
  return { blockThreads, ...occupancy, maxWarps: unit.maxWarps, warpsPerSimd: occupancy.activeWarps / unit.simds };
}
