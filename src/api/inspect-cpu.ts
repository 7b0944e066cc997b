// Tells where a source file's kernels would be slow on the CPU device.
import { bytesOf } from "../base/elements.js";
import { mismatch } from "../base/errors.js";
import { type Dim3, volume } from "../base/numbers.js";
import { checkDimensions, checkOptions } from "../base/options.js";
import { useCompilerThread } from "../compiler/thread/client.js";
import type { SlowSpot } from "../simt/lower/vector/slow-spots.js";
import { type CompileOptions, compileRequest, readSource } from "./compile.js";
import { isVisible } from "./module.js";

export type { SlowSpot };

export interface CpuInspectOptions extends Pick<CompileOptions, "kernels" | "defines" | "includeDirs" | "fastMath"> {
  /** The shape that the code is made for. Default: 256 threads, or a kernel's launch bound if that is less. */
  readonly block?: number | readonly number[];
}

export interface CpuKernelReport {
  readonly name: string;
  readonly block: Dim3;
  readonly path: "vector" | "lanes";
  /** Why the whole kernel runs lane by lane. It then has no `slowSpots`. */
  readonly reason?: string;
  readonly slowSpots: readonly SlowSpot[];
}

const subject = "inspectForCpu()";
const maxThreadsPerBlock = 1024;

/** Reports on each kernel, for this processor. It takes a file of kernels, or the bytes of a module for the CPU device. */
export async function inspectForCpu(
  input: string | URL | ArrayBufferView,
  options: CpuInspectOptions = {},
): Promise<CpuKernelReport[]> {
  checkOptions(subject, options, ["block", "kernels", "defines", "includeDirs", "fastMath"]);
  const { block: given, ...compileOptions } = options;
  const block = given === undefined ? undefined : checkDimensions(`${subject}, block`, given);
  if (block && (volume(block) === 0 || volume(block) > maxThreadsPerBlock))
    throw mismatch(`${subject}, block`, `1 to ${maxThreadsPerBlock} threads`, block.join(" by "));
  // Loaded here, so that importing hipts does not pay for them.
  const { createCpuCompiler } = await import("../compiler/clang/index.js");
  const { findSlowSpots } = await import("../compiler/clang/slow-spots.js");
  useCompilerThread();
  const compiler = createCpuCompiler({ warpSize: 32, laneByLane: false });
  const { binary, description } = await (ArrayBuffer.isView(input)
    ? compiler.adopt(bytesOf(input))
    : compiler.compile(compileRequest(subject, await readSource(subject, input), compileOptions)));
  const kernels = await findSlowSpots(binary, block);
  return description.kernels.filter(isVisible).map(({ name, symbol }) => {
    const { block, path, reason, slowSpots } = kernels.get(symbol)!;
    return { name, block, path, ...(reason !== undefined && { reason }), slowSpots };
  });
}
