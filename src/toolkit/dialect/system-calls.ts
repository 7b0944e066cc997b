// Defines `__assertfail`, a system call of PTX, in a module that calls it.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { includeDirectory } from "../../base/package.js";
import { runToolOrThrow } from "../../compiler/run-tool.js";
import { llvmTool } from "../../compiler/toolchains/clang.js";
import { type CudaPass, withoutSource } from "./command.js";

const definitions = join(includeDirectory, "hipts", "cpu", "system_calls.h");

/** `ir` is what the device's pass has written to its output, which is rewritten if need be. */
export async function addSystemCalls({ clang, args, output }: CudaPass, ir: string): Promise<void> {
  if (!/^declare .*@__assertfail\(/m.test(ir)) return;
  const input = await runToolOrThrow(clang.path, [...withoutSource(args), "-o", "-", "-x", "hip", definitions]);
  await writeFile(
    output,
    await runToolOrThrow(llvmTool(clang, "llvm-link"), ["-S", "--only-needed", output, "-"], { input }),
  );
}
