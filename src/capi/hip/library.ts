// Builds the library that programs link against: the generated stubs, and the bridge's native half.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { includeDirectory, nativeDirectory } from "../../base/package.js";
import { cachedFile } from "../../compiler/cache/index.js";
import { runToolOrThrow } from "../../compiler/run-tool.js";
import { findClang } from "../../compiler/toolchains/clang.js";
import { table } from "./table.js";

const flags = [
  ...["-std=gnu11", "-D_GNU_SOURCE", "-DHIPTS_CPU=1", "-D__HIPTS_LIBRARY=1", "-O1", "-Wall", "-Wextra"],
  ...["-shared", "-fPIC", "-pthread"],
  ...["-fvisibility=hidden", "-Wl,-soname,libhipts-api.so,-z,nodelete,-Bsymbolic"],
];

function filesIn(directory: string, pattern: RegExp): string[] {
  return readdirSync(directory).flatMap((name) => (pattern.test(name) ? join(directory, name) : []));
}

let building: Promise<string> | undefined;

/** The path of the library, which is the same for as long as the process lasts. */
export function bridgeLibrary(): Promise<string> {
  building ??= findClang().then((clang) =>
    cachedFile(
      ["host API", clang.identity, flags, includeDirectory, table.map(([name]) => name)],
      ".so",
      async (output) => {
        const { stubSource } = await import("./generate.js");
        const sources = filesIn(join(nativeDirectory, "program"), /^bridge/);
        const includes = sources.flatMap((source) => ["-include", source]);
        const args = [...flags, "-I", includeDirectory, ...includes, "-x", "c", "-", "-o", output];
        await runToolOrThrow(clang.path, args, { input: stubSource() });
        return { files: [...sources, ...filesIn(join(includeDirectory, "hipts", "host"), /\.h$/)], searchPath: [] };
      },
    ),
  );
  return building;
}
