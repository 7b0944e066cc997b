// Texture and surface objects.

import { texelBytes } from "../../backends/texels.js";
import type { Sampler, TexelFormat, TextureSource } from "../../backends/texture-contract.js";
import { unsupported } from "../../base/errors.js";
import { accessTo } from "../../runtime/memory/allocations.js";
import { createSurface, createTexture, type TexelObject, textureLimits } from "../../runtime/memory/textures.js";
import type { Access } from "../../runtime/queue/resource.js";
import {
  array,
  type CType,
  float,
  ifPresent,
  input,
  int,
  optional,
  out,
  pointer,
  size,
  struct,
  uint,
  uint64,
  union,
  type ValueOf,
  type Written,
} from "../bridge/c-types.js";
import { channels, channelsOf, driverFormat, driverFormatOf, formatOfChannels, formatOfDriver } from "./arrays.js";
import { type ApiFunction, api, check } from "./define.js";
import { MipmappedArray, TexelArray } from "./state/arrays.js";
import type { Device } from "./state/device.js";
import { handleOf } from "./state/handles.js";
import type { HostThread } from "./state/thread.js";
import { enumerated } from "./types.js";

const plainArray = handleOf(TexelArray);
const mipmap = handleOf(MipmappedArray);

const resourceType = enumerated("ResourceType", ["Array", "MipmappedArray", "Linear", "Pitch2D"]);
const addressMode = enumerated("{,TR_}AddressMode", ["Wrap", "Clamp", "Mirror", "Border"]);
const filterMode = enumerated("{,TR_}FilterMode", ["Point", "Linear"]);
const readMode = enumerated("ReadMode", ["ElementType", "NormalizedFloat"]);

const resource = struct({
  resType: resourceType,
  res: union({
    array: struct({ array: plainArray }),
    mipmap: struct({ mipmap }),
    linear: struct({ devPtr: pointer, desc: channels, sizeInBytes: size }),
    pitch2D: struct({ devPtr: pointer, desc: channels, width: size, height: size, pitchInBytes: size }),
  }),
});

const mipmapRange = { mipmapLevelBias: float, minMipmapLevelClamp: float, maxMipmapLevelClamp: float };
const sampling = struct({
  addressMode: array(addressMode, 3),
  filterMode,
  readMode,
  sRGB: int,
  borderColor: array(float, 4),
  normalizedCoords: int,
  maxAnisotropy: uint,
  mipmapFilterMode: filterMode,
  ...mipmapRange,
  disableTrilinearOptimization: ifPresent(int, 0),
  seamlessCubemap: ifPresent(int, 0),
});

/** The formats of views are numbered from 1: these scalars in this order, each with 1, 2 and 4 channels. */
const viewScalars = ["u8", "i8", "u16", "i16", "u32", "i32", "f16", "f32"];

function viewFormatOf({ scalar, channels }: TexelFormat): number {
  return 1 + 3 * viewScalars.indexOf(scalar) + Math.log2(channels);
}

const viewRange = {
  width: size,
  height: size,
  depth: size,
  firstMipmapLevel: uint,
  lastMipmapLevel: uint,
  firstLayer: uint,
  lastLayer: uint,
};
const view = struct({ format: int, ...viewRange });

const samplingFlags = { READ_AS_INTEGER: 1, NORMALIZED_COORDINATES: 2, SRGB: 16, SEAMLESS_CUBEMAP: 64 } as const;

const driverTexels = { devPtr: pointer, format: driverFormat, numChannels: uint };
const driverResource = struct({
  resType: resourceType,
  res: union({
    array: struct({ hArray: plainArray }),
    mipmap: struct({ hMipmappedArray: mipmap }),
    linear: struct({ ...driverTexels, sizeInBytes: size }),
    pitch2D: struct({ ...driverTexels, width: size, height: size, pitchInBytes: size }),
  }),
  flags: uint,
});
const driverSampling = struct({
  addressMode: array(addressMode, 3),
  filterMode,
  flags: uint,
  maxAnisotropy: uint,
  mipmapFilterMode: filterMode,
  ...mipmapRange,
  borderColor: array(float, 4),
});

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

