// The workloads of `cpu-kernels` and `cpu-math`. The other groups and the tests keep to those of workloads.js.
import { functions } from "./functions.js";
import { learning } from "./learning.js";
import { simulation } from "./simulation.js";
import { workloads } from "./workloads.js";

function named(file, group, common) {
  return Object.fromEntries(Object.entries(group).map(([name, each]) => [name, { ...each, ...common, name, file }]));
}

export const kernelWorkloads = {
  ...workloads,
  // Sub-groups are not in OpenCL C 1.2, which is the default.
  ...named("learning", learning, { openClOptions: "-cl-std=CL3.0" }),
  ...named("simulation", simulation),
};

export const allWorkloads = { ...kernelWorkloads, ...named("functions", functions) };
