// Compiles and links what library.ts keeps in the cache.
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { buildWorkers, workersFileNames } from "../backends/cpu/workers-library.js";
import { includeDirectory, nativeDirectory } from "../base/package.js";
import { buildNativeLibrary, buildNativeObject } from "../compiler/native.js";
import { serverFileName } from "./bridge/native.js";
import { stubSource } from "./hip/generate.js";

/** `texts` are the constants of native/library/core.h, by name. The other libraries are put beside `output`. */
export async function buildLibraries(output: string, scratch: string, texts: Record<string, string>): Promise<void> {
  const folder = dirname(output);
  const [core, stubs] = [join(scratch, "core.o"), join(scratch, "stubs.o")];
  const definitions = Object.entries(texts).map(
    ([name, text]) => `const char ${name}[] = {${[...Buffer.from(text)]}, 0};\n`,
  );
  const parts = readdirSync(join(nativeDirectory, "program")).flatMap((name) => [
    "-include",
    join(nativeDirectory, "program", name),
  ]);
  await allSettledOrThrow([
    buildWorkers("checked", join(folder, workersFileNames.checked)),
    buildNativeObject(stubs, stubSource(), [
      "-O1",
      "-DHIPTS_CPU=1",
      "-D__HIPTS_LIBRARY=1",
      "-I",
      includeDirectory,
      ...parts,
    ]),
    buildWorkers("plain", join(folder, workersFileNames.plain)),
    buildNativeObject(core, definitions.join(""), ["-O2", "-include", join(nativeDirectory, "library", "core.c")]),
    buildNativeLibrary(join(folder, serverFileName), serverFileName, [
      "-O2",
      join(nativeDirectory, "server", "server.c"),
    ]),
  ]);
  const workers = Object.values(workersFileNames).map((name) => join(folder, name));
  await buildNativeLibrary(output, basename(output), [core, stubs, ...workers, "-ldl"]);
}

/** The folder must outlive every tool that works in it, even when one of them fails. */
async function allSettledOrThrow(steps: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(steps);
  await Promise.all(steps);
}
