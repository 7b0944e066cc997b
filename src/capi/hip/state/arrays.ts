// Handles for texture arrays and their mipmap levels.

import { levelSize, texelBytes } from "../../../backends/texels.js";
import type { ArrayDescription } from "../../../backends/texture-contract.js";
import { type Dim3, volume } from "../../../base/numbers.js";
import { ArrayAllocation } from "../../../runtime/memory/textures.js";
import type { Device } from "./device.js";
import { Handled } from "./handles.js";

/** One level: a `hipArray_t`. */
export class TexelArray extends Handled {
  /** In texels, and at least 1 along each axis. */
  readonly size: Dim3;
  readonly texelBytes: number;

  constructor(
    readonly owner: MipmappedArray,
    readonly level: number,
  ) {
    super();
    this.size = levelSize(owner.allocation.description, level);
    this.texelBytes = texelBytes(owner.allocation.description.format);
  }
}

/** The memory of an array. A plain one has a single level, which stands for it. */
export class MipmappedArray extends Handled {
  readonly allocation: ArrayAllocation;
  readonly levels: readonly TexelArray[];
  readonly #bytes: number;

  constructor(
    readonly device: Device,
    description: ArrayDescription,
    readonly flags: number,
    readonly isPlain: boolean,
  ) {
    const allocation = new ArrayAllocation("An array", device.context, description);
    super();
    this.allocation = allocation;
    this.levels = Array.from({ length: description.levels }, (_, level) => new TexelArray(this, level));
    this.#bytes = this.levels.reduce((sum, { size, texelBytes }) => sum + volume(size) * texelBytes, 0);
    device.otherBytes += this.#bytes;
    device.contextResources.add(this);
  }

  destroy(): void {
    if (!this.device.contextResources.delete(this)) return;
    for (const level of this.levels) level.close();
    this.close();
    this.device.otherBytes -= this.#bytes;
    this.allocation.resource.release();
  }
}
