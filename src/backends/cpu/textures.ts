// Textures on the CPU. An array is dense linear memory, and a texture or surface is the address of a descriptor, which
// the sampler in include/hipts/cpu/texture reads.
import { scalarSize } from "../../base/elements.js";
import { HipError } from "../../base/errors.js";
import { writeAddress } from "../../base/ffi.js";
import { type Dim3, volume } from "../../base/numbers.js";
import type { ArrayRegion, LinearRegion } from "../commands.js";
import { formatOf, levelSize, texelBytes } from "../texels.js";
import type {
  ArrayDescription,
  BackendArray,
  BackendHandle,
  BackendTextures,
  Sampler,
  TexelFormat,
  TextureSource,
} from "../texture-contract.js";
import type { CpuMemory } from "./memory.js";

interface Level extends LinearRegion {
  readonly size: Dim3;
}

// As in descriptor.h.
const numberKinds = ["i", "u", "f"];
const stepsPerLevel = 256;
const addressModes = ["wrap", "clamp", "mirror", "border"];
const largestHalf = 65504;
const headerBytes = 72;
const levelBytes = 32;
/** In order, each a word but for the two arrays at the end. */
const headerFields = [
  ...(["kind", "channelBytes", "channels", "normalizedRead", "normalizedCoordinates", "linearFilter"] as const),
  ...(["linearMipmapFilter", "detailBias", "leastDetail", "mostDetail", "addressModes", "border"] as const),
] as const;
const levelFields = { data: 0, size: 8, pitch: 20, coordinateBits: 24 } as const;

/** For the test that has the C++ compiler check these against descriptor.h. */
export const descriptorLayout = {
  headerFields,
  headerBytes,
  levelFields,
  levelBytes,
  addressModes,
  stepsPerLevel,
} as const;

/** A surface has no use for one. */
const noSampler: Sampler = {
  addressModes: ["clamp", "clamp", "clamp"],
  filter: "point",
  normalizedCoordinates: false,
  normalizedRead: false,
  borderColor: [0, 0, 0, 0],
  mipmapFilter: "point",
  mipmapBias: 0,
  minMipmapLevel: 0,
  maxMipmapLevel: 0,
};

interface CpuArray extends BackendArray {
  readonly levels: readonly Level[];
}

export class CpuTextures implements BackendTextures {
  readonly #memory: CpuMemory;

  constructor(memory: CpuMemory) {
    this.#memory = memory;
  }

