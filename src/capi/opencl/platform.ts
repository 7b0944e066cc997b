// What the platform and its device say of themselves.
import { readFileSync } from "node:fs";
import { once } from "../../base/once.js";
import { version } from "../../base/package.js";
import { monotonicClock } from "../../base/timers.js";
import { extensionsFor, features, languageVersions } from "../../compiler/clang/opencl-features.js";
import { groups } from "../../names/abi/opencl.js";
import { optional, uint, uint64 } from "../bridge/c-types.js";
import { allOf, api, check, type FunctionTable } from "./define.js";
import { device, host } from "./host.js";
import {
  type Answers,
  answerPlace,
  answerTo,
  giveAnswer,
  namesWithVersions,
  text,
  u32,
  u64,
  versionNumber,
} from "./info.js";

export const limits = {
  /** In bytes: the size of the largest type, `long16`. */
  alignment: 128,
  /** The device has more, which leaves room to align each `local` argument. */
  localBytes: 192 * 1024,
  argumentBytes: 4096,
} as const;

/** In pixels, and in layers. */
export const imageLimits = { side: 16384, volumeSide: 2048, layers: 2048, bufferPixels: 2 ** 26 } as const;

export function largestAllocation(): number {
  return Math.floor(host.device.properties.totalMemory / 2);
}

const apiVersion = "3.0";
const fullVersion = `OpenCL ${apiVersion} hipts ${version}`;
const platformExtensions = ["cl_khr_icd"];
const deviceExtensions = [...extensionsFor("platform"), ...platformExtensions];
const firstVersions = (names: readonly string[]): Uint8Array => namesWithVersions(names.map((name) => [name, "1.0"]));

/** The driver holds these itself, so that listing the platforms starts no server. */
export function platformAnswers(): Record<string, Uint8Array> {
  return {
    PLATFORM_PROFILE: text("FULL_PROFILE"),
    PLATFORM_VERSION: text(fullVersion),
    PLATFORM_NUMERIC_VERSION: u32(versionNumber(apiVersion)),
    PLATFORM_NAME: text("hipts"),
    PLATFORM_VENDOR: text("hipts"),
    PLATFORM_EXTENSIONS: text(platformExtensions.join(" ")),
    PLATFORM_EXTENSIONS_WITH_VERSION: firstVersions(platformExtensions),
    PLATFORM_HOST_TIMER_RESOLUTION: u64(1),
    PLATFORM_ICD_SUFFIX_KHR: text("HIPTS"),
  };
}

/** The processor's clock and cache, as Linux gives them. Node's `cpus` has no clock in a virtual machine. */
function processorFacts(): { readonly megahertz: number; readonly cacheBytes: number } {
  const facts = readFileSync("/proc/cpuinfo", "latin1");
  const numberAfter = (name: string): number => Number(new RegExp(`^${name}\\s*: (\\d+)`, "m").exec(facts)?.[1] ?? 0);
  return { megahertz: numberAfter("cpu MHz"), cacheBytes: 1024 * numberAfter("cache size") };
}

function alike(value: Uint8Array, names: readonly string[]): Record<string, Uint8Array> {
  return Object.fromEntries(names.map((name) => [name, value]));
}

