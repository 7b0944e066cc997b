// cuBLAS's matrix product against OpenBLAS's, with as many threads as the CPU device has workers.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { workerCount } from "#internal/backends/cpu/properties.js";
import { findOrInstall } from "./support/conda.js";
import { interleave, summariseKey } from "./support/measure.js";
import { under, within } from "./support/rows.js";

export const title = "Products of square matrices, best rate";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const library = "lib/libopenblas.so.0";
const names = [256, 512, 1024, 2048].flatMap((size) => [`SGEMM ${size}`, `DGEMM ${size}`]);

export async function* rows(wanted) {
  const cwd = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  const env = { ...process.env, HIPTS_CACHE_DIR: join(cwd, "cache"), OPENBLAS_NUM_THREADS: workerCount() };
  const command = [pathOf("../dist/hipts.cjs"), "run", "--device", "cpu", "-O2", pathOf("programs/gemm.cu"), "--"];
  const run = (...words) => JSON.parse(execFileSync(process.execPath, [...command, ...words], { cwd, env }));
  try {
    const name = "first SGEMM, on an empty cache";
    if (wanted(name)) yield { name, unit: "ms", figures: { hipts: run("first") }, target: under(2000) };
    if (!names.some(wanted)) return;
    const prefix = findOrInstall("OpenBLAS", library, { variable: "HIPTS_BENCH_OPENBLAS", packages: ["openblas"] });
    const contenders = { hipts: run, OpenBLAS: prefix && (() => run(join(prefix, library))) };
    const runs = await interleave(contenders, { rounds: 2, summary: (all) => all });
    for (const name of names.filter(wanted)) {
      const figures = summariseKey(runs, name, (rates) => Math.max(...rates));
      yield { name, unit: "GFLOP/s", figures, target: within(1.25) };
    }
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
