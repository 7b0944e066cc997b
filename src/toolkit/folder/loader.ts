// Builds the static libraries that programs are linked with. native/loader/loader.c says what they do and why.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { nativeDirectory } from "../../base/package.js";
import { runToolOrThrow } from "../../compiler/run-tool.js";
import { withScratchDirectory } from "../../compiler/scratch.js";
import { findClang, llvmTool } from "../../compiler/toolchains/clang.js";

/** Asking a linker for this symbol brings in the whole loader. */
export const loaderSymbol = "hipts_loader_bind";

export interface Loaders {
  /** Stands for a static library: what is linked with it does not export its functions. */
  readonly hidden: Uint8Array;
  /** Stands for a shared library, whose functions the program's other libraries can use too. */
  readonly exported: Uint8Array;
}

/** They pass on every function of `library`, which they will look for at `installedAt`. */
export async function buildLoaders(library: string, installedAt: string): Promise<Loaders> {
  const clang = await findClang();
  const listing = await runToolOrThrow(llvmTool(clang, "llvm-nm"), ["--dynamic", "--defined-only", library]);
  const names = new Set(listing.toString().match(/(?<=^\S+ [TW] )\w+/gm));
  const pathBytes = [...Buffer.from(installedAt), 0].join();
  const build = (visibility: string): Promise<Uint8Array> =>
    withScratchDirectory(async (scratch) => {
      const [object, archive] = [join(scratch, "loader.o"), join(scratch, "loader.a")];
      const input = [
        `#define VISIBILITY "${visibility}"`,
        `#define LIBRARY_PATH_BYTES ${pathBytes}`,
        `#define EACH_FUNCTION(APPLY) ${[...names].map((name) => `APPLY(${name})`).join(" ")}`,
        "#include <loader.c>",
      ].join("\n");
      const flags = ["-std=gnu11", "-O1", "-Wall", "-Wextra", "-fPIC", "-I", join(nativeDirectory, "loader")];
      await runToolOrThrow(clang.path, [...flags, "-c", "-x", "c", "-", "-o", object], { input });
      await runToolOrThrow(llvmTool(clang, "llvm-ar"), ["qcs", archive, object]);
      return readFile(archive);
    });
  const [hidden, exported] = await Promise.all([build("hidden"), build("protected")]);
  return { hidden, exported };
}
