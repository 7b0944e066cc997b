// The hipify command on a large file, from the start of its process to the end.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { allTwins } from "#internal/names/index.js";
import { interleave, millisecondsOf } from "./support/measure.js";
import { under } from "./support/rows.js";

export const title = "hipify, least time";

const command = fileURLToPath(new URL("../dist/hipts.cjs", import.meta.url));

/** Four lines for each name, one of them a comment. */
function sourceOf(names, lines) {
  const paragraph = (_, i) => `// Step ${i} calls cudaMalloc.
  CHECK(${names[i % names.length]}(&buffer${i}, count * sizeof(float), "cudaFree"));
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) out[i] = scale * in[i];
  kernel<<<grid, block, 0, stream>>>(buffer${i}, count);\n`;
  return Array.from({ length: lines / 4 }, paragraph).join("");
}

export async function* rows(wanted) {
  const name = "200,000 lines";
  if (!wanted(name)) return;
  const folder = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  try {
    const file = join(folder, "large.cu");
    writeFileSync(file, sourceOf([...allTwins().keys()], 200_000));
    let output;
    const run = () => {
      output = execFileSync(process.execPath, [command, "hipify", file], { maxBuffer: 2 ** 26 });
    };
    const figures = await interleave({ hipts: () => millisecondsOf(run) });
    assert.ok(output.toString() === sourceOf([...allTwins().values()], 200_000));
    yield { name, unit: "ms", figures, target: under(1000) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
