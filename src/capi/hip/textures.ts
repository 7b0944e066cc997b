// Texture and surface objects.
import { texelBytes } from "../../backends/texels.js";
import type { Sampler, TexelFormat, TextureSource } from "../../backends/texture-contract.js";
import { unsupported } from "../../base/errors.js";
import { accessTo } from "../../runtime/memory/allocations.js";
import { createSurface, createTexture, type TexelObject } from "../../runtime/memory/textures.js";
import type { Access } from "../../runtime/queue/resource.js";
import {
  array,
  type CType,
  enumeration,
  float,
  input,
  int,
  Macros,
  named,
  optional,
  out,
  pointer,
  raw,
  size,
  struct,
  uint,
  uint64,
  union,
  type ValueOf,
  type Written,
} from "../bridge/c-types.js";
import {
  arrayPointer,
  channels,
  channelsOf,
  driverFormat,
  driverFormatOf,
  formatOfChannels,
  formatOfDriver,
  mipmappedPointer,
} from "./arrays.js";
import { type ApiFunction, api, check } from "./define.js";
import { MipmappedArray, TexelArray } from "./state/arrays.js";
import type { Device } from "./state/device.js";
import { handleOf } from "./state/handles.js";
import type { HostThread } from "./state/thread.js";
import { deviceptr } from "./types.js";

const plainArray = handleOf(arrayPointer, TexelArray);
const mipmap = handleOf(mipmappedPointer, MipmappedArray);

const resourceType = enumeration("hipResourceType", "hipResourceType", [
  "Array",
  "MipmappedArray",
  "Linear",
  "Pitch2D",
]);
const addressMode = enumeration("hipTextureAddressMode", "hipAddressMode", ["Wrap", "Clamp", "Mirror", "Border"]);
const filterMode = enumeration("hipTextureFilterMode", "hipFilterMode", ["Point", "Linear"]);
const readMode = enumeration("hipTextureReadMode", "hipReadMode", ["ElementType", "NormalizedFloat"]);

const resource = struct(
  {
    resType: resourceType,
    res: union({
      array: struct({ array: plainArray }),
      mipmap: struct({ mipmap }),
      linear: struct({ devPtr: pointer, desc: channels, sizeInBytes: size }),
      pitch2D: struct({ devPtr: pointer, desc: channels, width: size, height: size, pitchInBytes: size }),
    }),
  },
  "hipResourceDesc",
);

const mipmapRange = { mipmapLevelBias: float, minMipmapLevelClamp: float, maxMipmapLevelClamp: float };
const sampling = struct(
  {
    addressMode: array(addressMode, 3),
    filterMode,
    readMode,
    sRGB: int,
    borderColor: array(float, 4),
    normalizedCoords: int,
    maxAnisotropy: uint,
    mipmapFilterMode: filterMode,
    ...mipmapRange,
    disableTrilinearOptimization: int,
    seamlessCubemap: int,
  },
  "hipTextureDesc",
);

const integers = ["Char", "Short", "Int"].flatMap((type, index) =>
  ["Unsigned", "Signed"].map((sign) => [sign + type, `${sign[0] === "U" ? "U" : "S"}INT_%X${8 << index}`]),
);
/** Each as the runtime and the driver name it. */
const viewFormats = [
  ["None", "NONE"],
  ...[...integers, ["Half", "FLOAT_%X16"], ["Float", "FLOAT_%X32"]].flatMap(([name, driverName]) =>
    ["1", "2", "4"].map((count) => [name + count, driverName!.replace("%", count)]),
  ),
];
const viewFormat = enumeration(
  "hipResourceViewFormat",
  "hipResViewFormat",
  viewFormats.map(([name]) => name!),
);
const driverViewFormat = enumeration(
  "HIPresourceViewFormat",
  "HIP_RES_VIEW_FORMAT_",
  viewFormats.map(([, name]) => name!),
);
const viewRange = {
  width: size,
  height: size,
  depth: size,
  firstMipmapLevel: uint,
  lastMipmapLevel: uint,
  firstLayer: uint,
  lastLayer: uint,
};
const view = struct({ format: raw(viewFormat), ...viewRange }, "hipResourceViewDesc");
const driverView = struct(
  { format: raw(driverViewFormat), ...viewRange, reserved: array(uint, 16) },
  "HIP_RESOURCE_VIEW_DESC",
);

