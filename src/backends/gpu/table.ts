// The shape of a vendor's table: all that differs between CUDA's driver API and HIP's module API.
// Calls, constants and fields go by their role here. Each entry also gives its C name, by which tests check it.
import type { SettingName } from "../../base/settings.js";
import type { Compiler } from "../../compiler/contract.js";
import type { ArrayDescription, Sampler, TextureSource } from "../texture-contract.js";
import type { Driver } from "./driver.js";

/** A handle, an address or a size: 64 bits in C, and a number here. */
export const word = "uintptr_t";
/** A typed array that the call reads or fills. */
export const array = "void *";
export const int = "int";
export const uint = "unsigned int";
const text = "const char *";
const object = "uint64_t";

interface ArgumentTypes {
  [word]: number;
  [array]: ArrayBufferView;
  [int]: number;
  [uint]: number;
  [text]: string;
  [object]: bigint;
  uint8_t: number;
  uint16_t: number;
}

export type ParameterType = keyof ArgumentTypes;

const launchParameters = [word, uint, uint, uint, uint, uint, uint, uint, word, word] as const;

/** The parameters of each call. All return a status, and most give their result through the first parameter. */
export const prototypes = {
  init: [uint],
  version: [array],
  errorText: [int, array],
  deviceCount: [array],
  device: [array, int],
  deviceName: [array, int, int],
  deviceMemory: [array, int],
  deviceAttribute: [array, int, int],
  deviceProperties: [array, int],
  canAccessPeer: [array, int, int],
  /** The peer's context and its device. */
  enablePeerAccess: [word, int],

  retainContext: [array, int],
  releaseContext: [int],
  synchronizeContext: [],
  setContext: [word],
  getLimit: [array, int],
  setLimit: [int, word],

  allocateDevice: [array, word],
  allocateHost: [array, word, uint],
  allocateManaged: [array, word, uint],
  freeDevice: [word],
  freeHost: [word],
  memoryInfo: [array, array],
  register: [word, word, uint],
  unregister: [word],
  registeredAddress: [array, word, uint],

  loadModule: [array, array],
  unloadModule: [word],
  getFunction: [array, word, text],
  getGlobal: [array, array, word, text],
  functionAttribute: [array, int, word],
  setFunctionAttribute: [word, int, int],
  activeBlocks: [array, word, int, word],

  priorityRange: [array, array],
  createStream: [array, uint, int],
  createMaskedStream: [array, uint, array],
  destroyStream: [word],
  queryStream: [word],
  synchronizeStream: [word],
  waitForEvent: [word, word, uint],
  createEvent: [array, uint],
  destroyEvent: [word],
  recordEvent: [word, word],
  queryEvent: [word],
  elapsedTime: [array, word, word],

  launch: [...launchParameters, word],
  launchCooperative: launchParameters,
  copy: [word, word, word, word],
  copyRegion: [word, word],
  fill8: [word, "uint8_t", word, word],
  fill16: [word, "uint16_t", word, word],
  fill32: [word, uint, word, word],
  fillRows8: [word, word, "uint8_t", word, word, word],
  fillRows16: [word, word, "uint16_t", word, word, word],
  fillRows32: [word, word, uint, word, word, word],

  createGraph: [array, uint],
  destroyGraph: [word],
  addEmptyNode: [array, word, array, word],
  addKernelNode: [array, word, array, word, word],
  addCopyNode: [array, word, array, word, word, word],
  addFillNode: [array, word, array, word, word, word],
  kernelNodeAttribute: [word, int, array],
  setKernelNodeAttribute: [word, int, array],
  instantiate: [array, word, word],
  destroyExecutable: [word],
  updateKernelNode: [word, word, word],
  updateCopyNode: [word, word, word, word],
  updateFillNode: [word, word, word, word],
  uploadGraph: [word, word],
  launchGraph: [word, word],

  createArray: [array, word],
  destroyArray: [word],
  createMipmaps: [array, word, uint],
  destroyMipmaps: [word],
  mipmapLevel: [array, word, uint],
  createTexture: [array, word, word, word],
  destroyTexture: [object],
  createSurface: [array, word],
  destroySurface: [object],
} as const satisfies Record<string, readonly ParameterType[]>;

export type CallName = keyof typeof prototypes;
type ArgumentsFor<Types> = { -readonly [Index in keyof Types]: ArgumentTypes[Types[Index] & ParameterType] };
export type Arguments<Name extends CallName> = Extract<ArgumentsFor<(typeof prototypes)[Name]>, unknown[]>;
export type Calls = { readonly [Name in CallName]: (...args: Arguments<Name>) => number };

/** A symbol whose parameters differ from its role's. */
export interface Adapter<Name extends CallName> {
  readonly symbol: string;
  readonly parameters: readonly ParameterType[];
  rearrange(...args: Arguments<Name>): unknown[];
}

export type Constant = readonly [cName: string, value: number];

