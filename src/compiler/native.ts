// Builds hipts's own C, in native/, with the clang that compiles kernels.
import { runToolOrThrow } from "./run-tool.js";
import { findClang } from "./toolchains/clang.js";

const compileFlags = ["-std=gnu11", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-fPIC", "-pthread", "-fvisibility=hidden"];

/** `source` is C, as text. */
export async function buildNativeObject(output: string, source: string, flags: readonly string[]): Promise<void> {
  const args = [...compileFlags, ...flags, "-c", "-x", "c", "-", "-o", output];
  await runToolOrThrow((await findClang()).path, args, { input: source });
}

/**
 * `inputs` are files and flags. The library is never unloaded, since its threads outlive whoever loaded it. Its symbols
 * are bound when it is loaded, since neither a kernel nor a signal handler may enter the dynamic linker. It looks for
 * the libraries that it needs beside itself, before any search path.
 */
export async function buildNativeLibrary(output: string, soname: string, inputs: readonly string[]): Promise<void> {
  const linking = `-Wl,-soname,${soname},-z,nodelete,-z,now,-Bsymbolic,--disable-new-dtags,-rpath,$ORIGIN`;
  await runToolOrThrow((await findClang()).path, [...compileFlags, "-shared", linking, ...inputs, "-o", output]);
}