  createArray(description: ArrayDescription): CpuArray | undefined {
    const bytes = texelBytes(description.format);
    const sizes = Array.from({ length: description.levels }, (_, level) => levelSize(description, level));
    const bytesOf = (levels: Dim3[]): number => levels.reduce((sum, size) => sum + volume(size) * bytes, 0);
    const address = this.#memory.allocate(bytesOf(sizes));
    if (address === 0) return undefined;
    const levels = sizes.map((size, level) => levelAt(address + bytesOf(sizes.slice(0, level)), size, size[0] * bytes));
    return { description, levels, dispose: (): void => this.#memory.free(address) };
  }

  createTexture(source: TextureSource, sampler: Sampler): BackendHandle {
    const levels = levelsOf(source);
    const bytes = headerBytes + levels.length * levelBytes;
    const address = this.#memory.allocate(bytes);
    if (address === 0) throw new HipError("hipErrorOutOfMemory", "memory", "No memory is left for a texture");
    const memory = new ArrayBuffer(bytes);
    writeHeader(memory, source, sampler, levels.length);
    for (const [index, level] of levels.entries()) {
      const offset = headerBytes + index * levelBytes;
      const view = new DataView(memory, offset);
      writeAddress(view, levelFields.data, level.address);
      new Uint32Array(memory, offset + levelFields.size).set(level.size);
      view.setUint32(levelFields.pitch, level.pitch, true);
      view.setUint32(levelFields.coordinateBits, coordinateBits(source, level, levels.length), true);
    }
    this.#memory.process.write(address, new Uint8Array(memory));
    return { value: BigInt(address), dispose: (): void => this.#memory.free(address) };
  }

  createSurface(array: BackendArray, level: number): BackendHandle {
    return this.createTexture({ kind: "array", array, level }, noSampler);
  }
}

export function linearRegionOf({ array, level, xBytes, y, z }: ArrayRegion): LinearRegion {
  const { address, pitch, slicePitch } = (array as CpuArray).levels[level]!;
  return { address: address + z * slicePitch + y * pitch + xBytes, pitch, slicePitch };
}

function levelAt(address: number, size: Dim3, pitch: number): Level {
  return { address, size, pitch, slicePitch: pitch * size[1] };
}

function levelsOf(source: TextureSource): readonly Level[] {
  if (source.kind === "linear") return [levelAt(source.address, [source.width, 1, 1], 0)];
  if (source.kind === "pitched") return [levelAt(source.address, [source.width, source.height, 1], source.pitch)];
  const { levels } = source.array as CpuArray;
  return source.level === undefined ? levels : [levels[source.level]!];
}

/** The hardware keeps more bits of a normalized coordinate in a large texture. */
function coordinateBits(source: TextureSource, { size: [width, height, depth] }: Level, levelCount: number): number {
  const isStack = source.kind === "array" && (source.array.description.layered || source.array.description.cube);
  const extent = Math.max(width, height, isStack ? 0 : 4 * depth);
  if (extent <= 2 ** 13) return 21;
  return extent <= (levelCount > 1 ? 2 ** 14 : 2 ** 16) ? 22 : 23;
}

function writeHeader(memory: ArrayBuffer, source: TextureSource, sampler: Sampler, levelCount: number): void {
  const format = formatOf(source);
  const inSteps = (level: number): number => level * stepsPerLevel;
  const clamped = (level: number): number => Math.max(0, Math.min(level, levelCount - 1));
  const header: Record<(typeof headerFields)[number], number | number[]> = {
    kind: numberKinds.indexOf(format.scalar[0]!),
    channelBytes: scalarSize(format.scalar),
    channels: format.channels,
    normalizedRead: Number(sampler.normalizedRead),
    normalizedCoordinates: Number(sampler.normalizedCoordinates || levelCount > 1),
    linearFilter: Number(sampler.filter === "linear"),
    linearMipmapFilter: Number(sampler.mipmapFilter === "linear"),
    detailBias: Math.trunc(inSteps(Math.max(-32, Math.min(sampler.mipmapBias, 32)))),
    leastDetail: inSteps(clamped(sampler.minMipmapLevel)),
    mostDetail: inSteps(clamped(sampler.maxMipmapLevel)),
    addressModes: sampler.addressModes.map((mode) => addressModes.indexOf(mode)),
    border: sampler.borderColor.map((value) => borderChannel(format, sampler.normalizedRead, value)),
  };
  new Int32Array(memory).set(headerFields.flatMap((field) => header[field]));
}

/** The border is cut to a texel's precision as the hardware does it, and widened to 32 bits as the sampler would. */
function borderChannel({ scalar }: TexelFormat, normalizedRead: boolean, value: number): number {
  if (scalar === "f32") return floatBits(value);
  if (scalar === "f16") {
    const size = Math.trunc(Math.min(Math.abs(value), largestHalf) * 2 ** 24) / 2 ** 24;
    return floatBits(Number.isFinite(value) ? Math.sign(value) * size : value) & ~0x1fff;
  }
  const spare = 32 - 8 * scalarSize(scalar);
  const isSigned = scalar[0] === "i";
  if (!normalizedRead) return isSigned ? (floatBits(value) << spare) >> spare : (floatBits(value) << spare) >>> spare;
  const most = -1 >>> (spare + Number(isSigned));
  const steps = 16 * (most + 1);
  const size = Math.trunc(Math.min(Math.abs(Math.fround(value)), 1) * steps) / steps;
  return Math.ceil(size * most - 0.5) * (value >= 0 ? 1 : -Number(isSigned));
}

function floatBits(value: number): number {
  return new Int32Array(Float32Array.of(value).buffer)[0]!;
}
