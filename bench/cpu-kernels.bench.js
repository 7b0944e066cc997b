// Kernels on the CPU device, beside the same kernels on two OpenCL runtimes, and rewritten for ISPC.
import { kernelWorkloads } from "./kernels/all-workloads.js";
import { workloads } from "./kernels/workloads.js";
import { asking, endAll } from "./support/contender.js";
import { startAll, startIspc } from "./support/cpu-contenders.js";
import { interleave } from "./support/measure.js";
import { faster, meanSpeedUpOf, over, speedUpOf } from "./support/rows.js";

export const title = "CPU kernels: launch and wait, least time";

function* meanRow(name, rows, peers, target) {
  const speedUps = rows.map((row) => speedUpOf(row, peers));
  if (rows.length < 2 || speedUps.includes(undefined)) return;
  yield { name, unit: "×", figures: meanSpeedUpOf(rows, peers), target, note: `${rows.length} kernels` };
}

/** Yields a row for each named workload, and returns them all. Ends the contenders when it is done. */
export async function* timeWorkloads(contenders, names, target) {
  const done = [];
  try {
    for (const name of names) {
      const [info] = await Promise.all(Object.values(contenders).map((contender) => contender?.ask("prepare", name)));
      const notes = [
        info?.path === "lanes" && `lane by lane: ${info.reason}`,
        await contenders.ISPC?.ask("chooseTarget"),
      ].filter(Boolean);
      const figures = await interleave(asking(contenders, "time"));
      done.push({ name, unit: "ms", figures, target, note: notes.join("; ") || undefined });
      yield done.at(-1);
    }
  } finally {
    await endAll(contenders);
  }
  return done;
}

export async function* rows(wanted) {
  const contenders = { ...startAll(), ISPC: startIspc() };
  const done = yield* timeWorkloads(contenders, Object.keys(kernelWorkloads).filter(wanted), faster(0.8));
  yield* meanRow("geometric mean, over faster OpenCL", done, ["Intel", "PoCL"], over(3));
  yield* meanRow("geometric mean, over ISPC", done, ["ISPC"], over(1.3));
}

/** The first sixteen kernels, for contenders that all take OpenCL C. */
export async function* rowsOfKernels(contenders, wanted) {
  const done = yield* timeWorkloads(contenders, Object.keys(workloads).filter(wanted), faster(0.8));
  const firstEight = done.filter(({ name }) => workloads[name].file === "kernels");
  yield* meanRow("geometric mean, over faster peer", done, [], over(1.5));
  yield* meanRow("geometric mean, kernels.cl, PoCL", firstEight, ["PoCL"], over(4));
}
