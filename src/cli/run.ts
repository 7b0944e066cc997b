// `hipts run`: builds a CUDA or HIP program and runs it.
import { constants } from "node:os";
import { format, parse } from "node:path";
import { mismatch } from "../base/errors.js";
import { checkSettingsOf } from "../checker/settings.js";
import { findDeviceFor } from "../runtime/discovery.js";
import { parseBuildFlags } from "../toolkit/build/flags.js";

export interface RunFlags {
  readonly device?: string;
  readonly warpSize?: "32" | "64";
  readonly check?: true;
  readonly seed?: number;
  readonly leaks?: true;
}

/** `words` are the files and the compiler's flags, and `args` the program's own arguments. */
export async function runCommand(words: readonly string[], args: readonly string[], flags: RunFlags): Promise<void> {
  const request = parseBuildFlags(words);
  const { dir, name } = parse(request.sources[0]!);
  const argv = [format({ dir: dir || ".", name }), ...args];
  // Ending this way removes a build's temporary files. The program gets the signals' usual meaning back.
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
  const { seed, leaks } = flags;
  const isAsked = flags.check || seed !== undefined || leaks;
  const check = checkSettingsOf(
    "--check",
    isAsked ? { ...(seed !== undefined && { seed }), ...(leaks && { leaks }) } : undefined,
  );
  const device = await findDeviceFor("--check", flags.device, check);
  if (request.moduleFormat) {
    const { writeModule } = await import("../toolkit/write-module.js");
    return writeModule(request, device.properties, Number(flags.warpSize ?? device.properties.warpSize) as 32 | 64);
  }
  if (device.properties.kind !== "cpu") {
    if (flags.warpSize !== undefined) throw mismatch("--warp-size", "the CPU device", device.properties.id);
    process.exitCode = await (await import("../toolkit/vendor/index.js")).runOnGpu(request, device, argv);
    return;
  }
  const deviceOptions = {
    check: check ?? false,
    ...(flags.warpSize && { warpSize: Number(flags.warpSize) as 32 | 64 }),
  };
  const { runOnCpu } = await import("../toolkit/run-on-cpu.js");
  await runOnCpu(request, args, { options: deviceOptions, first: device.index });
}
