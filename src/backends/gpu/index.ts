// The GPU back end: one implementation, and a table for each vendor.
import type { Backend } from "../contract.js";
import { amd } from "./amd.js";
import { GpuBackend } from "./backend.js";
import { nvidia } from "./nvidia.js";

export const nvidiaBackend: Backend = new GpuBackend(nvidia);
export const amdBackend: Backend = new GpuBackend(amd);
