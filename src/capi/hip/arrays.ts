// Texture arrays, and the formats of their texels.
import type { TexelFormat } from "../../backends/texture-contract.js";
import { scalarSize } from "../../base/elements.js";
import { fullLevelCount } from "../../runtime/memory/textures.js";
import { flagsOf, input, int, optional, out, size, struct, uint, type ValueOf } from "../bridge/c-types.js";
import { api, check } from "./define.js";
import { MipmappedArray, TexelArray } from "./state/arrays.js";
import { handleOf, orNull } from "./state/handles.js";
import { after } from "./state/program.js";
import { HostThread } from "./state/thread.js";
import { enumerated, extent } from "./types.js";

const arrayFlags = {
  Default: 0,
  Layered: 1,
  SurfaceLoadStore: 2,
  Cubemap: 4,
  TextureGather: 8,
} as const;

export const texelArray = handleOf(TexelArray, "hipErrorInvalidHandle");
const mipmapped = handleOf(MipmappedArray, "hipErrorInvalidHandle");

const channelKind = enumerated("ChannelFormatKind", ["Signed", "Unsigned", "Float", "None"]);
export const channels = struct({ x: int, y: int, z: int, w: int, f: channelKind });

const scalars = {
  UNSIGNED_INT8: "u8",
  UNSIGNED_INT16: "u16",
  UNSIGNED_INT32: "u32",
  SIGNED_INT8: "i8",
  SIGNED_INT16: "i16",
  SIGNED_INT32: "i32",
  HALF: "f16",
  FLOAT: "f32",
} as const;
export const driverFormat = enumerated("AD_FORMAT_", Object.keys(scalars) as DriverFormat[]);
const flatDescriptor = struct({ Width: size, Height: size, Format: driverFormat, NumChannels: uint });
const descriptor = struct({
  Width: size,
  Height: size,
  Depth: size,
  Format: driverFormat,
  NumChannels: uint,
  Flags: flagsOf(arrayFlags),
});

type Channels = ValueOf<typeof channels>;
type DriverFormat = keyof typeof scalars;
type Extent = ValueOf<typeof extent>;

const initials = { Signed: "i", Unsigned: "u", Float: "f", None: "" } as const;

export function formatOfChannels({ x, y, z, w, f }: Channels): TexelFormat {
  const count = [1, 2, 4].find((n) => [x, y, z, w].every((bits, index) => bits === (index < n ? x : 0)));
  const scalar = Object.values(scalars).find((each) => each === initials[f] + x);
  const code = HostThread.current.followsHip ? undefined : "hipErrorInvalidChannelDescriptor";
  check(
    count && scalar,
    "A texel has 1, 2 or 4 equal channels: integers of 8, 16 or 32 bits, or floats of 16 or 32",
    code,
  );
  return { scalar, channels: count as TexelFormat["channels"] };
}

export function channelsOf({ scalar, channels }: TexelFormat): Channels {
  const [x, y, z, w] = [0, 1, 2, 3].map((index) => (index < channels ? scalarSize(scalar) * 8 : 0));
  return { x: x!, y: y!, z: z!, w: w!, f: ({ i: "Signed", u: "Unsigned", f: "Float" } as const)[scalar[0] as "i"] };
}

export function formatOfDriver(format: DriverFormat, channels: number): TexelFormat {
  check(channels === 1 || channels === 2 || channels === 4, "A texel has 1, 2 or 4 channels");
  return { scalar: scalars[format], channels };
}

export function driverFormatOf({ scalar }: TexelFormat): DriverFormat {
  return (Object.keys(scalars) as DriverFormat[]).find((key) => scalars[key] === scalar)!;
}

/** With no `levels`, a plain array. */
function create(thread: HostThread, format: TexelFormat, size: Extent, flags: number, levels?: number): MipmappedArray {
  const { Layered, Cubemap, TextureGather } = arrayFlags;
  thread.checkNoCapture();
  const shape = { format, ...size, layered: (flags & Layered) !== 0, cube: (flags & Cubemap) !== 0 };
  const isFlat = size.height > 0 && size.depth === 0 && !shape.layered;
  check(isFlat || !(flags & TextureGather), "Only a 2-D array can be gathered from");
  const count = Math.max(1, Math.min(levels ?? 1, fullLevelCount(shape)));
  return new MipmappedArray(thread.device, { ...shape, levels: count }, flags, levels === undefined);
}

function createDescribed(thread: HostThread, described: ValueOf<typeof descriptor>, levels?: number): MipmappedArray {
  const { Width: width, Height: height, Depth: depth, Format, NumChannels, Flags } = described;
  return create(thread, formatOfDriver(Format, NumChannels), { width, height, depth }, Flags, levels);
}

