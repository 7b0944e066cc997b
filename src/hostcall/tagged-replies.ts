// Replies that show by themselves that they have arrived, which saves a GPU one of its three trips across the bus.
//
// A warp usually polls `ack`, and only then reads its reply. A warp that asks for a tagged reply polls the reply itself.
// Each of its words lies beside a tag, and a lane reads the pair as one 64-bit word. The tag is what `ack` would have
// held, and is stored last. The pairs lie in the slot's long payload, which a short call does not otherwise use.
import { fence } from "./fence.js";
import {
  type ChannelLayout,
  countLanes,
  header,
  headerWords,
  shortRows,
  taggedRowsOf,
  taggedSlots,
} from "./protocol.js";

export class TaggedReplies {
  readonly #words: Int32Array;
  readonly #layout: ChannelLayout;
  /** For each reply that is still to be sent: its slot, its number of rows, and its tag. */
  readonly #unsent: Int32Array;
  #unsentWords = 0;

  constructor(words: Int32Array, layout: ChannelLayout) {
    this.#words = words;
    this.#layout = layout;
    this.#unsent = new Int32Array(3 * taggedSlots);
  }

  /** Notes that the slot's short payload holds its reply. Returns false if the warp polls `ack` instead. */
  add(slot: number, tag: number): boolean {
    const rows = slot < taggedSlots ? taggedRowsOf(this.#words[this.#headerAt(slot) + header.kind]!) : 0;
    if (rows === 0) return false;
    this.#unsent[this.#unsentWords++] = slot;
    this.#unsent[this.#unsentWords++] = Math.min(rows, shortRows);
    this.#unsent[this.#unsentWords++] = tag;
    return true;
  }

  sendAll(): void {
    const unsent = this.#unsent;
    for (let at = 0; at < this.#unsentWords; at += 3) this.#send(unsent[at]!, unsent[at + 1]!, unsent[at + 2]!);
    this.#unsentWords = 0;
  }

  #send(slot: number, rows: number, tag: number): void {
    const words = this.#words;
    const { host, slots, warpSize, payloadWords } = this.#layout;
    const lanes = countLanes(words, this.#headerAt(slot));
    const start = host.payloads + slot * payloadWords;
    let end = start;
    for (let row = 0; row < rows; row++) {
      const from = host.shortPayloads + (row * slots + slot) * warpSize;
      for (let lane = 0; lane < lanes; lane++, end += 2) words[end] = words[from + lane]!;
    }
    fence();
    for (let pair = start; pair < end; pair += 2) words[pair + 1] = tag;
  }

  #headerAt(slot: number): number {
    return this.#layout.host.headers + slot * headerWords;
  }
}
