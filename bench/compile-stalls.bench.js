// How long compiling keeps a program's event loop from its timers, each time in a new process.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shapes } from "./kernels/long-kernels.js";
import { startHipts } from "./support/cpu-contenders.js";
import { median, repeat, summarise } from "./support/measure.js";
import { under } from "./support/rows.js";

export const title = "The longest stall of the event loop from source to result, median";

const branches = Array.from({ length: 500 }, (_, line) => shapes.branches.text(line)).join("\n");
/** Each stores its constant in `out[0]`. A new constant misses the cache. */
const small = (constant) => `__global__ void k(int* out) { *out = ${constant}; }`;
const long = (constant) => `__global__ void k(int* out) {
  const int t = threadIdx.x, *in = out + 2;
  unsigned a = t;
  ${branches}
  out[0] = ${constant}, out[1] = a;
}`;

export async function* rows(wanted) {
  const cache = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  function longestStall(sourceOf, constant) {
    const contender = startHipts({ HIPTS_CACHE_DIR: cache });
    return contender.ask("longestStall", btoa(sourceOf(constant)), constant).finally(() => contender.end());
  }

  try {
    let unseen = 1;
    for (const [name, sourceOf, constant] of [
      ["small kernel, new", small, () => unseen++],
      ["small kernel, cached", small, () => 0],
      ["500 branches, new", long, () => unseen++],
      ["500 branches, cached", long, () => 0],
    ]) {
      if (!wanted(name)) continue;
      if (name.endsWith("cached")) await longestStall(sourceOf, 0);
      const hipts = await repeat(3, () => longestStall(sourceOf, constant()));
      yield { name, unit: "ms", figures: summarise({ hipts }, median), target: under(20) };
    }
  } finally {
    rmSync(cache, { recursive: true });
  }
}
