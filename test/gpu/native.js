// Builds small C++ programs against the vendors' own headers.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { findClang } from "#internal/compiler/toolchains/clang.js";
import { searchNvrtc } from "#internal/compiler/toolchains/rtc.js";
import { needs } from "../support/compilers.js";

const scratch = mkdtempSync(join(tmpdir(), "hipts-gpu-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A machine with a GPU need not have clang. */
export const clang = (await findClang().catch(() => undefined))?.path;

function folderWith(header, folders) {
  return folders.find((folder) => folder && existsSync(join(folder, header)));
}

const nvrtc = searchNvrtc().found;
export const cudaInclude = folderWith("cuda.h", [
  ...(nvrtc ? [join(dirname(nvrtc), "../include")] : []),
  "/usr/local/cuda/include",
]);
export const hipInclude = folderWith("hip/hip_runtime_api.h", [
  process.env.HIPTS_TEST_HIP_INCLUDE,
  "/opt/rocm/include",
]);

export const needsClang = { skip: !clang && "no clang" };
export const needsCudaHeaders = needs("cuda.h", cudaInclude);
export const needsHipHeaders = { skip: !hipInclude && "no HIP headers (set HIPTS_TEST_HIP_INCLUDE)" };

/** Returns the path of the result. A failure's message holds the compiler's. */
export function build(name, source, flags) {
  const output = join(scratch, name);
  const args = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-x", "c++", "-", "-o", output, ...flags];
  execFileSync(clang ?? "c++", args, { input: source, stdio: "pipe" });
  return output;
}
