// A small kernel from source to result, each time in a new process.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startHipts, startOpenCl } from "./support/cpu-contenders.js";
import { interleave } from "./support/measure.js";
import { under, within } from "./support/rows.js";

export const title = "CPU compiles: source to result in a new process, least time";

export async function* rows(wanted) {
  const cache = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  const env = { HIPTS_CACHE_DIR: join(cache, "hipts"), POCL_CACHE_DIR: join(cache, "pocl") };
  const starters = { hipts: () => startHipts(env), PoCL: () => startOpenCl("PoCL", env) };

  /** `constant` is part of the source, so a new one misses the cache. */
  async function firstResult(start, constant) {
    const contender = start();
    return contender?.ask("firstResult", constant).finally(() => contender.end());
  }

  try {
    const isPresent = { hipts: await firstResult(starters.hipts, 0), PoCL: await firstResult(starters.PoCL, 0) };
    let unseen = 1;
    for (const [name, constant, figureOf, target] of [
      ["new source", () => unseen++, (times) => times.milliseconds, within(1)],
      ["cached", () => 0, (times) => times.milliseconds, under(20)],
      ["cached, with import and open", () => 0, (times) => times.millisecondsToOpen + times.milliseconds, within(1)],
    ]) {
      if (!wanted(name)) continue;
      const measures = Object.entries(starters).map(([label, start]) => [
        label,
        isPresent[label] && (async () => figureOf(await firstResult(start, constant()))),
      ]);
      yield { name, unit: "ms", figures: await interleave(Object.fromEntries(measures)), target };
    }
  } finally {
    rmSync(cache, { recursive: true });
  }
}
