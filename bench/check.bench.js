// Kernels on a device that checks them, beside the same kernels on Oclgrind with its race detector.
import { existsSync } from "node:fs";
import { verifiedKernel } from "./kernels/verified.js";
import { workloadsOf } from "./kernels/workloads.js";
import { openRunner as openHipts } from "./peers/hipts-runner.js";
import { openRunner as openOpenCl } from "./peers/opencl-runner.js";
import { geometricMeans, interleave, least, millisecondsOf } from "./support/measure.js";
import { faster } from "./support/rows.js";

export const title = "Checked kernels: launch and wait, least time";

const oclgrind = process.env.HIPTS_BENCH_OCLGRIND ?? "/usr/lib/oclgrind/liboclgrind-rt.so";

/** Sized for Oclgrind. */
const workloads = workloadsOf(128);
/** Oclgrind cannot run a rotation. */
const names = Object.keys(workloads).filter((name) => name !== "hash");

/** Of as many runs as fill the time. */
async function leastTimeOf(work, milliseconds = 100) {
  const [times, end] = [[], performance.now() + milliseconds];
  do times.push(await millisecondsOf(work));
  while (performance.now() < end);
  return least(times);
}

/** A kernel gets vector code in the background, once it has run for some tens of milliseconds. */
const scalarMilliseconds = 30;
const warmUpMilliseconds = 1500;

export async function* rows(wanted) {
  // This is all that the `oclgrind` command does for --data-races.
  process.env.OCLGRIND_DATA_RACES = "1";
  const hipts = await openHipts("cpu", { check: true });
  const peer = existsSync(oclgrind) ? await openOpenCl(oclgrind) : undefined;
  const [all, firstLaunches] = [[], []];
  try {
    for (const name of names.filter(wanted)) {
      const ours = (await verifiedKernel(hipts, workloads[name])).launchAndWait;
      const atFirst = await leastTimeOf(ours, scalarMilliseconds);
      await leastTimeOf(ours, warmUpMilliseconds);
      const theirs = peer && (await verifiedKernel(peer, workloads[name])).launchAndWait;
      const contenders = { hipts: () => leastTimeOf(ours), Oclgrind: theirs && (() => leastTimeOf(theirs)) };
      const figures = await interleave(contenders, { rounds: 3 });
      firstLaunches.push({ hipts: atFirst, Oclgrind: figures.Oclgrind });
      all.push(figures);
      yield { name, unit: "ms", figures };
    }
    if (all.length === 0) return;
    yield { name: "geometric mean", unit: "ms", figures: geometricMeans(all), target: faster(250) };
    yield { name: "geometric mean, before there is vector code", unit: "ms", figures: geometricMeans(firstLaunches) };
  } finally {
    await hipts.device.dispose();
  }
}
