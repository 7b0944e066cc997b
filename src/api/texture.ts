// Textures, which kernels sample, and surfaces, which they read and write.
import { formatOf, isFloatFormat } from "../backends/texels.js";
import type { AddressMode, FilterMode, Sampler, TextureSource } from "../backends/texture-contract.js";
import { invalidValue, mismatch } from "../base/errors.js";
import { checkChoice, checkFlag, checkOptions } from "../base/options.js";
import type { Context } from "../runtime/context.js";
import { createSurface, createTexture, type TexelObject } from "../runtime/memory/textures.js";
import type { Access } from "../runtime/queue/resource.js";
import { Bindable, type Binding } from "./bindable.js";
import { DeviceBuffer } from "./buffer.js";
import { Lease } from "./lease.js";
import { PitchedBuffer } from "./pitched.js";
import { checkSameDevice } from "./stream.js";
import { checkTexelFormat, type TexelType, TextureArray } from "./texture-array.js";

export interface TextureOptions {
  /** For a buffer or pitched memory: how many elements make a texel. The default is 1. */
  readonly channels?: 1 | 2 | 4;
  /** What lies past the edges, for every axis or for each. "wrap" and "mirror" need normalized coordinates. */
  readonly addressMode?: AddressMode | readonly AddressMode[];
  readonly filter?: FilterMode;
  /** Coordinates run from 0 to 1, and not to the size in texels. Mipmaps are always sampled in this way. */
  readonly normalizedCoordinates?: boolean;
  /** Integers of 8 and 16 bits are read as floats in [0, 1] or [-1, 1]. */
  readonly normalizedRead?: boolean;
  /** What the address mode "border" reads, by channel. Missing channels are 0. */
  readonly borderColor?: readonly number[];
  readonly mipmapFilter?: FilterMode;
  /** Added to the level of detail, before it is clamped to the next two. */
  readonly mipmapBias?: number;
  readonly minMipmapLevel?: number;
  readonly maxMipmapLevel?: number;
}

/** What a texture can be made over. */
export type TextureMemory = TextureArray | PitchedBuffer<TexelType> | DeviceBuffer<TexelType>;

/** Keeps its texels alive, also after their own disposal. */
abstract class TexelHandle extends Bindable {
  readonly #binding: Binding & { kind: "texture" | "surface" };
  readonly #lease: Lease;

  /** @internal */
  constructor(kind: "texture" | "surface", { handle, accesses, resource }: TexelObject) {
    super();
    this.#binding = { kind, handle, accesses };
    this.#lease = Lease.on(resource, `The ${kind}`);
  }

  /** The value that a kernel sees. A launch that finds it in device memory names this in `reads` or `writes`. */
  get handle(): bigint {
    return this.binding().handle;
  }

  dispose(): void {
    this.#lease.end();
  }

  /** @internal */
  binding(): Binding & { kind: "texture" | "surface" } {
    this.#lease.check();
    return this.#binding;
  }
}

/** The argument for a `hipTextureObject_t` or `cudaTextureObject_t`. */
export class DeviceTexture extends TexelHandle {}

/** The argument for a `hipSurfaceObject_t` or `cudaSurfaceObject_t`. */
export class DeviceSurface extends TexelHandle {}

const fetchOptions = ["channels", "normalizedRead"];
const samplingOptions = ["addressMode", "filter", "normalizedCoordinates", "borderColor"];
const mipmapOptions = ["mipmapFilter", "mipmapBias", "minMipmapLevel", "maxMipmapLevel"];
const filters = ["point", "linear"] as const;

/** @internal */
export function newTexture(
  subject: string,
  context: Context,
  memory: unknown,
  options?: TextureOptions,
): DeviceTexture {
  // A buffer's texels are only ever fetched by index.
  const known = memory instanceof DeviceBuffer ? fetchOptions : [...fetchOptions, ...samplingOptions, ...mipmapOptions];
  checkOptions(subject, options, known);
  const { source, texels } = sourceOf(subject, memory, options?.channels);
  checkSameDevice(subject, "a buffer or array", texels.resource.context, context);
  const sampler = samplerOf(subject, source, options ?? {});
  return new DeviceTexture("texture", createTexture(subject, source, texels, sampler));
}

