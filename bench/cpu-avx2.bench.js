// The same kernels built for AVX2 alone, beside their build for this processor's AVX-512.
import { readFileSync } from "node:fs";
import { workloads } from "./kernels/workloads.js";
import { asking, endAll } from "./support/contender.js";
import { startHipts } from "./support/cpu-contenders.js";
import { interleave } from "./support/measure.js";
import { within } from "./support/rows.js";

export const title = "CPU kernels built for AVX2 only: launch and wait, least time";

export function absent() {
  return process.platform === "linux" && readFileSync("/proc/cpuinfo", "utf8").includes("avx512f")
    ? undefined
    : "no AVX-512 to compare with";
}

export async function* rows(wanted) {
  const contenders = { hipts: startHipts({ HIPTS_CPU_TARGET: "x86-64-v3" }), "AVX-512": startHipts() };
  try {
    for (const name of Object.keys(workloads).filter(wanted)) {
      await Promise.all(Object.values(contenders).map((contender) => contender.ask("prepare", name)));
      yield { name, unit: "ms", figures: await interleave(asking(contenders, "time")), target: within(2.5) };
    }
  } finally {
    await endAll(contenders);
  }
}
