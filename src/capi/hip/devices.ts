// Choosing, setting up and resetting devices; contexts; peers.

import { resourcesOf } from "../../runtime/hostcalls/memory.js";
import {
  type CType,
  converted,
  enumeration,
  flagsOf,
  int,
  Macros,
  noFlags,
  optional,
  out,
  size,
  uint,
} from "../bridge/c-types.js";
import { type ApiFunction, api, check, despiteFaults } from "./define.js";
import { type Device, DeviceContext } from "./state/device.js";
import { orNull } from "./state/handles.js";
import { after } from "./state/program.js";
import { priorityRange } from "./state/stream.js";
import type { HostThread } from "./state/thread.js";
import { bankSize, cacheConfig, context, device, ordinal } from "./types.js";

/** As include/hipts/version.h has them. */
export const hipVersion = 60300000;
export const cudaVersion = 13000;

export const deviceFlags = new Macros("hipDevice", {
  ScheduleAuto: 0,
  ScheduleSpin: 1,
  ScheduleYield: 2,
  ScheduleBlockingSync: 4,
  ScheduleMask: 7,
  MapHost: 8,
  LmemResizeToMax: 16,
});

export const lookupResult = enumeration("hipDriverProcAddressQueryResult", "HIP_GET_PROC_ADDRESS_", [
  "SUCCESS",
  "SYMBOL_NOT_FOUND",
  "VERSION_NOT_SUFFICIENT",
]);

export const deviceIds = new Macros("", { hipCpuDeviceId: -1, hipInvalidDeviceId: -2 });

const checkedFlags = converted(
  flagsOf(deviceFlags),
  (flags: number): number => {
    const schedule = flags & deviceFlags.values.ScheduleMask;
    check((schedule & (schedule - 1)) === 0, "The flags name more than one way to wait");
    return flags;
  },
  (flags) => flags,
);

const defaultLimits = {
  StackSize: 1024,
  PrintfFifoSize: 2 ** 20,
  MallocHeapSize: 0,
  cudaLimitDevRuntimeSyncDepth: 2,
  cudaLimitDevRuntimePendingLaunchCount: 2048,
  cudaLimitMaxL2FetchGranularity: 64,
  cudaLimitPersistingL2CacheSize: 0,
};
type Limit = keyof typeof defaultLimits;
const limit = enumeration("hipLimit_t", "hipLimit", Object.keys(defaultLimits) as Limit[], "hipErrorUnsupportedLimit");

const peerAttribute = enumeration("hipDeviceP2PAttr", "hipDevP2PAttr", [
  "PerformanceRank",
  "AccessSupported",
  "NativeAtomicSupported",
  "HipArrayAccessSupported",
]);

function synchronize(thread: HostThread): unknown {
  const { device } = thread;
  device.checkNotCaptured();
  return after(device.drain(), () => device.trimPools());
}

async function reset(device: Device): Promise<void> {
  try {
    await device.drain();
  } catch {
    // A reset is how a program gets over a failure, which has now been explained.
  }
  device.reset();
}

function makeCurrent(thread: HostThread, next: DeviceContext | undefined): void {
  thread.contexts.pop();
  if (next !== undefined) thread.contexts.push(next);
  thread.device = thread.contexts.at(-1)?.device ?? thread.device;
}

function currentContext(thread: HostThread): DeviceContext {
  return thread.contexts.at(-1) ?? thread.device.primaryContext;
}

function enablePeer({ device }: HostThread, peer: Device): void {
  check(peer !== device, "A device is not its own peer", "hipErrorInvalidDevice");
  check(!device.peers.has(peer), "Access is already enabled", "hipErrorPeerAccessAlreadyEnabled");
  check(device.context.enablePeerAccess(peer.context), "The peer is out of reach", "hipErrorPeerAccessUnsupported");
  device.peers.add(peer);
}

function disablePeer({ device }: HostThread, peer: Device): void {
  check(device.peers.delete(peer), "Access has not been enabled", "hipErrorPeerAccessNotEnabled");
}

/** A preference changes nothing on a CPU, as on a GPU without the choice, but can be read back. */
function preference<Key extends string>(
  name: string,
  type: CType<Key> & { values: Readonly<Record<Key, number>> },
): Record<"get" | "set", ApiFunction> {
  const keys = Object.keys(type.values) as Key[];
  return {
    get: api({ result: out(type) }, ({ result }, { device }) =>
      result.set(keys[device.settings.get(name) ?? 0] as never),
    ),
    set: api({ value: type }, ({ value }, { device }) => device.settings.set(name, keys.indexOf(value))),
  };
}

const cache = preference("cache", cacheConfig);
const banks = preference("banks", bankSize);

function version(number: number): ApiFunction {
  return despiteFaults(api({ version: out(int) }, ({ version }) => version.set(number)));
}

