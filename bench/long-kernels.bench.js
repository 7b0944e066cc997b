// Whether build time grows in step with a kernel's length: `hipts run` on a new program, beside nvcc building it.
import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { input, longKernel, shapes, threads } from "./kernels/long-kernels.js";
import { interleave, millisecondsOf } from "./support/measure.js";
import { within } from "./support/rows.js";

export const title = "Long kernels: `hipts run` on a new program, beside nvcc's build alone, least time";

const command = fileURLToPath(new URL("../dist/hipts.cjs", import.meta.url));

/** nvcc takes many minutes for 5,000 lines of branches, so it is given fewer. */
const lengths = { branches: [500, 2000], arithmetic: [500, 2000, 5000] };

const main = `
int main() {
  int* in;
  unsigned* out;
  cudaMallocManaged(&in, ${threads} * sizeof *in);
  cudaMallocManaged(&out, ${threads} * sizeof *out);
  const int values[] = {${input.join(", ")}};
  for (int t = 0; t < ${threads}; t++) in[t] = values[t];
  lengthy<<<1, ${threads}>>>(in, out);
  cudaDeviceSynchronize();
  for (int t = 0; t < ${threads}; t++) printf("%u\\n", out[t]);
}`;

export async function* rows(wanted) {
  const cwd = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  const env = { ...process.env, HIPTS_CACHE_DIR: join(cwd, "cache") };
  const execute = (program, ...args) => promisify(execFile)(program, args, { cwd, env });
  const hasNvcc = spawnSync("nvcc", ["--version"]).status === 0;
  let unseen = 0;

  /** Each program has a device variable of its own, so nothing of its build is in the cache. */
  function write(shape, lines) {
    const { source, expected } = longKernel(shapes[shape], lines);
    writeFileSync(join(cwd, "long.cu"), `#include <cstdio>\n__device__ int unseen${unseen++};\n${source}${main}\n`);
    return expected;
  }

  const runHipts = (shape, lines) => async () => {
    const expected = write(shape, lines);
    const milliseconds = await millisecondsOf(async () => {
      const { stdout } = await execute(process.execPath, command, "run", "--device", "cpu", "long.cu");
      assert.deepEqual(stdout.trim().split("\n").map(Number), expected);
    });
    return milliseconds / 1000;
  };
  const runNvcc = (shape, lines) => async () => {
    write(shape, lines);
    return (await millisecondsOf(() => execute("nvcc", "long.cu", "-o", "long"))) / 1000;
  };

  try {
    // The runtime's library and the precompiled headers are built once for all programs.
    await runHipts("arithmetic", 4)();
    for (const [shape, lineCounts] of Object.entries(lengths)) {
      for (const lines of lineCounts) {
        const name = `${shape}, ${lines.toLocaleString("en")} lines`;
        if (!wanted(name)) continue;
        const contenders = { hipts: runHipts(shape, lines), nvcc: hasNvcc ? runNvcc(shape, lines) : undefined };
        const figures = await interleave(contenders, { rounds: shape === "branches" && lines > 500 ? 1 : 3 });
        yield { name, unit: "s", figures, target: within(1), note: hasNvcc ? undefined : "no nvcc on the PATH" };
      }
      const name = `${shape}, 5,000 lines beside 500`;
      if (!wanted(name)) continue;
      const figures = await interleave({ hipts: runHipts(shape, 5000), tenth: runHipts(shape, 500) }, { rounds: 2 });
      yield { name, unit: "s", figures, target: within(20) };
    }
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