export const samplingFlags = new Macros("HIP_TRSF_", { READ_AS_INTEGER: 1, NORMALIZED_COORDINATES: 2, SRGB: 0x10 });
const driverResourceType = enumeration("HIPresourcetype", "HIP_RESOURCE_TYPE_", [
  "ARRAY",
  "MIPMAPPED_ARRAY",
  "LINEAR",
  "PITCH2D",
]);
const driverAddressMode = enumeration("HIPaddress_mode", "HIP_TR_ADDRESS_MODE_", ["WRAP", "CLAMP", "MIRROR", "BORDER"]);
const driverFilterMode = enumeration("HIPfilter_mode", "HIP_TR_FILTER_MODE_", ["POINT", "LINEAR"]);

const driverTexels = { devPtr: deviceptr, format: driverFormat, numChannels: uint };
const driverResource = struct(
  {
    resType: { ...resourceType, shape: driverResourceType.shape },
    res: union({
      array: struct({ hArray: plainArray }),
      mipmap: struct({ hMipmappedArray: mipmap }),
      linear: struct({ ...driverTexels, sizeInBytes: size }),
      pitch2D: struct({ ...driverTexels, width: size, height: size, pitchInBytes: size }),
      reserved: struct({ reserved: array(int, 32) }),
    }),
    flags: uint,
  },
  "HIP_RESOURCE_DESC",
);
const driverFilter = { ...filterMode, shape: driverFilterMode.shape };
const driverSampling = struct(
  {
    addressMode: array({ ...addressMode, shape: driverAddressMode.shape }, 3),
    filterMode: driverFilter,
    flags: uint,
    maxAnisotropy: uint,
    mipmapFilterMode: driverFilter,
    ...mipmapRange,
    borderColor: array(float, 4),
    reserved: array(int, 12),
  },
  "HIP_TEXTURE_DESC",
);

type Sampling = ValueOf<typeof sampling>;
type View = ValueOf<typeof view>;

/** What a texture reads, whichever struct described it. */
type Texels =
  | { readonly type: "Array"; readonly array: TexelArray }
  | { readonly type: "MipmappedArray"; readonly mipmap: MipmappedArray }
  | { readonly type: "Linear"; readonly devPtr: number; readonly format: TexelFormat; readonly sizeInBytes: number }
  | {
      readonly type: "Pitch2D";
      readonly devPtr: number;
      readonly format: TexelFormat;
      readonly width: number;
      readonly height: number;
      readonly pitchInBytes: number;
    };

function texelsOf({ resType: type, res }: ValueOf<typeof resource>): Texels {
  if (type === "Array") return { type, ...res.array };
  if (type === "MipmappedArray") return { type, ...res.mipmap };
  if (type === "Linear") return { type, ...res.linear, format: formatOfChannels(res.linear.desc) };
  return { type, ...res.pitch2D, format: formatOfChannels(res.pitch2D.desc) };
}

function texelsOfDriver({ resType: type, res }: ValueOf<typeof driverResource>): Texels {
  if (type === "Array") return { type, array: res.array.hArray };
  if (type === "MipmappedArray") return { type, mipmap: res.mipmap.hMipmappedArray };
  const format = formatOfDriver(res.linear.format, res.linear.numChannels);
  return type === "Linear" ? { type, ...res.linear, format } : { type, ...res.pitch2D, format };
}

const members = { Array: "array", MipmappedArray: "mipmap", Linear: "linear", Pitch2D: "pitch2D" } as const;

/** With the field names of both structs. */
function describeTexels(texels: Texels): Written<ValueOf<typeof resource>> & Written<ValueOf<typeof driverResource>> {
  const fields =
    "format" in texels
      ? {
          ...texels,
          desc: channelsOf(texels.format),
          format: driverFormatOf(texels.format),
          numChannels: texels.format.channels,
        }
      : { ...texels, hArray: "array" in texels && texels.array, hMipmappedArray: "mipmap" in texels && texels.mipmap };
  return { resType: texels.type, res: { [members[texels.type]]: fields } };
}

function formatOf(texels: Texels): TexelFormat {
  return "format" in texels ? texels.format : ownerOf(texels).allocation.description.format;
}

function ownerOf(texels: Extract<Texels, { type: "Array" | "MipmappedArray" }>): MipmappedArray {
  return texels.type === "Array" ? texels.array.owner : texels.mipmap;
}

