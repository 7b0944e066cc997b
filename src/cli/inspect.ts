// `hipts inspect`: what is in a file of GPU code, or what would be slow in a source file on the CPU.

import { type CodeReport, inspect, type KernelReport, type ValueReport } from "../api/inspect.js";
import { type CpuKernelReport, inspectForCpu } from "../api/inspect-cpu.js";
import { formatBytes } from "../base/numbers.js";
import type { OccupancyLimit } from "../runtime/launch/occupancy.js";
import { type CompileFlags, compileOptionsOf } from "./compile-options.js";
import { columns, type OutputOptions, paragraphs, print } from "./output.js";

interface InspectFlags extends CompileFlags, OutputOptions {
  readonly arch?: string;
  readonly block?: readonly number[];
  readonly dynamicShared?: number;
}

const formatNames = { cubin: "cubin", ptx: "PTX", amdgpu: "AMD code object" } as const;
const limitNames: Readonly<Record<OccupancyLimit, string>> = {
  warps: "the number of warps",
  blocks: "the number of blocks",
  registers: "vector registers",
  scalarRegisters: "scalar registers",
  sharedMemory: "shared memory",
};

export async function inspectCommand(file: string, flags: InspectFlags): Promise<void> {
  if (flags.arch === "cpu") {
    const kernels = await inspectForCpu(await kernelsOf(file, flags), {
      block: flags.block,
      ...compileOptionsOf(flags),
    });
    return print(kernels, flags, () => paragraphs(kernels.map(describeOnCpu)));
  }
  const launch = { blockThreads: flags.block?.reduce((a, b) => a * b), dynamicSharedBytes: flags.dynamicShared };
  const reports = await inspect(file, { architecture: flags.arch, ...launch, ...compileOptionsOf(flags) });
  print(reports, flags, () => paragraphs(reports.flatMap(describeCode)));
}

/** A file may be a whole program, which only the toolkit builds. That knows neither OpenCL C nor instances by name. */
async function kernelsOf(file: string, flags: InspectFlags): Promise<string | Uint8Array> {
  if (/\.cl$/i.test(file) || flags.kernel) return file;
  const [{ requestOf }, { buildModule }] = await Promise.all([
    import("../toolkit/build/flags.js"),
    import("../toolkit/build/index.js"),
  ]);
  const { define = [], include = [], fastMath } = flags;
  const words = [...define.map((text) => `-D${text}`), ...include.map((folder) => `-I${folder}`)];
  return buildModule({ ...requestOf([...words, ...(fastMath ? ["--use_fast_math"] : [])]), sources: [file] }, 32);
}

function describeOnCpu({ name, block, reason, slowSpots }: CpuKernelReport): string[] {
  if (reason !== undefined) return [`${name} runs lane by lane, because ${reason}`];
  const rows = slowSpots.map(({ file, line, kind }) => [`${file}:${line}`, kind]);
  const heading = `${name}, in blocks of ${block.join(" by ").replace(/( by 1)+$/, "")}`;
  return [heading, ...(rows.length > 0 ? columns(rows, "  ") : ["  all vector code"])];
}

function describeCode({ format, architecture, kernels, globals, globalBytes }: CodeReport): string[][] {
  const variables = globals.map(({ name, type = "", size }) => [name, type, formatBytes(size)]);
  return [
    [`${architecture}: ${formatNames[format]} with ${kernels.length} kernel${kernels.length === 1 ? "" : "s"}`],
    ...kernels.map(describeKernel),
    [`  globals: ${formatBytes(globalBytes)} in all`, ...columns(variables, "    ")],
  ];
}

function describeKernel(kernel: KernelReport): string[] {
  const { occupancy } = kernel;
  const rows = [
    ["symbol", kernel.symbol === kernel.name ? "" : kernel.symbol],
    ["registers", figures({ vector: kernel.registers, scalar: kernel.scalarRegisters })],
    ["spills", figures({ vector: kernel.vectorSpills, scalar: kernel.scalarSpills })],
    ["memory", figures({ "bytes shared": kernel.staticSharedBytes, "bytes of scratch a thread": kernel.localBytes })],
    ["occupancy", occupancy ? describeOccupancy(occupancy) : ""],
  ];
  const known = rows.filter(([, value]) => value !== "");
  return [`  ${kernel.name}(${kernel.parameters.map(declarationOf).join(", ")})`, ...columns(known, "    ")];
}

function declarationOf({ name, type, size }: ValueReport): string {
  return `${type ?? formatBytes(size)} ${name}`.trimEnd();
}

function figures(byUnit: Readonly<Record<string, number | undefined>>): string {
  const known = Object.entries(byUnit).filter(([, figure]) => figure !== undefined);
  return known.map(([unit, figure]) => `${figure} ${unit}`).join(", ");
}

function describeOccupancy(occupancy: NonNullable<KernelReport["occupancy"]>): string {
  const { activeWarps, maxWarps, activeBlocks, blockThreads, limitedBy } = occupancy;
  const share = `${Math.round((100 * activeWarps) / maxWarps)}%, ${activeWarps} of ${maxWarps} warps`;
  return `${share} (${activeBlocks} x ${blockThreads} threads), limited by ${limitNames[limitedBy]}`;
}
