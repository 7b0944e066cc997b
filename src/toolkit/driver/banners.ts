// What the drivers say about themselves. Build systems look for certain phrases, which is why those are quoted.
import { version } from "../../base/package.js";

/** The versions whose API include/hipts/version.h declares. */
export const cudaVersion = "13.0";
export const hipVersion = "6.3.0";

export const nvccBanner: string = [
  'nvcc: hipts, for the CPU device, compatible with "nvcc: NVIDIA (R) Cuda compiler driver"',
  `Cuda compilation tools, release ${cudaVersion}, V${cudaVersion}.0`,
  `Build hipts_${version}`,
].join("\n");

/** It comes before clang's own. */
export const hipccBanner = `HIP version: ${hipVersion}-0 (hipts, for the CPU device)`;