/** A dimension that the array lacks is 0. */
function extentOf({ owner, size }: TexelArray): Extent {
  const { height, depth } = owner.allocation.description;
  return { width: size[0], height: height && size[1], depth: depth && size[2] };
}

function describe(array: TexelArray): ValueOf<typeof descriptor> {
  const { format } = array.owner.allocation.description;
  const { width: Width, height: Height, depth: Depth } = extentOf(array);
  return {
    Width,
    Height,
    Depth,
    Format: driverFormatOf(format),
    NumChannels: format.channels,
    Flags: array.owner.flags,
  };
}

function destroy(thread: HostThread, array: MipmappedArray | undefined): unknown {
  if (array === undefined) return undefined;
  thread.checkNoCapture();
  return after(array.device.drain(), () => array.destroy());
}

function destroyPlain(thread: HostThread, array: TexelArray | undefined): unknown {
  check(array === undefined || array.owner.isPlain, "A level is freed with its mipmapped array");
  return destroy(thread, array?.owner);
}

const format = input(channels);
const flags = flagsOf(arrayFlags);
const staleArray = handleOf(TexelArray, "hipErrorContextIsDestroyed");
const level = api({ result: out(texelArray), array: mipmapped, level: uint }, ({ result, array, level }) => {
  check(array.levels[level], `The array has no level ${level}`);
  result.set(array.levels[level]);
});

export const functions = {
  hipMallocArray: api({ result: out(texelArray), format, width: size, height: size, flags }, (call, thread) => {
    check(!(call.flags & (arrayFlags.Layered | arrayFlags.Cubemap)), "The array has no depth");
    const size = { width: call.width, height: call.height, depth: 0 };
    call.result.set(create(thread, formatOfChannels(call.format), size, call.flags).levels[0]!);
  }),
  hipMalloc3DArray: api(
    { result: out(texelArray), format, extent, flags },
    ({ result, format, extent, flags }, thread) =>
      result.set(create(thread, formatOfChannels(format), extent, flags).levels[0]!),
  ),
  hipMallocMipmappedArray: api({ result: out(mipmapped), format, extent, levels: uint, flags }, (call, thread) =>
    call.result.set(create(thread, formatOfChannels(call.format), call.extent, call.flags, call.levels)),
  ),
  hipArrayCreate: api({ result: out(texelArray), described: input(flatDescriptor) }, ({ result, described }, thread) =>
    result.set(createDescribed(thread, { ...described, Depth: 0, Flags: 0 }).levels[0]!),
  ),
  hipArray3DCreate: api({ result: out(texelArray), described: input(descriptor) }, ({ result, described }, thread) =>
    result.set(createDescribed(thread, described).levels[0]!),
  ),
  hipMipmappedArrayCreate: api({ result: out(mipmapped), described: input(descriptor), levels: uint }, (call, thread) =>
    call.result.set(createDescribed(thread, call.described, call.levels)),
  ),
  hipFreeArray: api({ array: orNull(staleArray) }, ({ array }, thread) => destroyPlain(thread, array)),
  hipArrayDestroy: api({ array: orNull(staleArray) }, ({ array }, thread) => {
    check(array, "The array is null", thread.callsDriver ? "hipErrorInvalidHandle" : "hipErrorInvalidValue");
    return destroyPlain(thread, array);
  }),
  hipFreeMipmappedArray: api({ array: orNull(mipmapped) }, ({ array }, thread) => destroy(thread, array)),
  hipMipmappedArrayDestroy: api({ array: handleOf(MipmappedArray) }, ({ array }, thread) => destroy(thread, array)),
  hipGetMipmappedArrayLevel: level,
  hipMipmappedArrayGetLevel: level,

  hipGetChannelDesc: api({ result: out(channels), array: texelArray }, ({ result, array }) =>
    result.set(channelsOf(array.owner.allocation.description.format)),
  ),
  hipArrayGetInfo: api(
    { format: optional(channels), extent: optional(extent), flags: optional(uint), array: texelArray },
    ({ format, extent, flags, array }) => {
      format?.set(channelsOf(array.owner.allocation.description.format));
      extent?.set(extentOf(array));
      flags?.set(array.owner.flags);
    },
  ),
  hipArrayGetDescriptor: api({ result: out(flatDescriptor), array: texelArray }, ({ result, array }) =>
    result.set(describe(array)),
  ),
  hipArray3DGetDescriptor: api({ result: out(descriptor), array: texelArray }, ({ result, array }) =>
    result.set(describe(array)),
  ),
};
