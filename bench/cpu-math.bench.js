// Math functions on the CPU device, beside those of Intel's OpenCL runtime, which come from its vector math library.
import { timeWorkloads } from "./cpu-kernels.bench.js";
import { functions } from "./kernels/functions.js";
import { startHipts, startOpenCl } from "./support/cpu-contenders.js";
import { faster } from "./support/rows.js";

export const title = "CPU math functions: two million calls on doubles, least time";

export function rows(wanted) {
  const contenders = { hipts: startHipts(), Intel: startOpenCl("Intel") };
  return timeWorkloads(contenders, Object.keys(functions).filter(wanted), faster(1));
}
