// Kernels on a device that checks them, beside the same kernels on Oclgrind with its race detector.
import { existsSync } from "node:fs";
import { verifiedKernel } from "./kernels/verified.js";
import { workloadsOf } from "./kernels/workloads.js";
import { openRunner as openHipts } from "./peers/hipts-runner.js";
import { openRunner as openOpenCl } from "./peers/opencl-runner.js";
import { geometricMeans, interleave, least, millisecondsOf, repeat } from "./support/measure.js";
import { faster } from "./support/rows.js";

export const title = "Checked kernels: launch and wait, least time";

const oclgrind = process.env.HIPTS_BENCH_OCLGRIND ?? "/usr/lib/oclgrind/liboclgrind-rt.so";

/** Sized for Oclgrind. */
const workloads = workloadsOf(128);
/** Oclgrind cannot run a rotation. */
const names = Object.keys(workloads).filter((name) => name !== "hash");

/** Of as many runs as fill about 100 ms. */
async function leastTimeOf(work) {
  const first = await millisecondsOf(work);
  return least([first, ...(await repeat(Math.floor(100 / first), () => millisecondsOf(work)))]);
}

/** Checks the results, and returns a function that measures. */
async function prepare(runner, workload) {
  const { launchAndWait } = await verifiedKernel(runner, workload);
  return () => leastTimeOf(launchAndWait);
}

export async function* rows(wanted) {
  // This is all that the `oclgrind` command does for --data-races.
  process.env.OCLGRIND_DATA_RACES = "1";
  const hipts = await openHipts("cpu", { check: true });
  const peer = existsSync(oclgrind) ? await openOpenCl(oclgrind) : undefined;
  const all = [];
  try {
    for (const name of names.filter(wanted)) {
      const [ours, theirs] = [await prepare(hipts, workloads[name]), peer && (await prepare(peer, workloads[name]))];
      const figures = await interleave({ hipts: ours, Oclgrind: theirs }, { rounds: 3 });
      all.push(figures);
      yield { name, unit: "ms", figures };
    }
    if (all.length === 0) return;
    yield { name: "geometric mean", unit: "ms", figures: geometricMeans(all), target: faster(250) };
  } finally {
    await hipts.device.dispose();
  }
}
