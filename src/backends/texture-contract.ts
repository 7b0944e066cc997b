// The part of the back-end contract that covers texture arrays, textures and surfaces.

export interface TexelFormat {
  readonly scalar: "i8" | "u8" | "i16" | "u16" | "i32" | "u32" | "f16" | "f32";
  readonly channels: 1 | 2 | 4;
}

/** As in HIP, a dimension that the array lacks is 0. Layers and cube faces (six to a layer) count as depth. */
export interface ArrayDescription {
  readonly format: TexelFormat;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly layered: boolean;
  readonly cube: boolean;
  /** Mipmap levels; 1 for a plain array. */
  readonly levels: number;
}

export interface BackendArray {
  readonly description: ArrayDescription;
  /** May block. */
  dispose(): void;
}

export type TextureSource =
  /** With a `level`, that level alone, as a plain array. */
  | { readonly kind: "array"; readonly array: BackendArray; readonly level: number | undefined }
  | { readonly kind: "linear"; readonly format: TexelFormat; readonly address: number; readonly width: number }
  | {
      readonly kind: "pitched";
      readonly format: TexelFormat;
      readonly address: number;
      readonly width: number;
      readonly height: number;
      readonly pitch: number;
    };

export type AddressMode = "wrap" | "clamp" | "mirror" | "border";
export type FilterMode = "point" | "linear";

export interface Sampler {
  readonly addressModes: readonly [AddressMode, AddressMode, AddressMode];
  readonly filter: FilterMode;
  readonly normalizedCoordinates: boolean;
  /** Integers of 8 and 16 bits are read as floats in [0, 1] or [-1, 1]. */
  readonly normalizedRead: boolean;
  readonly borderColor: readonly [number, number, number, number];
  readonly mipmapFilter: FilterMode;
  readonly mipmapBias: number;
  readonly minMipmapLevel: number;
  readonly maxMipmapLevel: number;
}

/** A texture or surface object. */
export interface BackendHandle {
  /** What a kernel is passed. */
  readonly value: bigint;
  /** May block. */
  dispose(): void;
}

export interface BackendTextures {
  /** Undefined when there is no memory left. Every array can back a surface. */
  createArray(description: ArrayDescription): BackendArray | undefined;
  createTexture(source: TextureSource, sampler: Sampler): BackendHandle;
  createSurface(array: BackendArray, level: number): BackendHandle;
}
