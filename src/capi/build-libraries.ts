// Compiles and links what library.ts keeps in the cache.
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { buildWorkers, workersFileNames } from "../backends/cpu/workers-library.js";
import { includeDirectory, nativeDirectory } from "../base/package.js";
import { buildNativeLibrary, buildNativeObject } from "../compiler/native.js";
import { serverFileName } from "./bridge/native.js";
import { standIns } from "./hip/stand-ins.js";

/** `texts` are the constants of native/library/core.h, by name. The other libraries are put beside `output`. */
export async function buildLibraries(output: string, scratch: string, texts: Record<string, string>): Promise<void> {
  const folder = dirname(output);
  const [core, nvml] = [join(scratch, "core.o"), join(scratch, "nvml.o")];
  const objectOf = (soname: string): string => join(scratch, `${soname}.o`);
  const definitions = Object.entries(texts).map(
    ([name, text]) => `const char ${name}[] = {${[...Buffer.from(text)]}, 0};\n`,
  );
  await allSettledOrThrow([
    buildWorkers("checked", join(folder, workersFileNames.checked)),
    // A stub only copies its arguments, and optimising them all would make this four times as slow.
    ...standIns.map(({ soname, source }) =>
      buildNativeObject(objectOf(soname), source(), ["-I", includeDirectory, "-I", nativeDirectory]),
    ),
    buildWorkers("plain", join(folder, workersFileNames.plain)),
    buildNativeObject(core, definitions.join(""), ["-O2", "-include", join(nativeDirectory, "library", "core.c")]),
    buildNativeObject(nvml, "#include <library/nvml.c>", ["-I", includeDirectory, "-I", nativeDirectory]),
    buildNativeLibrary(join(folder, serverFileName), serverFileName, [
      "-O2",
      join(nativeDirectory, "server", "server.c"),
    ]),
  ]);
  const workers = Object.values(workersFileNames).map((name) => join(folder, name));
  const stubs = standIns.map(({ soname }) => objectOf(soname));
  await buildNativeLibrary(output, basename(output), [core, nvml, ...stubs, ...workers, "-ldl"]);
  await allSettledOrThrow(
    standIns.map(async ({ soname, versionScript }) => {
      const script = join(scratch, `${soname}.versions`);
      await writeFile(script, versionScript());
      const inputs = [objectOf(soname), output, "-Xlinker", `--version-script=${script}`];
      await buildNativeLibrary(join(folder, soname), soname, inputs);
    }),
  );
}

/** The folder must outlive every tool that works in it, even when one of them fails. */
async function allSettledOrThrow(steps: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(steps);
  await Promise.all(steps);
}