function sourceOf({ program }: HostThread, texels: Texels): [TextureSource, Access] {
  if (texels.type === "Array" || texels.type === "MipmappedArray") {
    const { allocation } = ownerOf(texels);
    const level = texels.type === "Array" ? texels.array.level : undefined;
    return [{ kind: "array", array: allocation.backend, level }, allocation.access("read", level)];
  }
  const { devPtr: address, format } = texels;
  const block = program.memory.find(address);
  check(block, "A texture's memory must be an allocation");
  const source: TextureSource =
    texels.type === "Linear"
      ? { kind: "linear", format, address, width: Math.floor(texels.sizeInBytes / texelBytes(format)) }
      : { kind: "pitched", format, address, width: texels.width, height: texels.height, pitch: texels.pitchInBytes };
  return [source, accessTo(block, "read")];
}

/** Refuses the kinds of filtering that are lacking, where they could change a result. */
function checkFiltering({ sRGB, seamlessCubemap, maxAnisotropy, filterMode }: Sampling, texels: Texels): void {
  if (sRGB) throw unsupported("Textures cannot convert from sRGB");
  if (maxAnisotropy > 1 && texels.type === "MipmappedArray") throw unsupported("There is no anisotropic filtering");
  const isCube = !("format" in texels) && ownerOf(texels).allocation.description.cube;
  if (seamlessCubemap && isCube && filterMode === "Linear") throw unsupported("Cube maps cannot be seamless");
}

function samplerOf(described: Sampling, texels: Texels): Sampler {
  const lower = <Name extends string>(name: Name): Lowercase<Name> => name.toLowerCase() as Lowercase<Name>;
  const [x, y, z] = described.addressMode.map(lower);
  const { scalar } = formatOf(texels);
  return {
    addressModes: [x!, y!, z!],
    filter: texels.type === "Linear" ? "point" : lower(described.filterMode),
    normalizedCoordinates: described.normalizedCoords !== 0,
    normalizedRead: described.readMode === "NormalizedFloat" && !scalar.startsWith("f"),
    borderColor: described.borderColor as Sampler["borderColor"],
    mipmapFilter: lower(described.mipmapFilterMode),
    mipmapBias: described.mipmapLevelBias,
    minMipmapLevel: described.minMipmapLevelClamp,
    maxMipmapLevel: described.maxMipmapLevelClamp,
  };
}

function samplingOfDriver(described: ValueOf<typeof driverSampling>, texels: Texels): Sampling {
  const { READ_AS_INTEGER, NORMALIZED_COORDINATES, SRGB } = samplingFlags.values;
  const isRaw = described.flags & READ_AS_INTEGER || formatOf(texels).scalar.endsWith("32");
  return {
    ...described,
    readMode: isRaw ? "ElementType" : "NormalizedFloat",
    sRGB: described.flags & SRGB,
    normalizedCoords: described.flags & NORMALIZED_COORDINATES,
    disableTrilinearOptimization: 0,
    seamlessCubemap: 0,
  };
}

/** Only a view of the whole array, as it is, can be had. */
function checkView(view: View, texels: Texels): void {
  check(!("format" in texels), "Only an array has views");
  const { format, levels, layered, depth } = ownerOf(texels).allocation.description;
  const own = `${{ i: "SINT", u: "UINT", f: "FLOAT" }[format.scalar[0]!]}_${format.channels}X${format.scalar.slice(1)}`;
  const isSameFormat = view.format === 0 || view.format === driverViewFormat.values[own];
  const hasAllLevels = view.firstMipmapLevel === 0 && (texels.type === "Array" || view.lastMipmapLevel >= levels - 1);
  const hasAllLayers = !layered || (view.firstLayer === 0 && view.lastLayer >= depth - 1);
  if (!isSameFormat || !hasAllLevels || !hasAllLayers)
    throw unsupported("A view cannot change a format or pick out a part");
}

/** CUDA has codes of its own for these, and refuses to normalize floats. */
function checkAsCuda({ readMode, filterMode }: Sampling, texels: Texels): void {
  const { scalar } = formatOf(texels);
  const isRaw = readMode === "ElementType";
  check(isRaw || !scalar.endsWith("32"), "Only small integers can be normalized", "hipErrorInvalidNormSetting");
  const isFiltered = filterMode === "Linear" && texels.type !== "Linear";
  check(!isFiltered || !isRaw || scalar.startsWith("f"), "Only floats can be filtered", "hipErrorInvalidFilterSetting");
}

