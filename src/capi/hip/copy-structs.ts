// The structs that describe a copy of a box, to and from the one form that the rest of the code knows.
import { int, pointer, size, struct, type ValueOf, type Written } from "../bridge/c-types.js";
import { type Copy, copyKind, type End, inArray } from "./copying.js";
import { check } from "./define.js";
import { TexelArray } from "./state/arrays.js";
import { findHandled, handleOf, orNull } from "./state/handles.js";
import { context, extent, memoryType, pitchedPointer, position } from "./types.js";

const optionalArray = orNull(handleOf(TexelArray));
const source = { srcArray: optionalArray, srcPos: position, srcPtr: pitchedPointer };
const target = { dstArray: optionalArray, dstPos: position, dstPtr: pitchedPointer };

export const boxCopy = struct({ ...source, ...target, extent, kind: copyKind });
export const peerBoxCopy = struct({ ...source, srcDevice: int, ...target, dstDevice: int, extent });

type BoxCopy = ValueOf<typeof boxCopy>;

/** Positions and the width count texels where there is an array, and otherwise bytes. */
export function copyOfBox(described: BoxCopy): Copy {
  const { srcArray, dstArray, extent, kind } = described;
  const texelBytes = (srcArray ?? dstArray)?.texelBytes ?? 1;
  check(!srcArray || !dstArray || dstArray.texelBytes === texelBytes, "The arrays' texels differ in size");
  const widthBytes = extent.width * texelBytes;
  const endOf = (array: TexelArray | undefined, { x, y, z }: BoxCopy["srcPos"], memory: BoxCopy["srcPtr"]): End => {
    check((array === undefined) !== (memory.ptr === 0), "Each end is either an array or a pointer");
    if (array !== undefined) return inArray(array, x * texelBytes, y, z);
    const isOneRow = extent.height <= 1 && extent.depth <= 1 && y === 0 && z === 0;
    check(
      memory.pitch >= widthBytes || (isOneRow && memory.pitch === 0),
      "A pitch is shorter than a row",
      "hipErrorInvalidPitchValue",
    );
    return { array, address: memory.ptr, pitch: memory.pitch || x + widthBytes, rows: memory.ysize, x, y, z };
  };
  const [to, from] = [
    endOf(dstArray, described.dstPos, described.dstPtr),
    endOf(srcArray, described.srcPos, described.srcPtr),
  ];
  return { to, from, size: { widthBytes, height: extent.height, depth: extent.depth }, kind, described };
}

export function boxOf({ to, from, size, kind, described }: Copy): Written<BoxCopy> {
  if (described !== undefined && "extent" in (described as object)) return described as BoxCopy;
  const texelBytes = (from.array ?? to.array)?.texelBytes ?? 1;
  const positionOf = ({ array, x, y, z }: End): BoxCopy["srcPos"] => ({ x: array ? x / texelBytes : x, y, z });
  const memoryOf = ({ address, pitch, rows }: End): BoxCopy["srcPtr"] => ({
    ptr: address,
    pitch,
    xsize: pitch,
    ysize: rows,
  });
  return {
    ...{ srcArray: from.array, srcPos: positionOf(from), srcPtr: memoryOf(from) },
    ...{ dstArray: to.array, dstPos: positionOf(to), dstPtr: memoryOf(to) },
    extent: { width: size.widthBytes / texelBytes, height: size.height, depth: size.depth },
    kind,
  };
}

const flatFields = {
  ...{ srcXInBytes: size, srcY: size, srcMemoryType: memoryType },
  ...{ srcHost: pointer, srcDevice: pointer, srcArray: pointer, srcPitch: size },
  ...{ dstXInBytes: size, dstY: size, dstMemoryType: memoryType },
  ...{ dstHost: pointer, dstDevice: pointer, dstArray: pointer, dstPitch: size },
  ...{ WidthInBytes: size, Height: size },
};
const depthFields = {
  srcZ: size,
  srcLOD: size,
  srcHeight: size,
  dstZ: size,
  dstLOD: size,
  dstHeight: size,
  Depth: size,
};

export const driverFlatCopy = struct(flatFields);
export const driverCopy = struct({ ...flatFields, ...depthFields });
export const driverPeerCopy = struct({
  ...flatFields,
  ...depthFields,
  srcContext: orNull(context),
  dstContext: orNull(context),
});

type DriverCopy = ValueOf<typeof driverCopy>;

function driverEnd(described: DriverCopy, side: "src" | "dst"): End {
  const [x, y, z] = [described[`${side}XInBytes`], described[`${side}Y`], described[`${side}Z`]];
  const type = described[`${side}MemoryType`];
  check(type !== "Unregistered", "An end has no type of memory");
  if (type === "Array") {
    const array = findHandled(described[`${side}Array`], TexelArray);
    check(array, "An end is no live array");
    return inArray(array, x, y, z);
  }
  const address = type === "Host" ? described[`${side}Host`] : described[`${side}Device`];
  const pitch = described[`${side}Pitch`] || x + described.WidthInBytes;
  const rows = described[`${side}Height`] || y + described.Height;
  return { array: undefined, address, pitch, rows, x, y, z, isOnDevice: type === "Device" };
}

export function copyOfDriver(described: DriverCopy): Copy {
  const size = { widthBytes: described.WidthInBytes, height: described.Height, depth: described.Depth };
  return { to: driverEnd(described, "dst"), from: driverEnd(described, "src"), size, kind: "Default", described };
}

export function copyOfDriverFlat(described: ValueOf<typeof driverFlatCopy>): Copy {
  return copyOfDriver({ ...described, srcZ: 0, srcLOD: 0, srcHeight: 0, dstZ: 0, dstLOD: 0, dstHeight: 0, Depth: 1 });
}

export function driverCopyOf({ to, from, size, described }: Copy): Written<DriverCopy> {
  if (described !== undefined && "Depth" in (described as object)) return described as DriverCopy;
  const fieldsOf = (side: string, { array, address, pitch, rows, x, y, z }: End): object => ({
    [`${side}XInBytes`]: x,
    [`${side}Y`]: y,
    [`${side}Z`]: z,
    [`${side}MemoryType`]: array ? "Array" : "Unified",
    [`${side}Device`]: address,
    [`${side}Array`]: array?.handle,
    [`${side}Pitch`]: pitch,
    [`${side}Height`]: rows,
  });
  return {
    ...fieldsOf("src", from),
    ...fieldsOf("dst", to),
    WidthInBytes: size.widthBytes,
    Height: size.height,
    Depth: size.depth,
  };
}