export type ConstantName =
  | `attribute.${AttributeName}`
  | `function.${"maxThreads" | "staticShared" | "local" | "registers" | "maxDynamicShared"}`
  | `status.${"outOfMemory" | "noDevice" | "notReady" | "peerAlreadyEnabled"}`
  | `host.${"portable" | "mapped"}`
  | `register.${"portable" | "mapped"}`
  | `memory.${"array" | "unified"}`
  | `array.${"layered" | "surface" | "cube"}`
  | `format.${"i8" | "u8" | "i16" | "u16" | "i32" | "u32" | "f16" | "f32"}`
  | `resource.${"array" | "mipmaps" | "linear" | "pitched"}`
  | `address.${"wrap" | "clamp" | "mirror" | "border"}`
  | `filter.${"point" | "linear"}`
  | `texture.${"readAsInteger" | "normalizedCoordinates"}`
  | "managed.global"
  | "limit.stack"
  | "stream.nonBlocking"
  | "event.untimed"
  | "node.cooperative";

export type AttributeName =
  | "warpSize"
  | "multiprocessors"
  | "maxThreadsPerBlock"
  | `maxBlock${"X" | "Y" | "Z"}`
  | `maxGrid${"X" | "Y" | "Z"}`
  | "maxSharedBytesPerBlock"
  | "sharedBytesPerMultiprocessor"
  | "maxThreadsPerMultiprocessor"
  | "cooperativeLaunch"
  | "concurrentManagedAccess"
  | "watchdog";

export type FieldType = "u8" | "u32" | "u64" | "f32";
export type Field = readonly [cName: string, offset: number, type: FieldType];

export interface Layout<FieldName extends string> {
  readonly cName: string;
  readonly bytes: number;
  readonly fields: Readonly<Record<FieldName, Field>>;
}

export type CopySide = "to" | "from";

export interface Layouts {
  /** The three dimensions of `grid` and of `block` follow one another. */
  readonly kernelNode: Layout<"function" | "grid" | "block" | "sharedBytes" | "parameters">;
  readonly fillNode: Layout<"to" | "pitch" | "pattern" | "patternBytes" | "count" | "rows">;
  readonly copy: Layout<
    `${CopySide}${"X" | "Y" | "Z" | "Kind" | "Address" | "Array" | "Pitch" | "Rows"}` | "width" | "height" | "depth"
  >;
  readonly array: Layout<"width" | "height" | "depth" | "format" | "channels" | "flags">;
  /** Every kind of resource has its handle or address in one place, and its format in one place. */
  readonly resource: Layout<"kind" | "handle" | "format" | "channels" | "width" | "height" | "pitch">;
  readonly sampler: Layout<
    | "addressModes"
    | "filter"
    | "flags"
    | "mipmapFilter"
    | "mipmapBias"
    | "minMipmapLevel"
    | "maxMipmapLevel"
    | "borderColor"
  >;
}

/** Each method names a feature that is asked for and that the GPU lacks, if there is one. */
export interface TextureGaps {
  inArray(description: ArrayDescription): string | undefined;
  inTexture(source: TextureSource, sampler: Sampler): string | undefined;
}

export interface VendorTable {
  readonly kind: "nvidia" | "amd";
  /** "the CUDA driver". */
  readonly title: string;
  /** The setting that names the library, and the names tried without it. */
  readonly setting: SettingName;
  readonly libraries: readonly string[];
  /** Statuses of `init`, besides "no device", that mean there is no GPU. */
  readonly absentStatuses: readonly number[];
  /** Set where a GPU that cannot be opened gives those statuses too: how to tell, and what the user can do. */
  readonly hardware?: { readonly deviceFile: string; readonly hiddenBy: readonly string[]; readonly advice: string };
  /** Whether `init` is known to do with the small stack that a call on another thread gets. */
  readonly startsInBackground: boolean;
  /** As `version` gives it. */
  readonly leastVersion: number;
  /** "CUDA 12.4". */
  releaseOf(version: number): string;
  /** Whether the driver needs what isolation.ts does. */
  readonly sharesQueues: boolean;
  readonly graphsLaunchCooperatively: boolean;
  /** Blocks times their threads, along any one axis. */
  readonly maxThreadsAlongAxis: number;
  /** Whether a burst of launches is known to go faster through a reused graph. */
  readonly batchesLaunches: boolean;
  /** Whether the driver is known to need what slots.ts and node-pool.ts do. */
  readonly stocksSlots: boolean;
  /** The first version known to queue a chain of kernels, of any length, as one command. */
  readonly compactChainsFrom: number;
  /** The attribute that lets a kernel change a node of its graph, where there is one. */
  readonly deviceUpdatableNode?: Constant;
  /** The attribute that is above 0 for a kernel whose blocks run in clusters, where there are clusters. */
  readonly requiredClusterWidth?: Constant;
  /** Null where the vendor has no such call. */
  readonly symbols: { readonly [Name in CallName]: string | Adapter<Name> | null };
  readonly constants: Readonly<Record<ConstantName, Constant>>;
  /** Flags for every texture. */
  readonly samplerFlags: readonly Constant[];
  readonly layouts: Layouts;
  /** What the two vendors report in different ways. */
  describe(driver: Driver, device: number): { architecture: string; maxBlocksPerMultiprocessor: number };
  /** By kernel symbol. Only AMD has them, and its runtime does not report them. */
  scalarRegistersIn?(binary: Uint8Array): Promise<ReadonlyMap<string, number | undefined>>;
  /** Absent where the GPU has all that the runtime allows. */
  textureGaps?(driver: Driver, device: number, architecture: string): TextureGaps;
  createCompiler(architecture: string, driverVersion: number): Promise<Compiler>;
}
