// The ABIs of the vendors' five libraries.
import { Api } from "./api.js";
import { cudaDriver } from "./cuda-driver.js";
import { cudaRuntime } from "./cuda-runtime.js";
import { hip } from "./hip.js";
import { hiprtc } from "./hiprtc.js";
import { nvrtc } from "./nvrtc.js";

export const apis = {
  cudaRuntime: new Api(cudaRuntime),
  cudaDriver: new Api(cudaDriver),
  nvrtc: new Api(nvrtc),
  hip: new Api(hip),
  hiprtc: new Api(hiprtc),
} as const;
