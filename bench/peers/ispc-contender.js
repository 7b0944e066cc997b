// ISPC as a contender of the CPU kernels. The argument is its compiler.
import { readFileSync } from "node:fs";
import { allWorkloads } from "../kernels/all-workloads.js";
import { memoised } from "../kernels/inputs.js";
import { checkResults, sourceUrl } from "../kernels/workloads.js";
import { serve } from "../support/contender.js";
import { interleave, leastOfLaunches } from "../support/measure.js";
import { openRunner } from "./ispc-runner.js";

const runner = openRunner(process.argv[2]);
const libraries = {};
/** The current workload, by target. */
let builds = {};
let fastest;

function librariesOf(workload) {
  const source = readFileSync(sourceUrl(workload, runner.extension), "utf8");
  libraries[workload.file] ??= runner.targets.map((target) => [target, runner.compile(source, target)]);
  return libraries[workload.file];
}

await serve({
  /** Makes a workload the current one, and checks its results for every target. */
  async prepare(name) {
    const workload = allWorkloads[name];
    const args = workload.args();
    const expected = Object.entries(workload.expected(...args)).map(([key, valueAt]) => [key, memoised(valueAt)]);
    for (const build of Object.values(builds)) build.dispose();
    builds = {};
    for (const [target, library] of librariesOf(workload)) {
      builds[target] = runner.prepare(library, workload, args);
      builds[target].launch();
      const named = { ...workload, name: `${name} for ${target}`, expected: () => Object.fromEntries(expected) };
      await checkResults(named, args, builds[target].read);
    }
  },

  /** Finds the fastest target, and names it. The other contenders must be idle. */
  async chooseTarget() {
    const measures = runner.targets.map((target) => [target, () => leastOfLaunches(builds[target].launch, 10)]);
    const times = await interleave(Object.fromEntries(measures), { rounds: 3 });
    [fastest] = runner.targets.toSorted((a, b) => times[a] - times[b]);
    return fastest;
  },

  time: () => leastOfLaunches(builds[fastest].launch),
});
