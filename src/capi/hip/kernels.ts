// What a program can ask and set about a kernel, and how many of its blocks fit.
import { unsupported } from "../../base/errors.js";
import { bestBlockSize, occupancy } from "../../runtime/launch/occupancy.js";
import {
  type CType,
  converted,
  flagsOf,
  int,
  optional,
  out,
  pointer,
  readOnly,
  size,
  struct,
  type ValueOf,
  type ValuesOf,
} from "../bridge/c-types.js";
import { type ApiFunction, api, check } from "./define.js";
import type { Kernel } from "./state/code.js";
import type { Device } from "./state/device.js";
import { functionAt, functionOf } from "./state/libraries.js";
import type { HostThread } from "./state/thread.js";
import { bankSize, cacheConfig, enumerated, kernelHandle, launchable } from "./types.js";

const occupancyFlags = { Default: 0, DisableCachingOverride: 1 } as const;

const kernelAddress: CType<Kernel> = converted(
  pointer,
  (address) => functionAt(address),
  (kernel) => kernel.handle,
);

const attributes = struct({
  sharedSizeBytes: size,
  constSizeBytes: size,
  localSizeBytes: size,
  maxThreadsPerBlock: int,
  numRegs: int,
  ptxVersion: int,
  binaryVersion: int,
  cacheModeCA: int,
  maxDynamicSharedSizeBytes: int,
  preferredShmemCarveout: int,
});
type Attributes = ValueOf<typeof attributes>;

/** The attributes that are about clusters have no field here, and are 0. */
const driverFields = {
  MAX_THREADS_PER_BLOCK: "maxThreadsPerBlock",
  SHARED_SIZE_BYTES: "sharedSizeBytes",
  CONST_SIZE_BYTES: "constSizeBytes",
  LOCAL_SIZE_BYTES: "localSizeBytes",
  NUM_REGS: "numRegs",
  PTX_VERSION: "ptxVersion",
  BINARY_VERSION: "binaryVersion",
  CACHE_MODE_CA: "cacheModeCA",
  MAX_DYNAMIC_SHARED_SIZE_BYTES: "maxDynamicSharedSizeBytes",
  PREFERRED_SHARED_MEMORY_CARVEOUT: "preferredShmemCarveout",
  CLUSTER_SIZE_MUST_BE_SET: undefined,
  REQUIRED_CLUSTER_WIDTH: undefined,
  REQUIRED_CLUSTER_HEIGHT: undefined,
  REQUIRED_CLUSTER_DEPTH: undefined,
  NON_PORTABLE_CLUSTER_SIZE_ALLOWED: undefined,
  CLUSTER_SCHEDULING_POLICY_PREFERENCE: undefined,
} as const;
export const driverAttribute = enumerated(
  "FUNC_ATTRIBUTE_",
  Object.keys(driverFields) as (keyof typeof driverFields)[],
);
export const settable = enumerated("FuncAttribute", ["MaxDynamicSharedMemorySize", "PreferredSharedMemoryCarveout"]);

export const driverSettable = converted(
  driverAttribute,
  (name: keyof typeof driverFields): ValueOf<typeof settable> => {
    if (name === "MAX_DYNAMIC_SHARED_SIZE_BYTES") return "MaxDynamicSharedMemorySize";
    if (driverFields[name] === undefined) throw unsupported("Blocks cannot be launched in clusters");
    check(name === "PREFERRED_SHARED_MEMORY_CARVEOUT", `${name} cannot be set`);
    return "PreferredSharedMemoryCarveout";
  },
  readOnly,
);

/** A CPU has no registers to share out. With this many for each thread, a multiprocessor's 65,536 never run short. */
const nominalRegisters = 32;

function attributesOf(kernel: Kernel, device: Device): Attributes {
  const { info } = kernel.on(device).backend;
  const version = device.program.host.capability;
  return {
    sharedSizeBytes: info.staticSharedBytes,
    constSizeBytes: kernel.on(device).module.description.constantBytes ?? 0,
    localSizeBytes: info.localBytes,
    maxThreadsPerBlock: info.maxThreadsPerBlock,
    numRegs: nominalRegisters,
    ptxVersion: version,
    binaryVersion: version,
    cacheModeCA: 0,
    maxDynamicSharedSizeBytes: kernel.dynamicSharedLimit(device),
    preferredShmemCarveout: kernel.preferredCarveout ?? kernel.defaults?.preferredCarveout ?? -1,
  };
}

export function attributeOf(kernel: Kernel, device: Device, attribute: keyof typeof driverFields): number {
  const field = driverFields[attribute];
  return field === undefined ? 0 : attributesOf(kernel, device)[field];
}

export function setAttribute(kernel: Kernel, device: Device, attribute: ValueOf<typeof settable>, value: number): void {
  const room = device.properties.maxSharedBytesPerBlock - kernel.on(device).backend.info.staticSharedBytes;
  const [least, most] = attribute === "MaxDynamicSharedMemorySize" ? [0, room] : [-1, 100];
  check(value >= least && value <= most, `${attribute} is from ${least} to ${most}`);
  if (attribute === "MaxDynamicSharedMemorySize") kernel.maxDynamicSharedBytes = value;
  else kernel.preferredCarveout = value;
  device.program.native.withdrawPermits();
}

function setter(kernel: CType<Kernel>, attribute: CType<ValueOf<typeof settable>>): ApiFunction {
  return api({ kernel, attribute, value: int }, ({ kernel, attribute, value }, { selectedDevice }) =>
    setAttribute(kernel, selectedDevice, attribute, value),
  );
}

