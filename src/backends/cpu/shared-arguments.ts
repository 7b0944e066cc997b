// Copies a queue's launch arguments to where workers in another process can read them, until their launches end.
import { HipError } from "../../base/errors.js";
import { viewMemory } from "../../base/ffi.js";
import type { LaunchCommand } from "../commands.js";
import type { SharedMemory } from "../process-contract.js";

const chunkWords = 4096;
/** Arguments are aligned to 16 bytes. */
const wordsPerStep = 4;

interface Chunk {
  readonly address: number;
  readonly words: Int32Array;
  used: number;
  /** Of the last launch whose arguments are here. */
  ticket: number;
}

export class SharedArguments {
  readonly #memory: SharedMemory;
  /** In the order in which they were filled. The last is being filled. */
  readonly #chunks: Chunk[] = [];

  constructor(memory: SharedMemory) {
    this.#memory = memory;
  }

  /** Returns the address of the copy. It is kept until `completed` has reached `ticket` in a later call. */
  copy({ kernel, args, argsOffset }: LaunchCommand, ticket: number, completed: number): number {
    const count = Math.ceil(kernel.signature.argumentBytes / (4 * wordsPerStep)) * wordsPerStep;
    let chunk = this.#chunks.at(-1);
    if (chunk === undefined || chunk.used + count > chunk.words.length) chunk = this.#nextChunk(count, completed);
    const { words, used } = chunk;
    for (let word = 0; word < count; word++) words[used + word] = args.words[argsOffset / 4 + word] ?? 0;
    chunk.used += count;
    chunk.ticket = ticket;
    return chunk.address + 4 * used;
  }

  dispose(): void {
    for (const { address } of this.#chunks.splice(0)) this.#memory.free(address);
  }

  #nextChunk(count: number, completed: number): Chunk {
    const [oldest] = this.#chunks;
    const finished = oldest !== undefined && oldest.ticket <= completed ? this.#chunks.shift() : undefined;
    const fits = finished !== undefined && finished.words.length >= count;
    if (finished !== undefined && !fits) this.#memory.free(finished.address);
    const chunk = fits ? finished : this.#allocate(Math.max(count, chunkWords));
    chunk.used = 0;
    this.#chunks.push(chunk);
    return chunk;
  }

  #allocate(count: number): Chunk {
    const address = this.#memory.allocate(4 * count);
    if (address === 0)
      throw new HipError("hipErrorOutOfMemory", "memory", "No memory is left for a launch's arguments");
    return { address, words: new Int32Array(viewMemory(address, 4 * count)), used: 0, ticket: 0 };
  }
}
