// Starts hipts and the OpenCL runtimes, each in a process of its own. A runtime is installed on first use.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Contender } from "./contender.js";

const script = new URL("../peers/cpu-contender.js", import.meta.url);
const tools = fileURLToPath(new URL("../../.tools", import.meta.url));

const runtimes = {
  Intel: { variable: "HIPTS_BENCH_INTEL", packages: ["intel-opencl-rt"] },
  PoCL: { variable: "HIPTS_BENCH_POCL", packages: ["pocl-cpu>=7", "ocl-icd"] },
};
const prefixes = new Map();

/** The conda environment that holds a runtime, or undefined. */
function findOrInstall(label) {
  const { variable, packages } = runtimes[label];
  const prefix = process.env[variable] ?? join(tools, label.toLowerCase());
  const isThere = () => existsSync(join(prefix, "lib/libOpenCL.so.1"));
  if (!isThere() && process.env[variable] === undefined) {
    const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge"];
    console.error(`Installing ${packages.join(", ")} into ${prefix}`);
    spawnSync("micromamba", [...args, ...packages], { stdio: ["ignore", "ignore", "inherit"] });
  }
  if (isThere()) return prefix;
  console.error(`${label} is missing. Install micromamba, or set ${variable} to a conda environment with ${packages}.`);
  return undefined;
}

export function startHipts(env) {
  return Contender.script(script, [], env);
}

/** Undefined when the runtime is missing. */
export function startOpenCl(label, env) {
  if (!prefixes.has(label)) prefixes.set(label, findOrInstall(label));
  const prefix = prefixes.get(label);
  const paths = prefix && { OCL_ICD_VENDORS: join(prefix, "etc/OpenCL/vendors"), LD_LIBRARY_PATH: join(prefix, "lib") };
  return prefix && Contender.script(script, [join(prefix, "lib/libOpenCL.so.1")], { ...paths, ...env });
}

export function startAll() {
  return { hipts: startHipts(), Intel: startOpenCl("Intel"), PoCL: startOpenCl("PoCL") };
}