/** @internal */
export function newSurface(subject: string, context: Context, memory: unknown): DeviceSurface {
  if (!(memory instanceof TextureArray)) throw invalidValue(subject, "a TextureArray", memory);
  const { array, level = 0 } = memory.asSource(subject);
  checkSameDevice(subject, "an array", memory.context, context);
  return new DeviceSurface("surface", createSurface(array, level));
}

function sourceOf(subject: string, memory: unknown, channels: unknown): { source: TextureSource; texels: Access } {
  if (memory instanceof TextureArray) {
    checkChoice(`${subject}, channels`, channels ?? memory.channels, [memory.channels]);
    const { array, level } = memory.asSource(subject);
    return { source: { kind: "array", array: array.backend, level }, texels: array.access("read", level) };
  }
  if (!(memory instanceof DeviceBuffer || memory instanceof PitchedBuffer)) {
    throw invalidValue(subject, "a TextureArray, a PitchedBuffer or a DeviceBuffer", memory);
  }
  const format = checkTexelFormat(subject, memory.type, channels);
  const { address, read: texels } = memory.binding();
  const elements = memory instanceof DeviceBuffer ? memory.length : memory.size[0];
  const width = elements / format.channels;
  if (!Number.isInteger(width))
    throw mismatch(subject, `whole texels of ${format.channels} elements`, `${elements} elements`);
  if (memory instanceof DeviceBuffer) return { source: { kind: "linear", format, address, width }, texels };
  if (memory.size[2] !== 1) throw mismatch(subject, "pitched memory of two dimensions", `the size [${memory.size}]`);
  return { source: { kind: "pitched", format, address, width, height: memory.size[1], pitch: memory.pitch }, texels };
}

function samplerOf(subject: string, source: TextureSource, options: TextureOptions): Sampler {
  const levels = source.kind === "array" && source.level === undefined ? source.array.description.levels : 1;
  const flag = (key: keyof TextureOptions, fallback: boolean): boolean =>
    checkFlag(`${subject}, ${key}`, options[key], fallback);
  const number = (key: keyof TextureOptions, fallback: number): number =>
    checkNumber(`${subject}, ${key}`, options[key] ?? fallback);

  const normalizedCoordinates = flag("normalizedCoordinates", levels > 1);
  if (levels > 1) checkChoice(`${subject}, normalizedCoordinates with mipmaps`, normalizedCoordinates, [true]);
  const normalizedRead = flag("normalizedRead", false);
  const format = formatOf(source);
  return {
    addressModes: checkAddressModes(subject, options.addressMode ?? "clamp", normalizedCoordinates),
    filter: checkChoice(`${subject}, filter`, options.filter ?? "point", filters),
    normalizedCoordinates,
    normalizedRead,
    borderColor: checkBorderColor(
      `${subject}, borderColor`,
      options.borderColor ?? [],
      normalizedRead || isFloatFormat(format),
    ),
    mipmapFilter: checkChoice(`${subject}, mipmapFilter`, options.mipmapFilter ?? "point", filters),
    mipmapBias: number("mipmapBias", 0),
    minMipmapLevel: number("minMipmapLevel", 0),
    maxMipmapLevel: number("maxMipmapLevel", levels - 1),
  };
}

function checkNumber(subject: string, value: unknown): number {
  if (Number.isFinite(value)) return value as number;
  throw invalidValue(subject, "a finite number", value);
}

function checkAddressModes(subject: string, given: unknown, normalized: boolean): Sampler["addressModes"] {
  const modes: unknown[] = Array.isArray(given) ? given : [given, given, given];
  if (modes.length < 1 || modes.length > 3) throw invalidValue(`${subject}, addressMode`, "one to three modes", given);
  const label = `${subject}, addressMode${normalized ? "" : " without normalizedCoordinates"}`;
  const choices: AddressMode[] = normalized ? ["clamp", "border", "wrap", "mirror"] : ["clamp", "border"];
  const [x, y = "clamp", z = "clamp"] = modes.map((mode) => checkChoice(label, mode, choices));
  return [x!, y, z];
}

function checkBorderColor(subject: string, given: unknown, readsFloats: boolean): Sampler["borderColor"] {
  if (!Array.isArray(given) || given.length > 4) throw invalidValue(subject, "up to four numbers", given);
  const at = (channel: number): number => checkNumber(subject, given[channel] ?? 0);
  // The hardware would take a float's bits as the integer.
  if (!readsFloats && given.some(Boolean)) throw mismatch(subject, "zeros where integers are read", `[${given}]`);
  return [at(0), at(1), at(2), at(3)];
}
