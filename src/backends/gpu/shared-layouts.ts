// The structs that HIP took over from CUDA's driver API field for field.
import type { Layouts } from "./table.js";

export const arrayFields: Layouts["array"]["fields"] = {
  width: ["Width", 0, "u64"],
  height: ["Height", 8, "u64"],
  depth: ["Depth", 16, "u64"],
  format: ["Format", 24, "u32"],
  channels: ["NumChannels", 28, "u32"],
  flags: ["Flags", 32, "u32"],
};

export const resourceFields: Layouts["resource"]["fields"] = {
  kind: ["resType", 0, "u32"],
  handle: ["res.pitch2D.devPtr", 8, "u64"],
  format: ["res.pitch2D.format", 16, "u32"],
  channels: ["res.pitch2D.numChannels", 20, "u32"],
  width: ["res.pitch2D.width", 24, "u64"],
  height: ["res.pitch2D.height", 32, "u64"],
  pitch: ["res.pitch2D.pitchInBytes", 40, "u64"],
};

export const samplerFields: Layouts["sampler"]["fields"] = {
  addressModes: ["addressMode[0]", 0, "u32"],
  filter: ["filterMode", 12, "u32"],
  flags: ["flags", 16, "u32"],
  mipmapFilter: ["mipmapFilterMode", 24, "u32"],
  mipmapBias: ["mipmapLevelBias", 28, "f32"],
  minMipmapLevel: ["minMipmapLevelClamp", 32, "f32"],
  maxMipmapLevel: ["maxMipmapLevelClamp", 36, "f32"],
  borderColor: ["borderColor[0]", 40, "f32"],
};

/** CUDA has `gap` bytes, reserved, after each side's array, and HIP has none. */
export function copyLayout(cName: string, gap: number): Layouts["copy"] {
  const to = 80 + gap;
  const extent = 2 * to;
  return {
    cName,
    bytes: extent + 24,
    fields: {
      fromX: ["srcXInBytes", 0, "u64"],
      fromY: ["srcY", 8, "u64"],
      fromZ: ["srcZ", 16, "u64"],
      fromKind: ["srcMemoryType", 32, "u32"],
      fromAddress: ["srcDevice", 48, "u64"],
      fromArray: ["srcArray", 56, "u64"],
      fromPitch: ["srcPitch", 64 + gap, "u64"],
      fromRows: ["srcHeight", 72 + gap, "u64"],
      toX: ["dstXInBytes", to, "u64"],
      toY: ["dstY", to + 8, "u64"],
      toZ: ["dstZ", to + 16, "u64"],
      toKind: ["dstMemoryType", to + 32, "u32"],
      toAddress: ["dstDevice", to + 48, "u64"],
      toArray: ["dstArray", to + 56, "u64"],
      toPitch: ["dstPitch", to + 64 + gap, "u64"],
      toRows: ["dstHeight", to + 72 + gap, "u64"],
      width: ["WidthInBytes", extent, "u64"],
      height: ["Height", extent + 8, "u64"],
      depth: ["Depth", extent + 16, "u64"],
    },
  };
}