/** By the names of the properties, less `DEVICE_`. */
function deviceValues(): Record<string, Uint8Array> {
  const { name, totalMemory, multiprocessors, maxThreadsPerBlock, maxBlockSize, warpSize } = host.device.properties;
  const { megahertz, cacheBytes } = processorFacts();
  // OpenCL C has directed rounding only in its conversions. The bit for division is defined only for floats.
  const { CORRECTLY_ROUNDED_DIVIDE_SQRT } = groups.FP_;
  const arithmetic = allOf(groups.FP_) & ~CORRECTLY_ROUNDED_DIVIDE_SQRT;
  const atomics = allOf(groups.DEVICE_ATOMIC_ORDER_) | allOf(groups.DEVICE_ATOMIC_SCOPE_);
  const widths = (types: readonly string[]): string[] =>
    types.flatMap((type) => [`PREFERRED_VECTOR_WIDTH_${type}`, `NATIVE_VECTOR_WIDTH_${type}`]);
  return {
    TYPE: u64(groups.DEVICE_TYPE_.CPU),
    NAME: text(name),
    VENDOR: text("hipts"),
    VENDOR_ID: u32(0),
    PLATFORM: u64(host.platformHandle),
    PROFILE: text("FULL_PROFILE"),
    VERSION: text(fullVersion),
    NUMERIC_VERSION: u32(versionNumber(apiVersion)),
    // The date of a conformance test, of which it has passed none.
    LATEST_CONFORMANCE_VERSION_PASSED: text("v0000-01-01-00"),
    EXTENSIONS: text(deviceExtensions.join(" ")),
    EXTENSIONS_WITH_VERSION: firstVersions(deviceExtensions),
    // This is the latest version that has no optional features.
    OPENCL_C_VERSION: text("OpenCL C 1.2 hipts"),
    OPENCL_C_ALL_VERSIONS: namesWithVersions(languageVersions.map((each) => ["OpenCL C", each])),
    OPENCL_C_FEATURES: namesWithVersions(features.map((each) => [each, "3.0"])),
    ...alike(u32(true), [
      "AVAILABLE",
      "COMPILER_AVAILABLE",
      "LINKER_AVAILABLE",
      "ENDIAN_LITTLE",
      "HOST_UNIFIED_MEMORY",
    ]),
    ...alike(u32(true), [
      "NON_UNIFORM_WORK_GROUP_SUPPORT",
      "GENERIC_ADDRESS_SPACE_SUPPORT",
      "PREFERRED_INTEROP_USER_SYNC",
    ]),
    REFERENCE_COUNT: u32(1),

    MAX_COMPUTE_UNITS: u32(multiprocessors),
    MAX_CLOCK_FREQUENCY: u32(megahertz),
    MAX_WORK_ITEM_DIMENSIONS: u32(3),
    MAX_WORK_ITEM_SIZES: u64(...maxBlockSize),
    MAX_WORK_GROUP_SIZE: u64(maxThreadsPerBlock),
    PREFERRED_WORK_GROUP_SIZE_MULTIPLE: u64(warpSize),
    MAX_NUM_SUB_GROUPS: u32(maxThreadsPerBlock / warpSize),
    MAX_PARAMETER_SIZE: u64(limits.argumentBytes),
    EXECUTION_CAPABILITIES: u64(groups[""].EXEC_KERNEL),
    QUEUE_ON_HOST_PROPERTIES: u64(groups.QUEUE_.OUT_OF_ORDER_EXEC_MODE_ENABLE | groups.QUEUE_.PROFILING_ENABLE),
    PROFILING_TIMER_RESOLUTION: u64(1),
    // Output is never dropped: a kernel waits for it to be written.
    PRINTF_BUFFER_SIZE: u64(16 * 2 ** 20),
    // The lanes of the processor's vectors are work-items, so a kernel gains nothing from vector types.
    ...alike(u32(1), widths(["CHAR", "SHORT", "INT", "LONG", "HALF", "FLOAT", "DOUBLE"])),
    SINGLE_FP_CONFIG: u64(arithmetic | CORRECTLY_ROUNDED_DIVIDE_SQRT),
    HALF_FP_CONFIG: u64(arithmetic),
    DOUBLE_FP_CONFIG: u64(arithmetic),

    ADDRESS_BITS: u32(64),
    GLOBAL_MEM_SIZE: u64(totalMemory),
    MAX_MEM_ALLOC_SIZE: u64(largestAllocation()),
    MAX_CONSTANT_BUFFER_SIZE: u64(Math.min(largestAllocation(), 64 * 2 ** 20)),
    MAX_CONSTANT_ARGS: u32(64),
    GLOBAL_MEM_CACHE_TYPE: u32(groups[""].READ_WRITE_CACHE),
    GLOBAL_MEM_CACHELINE_SIZE: u32(64),
    GLOBAL_MEM_CACHE_SIZE: u64(cacheBytes),
    LOCAL_MEM_TYPE: u32(groups[""].GLOBAL),
    LOCAL_MEM_SIZE: u64(limits.localBytes),
    MEM_BASE_ADDR_ALIGN: u32(8 * limits.alignment),
    MIN_DATA_TYPE_ALIGN_SIZE: u32(limits.alignment),
    SVM_CAPABILITIES: u64(allOf(groups.DEVICE_SVM_)),
    ATOMIC_MEMORY_CAPABILITIES: u64(atomics & ~groups.DEVICE_ATOMIC_SCOPE_.WORK_ITEM),
    ATOMIC_FENCE_CAPABILITIES: u64(atomics),
    // Zero asks for the type's own alignment.
    ...alike(
      u32(0),
      ["PLATFORM", "GLOBAL", "LOCAL"].map((space) => `PREFERRED_${space}_ATOMIC_ALIGNMENT`),
    ),

    IMAGE_SUPPORT: u32(true),
    ...alike(u32(128), ["MAX_READ_IMAGE_ARGS", "MAX_WRITE_IMAGE_ARGS", "MAX_READ_WRITE_IMAGE_ARGS", "MAX_SAMPLERS"]),
    ...alike(u64(imageLimits.side), ["IMAGE2D_MAX_WIDTH", "IMAGE2D_MAX_HEIGHT"]),
    ...alike(u64(imageLimits.volumeSide), ["IMAGE3D_MAX_WIDTH", "IMAGE3D_MAX_HEIGHT", "IMAGE3D_MAX_DEPTH"]),
    IMAGE_MAX_ARRAY_SIZE: u64(imageLimits.layers),
    IMAGE_MAX_BUFFER_SIZE: u64(imageLimits.bufferPixels),

    // What the device lacks.
    ...alike(u32(0), [
      ...["ERROR_CORRECTION_SUPPORT", "SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS", "PARTITION_MAX_SUB_DEVICES"],
      ...["WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", "MAX_ON_DEVICE_QUEUES", "MAX_ON_DEVICE_EVENTS"],
      ...["QUEUE_ON_DEVICE_PREFERRED_SIZE", "QUEUE_ON_DEVICE_MAX_SIZE"],
      ...["PIPE_SUPPORT", "MAX_PIPE_ARGS", "PIPE_MAX_ACTIVE_RESERVATIONS", "PIPE_MAX_PACKET_SIZE"],
      ...["IMAGE_PITCH_ALIGNMENT", "IMAGE_BASE_ADDRESS_ALIGNMENT"],
    ]),
    ...alike(u64(0), [
      ...["PARENT_DEVICE", "PARTITION_PROPERTIES", "PARTITION_AFFINITY_DOMAIN"],
      ...["MAX_GLOBAL_VARIABLE_SIZE", "GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE"],
      ...["QUEUE_ON_DEVICE_PROPERTIES", "DEVICE_ENQUEUE_CAPABILITIES"],
    ]),
    ...alike(text(""), ["BUILT_IN_KERNELS", "IL_VERSION"]),
    ...alike(u64(), ["BUILT_IN_KERNELS_WITH_VERSION", "ILS_WITH_VERSION", "PARTITION_TYPE"]),
  };
}

