// Builds the simulated HIP runtime, against AMD's own header.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cachedFile } from "#internal/compiler/cache/index.js";
import { digestOfOwnCode } from "#internal/compiler/cache/own-code.js";
import { clang, hipInclude } from "../native.js";

const folder = fileURLToPath(new URL(".", import.meta.url));

export const needsSimulatedAmd = { skip: !(clang && hipInclude) && "it needs clang and HIP's headers" };

/** The environment in which a process finds the simulated GPU as "amd:0". */
export async function simulatedAmdEnvironment() {
  const sources = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const library = await cachedFile(["simulated HIP", clang, digestOfOwnCode("workers"), sources], ".so", (output) => {
    const flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-Wno-unused-value", "-Wno-deprecated-declarations"];
    const asWorkers = ["-D_GNU_SOURCE", "-U_FORTIFY_SOURCE", "-fno-stack-protector", "-fPIC", "-pthread"];
    const hip = ["-isystem", hipInclude, "-D__HIP_PLATFORM_AMD__", "-D__HIP_DISABLE_CPP_FUNCTIONS__"];
    const linking = ["-shared", "-Wl,-z,nodelete,-z,now,-Bsymbolic", "-lstdc++", "-o", output];
    const files = ["hardware.c", "runtime.cpp"].map((name) => join(folder, name));
    execFileSync(clang, [...flags, ...asWorkers, ...hip, ...files, ...linking], { stdio: "pipe" });
  });
  return {
    HIPTS_HIP_RUNTIME: library,
    HIPTS_TEST_SIMULATED: "1",
    NODE_OPTIONS: `--conditions=hipts-unbundled --import ${new URL("use.js", import.meta.url)}`,
  };
}
