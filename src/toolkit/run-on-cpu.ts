// Builds a program for the CPU device and starts it. This process is its server, and ends when the program does.
import { writeSync } from "node:fs";
import { runtimeLibraries } from "../capi/library.js";
import { type DeviceChoice, launchAndServe } from "../capi/serve.js";
import { findClang, llvmTool } from "../compiler/toolchains/clang.js";
import type { BuildRequest } from "./build/flags.js";
import { buildProgram } from "./build/index.js";

/** `args` are the program's own arguments. */
export async function runOnCpu(request: BuildRequest, args: readonly string[], choice: DeviceChoice): Promise<void> {
  const { warpSize = 32, laneByLane = false } = choice.options;
  const libraryFolder = await runtimeLibraries();
  const program = await buildProgram(request, { warpSize, laneByLane }, libraryFolder);
  if (program.warnings) writeSync(2, program.warnings);
  const symbolizer = llvmTool(await findClang(), "llvm-symbolizer");
  launchAndServe({ argv: [program.executable, ...args], libraryFolder, choice, symbolizer });
}
