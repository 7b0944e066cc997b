// Every workload of `cpu-kernels`. The other groups and the tests keep to those of workloads.js.
import { workloads } from "./workloads.js";

export const allWorkloads = { ...workloads };
