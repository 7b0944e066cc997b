// Kernels on the CPU device, beside the same kernels on two OpenCL runtimes.
import { workloads } from "./kernels/workloads.js";
import { asking, endAll } from "./support/contender.js";
import { startAll } from "./support/cpu-contenders.js";
import { interleave } from "./support/measure.js";
import { faster, meanSpeedUpOf, over, speedUpOf } from "./support/rows.js";

export const title = "CPU kernels: launch and wait, least time";

function* meanRow(name, rows, peers, target) {
  const speedUps = rows.map((row) => speedUpOf(row, peers));
  if (rows.length < 2 || speedUps.includes(undefined)) return;
  yield { name, unit: "×", figures: meanSpeedUpOf(rows, peers), target, note: `${rows.length} kernels` };
}

export function rows(wanted) {
  return rowsOfKernels(startAll(), wanted);
}

/** Ends the contenders when it is done. */
export async function* rowsOfKernels(contenders, wanted) {
  const done = [];
  try {
    for (const name of Object.keys(workloads).filter(wanted)) {
      const [info] = await Promise.all(Object.values(contenders).map((contender) => contender?.ask("prepare", name)));
      const figures = await interleave(asking(contenders, "time"));
      const note = info?.path === "lanes" ? `lane by lane: ${info.reason}` : undefined;
      done.push({ name, unit: "ms", figures, target: faster(0.8), note });
      yield done.at(-1);
    }
  } finally {
    await endAll(contenders);
  }
  const firstEight = done.filter(({ name }) => workloads[name].file === "kernels");
  yield* meanRow("geometric mean, over faster peer", done, [], over(1.5));
  yield* meanRow("geometric mean, kernels.cl, PoCL", firstEight, ["PoCL"], over(4));
}
