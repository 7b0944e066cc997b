// Room for launches' packed arguments. A chunk is written once and then left to the garbage collector, so a command
// that points into one has a copy of its arguments for as long as it lives.
import type { ArgumentChunk } from "../../backends/commands.js";
import { addressOf } from "../../base/ffi.js";

const chunkBytes = 64 * 1024;
const alignment = 16;

export class ArgumentArena {
  /** The chunk to which the last offset belongs. */
  chunk!: ArgumentChunk;
  private used = chunkBytes;

  /** Returns the offset of that many zero bytes in `chunk`. */
  reserve(bytes: number): number {
    const rounded = ((bytes || 1) + alignment - 1) & -alignment;
    if (this.used + rounded > chunkBytes) {
      const words = new Int32Array(Math.max(chunkBytes, rounded) / 4);
      this.chunk = { words, view: new DataView(words.buffer), address: addressOf(words) };
      this.used = 0;
    }
    this.used += rounded;
    return this.used - rounded;
  }
}
