// Builds the workers' library, from native/workers and for the checker from native/check too.
import { join } from "node:path";
import { nativeDirectory } from "../../base/package.js";
import { buildNativeLibrary } from "../../compiler/native.js";

/** Each is a pool of its own. */
export type WorkersBuild = "plain" | "checked";

export const workersFileNames: Readonly<Record<WorkersBuild, string>> = {
  plain: "libhipts-workers.so",
  checked: "libhipts-checker.so",
};

export function buildWorkers(build: WorkersBuild, output: string): Promise<void> {
  return buildNativeLibrary(output, workersFileNames[build], [
    "-O2",
    // Fibres jump down the stack as well as up, which these checks forbid.
    ...["-U_FORTIFY_SOURCE", "-fno-stack-protector"],
    ...(build === "checked" ? ["-DHIPTS_CHECK"] : []),
    join(nativeDirectory, "workers", "workers.c"),
  ]);
}