function sourceOf({ program, followsHip }: HostThread, texels: Texels): [TextureSource, Access] {
  if (texels.type === "Array" || texels.type === "MipmappedArray") {
    const { allocation } = ownerOf(texels);
    const level = texels.type === "Array" ? texels.array.level : undefined;
    return [{ kind: "array", array: allocation.backend, level }, allocation.access("read", level)];
  }
  const { devPtr: address, format } = texels;
  const block = program.memory.find(address);
  check(block, "A texture's memory must be an allocation");
  // CUDA lets a program overstate the size. Here the texture then ends with its memory, and a fetch past that gives 0.
  const widthOf = (bytes: number): number => {
    const [stated, held] = [bytes, block.address + block.bytes - address].map((each) => each / texelBytes(format));
    return Math.floor(followsHip || stated! > textureLimits.sizes.linear[0] ? stated! : Math.min(stated!, held!));
  };
  const source: TextureSource =
    texels.type === "Linear"
      ? { kind: "linear", format, address, width: widthOf(texels.sizeInBytes) }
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
  const { READ_AS_INTEGER, NORMALIZED_COORDINATES, SRGB, SEAMLESS_CUBEMAP } = samplingFlags;
  const isRaw = described.flags & READ_AS_INTEGER || formatOf(texels).scalar.endsWith("32");
  return {
    ...described,
    readMode: isRaw ? "ElementType" : "NormalizedFloat",
    sRGB: described.flags & SRGB,
    normalizedCoords: described.flags & NORMALIZED_COORDINATES,
    disableTrilinearOptimization: 0,
    seamlessCubemap: described.flags & SEAMLESS_CUBEMAP,
  };
}

/** Only a view of the whole array, as it is, can be had. */
function checkView(view: View, texels: Texels): void {
  check(!("format" in texels), "Only an array has views");
  const { format, levels, layered, depth } = ownerOf(texels).allocation.description;
  const isSameFormat = view.format === 0 || view.format === viewFormatOf(format);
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
    device.contextResources.add(this);
  }

  destroy(): void {
    this.table.delete(this.object.handle);
    this.device.contextResources.delete(this);
    this.object.resource.release();
  }
}

const textures = new Map<bigint, Bound>();
const surfaces = new Map<bigint, Bound>();

function bind(thread: HostThread, texels: Texels, sampling: Sampling, view: View | undefined): bigint {
  if (!thread.followsHip) checkAsCuda(sampling, texels);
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

const object = uint64;

function find(table: Map<bigint, Bound>, handle: bigint): Bound {
  const found = table.get(handle);
  check(found, `0x${handle.toString(16)} is no live object`);
  return found;
}

function destroyer(table: Map<bigint, Bound>): ApiFunction {
  return api({ object }, ({ object }) => object !== 0n && find(table, object).destroy());
}

function getter<Value>(
  type: CType<Value>,
  table: Map<bigint, Bound>,
  pick: (bound: Bound) => Written<Value>,
): ApiFunction {
  return api({ result: out(type), object }, ({ result, object }) => result.set(pick(find(table, object))));
}

function driverSamplingOf({ sampling }: Bound): Written<ValueOf<typeof driverSampling>> {
  const flags = Number(sampling!.readMode === "ElementType") + (sampling!.normalizedCoords ? 2 : 0);
  return { flags, ...sampling };
}

export const functions = {
  hipCreateTextureObject: api(
    { result: out(object), resource: input(resource), sampling: input(sampling), view: optional(view) },
    (call, thread) => call.result.set(bind(thread, texelsOf(call.resource), call.sampling, call.view?.get())),
  ),
  hipTexObjectCreate: api(
    {
      result: out(object),
      resource: input(driverResource),
      sampling: input(driverSampling),
      view: optional(view),
    },
    (call, thread) => {
      const texels = texelsOfDriver(call.resource);
      call.result.set(bind(thread, texels, samplingOfDriver(call.sampling, texels), call.view?.get()));
    },
  ),
  hipDestroyTextureObject: destroyer(textures),
  hipTexObjectDestroy: destroyer(textures),
  hipGetTextureObjectResourceDesc: getter(resource, textures, ({ texels }) => describeTexels(texels)),
  hipGetTextureObjectResourceViewDesc: getter(view, textures, (bound) => bound.view ?? {}),
  hipGetTextureObjectTextureDesc: getter(sampling, textures, (bound) => bound.sampling!),
  hipTexObjectGetResourceDesc: getter(driverResource, textures, ({ texels }) => describeTexels(texels)),
  hipTexObjectGetResourceViewDesc: getter(view, textures, (bound) => bound.view ?? {}),
  hipTexObjectGetTextureDesc: getter(driverSampling, textures, driverSamplingOf),

  hipCreateSurfaceObject: api({ result: out(object), resource: input(resource) }, ({ result, resource }, thread) =>
    result.set(bindSurface(thread, texelsOf(resource))),
  ),
  cuSurfObjectCreate: api({ result: out(object), resource: input(driverResource) }, ({ result, resource }, thread) =>
    result.set(bindSurface(thread, texelsOfDriver(resource))),
  ),
  hipDestroySurfaceObject: destroyer(surfaces),
  cuSurfObjectDestroy: destroyer(surfaces),
  cuSurfObjectGetResourceDesc: getter(driverResource, surfaces, ({ texels }) => describeTexels(texels)),
  cudaGetSurfaceObjectResourceDesc: getter(resource, surfaces, ({ texels }) => describeTexels(texels)),
};
