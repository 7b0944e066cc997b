// The CPU back end. Listing its devices needs no compiler and loads no native code.

import { createCpuCompiler } from "../../compiler/clang/index.js";
import type { Backend, BackendDevice, BackendOptions, DeviceProperties } from "../contract.js";
import { CpuDevice } from "./device.js";
import { loadNativePool } from "./native.js";
import { cpuProperties, deviceCount, workerCount } from "./properties.js";

const defaultWarpSize = 32;

export const cpuBackend: Backend = {
  async listDevices(): Promise<DeviceProperties[]> {
    return Array.from({ length: deviceCount() }, (_, index) => cpuProperties(index, workerCount(), defaultWarpSize));
  },

  async open(
    index: number,
    { warpSize = defaultWarpSize, laneByLane, program }: BackendOptions,
  ): Promise<BackendDevice> {
    const pool = await loadNativePool("plain", program);
    const compiler = createCpuCompiler({ warpSize, laneByLane });
    return new CpuDevice(pool, cpuProperties(index, pool.workers, warpSize), compiler);
  },
};