class Bound {
  constructor(
    readonly device: Device,
    readonly table: Map<bigint, Bound>,
    readonly object: TexelObject,
    readonly texels: Texels,
    readonly sampling?: Sampling & { readonly flags?: number },
    readonly view?: View,
  ) {
    table.set(object.handle, this);
    device.possessions.add(this);
  }

  destroy(): void {
    this.table.delete(this.object.handle);
    this.device.possessions.delete(this);
    this.object.resource.release();
  }
}

const textures = new Map<bigint, Bound>();
const surfaces = new Map<bigint, Bound>();

function bind(thread: HostThread, texels: Texels, sampling: Sampling, view: View | undefined): bigint {
  if (!thread.program.followsHip) checkAsCuda(sampling, texels);
  checkFiltering(sampling, texels);
  if (view !== undefined) checkView(view, texels);
  const object = createTexture("A texture", ...sourceOf(thread, texels), samplerOf(sampling, texels));
  return new Bound(thread.device, textures, object, texels, sampling, view).object.handle;
}

function bindSurface({ device }: HostThread, texels: Texels): bigint {
  check(texels.type === "Array", "A surface is of an array");
  const object = createSurface(texels.array.owner.allocation, texels.array.level);
  return new Bound(device, surfaces, object, texels).object.handle;
}

const texture = named(uint64, "hipTextureObject_t");
const surface = named(uint64, "hipSurfaceObject_t");

function find(table: Map<bigint, Bound>, handle: bigint): Bound {
  const found = table.get(handle);
  check(found, `0x${handle.toString(16)} is no live object`);
  return found;
}

function destroyer(table: Map<bigint, Bound>, object: typeof texture): ApiFunction {
  return api({ object }, ({ object }) => object !== 0n && find(table, object).destroy());
}

function getter<Value>(
  type: CType<Value>,
  table: Map<bigint, Bound>,
  pick: (bound: Bound) => Written<Value>,
): ApiFunction {
  const object = table === textures ? texture : surface;
  return api({ result: out(type), object }, ({ result, object }) => result.set(pick(find(table, object))));
}

function driverSamplingOf({ sampling }: Bound): Written<ValueOf<typeof driverSampling>> {
  const flags = Number(sampling!.readMode === "ElementType") + (sampling!.normalizedCoords ? 2 : 0);
  return { flags, ...sampling };
}

export const functions = {
  hipCreateTextureObject: api(
    { result: out(texture), resource: input(resource), sampling: input(sampling), view: optional(view, true) },
    (call, thread) => call.result.set(bind(thread, texelsOf(call.resource), call.sampling, call.view?.get())),
  ),
  hipTexObjectCreate: api(
    {
      result: out(texture),
      resource: input(driverResource),
      sampling: input(driverSampling),
      view: optional(driverView, true),
    },
    (call, thread) => {
      const texels = texelsOfDriver(call.resource);
      call.result.set(bind(thread, texels, samplingOfDriver(call.sampling, texels), call.view?.get()));
    },
  ),
  hipDestroyTextureObject: destroyer(textures, texture),
  hipTexObjectDestroy: destroyer(textures, texture),
  hipGetTextureObjectResourceDesc: getter(resource, textures, ({ texels }) => describeTexels(texels)),
  hipGetTextureObjectResourceViewDesc: getter(view, textures, (bound) => bound.view ?? {}),
  hipGetTextureObjectTextureDesc: getter(sampling, textures, (bound) => bound.sampling!),
  hipTexObjectGetResourceDesc: getter(driverResource, textures, ({ texels }) => describeTexels(texels)),
  hipTexObjectGetResourceViewDesc: getter(driverView, textures, (bound) => bound.view ?? {}),
  hipTexObjectGetTextureDesc: getter(driverSampling, textures, driverSamplingOf),

  hipCreateSurfaceObject: api({ result: out(surface), resource: input(resource) }, ({ result, resource }, thread) =>
    result.set(bindSurface(thread, texelsOf(resource))),
  ),
  cuSurfObjectCreate: api({ result: out(surface), resource: input(driverResource) }, ({ result, resource }, thread) =>
    result.set(bindSurface(thread, texelsOfDriver(resource))),
  ),
  hipDestroySurfaceObject: destroyer(surfaces, surface),
  cuSurfObjectDestroy: destroyer(surfaces, surface),
  cudaGetSurfaceObjectResourceDesc: getter(resource, surfaces, ({ texels }) => describeTexels(texels)),
};