function activeBlocks(device: Device, kernel: Kernel, threads: number, sharedBytes: number): number {
  const { info } = kernel.on(device).backend;
  check(threads > 0, "A block has no threads");
  return occupancy(device.properties, info, threads, sharedBytes).activeBlocks;
}

/** The four functions for one way to name a kernel. */
function occupancyFunctions(prefix: string, kernel: CType<Kernel>): Record<string, ApiFunction> {
  const flags = flagsOf(occupancyFlags);
  const ofBlocks = { blocks: out(int), kernel, threads: int, sharedBytes: size };
  const results = { blocks: out(int), threads: out(int), kernel };
  const bounds = { sharedBytes: size, limit: int };
  const ofSize = { ...results, ...bounds };
  const count = ({ blocks, kernel, threads, sharedBytes }: ValuesOf<typeof ofBlocks>, { device }: HostThread): void => {
    const active = activeBlocks(device, kernel, threads, sharedBytes);
    blocks.set(sharedBytes <= kernel.dynamicSharedLimit(device) ? active : 0);
  };
  const choose = (
    { blocks, threads, kernel, sharedBytes, limit }: ValuesOf<typeof ofSize>,
    { device }: HostThread,
  ): void => {
    const { info } = kernel.on(device).backend;
    check(limit >= 0, "The limit is negative");
    const maxThreadsPerBlock = Math.min(info.maxThreadsPerBlock, limit || Number.POSITIVE_INFINITY);
    const best = bestBlockSize(device.properties, { ...info, maxThreadsPerBlock }, sharedBytes);
    threads.set(best);
    blocks.set(best && activeBlocks(device, kernel, best, sharedBytes) * device.properties.multiprocessors);
  };
  return {
    [`${prefix}MaxActiveBlocksPerMultiprocessor`]: api(ofBlocks, count),
    [`${prefix}MaxActiveBlocksPerMultiprocessorWithFlags`]: api({ ...ofBlocks, flags }, count),
    [`${prefix}MaxPotentialBlockSize`]: api(ofSize, choose),
    [`${prefix}MaxPotentialBlockSizeWithFlags`]: api({ ...ofSize, flags }, choose),
    // The library itself calls the function that gives a block's shared memory.
    ...(prefix === "hipModuleOccupancy" && {
      cuOccupancyMaxPotentialBlockSizeWithFlags: api({ ...results, sharedFor: pointer, ...bounds, flags }, choose),
    }),
  };
}

export function nameGetter(kernel: CType<Kernel>): ApiFunction {
  return api({ result: out(pointer), kernel }, ({ result, kernel }) => result.set(kernel.symbolAddress));
}

export function parameterGetter(kernel: CType<Kernel>): ApiFunction {
  return api({ kernel, index: size, offset: out(size), bytes: optional(size) }, (call, { selectedDevice }) => {
    const parameter = call.kernel.on(selectedDevice).backend.signature.parameters[call.index];
    check(parameter, `The kernel has no parameter ${call.index}`);
    call.offset.set(parameter.offset);
    call.bytes?.set(parameter.type.size);
  });
}

export const functions = {
  cudaFuncGetName: nameGetter(kernelAddress),
  cuFuncGetName: nameGetter(kernelHandle),
  cudaFuncGetParamInfo: parameterGetter(kernelAddress),
  cuFuncGetParamInfo: parameterGetter(kernelHandle),
  hipFuncGetAttributes: api({ result: out(attributes), kernel: kernelAddress }, ({ result, kernel }, { device }) =>
    result.set(attributesOf(kernel, device)),
  ),
  hipFuncGetAttribute: api(
    { result: out(int), attribute: driverAttribute, kernel: kernelHandle },
    (call, { selectedDevice: device }) => call.result.set(attributeOf(call.kernel, device, call.attribute)),
  ),
  hipFuncSetAttribute: setter(kernelAddress, settable),
  cuFuncSetAttribute: setter(kernelHandle, driverSettable),
  // Preferences, which a device without the choice passes over.
  hipFuncSetCacheConfig: api({ kernel: kernelAddress, config: cacheConfig }, () => {}),
  cuFuncSetCacheConfig: api({ kernel: kernelHandle, config: cacheConfig }, () => {}),
  hipFuncSetSharedMemConfig: api({ kernel: kernelAddress, config: bankSize }, () => {}),
  hipGetFuncBySymbol: api({ result: out(kernelHandle), kernel: kernelAddress }, ({ result, kernel }) =>
    result.set(kernel),
  ),
  ...occupancyFunctions("hipOccupancy", kernelAddress),
  ...occupancyFunctions("hipModuleOccupancy", { ...kernelHandle, read: (at) => functionOf(launchable.read(at)) }),
  hipOccupancyAvailableDynamicSMemPerBlock: api(
    { bytes: out(size), kernel: kernelAddress, blocks: int, threads: int },
    ({ bytes, kernel, blocks, threads }, { device }) => {
      check(blocks > 0 && activeBlocks(device, kernel, threads, 0) >= blocks, "That many blocks never fit");
      const loaded = kernel.on(device);
      const share = Math.floor(device.properties.sharedBytesPerMultiprocessor / blocks);
      bytes.set(Math.min(share - loaded.backend.info.staticSharedBytes, kernel.dynamicSharedLimit(device)));
    },
  ),
};
