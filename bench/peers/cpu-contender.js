// One contender of the CPU rows: the OpenCL runtime whose library is the argument, or else hipts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { allWorkloads } from "../kernels/all-workloads.js";
import { checkResults, sourceUrl } from "../kernels/workloads.js";
import { serve } from "../support/contender.js";
import { leastOfLaunches, millisecondsOf } from "../support/measure.js";

const [library] = process.argv.slice(2);
const start = performance.now();
const { openRunner } = await import(library ? "./opencl-runner.js" : "./hipts-runner.js");
const runner = await openRunner(library ?? "cpu");
const millisecondsToOpen = performance.now() - start;

const programs = {};
let current;
let tiny;

/** A kernel that adds its argument and `constant` to a total. */
async function prepareTiny(constant) {
  const head = library ? "kernel void add(global unsigned* total," : "__global__ void add(unsigned* total,";
  const program = await runner.compile(`${head} int value) { *total += value + ${constant}; }`);
  return runner.prepare(program, { name: "add", grid: [1, 1], block: [1, 1] }, [new Uint32Array(1), 0]);
}

/** Microseconds for each of `count` launches that `loop` makes, with the values 0 to `count - 1`. */
async function timeTiny(count, loop) {
  tiny ??= await prepareTiny(0);
  const [before] = await tiny.read(0);
  const milliseconds = await millisecondsOf(loop);
  assert.equal((await tiny.read(0))[0], (before + (count * (count - 1)) / 2) % 2 ** 32);
  return (1000 * milliseconds) / count;
}

function launchAndWait() {
  current.launch();
  return runner.finish();
}

await serve({
  /** Makes a workload the current one, checks its results, and says how it runs. */
  async prepare(name) {
    const workload = allWorkloads[name];
    const source = readFileSync(sourceUrl(workload, runner.extension), "utf8");
    programs[workload.file] ??= await runner.compile(source, workload.openClOptions);
    const args = workload.args();
    current?.dispose();
    current = await runner.prepare(programs[workload.file], workload, args);
    await launchAndWait();
    await checkResults(workload, args, current.read);
    return current.info;
  },

  time: () => leastOfLaunches(launchAndWait),

  awaited: () =>
    timeTiny(10_000, async () => {
      let ticks = 0;
      const timer = setInterval(() => ticks++, 1);
      for (let value = 0; value < 10_000; value++) {
        tiny.launchWith(value);
        if (library) runner.finish();
        else await runner.finish();
      }
      clearInterval(timer);
      assert.ok(library || ticks > 0, "no timer fired");
    }),

  burst: () =>
    timeTiny(10_000, () => {
      for (let value = 0; value < 10_000; value++) tiny.launchWith(value);
      return runner.finish();
    }),

  /** The longest time between the ticks of a 1 ms timer, while a kernel that stores a constant is built and run. */
  async longestStall(base64, constant) {
    const source = atob(base64);
    let [last, longest] = [performance.now(), 0];
    const tick = () => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    };
    const timer = setInterval(tick, 1);
    const shape = { name: "k", grid: 1, block: 1 };
    const kernel = await runner.prepare(await runner.compile(source), shape, [new Int32Array(66)]);
    kernel.launch();
    assert.equal((await kernel.read(0))[0], Number(constant));
    tick();
    clearInterval(timer);
    return longest;
  },

  async firstResult(constant) {
    const milliseconds = await millisecondsOf(async () => {
      const kernel = await prepareTiny(constant);
      kernel.launchWith(1);
      assert.equal((await kernel.read(0))[0], 1 + Number(constant));
    });
    return { milliseconds, millisecondsToOpen };
  },
});
