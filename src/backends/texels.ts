// Facts about texel formats and mipmap levels.
import { scalarSize } from "../base/elements.js";
import type { Dim3 } from "../base/numbers.js";
import type { ArrayDescription, TexelFormat, TextureSource } from "./texture-contract.js";

export function texelBytes({ scalar, channels }: TexelFormat): number {
  return scalarSize(scalar) * channels;
}

export function isFloatFormat({ scalar }: TexelFormat): boolean {
  return scalar === "f16" || scalar === "f32";
}

export function formatOf(source: TextureSource): TexelFormat {
  return source.kind === "array" ? source.array.description.format : source.format;
}

/** In texels, and at least 1 each way. Layers and cube faces are not halved. */
export function levelSize({ width, height, depth, layered, cube }: ArrayDescription, level: number): Dim3 {
  const halved = (size: number): number => Math.max(size >> level, 1);
  return [halved(width), halved(height), layered || cube ? depth : halved(depth)];
}
