// ISPC as a contender of the CPU kernels. The argument is its compiler.
import assert from "node:assert/strict";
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
  /** Makes a workload the current one, for each target that gives the right results. */
  async prepare(name) {
    const workload = allWorkloads[name];
    const args = workload.args();
    const expected = Object.entries(workload.expected(...args)).map(([key, valueAt]) => [key, memoised(valueAt)]);
    for (const build of Object.values(builds)) build.dispose();
    builds = {};
    for (const [target, library] of librariesOf(workload)) {
      const build = runner.prepare(library, workload, args);
      build.launch();
      try {
        await checkResults({ ...workload, expected: () => Object.fromEntries(expected) }, args, build.read);
        builds[target] = build;
      } catch (error) {
        // ISPC 1.17 miscompiles some code for its targets with narrow masks.
        console.error(`ISPC's ${target} is left out: ${error.message}`);
        build.dispose();
      }
    }
    assert.ok(Object.keys(builds).length > 0, `No target of ISPC gives the right results for ${name}`);
  },

  /** Finds the fastest target, and names it. The other contenders must be idle. */
  async chooseTarget() {
    const measures = Object.entries(builds).map(([target, { launch }]) => [target, () => leastOfLaunches(launch, 10)]);
    const times = await interleave(Object.fromEntries(measures), { rounds: 3 });
    [fastest] = Object.keys(builds).sort((a, b) => times[a] - times[b]);
    return fastest;
  },

  time: () => leastOfLaunches(builds[fastest].launch),
});
