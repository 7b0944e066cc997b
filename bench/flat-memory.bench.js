// Whether the process grows under a long run: its resident memory after the whole run, beside that after a tenth.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { within } from "./support/rows.js";

export const title = "Memory under long runs, on the default device: the process's peak, beside a run a tenth as long";

const program = fileURLToPath(new URL("support/long-run.js", import.meta.url));

async function peakOf(workload, count) {
  return Number((await promisify(execFile)(process.execPath, [program, workload, String(count)])).stdout);
}

export async function* rows(wanted) {
  for (const [name, workload, count] of [
    ["2,000,000 launches", "launches", 2_000_000],
    ["1,000,000 allocations", "allocations", 1_000_000],
  ]) {
    if (!wanted(name)) continue;
    const figures = { hipts: await peakOf(workload, count), tenth: await peakOf(workload, count / 10) };
    yield { name, unit: "MiB", figures, target: within(1.25) };
  }
}
