// Kernels on a device that records their coverage, beside the same kernels on a plain one.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { verifiedKernel } from "./kernels/verified.js";
import { workloads } from "./kernels/workloads.js";
import { openRunner } from "./peers/hipts-runner.js";
import { geometricMeans, interleave, least, millisecondsOf, repeat } from "./support/measure.js";
import { within } from "./support/rows.js";

export const title = "Kernels with coverage: launch and wait, least time";

/** Checks the results, and returns the kernel with a function that measures it. */
async function prepare(runner, workload) {
  const { kernel, launchAndWait } = await verifiedKernel(runner, workload);
  return { kernel, measure: async () => least(await repeat(3, () => millisecondsOf(launchAndWait))) };
}

export async function* rows(wanted) {
  const folder = mkdtempSync(join(tmpdir(), "hipts-bench-"));
  const runners = [
    await openRunner("cpu", { coverage: join(folder, "coverage.info") }),
    await openRunner("cpu", { coverage: false }),
  ];
  const all = [];
  try {
    for (const name of Object.keys(workloads).filter(wanted)) {
      const [counted, plain] = [await prepare(runners[0], workloads[name]), await prepare(runners[1], workloads[name])];
      const figures = await interleave({ hipts: counted.measure, plain: plain.measure }, { rounds: 3 });
      const { path, reason } = counted.kernel.info;
      all.push(figures);
      yield {
        name,
        unit: "ms",
        figures,
        target: within(2),
        note: path === "lanes" ? `lane by lane: ${reason}` : undefined,
      };
      for (const { kernel } of [counted, plain]) kernel.dispose();
    }
  } finally {
    for (const { device } of runners) await device.dispose();
    rmSync(folder, { recursive: true });
  }
  if (all.length < 2) return;
  const figures = geometricMeans(all);
  yield { name: "geometric mean", unit: "ms", figures, target: within(2), note: `${all.length} kernels` };
}
