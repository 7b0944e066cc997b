// A device's limits. All can be set and read back, but only the size of the heap has an effect.
import { resourcesOf } from "../../runtime/hostcalls/memory.js";
import { enumeration, out, size } from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { after } from "./state/program.js";
import type { HostThread } from "./state/thread.js";
import { byRules } from "./types.js";

const defaults = {
  StackSize: 1024,
  PrintfFifoSize: 2 ** 20,
  MallocHeapSize: 0,
  cudaLimitDevRuntimeSyncDepth: 2,
  cudaLimitDevRuntimePendingLaunchCount: 2048,
  cudaLimitMaxL2FetchGranularity: 64,
  cudaLimitPersistingL2CacheSize: 0,
};
type Limit = keyof typeof defaults;

/** No GPU of NVIDIA's takes more. The other limits are bounded by the device's memory. */
const maxima: Partial<Record<Limit, number>> = {
  StackSize: 512 * 1024,
  cudaLimitDevRuntimeSyncDepth: 24,
  cudaLimitMaxL2FetchGranularity: 128,
  cudaLimitPersistingL2CacheSize: 2 ** 27,
};

const names = Object.keys(defaults) as Limit[];
const limit = byRules({
  hip: enumeration("hipLimit_t", "hipLimit", names, "hipErrorUnsupportedLimit"),
  cuda: enumeration("hipLimit_t", "hipLimit", names),
});

function setLimit(thread: HostThread, limit: Limit, value: number): unknown {
  const { device, program } = thread;
  thread.checkNoCudaCapture();
  const most = maxima[limit] ?? device.properties.totalMemory;
  check(value <= most, `${limit} can be at most ${most}`);
  const isFixed = !program.followsHip && thread.ownerOn(device).fixedLimits.has(limit);
  check(!isFixed, `${limit} cannot change after the launch of a kernel that depends on it`);
  if (limit !== "MallocHeapSize") return device.settings.set(limit, value);
  return after(device.drain(), () => resourcesOf(device.context).resizeHeap(value));
}

export const functions = {
  hipDeviceGetLimit: api({ value: out(size), limit }, ({ value, limit }, { device }) =>
    value.set(
      limit === "MallocHeapSize"
        ? resourcesOf(device.context).heapBytes
        : (device.settings.get(limit) ?? defaults[limit]),
    ),
  ),
  hipDeviceSetLimit: api({ limit, value: size }, ({ limit, value }, thread) => setLimit(thread, limit, value)),
};
