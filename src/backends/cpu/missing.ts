// What the CPU device does not have yet. Each part refuses by name.
import { unsupported } from "../../base/errors.js";
import type { ArrayRegion, LinearRegion } from "../commands.js";
import type { BackendTextures } from "../texture-contract.js";

function refuse(what: string): () => never {
  return () => {
    throw unsupported(`The CPU device has no ${what}`);
  };
}

export function cpuTextures(_memory: unknown): BackendTextures {
  return { createArray: refuse("textures"), createTexture: refuse("textures"), createSurface: refuse("surfaces") };
}

export const linearRegionOf: (region: ArrayRegion) => LinearRegion = refuse("textures");
