// Builds native/program's side of a running program on first use, and binds it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ffi } from "../../base/ffi.js";
import { nativeDirectory } from "../../base/package.js";
import { cachedFile, digestOf } from "../../compiler/cache/index.js";
import { runToolOrThrow } from "../../compiler/run-tool.js";
import { findClang } from "../../compiler/toolchains/clang.js";

/** The functions of process.c and crash.c, which say what each does. */
export interface NativeProcess {
  catchCrashes(symbolizer: string): void;
  startProgram(library: string, argc: number, argv: readonly string[]): number;
  awaitExit(): Promise<number>;
  writeOutput(text: Uint8Array, bytes: number): void;
  endProcess(status: number): void;
}

const flags = ["-std=gnu11", "-D_GNU_SOURCE", "-O1", "-Wall", "-Wextra", "-shared", "-fPIC", "-pthread", "-Wl,-z,now"];

export async function loadNativeProcess(): Promise<NativeProcess> {
  const clang = await findClang();
  const files = ["process.h", "process.c", "crash.c"].map((name) => join(nativeDirectory, "program", name));
  const digests = files.map((file) => digestOf(readFileSync(file)));
  const path = await cachedFile(["program process", clang.identity, flags, digests], ".so", async (output) => {
    await runToolOrThrow(clang.path, [...flags, ...files.slice(1), "-ldl", "-o", output]);
    return undefined;
  });
  const library = ffi().load(path);
  return {
    catchCrashes: library.func("void hipts_catch_crashes(const char*)"),
    startProgram: library.func("int hipts_start_program(const char*, int, const char**)"),
    awaitExit: promisify(library.func("int hipts_await_exit()").async) as () => Promise<number>,
    writeOutput: library.func("void hipts_write_output(const uint8_t*, size_t)"),
    endProcess: library.func("void hipts_end_process(int)"),
  };
}
