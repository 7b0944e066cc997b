// Choosing, setting up and resetting devices, and access to their peers.
import { converted, flagsOf, int, noFlags, optional, out, uint } from "../bridge/c-types.js";
import { type ApiFunction, api, beforeInitialisation, check, despiteFaults, withoutContext } from "./define.js";
import type { Device } from "./state/device.js";
import { after } from "./state/program.js";
import { priorityRange } from "./state/stream.js";
import { HostThread } from "./state/thread.js";
import { bankSize, cacheConfig, cachePreferences, context, device, enumerated } from "./types.js";

/** As the headers have them. */
export const hipVersion = 60300000;
export const cudaVersion = 13000;

const deviceFlags = {
  ScheduleAuto: 0,
  ScheduleSpin: 1,
  ScheduleYield: 2,
  ScheduleBlockingSync: 4,
  ScheduleMask: 7,
  MapHost: 8,
  LmemResizeToMax: 16,
} as const;

export const [hostDeviceId, invalidDeviceId] = [-1, -2];

export const checkedFlags = converted(
  flagsOf(deviceFlags),
  (flags: number): number => {
    const schedule = flags & deviceFlags.ScheduleMask;
    check((schedule & (schedule - 1)) === 0, "The flags name more than one way to wait");
    return flags;
  },
  (flags) => flags,
);

const peerAttribute = enumerated("{DevP2PAttr,DeviceP2PAttribute}", [
  "PerformanceRank",
  "AccessSupported",
  "NativeAtomicSupported",
  "HipArrayAccessSupported",
  "OnlyPartialNativeAtomicSupported",
]);

const deviceFlagsAreValid = 1;

export function synchronize(device: Device): unknown {
  device.checkNotCaptured();
  return after(device.drain(), () => device.trimPools());
}

export function reset(device: Device): unknown {
  return after(device.drainDespiteFaults(), () => device.reset());
}

/** CUDA always reports that pinned memory is mapped. */
export function flagsOfDevice({ settings }: Device): number {
  return (settings.get("flags") ?? 0) | (HostThread.current.followsHip ? 0 : deviceFlags.MapHost);
}

function enablePeer({ device, followsHip }: HostThread, peer: Device): void {
  const code = followsHip ? "hipErrorInvalidDevice" : "hipErrorPeerAccessUnsupported";
  check(peer !== device, "A device is not its own peer", code);
  check(!device.peers.has(peer), "Access is already enabled", "hipErrorPeerAccessAlreadyEnabled");
  check(device.context.enablePeerAccess(peer.context), "The peer is out of reach", "hipErrorPeerAccessUnsupported");
  device.peers.add(peer);
}

function disablePeer({ device }: HostThread, peer: Device): void {
  check(device.peers.delete(peer), "Access has not been enabled", "hipErrorPeerAccessNotEnabled");
}

/** A preference changes nothing on a CPU, as on a GPU without the choice, but can be read back. */
const getCacheConfig = api({ result: out(cacheConfig) }, ({ result }, { device }) =>
  result.set(cachePreferences[device.settings.get("cache") ?? 0] ?? "None"),
);
const setCacheConfig = api({ value: cacheConfig }, ({ value }, thread) => {
  thread.checkNoCudaCapture();
  thread.device.settings.set("cache", cachePreferences.indexOf(value));
});

/** As on every GPU since 2014, the banks of shared memory have one size, whatever is asked for. */
const getBankSize = api({ result: out(bankSize) }, ({ result }, thread) => {
  thread.checkContext();
  result.set("FourByte");
});
const setBankSize = api({ value: bankSize }, (_, thread) => thread.checkContext());

function version(number: number): ApiFunction {
  return beforeInitialisation(despiteFaults(api({ version: out(int) }, ({ version }) => version.set(number))));
}

