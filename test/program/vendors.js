// The vendors' own headers and libraries, where scripts/setup.js has installed them.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { apis } from "#internal/names/abi/index.js";

const { HIPTS_TEST_CUDA: cuda = "", HIPTS_TEST_HIP_INCLUDE: hipInclude = "", ROCM_PATH: rocm = "" } = process.env;

export const cudaInclude = join(cuda, "include");

/** For each library: the headers that declare it, where the vendor's are, and the vendor's own file. */
export const libraries = [
  {
    api: apis.cudaRuntime,
    soname: "libcudart.so.13",
    headers: ["cuda_runtime_api.h", "library_types.h", "cuda_profiler_api.h"],
    include: cudaInclude,
    file: join(cuda, "lib/libcudart.so.13"),
  },
  {
    api: apis.cudaDriver,
    soname: "libcuda.so.1",
    headers: ["cuda.h", "cudaProfiler.h", "cudaTypedefs.h", "cudaProfilerTypedefs.h"],
    include: cudaInclude,
    file: join(cuda, "lib/stubs/libcuda.so"),
  },
  {
    api: apis.nvrtc,
    soname: "libnvrtc.so.13",
    headers: ["nvrtc.h"],
    include: cudaInclude,
    file: join(cuda, "lib/stubs/libnvrtc.so"),
  },
  {
    api: apis.hip,
    soname: "libamdhip64.so.6",
    headers: ["hip/hip_runtime_api.h", "hip/library_types.h"],
    include: hipInclude,
    file: join(rocm, "lib/libamdhip64.so.6"),
  },
  {
    api: apis.hiprtc,
    soname: "libhiprtc.so.6",
    headers: ["hip/hiprtc.h"],
    include: hipInclude,
    file: join(rocm, "lib/libhiprtc.so.6"),
  },
];

export function needsFile(path) {
  return { skip: !existsSync(path) && `no ${path}` };
}

/** The standard output of a tool that must succeed. */
export async function outputOfTool(program, args, { input = "", ...options } = {}) {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options });
  running.child.stdin.on("error", () => {}).end(input);
  return (await running).stdout;
}