const deviceAnswers = once(
  (): Answers<unknown> => ({
    ...Object.fromEntries(Object.entries(deviceValues()).map(([name, value]) => [`DEVICE_${name}`, () => value])),
    // Clients name the binaries that they keep by this, so it changes whenever those stop being valid.
    DRIVER_VERSION: () => text(`${version}+${host.buildIdentity}`),
  }),
);

const timestamp = optional(uint64);

export const functions: FunctionTable = {
  clGetDeviceInfo: api({ device, property: uint, ...answerPlace }, (call) =>
    giveAnswer(call, answerTo(deviceAnswers(), call.property, undefined)),
  ),
  // The device cannot be divided, and only its parts would be counted.
  clRetainDevice: api({ device }, () => {}),
  clReleaseDevice: api({ device }, () => {}),
  // The device's clock is the host's.
  clGetHostTimer: api({ device, time: timestamp }, ({ time }) => {
    check(time, "INVALID_VALUE", "The pointer to the time is null");
    time.set(monotonicClock());
  }),
  clGetDeviceAndHostTimer: api({ device, onDevice: timestamp, onHost: timestamp }, ({ onDevice, onHost }) => {
    check(onDevice && onHost, "INVALID_VALUE", "A pointer to a time is null");
    const now = monotonicClock();
    for (const time of [onDevice, onHost]) time.set(now);
  }),
};
