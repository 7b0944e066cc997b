// What kernels print, on its way to the program's own C `stdout`.
import { Writable } from "node:stream";

const mostHeldBytes = 2 ** 20;
const longestHoldMs = 1000;

/**
 * CUDA holds a kernel's output until the host next waits for the device, so what the host prints just after a launch
 * always comes first. This does the same, but lets go when there is much, or when a kernel goes on for long.
 */
export class DeviceOutput extends Writable {
  readonly #deliver: (text: Uint8Array) => void;
  #held: Buffer[] = [];
  #heldBytes = 0;
  #timer: NodeJS.Timeout | undefined;

  /** `deliver` blocks while the reader is slow, which holds the kernels back in turn. */
  constructor(deliver: (text: Uint8Array) => void) {
    super();
    this.#deliver = deliver;
  }

  override _write(chunk: Buffer, _encoding: BufferEncoding, done: () => void): void {
    this.#held.push(Buffer.from(chunk));
    this.#heldBytes += chunk.length;
    this.#timer ??= setTimeout(() => this.release(), longestHoldMs);
    if (this.#heldBytes >= mostHeldBytes) this.release();
    done();
  }

  release(): void {
    if (this.#held.length === 0) return;
    const text = Buffer.concat(this.#held);
    clearTimeout(this.#timer);
    [this.#held, this.#heldBytes, this.#timer] = [[], 0, undefined];
    this.#deliver(text);
  }
}