/** These leave the calling thread without a context if it has none. */
const aboutDevices = withoutContext({
  hipInit: beforeInitialisation(
    despiteFaults(
      api({ flags: noFlags }, (_, { program }) => {
        program.isInitialised = true;
      }),
    ),
  ),
  hipDriverGetVersion: version(hipVersion),
  hipRuntimeGetVersion: version(hipVersion),
  cudaDriverGetVersion: version(cudaVersion),
  cudaRuntimeGetVersion: version(cudaVersion),
  cuDriverGetVersion: version(cudaVersion),
  hipGetDeviceCount: despiteFaults(
    api({ count: out(int) }, ({ count }, { program }) => count.set(program.devices.length)),
  ),
  hipDeviceGet: api({ result: out(int), device }, ({ result, device }) => result.set(device.ordinal)),
  hipSetDevice: despiteFaults(
    api({ device }, ({ device: { primaryContext } }, thread) => {
      primaryContext.retainForRuntime();
      thread.replaceContext(primaryContext);
    }),
  ),
  // Every device can be used, so a thread that has yet to choose gets the first of the list.
  hipSetValidDevices: api({ list: optional(device), count: int }, ({ list, count }, thread) => {
    check(count === 0 || (count > 0 && list), "The list of devices is missing");
    const [first = thread.program.device(0)] = list?.list(count) ?? [];
    if (thread.topContext === undefined) thread.selectedDevice = first;
  }),
  cudaInitDevice: api({ device, deviceFlags: checkedFlags, flags: uint }, ({ device, deviceFlags, flags }) => {
    if (flags & deviceFlagsAreValid) device.settings.set("flags", deviceFlags);
    device.primaryContext.retainForRuntime();
  }),
  hipDeviceReset: despiteFaults(api({}, (_, { device }) => reset(device))),
  hipGetDeviceFlags: api({ flags: out(uint) }, ({ flags }, { device }) => flags.set(flagsOfDevice(device))),
  hipDeviceCanAccessPeer: api({ result: out(int), device, peer: device }, ({ result, device, peer }) =>
    result.set(Number(device !== peer)),
  ),
  hipDeviceGetP2PAttribute: api({ value: out(int), attribute: peerAttribute, from: device, to: device }, (call) => {
    check(call.from !== call.to, "A device is not its own peer", "hipErrorInvalidDevice");
    call.value.set(
      Number(call.attribute !== "PerformanceRank" && call.attribute !== "OnlyPartialNativeAtomicSupported"),
    );
  }),
});

export const functions = {
  ...aboutDevices,
  hipDeviceSynchronize: api({}, (_, { device }) => synchronize(device)),
  hipSetDeviceFlags: api({ flags: checkedFlags }, ({ flags }, { device }) => device.settings.set("flags", flags)),
  hipDeviceGetCacheConfig: getCacheConfig,
  hipDeviceSetCacheConfig: setCacheConfig,
  hipCtxGetCacheConfig: getCacheConfig,
  hipCtxSetCacheConfig: setCacheConfig,
  hipDeviceGetSharedMemConfig: getBankSize,
  hipDeviceSetSharedMemConfig: setBankSize,
  hipCtxGetSharedMemConfig: getBankSize,
  hipCtxSetSharedMemConfig: setBankSize,
  hipDeviceGetStreamPriorityRange: api({ least: optional(int), greatest: optional(int) }, (call, thread) => {
    thread.checkContext();
    const { least, greatest } = priorityRange(thread);
    call.least?.set(least);
    call.greatest?.set(greatest);
  }),
  // As with the vendors' runtimes, these mark a stretch for a profiler, and do nothing when none is attached.
  hipProfilerStart: api({}, () => {}),
  hipProfilerStop: api({}, () => {}),

  hipDeviceEnablePeerAccess: api({ peer: device, flags: noFlags }, ({ peer }, thread) => enablePeer(thread, peer)),
  hipDeviceDisablePeerAccess: api({ peer: device }, ({ peer }, thread) => disablePeer(thread, peer)),
  hipCtxEnablePeerAccess: api({ peer: context, flags: noFlags }, ({ peer }, thread) => enablePeer(thread, peer.device)),
  hipCtxDisablePeerAccess: api({ peer: context }, ({ peer }, thread) => disablePeer(thread, peer.device)),
};
