// Builds a program for the CPU device and runs it in this process, which ends when the program does.
import { writeSync } from "node:fs";
import { getSystemErrorName } from "node:util";
import { HipError } from "../../base/errors.js";
import { bridgeLibrary, serveProgram } from "../../capi/serve.js";
import { findClang } from "../../compiler/toolchains/clang.js";
import type { DeviceOptions } from "../../runtime/open.js";
import type { BuildRequest } from "../build/flags.js";
import { buildProgram } from "../build/index.js";
import { llvmTool } from "../build/link.js";
import { loadNativeProcess } from "./native.js";
import { DeviceOutput } from "./output.js";

export interface CpuRun {
  /** The program's name, then its arguments. */
  readonly argv: readonly string[];
  /** Which CPU device is current at the start. */
  readonly firstDevice: number;
  readonly deviceOptions: DeviceOptions;
}

/** A program need not wait for its kernels, and one of them may never end. */
const longestWaitAtExitMs = 2000;

export async function runOnCpu(request: BuildRequest, { argv, firstDevice, deviceOptions }: CpuRun): Promise<never> {
  const compilerOptions = { warpSize: deviceOptions.warpSize ?? 32, laneByLane: deviceOptions.laneByLane ?? false };
  const apiLibrary = bridgeLibrary();
  const [native, program] = await Promise.all([
    loadNativeProcess(),
    buildProgram(request, compilerOptions, apiLibrary),
    apiLibrary,
  ]);
  if (program.warnings) writeSync(2, program.warnings);

  // C's `exit` will be the program's, so Node must never reach it, also when it ends on an error of its own.
  const end = (status: number): never => process.once("exit", native.endProcess).exit(status);
  const symbolizer = llvmTool(await findClang(), "llvm-symbolizer");
  native.catchCrashes(symbolizer);
  const checks = deviceOptions.check
    ? (await import("../../capi/hip/check/index.js")).startChecking(await apiLibrary, program.library, symbolizer, end)
    : undefined;
  const stdout = new DeviceOutput((text) => native.writeOutput(text, text.length));
  const server = await serveProgram({
    stdout,
    onSynchronised: () => stdout.release(),
    checks,
    deviceOptions,
    firstDevice,
  });
  const failure = native.startProgram(program.library, argv.length, argv);
  if (failure !== 0) {
    const message = `The system refused to start the program's thread: ${getSystemErrorName(-failure)}`;
    throw new HipError("hipErrorOperatingSystem", "limit", message);
  }
  process.on("uncaughtException", (error) => {
    writeSync(2, `hipts: ${error.stack ?? error}\n`);
    end(1);
  });
  const status = await native.awaitExit();
  await server.drain(longestWaitAtExitMs);
  stdout.release();
  return end(checks?.finish(status) ?? status);
}
