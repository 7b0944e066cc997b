import { out, size } from "../bridge/c-types.js";
import { api, check } from "./define.js";
import type { Device } from "./state/device.js";
import { after } from "./state/program.js";
import type { HostThread } from "./state/thread.js";
import { byRules, enumerated } from "./types.js";

const defaults = {
  StackSize: 1024,
  PrintfFifoSize: 2 ** 20,
  MallocHeapSize: 0,
  DevRuntimeSyncDepth: 2,
  DevRuntimePendingLaunchCount: 2048,
  MaxL2FetchGranularity: 64,
  PersistingL2CacheSize: 0,
};
type Limit = keyof typeof defaults;

/** No GPU of NVIDIA's takes more. The other limits are bounded by the device's memory. */
const maxima: Partial<Record<Limit, number>> = {
  StackSize: 512 * 1024,
  DevRuntimeSyncDepth: 24,
  MaxL2FetchGranularity: 128,
  PersistingL2CacheSize: 2 ** 27,
};

const names = Object.keys(defaults) as Limit[];
export const cudaLimit = enumerated("Limit", names);
const limit = byRules({ hip: enumerated("Limit", names, "hipErrorUnsupportedLimit"), cuda: cudaLimit });

export function limitOf(device: Device, limit: Limit): number {
  return limit === "MallocHeapSize" ? device.heapBytes : (device.settings.get(limit) ?? defaults[limit]);
}

function setLimit(thread: HostThread, limit: Limit, value: number): unknown {
  const { device } = thread;
  thread.checkNoCudaCapture();
  const most = maxima[limit] ?? device.properties.totalMemory;
  check(value <= most, `${limit} can be at most ${most}`);
  const isFixed = !thread.followsHip && thread.ownerOn(device).fixedLimits.has(limit);
  check(!isFixed, `${limit} cannot change after the launch of a kernel that depends on it`);
  if (limit !== "MallocHeapSize") return device.settings.set(limit, value);
  return after(device.drain(), () => device.resizeHeap(value));
}

export const functions = {
  hipDeviceGetLimit: api({ value: out(size), limit }, ({ value, limit }, { device }) =>
    value.set(limitOf(device, limit)),
  ),
  hipDeviceSetLimit: api({ limit, value: size }, ({ limit, value }, thread) => setLimit(thread, limit, value)),
};
