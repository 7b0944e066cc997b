// The host's side of the channel's memory: finds packets, in an order that respects each thread's, and answers them.
import { type ChannelLayout, header, headerWords, slotsPerBell, unwaitedBit } from "./protocol.js";

const noSlots: readonly number[] = [];
const answersPerFence = 64;
const fenceWord = new Int32Array(new SharedArrayBuffer(4));

/** No access passes this pair in either direction. One for many slots costs far less than an atomic access to each. */
function fence(): void {
  Atomics.store(fenceWord, 0, 0);
  Atomics.load(fenceWord, 0);
}

export class Channel {
  readonly layout: ChannelLayout;
  readonly words: Int32Array;
  readonly view: DataView;
  /** By slot, the last request that has been found. */
  readonly tickets: Int32Array;
  readonly #requests: Int32Array;
  /** A byte for each group of slots, and the same four at a time. */
  readonly #bells: Uint8Array;
  readonly #bellWords: Int32Array;
  /** Slots that have been found and not yet taken. */
  #found: number[] = [];
  /** Pairs of a slot and its ack, not yet stored. */
  readonly #answers = new Int32Array(2 * answersPerFence);
  #answerWords = 0;

  constructor(memory: ArrayBuffer, layout: ChannelLayout) {
    const { bells, requests, acks, headers } = layout.host;
    this.layout = layout;
    this.words = new Int32Array(memory).fill(0, 0, headers);
    this.view = new DataView(memory);
    this.tickets = new Int32Array(acks - requests);
    this.#requests = this.words.subarray(requests, acks);
    this.#bells = new Uint8Array(memory, 4 * bells, this.tickets.length / slotsPerBell);
    this.#bellWords = new Int32Array(memory, 4 * bells, Math.ceil(this.#bells.length / 4));
  }

  /** Finds every packet that was sent before this call. Returns whether any is waiting to be taken. */
  scan(): boolean {
    const bellWords = this.#bellWords;
    // The first group has no bell, which saves a lone warp a fence.
    this.#scanGroup(0);
    for (let word = 0; word < bellWords.length; word++) {
      if (bellWords[word] === 0) continue;
      for (let group = 4 * word; group < 4 * word + 4; group++) {
        if (this.#bells[group] && Atomics.exchange(this.#bells, group, 0)) this.#scanGroup(group);
      }
    }
    return this.#found.length > 0;
  }

  /**
   * The slots to serve next, which include all that were found before this call. A scan can find a call and miss one
   * that came before it, so a slot is taken only once another scan has followed a ticket at least as high as its own.
   */
  take(): readonly number[] {
    if (this.#found.length === 0 && !this.scan()) return noSlots;
    const { tickets } = this;
    const taken = this.#found;
    const base = tickets[taken[0]!]!;
    const age = (slot: number): number => (tickets[slot]! - base) | 0;
    this.#found = [];
    fence();
    if (this.scan()) {
      const newest = taken.reduce((highest, slot) => Math.max(highest, age(slot)), 0);
      for (const slot of this.#found.splice(0)) (age(slot) <= newest ? taken : this.#found).push(slot);
    }
    fence();
    // Nothing can follow a call that waits, so such calls need no order among themselves.
    const needsOrder = taken.length > 1 && taken.some((slot) => (tickets[slot]! & unwaitedBit) !== 0);
    return needsOrder ? taken.sort((a, b) => age(a) - age(b)) : taken;
  }

  /** Where the slot's header is in `words`. */
  headerAt(slot: number): number {
    return this.layout.host.headers + slot * headerWords;
  }

  /** How many of `slots`, from `from` and before `to`, are neighbours that make one call, with all but the last full. */
  runLength(slots: readonly number[], from: number, to: number): number {
    const { words, tickets } = this;
    const first = slots[from]!;
    const start = this.headerAt(first);
    const highLanes = this.layout.warpSize === 64 ? -1 : 0;
    let length = 1;
    for (let at = start; from + length < to && slots[from + length] === first + length; length++) {
      if (words[at + header.lanes] !== -1 || words[at + header.lanes + 1] !== highLanes) break;
      at += headerWords;
      const differences =
        (words[at + header.service]! ^ words[start + header.service]!) |
        (words[at + header.caller]! ^ words[start + header.caller]!) |
        ((tickets[first + length]! ^ tickets[first]!) & unwaitedBit);
      if (differences !== 0) break;
    }
    return length;
  }

  /** The device sees this by the next `flush`. */
  acknowledge(slot: number, endThreads: boolean): void {
    this.#answers[this.#answerWords++] = slot;
    this.#answers[this.#answerWords++] = this.tickets[slot]! - (endThreads ? 1 : 0);
    if (this.#answerWords === this.#answers.length) this.flush();
  }

  flush(): void {
    const { words } = this;
    const { acks } = this.layout.host;
    const answers = this.#answers;
    fence();
    for (let at = 0; at < this.#answerWords; at += 2) words[acks + answers[at]!] = answers[at + 1]!;
    this.#answerWords = 0;
  }

  /** Ends every thread that waits, now or later. */
  abort(): void {
    Atomics.store(this.words, this.layout.host.abortWord, 1);
  }

  #scanGroup(group: number): void {
    const requests = this.#requests;
    const { tickets } = this;
    for (let slot = group * slotsPerBell, end = slot + slotsPerBell; slot < end; slot++) {
      const ticket = requests[slot]!;
      if (ticket === tickets[slot]) continue;
      tickets[slot] = ticket;
      this.#found.push(slot);
    }
  }
}
