// The OpenCL platform, beside two other runtimes: one program's calls and builds, and the kernels of cpu-kernels.
import { existsSync } from "node:fs";
import { rowsOfKernels } from "./cpu-kernels.bench.js";
import { startOpenCl, startOpenClWith, variablesOfOpenCl } from "./support/cpu-contenders.js";
import { interleave, median, summariseKey } from "./support/measure.js";
import { under, within } from "./support/rows.js";
import { programPath, withToolkit } from "./support/toolkit.js";

export const title = "The OpenCL platform";

export function absent() {
  return existsSync("/usr/include/CL") ? undefined : "OpenCL's headers and loader are not installed";
}

const noSlower = within(1, "PoCL");

const callRows = [
  ["an enqueue with clFinish", "awaited", noSlower],
  ["an enqueue in a burst", "burst"],
  ["clSetKernelArg", "argument"],
  // A copy would take tens of milliseconds.
  ["mapping 256 MiB and unmapping it", "mapping", under(100)],
];

const buildRows = ["cold", "cached"].map((state) => [
  [`building 40 kernels, ${state}`, "build", noSlower],
  [`building and running 40 kernels, ${state}`, "buildAndLaunch", noSlower],
]);

/** `measure` runs the program with a contender's variables. The figures are medians of its runs. */
async function* rowsFrom(listed, unit, variables, measure, options) {
  if (listed.length === 0) return;
  const contenders = Object.entries(variables).map(([label, env]) => [label, env && (() => measure(env))]);
  const runs = await interleave(Object.fromEntries(contenders), { ...options, summary: (all) => all });
  for (const [name, key, target] of listed) {
    yield { name, unit, figures: summariseKey(runs, key, median), target };
  }
}

export function rows(wanted) {
  return withToolkit(async function* (exec) {
    exec("g++", "-O2", programPath("opencl.cpp"), "-lOpenCL", "-o", "opencl");
    const own = { OCL_ICD_VENDORS: exec("printenv", "OCL_ICD_VENDORS").trim(), OCL_ICD_PLATFORM_SORT: "none" };
    const variables = { hipts: own, Intel: variablesOfOpenCl("Intel"), PoCL: variablesOfOpenCl("PoCL") };
    const run = (env, ...words) =>
      JSON.parse(exec("env", ...Object.entries(env).map((pair) => pair.join("=")), "./opencl", ...words));
    const chosen = (listed) => listed.filter(([name]) => wanted(name));
    yield* rowsFrom(chosen(callRows), "µs", variables, run, { rounds: 3 });
    // The cached rows build what the cold ones did.
    const variant = `${Date.now() % 1e6}`;
    const [cold, cached] = buildRows.map(chosen);
    yield* rowsFrom(cold, "ms", variables, (env) => run(env, variant), { rounds: 1 });
    yield* rowsFrom(cached, "ms", variables, (env) => run(env, variant), {
      rounds: 3,
      warmUps: cold.length > 0 ? 0 : 1,
    });
    const contenders = {
      hipts: startOpenClWith("libOpenCL.so.1", own),
      Intel: startOpenCl("Intel"),
      PoCL: startOpenCl("PoCL"),
    };
    yield* rowsOfKernels(contenders, wanted);
  });
}
