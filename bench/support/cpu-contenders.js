// Starts hipts, the OpenCL runtimes and ISPC, each in a process of its own. A peer is installed on first use.
import { join } from "node:path";
import { findOrInstall } from "./conda.js";
import { Contender } from "./contender.js";

const script = new URL("../peers/cpu-contender.js", import.meta.url);

const runtimes = {
  Intel: { variable: "HIPTS_BENCH_INTEL", packages: ["intel-opencl-rt"] },
  PoCL: { variable: "HIPTS_BENCH_POCL", packages: ["pocl-cpu>=7", "ocl-icd"] },
};
const prefixes = new Map();

export function startHipts(env) {
  return Contender.script(script, [], env);
}

/** The variables with which a program's OpenCL is that runtime. Undefined when it is missing. */
export function variablesOfOpenCl(label) {
  if (!prefixes.has(label)) prefixes.set(label, findOrInstall(label, "lib/libOpenCL.so.1", runtimes[label]));
  const prefix = prefixes.get(label);
  return prefix && { OCL_ICD_VENDORS: join(prefix, "etc/OpenCL/vendors"), LD_LIBRARY_PATH: join(prefix, "lib") };
}

export function startOpenClWith(loader, env) {
  return Contender.script(script, [loader], env);
}

/** Undefined when the runtime is missing. */
export function startOpenCl(label, env) {
  const paths = variablesOfOpenCl(label);
  return paths && startOpenClWith(join(paths.LD_LIBRARY_PATH, "libOpenCL.so.1"), { ...paths, ...env });
}

/** Undefined when ISPC is missing. It runs the workloads, and nothing else. */
export function startIspc() {
  const prefix = findOrInstall("ISPC", "bin/ispc", { variable: "HIPTS_BENCH_ISPC", packages: ["ispc"] });
  return prefix && Contender.script(new URL("../peers/ispc-contender.js", import.meta.url), [join(prefix, "bin/ispc")]);
}

export function startAll() {
  return { hipts: startHipts(), Intel: startOpenCl("Intel"), PoCL: startOpenCl("PoCL") };
}
