// The real NVRTC and hiprtc for tests, with no GPU. `scripts/setup.js --tests` installs them in .tools/.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createHiprtcCompiler } from "#internal/compiler/hiprtc/index.js";
import { createNvrtcCompiler } from "#internal/compiler/nvrtc/index.js";
import { searchCccl } from "#internal/compiler/toolchains/cccl.js";
import { searchHiprtc, searchNvrtc } from "#internal/compiler/toolchains/rtc.js";
import { pathList } from "#internal/compiler/toolchains/search.js";
import { toolSettings } from "../../scripts/local-tools.js";

Object.assign(process.env, toolSettings());

/** Options for a test that needs a tool: without it the test is skipped, except under CI, where it fails. */
export function needs(name, isPresent) {
  return { skip: !isPresent && !process.env.CI && `${name} is not installed` };
}

export function needsProgram(...programs) {
  const absent = programs.find((name) => !pathList("PATH").some((folder) => existsSync(join(folder, name))));
  return needs(absent, absent === undefined);
}

export const needsNvrtc = needs("NVRTC", searchNvrtc().found);
export const needsCccl = needs("CCCL", searchCccl().found);
export const needsHiprtc = needs("hiprtc", searchHiprtc().found);
/** Unlike the other tools, nvcc may be absent even in CI. */
export const usesNvcc = { skip: !pathList("PATH").some((folder) => existsSync(join(folder, "nvcc"))) && "no nvcc" };
export const amdArchitectures = ["gfx90a", "gfx942", "gfx1100"];

/** A `CompileRequest` for the text. */
export function requestFor(text, options = {}) {
  const directory = fileURLToPath(new URL(".", import.meta.url));
  return { text, name: "test.hip", directory, kernels: [], defines: {}, includeDirs: [], fastMath: false, ...options };
}

/** Resolves with `{ binary, description, warnings }`. Use "compute_90" to get PTX. */
export function compileWithNvrtc(text, { architecture = "sm_90", ...options } = {}) {
  return createNvrtcCompiler(architecture).compile(requestFor(text, options));
}

export function compileWithHiprtc(text, { architecture = "gfx90a", ...options } = {}) {
  return createHiprtcCompiler(architecture).compile(requestFor(text, options));
}