export const functions = {
  hipInit: api({ flags: noFlags }, () => {}),
  hipDriverGetVersion: version(hipVersion),
  hipRuntimeGetVersion: version(hipVersion),
  cudaDriverGetVersion: version(cudaVersion),
  cudaRuntimeGetVersion: version(cudaVersion),
  cuDriverGetVersion: version(cudaVersion),
  hipGetDeviceCount: despiteFaults(
    api({ count: out(int) }, ({ count }, { program }) => count.set(program.devices.length)),
  ),
  hipDeviceGet: api({ result: out(ordinal), device }, ({ result, device }) => result.set(device.ordinal)),
  hipSetDevice: despiteFaults(api({ device }, ({ device }, thread) => makeCurrent(thread, device.primaryContext))),
  hipDeviceSynchronize: api({}, (_, thread) => synchronize(thread)),
  hipDeviceReset: despiteFaults(api({}, (_, { device }) => reset(device))),
  hipSetDeviceFlags: api({ flags: checkedFlags }, ({ flags }, { device }) => device.settings.set("flags", flags)),
  hipGetDeviceFlags: api({ flags: out(uint) }, ({ flags }, { device }) => flags.set(device.settings.get("flags") ?? 0)),
  hipDeviceGetLimit: api({ value: out(size), limit }, ({ value, limit }, { device }) =>
    value.set(
      limit === "MallocHeapSize"
        ? resourcesOf(device.context).heapBytes
        : (device.settings.get(limit) ?? defaultLimits[limit]),
    ),
  ),
  hipDeviceSetLimit: api({ limit, value: size }, ({ limit, value }, { device }) => {
    check(value <= device.properties.totalMemory, "The limit is past the device's memory");
    device.settings.set(limit, value);
    return limit === "MallocHeapSize" && after(device.drain(), () => resourcesOf(device.context).resizeHeap(value));
  }),
  hipDeviceGetCacheConfig: cache.get,
  hipDeviceSetCacheConfig: cache.set,
  hipDeviceGetSharedMemConfig: banks.get,
  hipDeviceSetSharedMemConfig: banks.set,
  hipDeviceGetStreamPriorityRange: api({ least: optional(int), greatest: optional(int) }, ({ least, greatest }) => {
    least?.set(priorityRange.least);
    greatest?.set(priorityRange.greatest);
  }),
  // As with the vendors' runtimes, these mark a stretch for a profiler, and do nothing when none is attached.
  hipProfilerStart: api({}, () => {}),
  hipProfilerStop: api({}, () => {}),

  hipDeviceCanAccessPeer: api({ result: out(int), device, peer: device }, ({ result, device, peer }) =>
    result.set(Number(device !== peer)),
  ),
  hipDeviceEnablePeerAccess: api({ peer: device, flags: noFlags }, ({ peer }, thread) => enablePeer(thread, peer)),
  hipDeviceDisablePeerAccess: api({ peer: device }, ({ peer }, thread) => disablePeer(thread, peer)),
  hipDeviceGetP2PAttribute: api({ value: out(int), attribute: peerAttribute, from: device, to: device }, (call) => {
    check(call.from !== call.to, "A device is not its own peer", "hipErrorInvalidDevice");
    call.value.set(Number(call.attribute !== "PerformanceRank"));
  }),

  hipCtxCreate: api({ result: out(context), flags: checkedFlags, device }, ({ result, flags, device }, thread) => {
    const created = new DeviceContext(device, flags);
    thread.contexts.push(created);
    thread.device = device;
    result.set(created);
  }),
  hipCtxDestroy: despiteFaults(
    api({ context }, ({ context }, thread) => {
      check(context !== context.device.primaryContext, "A primary context is released", "hipErrorInvalidContext");
      if (thread.contexts.at(-1) === context) makeCurrent(thread, undefined);
      context.close();
      return thread.program.fault === undefined ? context.device.drain() : reset(context.device);
    }),
  ),
  hipCtxPushCurrent: api({ context }, ({ context }, thread) => {
    thread.contexts.push(context);
    thread.device = context.device;
  }),
  hipCtxPopCurrent: api({ result: optional(context) }, ({ result }, thread) => {
    check(thread.contexts.length > 0, "No context is current", "hipErrorInvalidContext");
    result?.set(currentContext(thread));
    makeCurrent(thread, undefined);
  }),
  hipCtxSetCurrent: api({ context: orNull(context) }, ({ context }, thread) => makeCurrent(thread, context)),
  hipCtxGetCurrent: api({ result: out(context) }, ({ result }, thread) => result.set(currentContext(thread))),
  hipCtxGetDevice: api({ result: out(device) }, ({ result }, thread) => result.set(thread.device)),
  hipCtxGetFlags: api({ flags: out(uint) }, ({ flags }, thread) => flags.set(currentContext(thread).flags)),
  hipCtxGetApiVersion: api({ context: orNull(context), version: out(uint) }, ({ version }) => version.set(3020)),
  hipCtxSynchronize: api({}, (_, thread) => synchronize(thread)),
  hipCtxGetCacheConfig: cache.get,
  hipCtxSetCacheConfig: cache.set,
  hipCtxGetSharedMemConfig: banks.get,
  hipCtxSetSharedMemConfig: banks.set,
  hipCtxEnablePeerAccess: api({ peer: context, flags: noFlags }, ({ peer }, thread) => enablePeer(thread, peer.device)),
  hipCtxDisablePeerAccess: api({ peer: context }, ({ peer }, thread) => disablePeer(thread, peer.device)),
  hipDevicePrimaryCtxRetain: api({ result: out(context), device }, ({ result, device }) => {
    device.primaryUsers++;
    result.set(device.primaryContext);
  }),
  hipDevicePrimaryCtxRelease: api({ device }, ({ device }) => {
    device.primaryUsers = Math.max(0, device.primaryUsers - 1);
  }),
  hipDevicePrimaryCtxReset: despiteFaults(api({ device }, ({ device }) => reset(device))),
  hipDevicePrimaryCtxSetFlags: api({ device, flags: checkedFlags }, ({ device, flags }) =>
    device.settings.set("flags", flags),
  ),
  hipDevicePrimaryCtxGetState: api({ device, flags: out(uint), active: out(int) }, ({ device, flags, active }) => {
    flags.set(device.settings.get("flags") ?? 0);
    active.set(Number(device.primaryUsers > 0 || device.possessions.size > 0));
  }),
};
