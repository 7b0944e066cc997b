// Builds a small program with each of the toolkit's drivers and runs it, for `hipts doctor`.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runToolOrThrow } from "../../compiler/run-tool.js";
import { withScratchDirectory } from "../../compiler/scratch.js";
import type { ToolkitLayout } from "./layout.js";

const trials = [
  { driver: "nvcc", file: "trial.cu", header: "cuda_runtime.h", prefix: "cuda" },
  { driver: "hipcc", file: "trial.hip", header: "hip/hip_runtime.h", prefix: "hip" },
];

function programFor(header: string, prefix: string): string {
  return `#include <${header}>
    __global__ void answer(int* value) { *value = 42; }
    int main() {
      int* value;
      if (${prefix}MallocManaged(&value, sizeof(int)) != 0) return 1;
      answer<<<1, 1>>>(value);
      return ${prefix}DeviceSynchronize() != 0 || *value != 42;
    }`;
}

/** Rejects with what the step that failed printed. */
export async function tryToolkit({ bin }: ToolkitLayout): Promise<void> {
  for (const { driver, file, header, prefix } of trials) {
    await withScratchDirectory(async (cwd) => {
      await writeFile(join(cwd, file), programFor(header, prefix));
      await runToolOrThrow(join(bin, driver), [file, "-o", "trial"], { cwd });
      await runToolOrThrow(join(cwd, "trial"), []);
    });
  }
}
