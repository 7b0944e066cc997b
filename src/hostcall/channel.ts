// The host's side of the channel's memory: finds packets, in an order that respects each thread's, and answers them.
import { fence } from "./fence.js";
import {
  type ChannelLayout,
  header,
  headerWords,
  maxSlots,
  slotsPerBell,
  ticketStep,
  unwaitedBit,
} from "./protocol.js";
import { TaggedReplies } from "./tagged-replies.js";

const noSlots: readonly number[] = [];
const answersPerFence = 64;
/** How often a lone caller's slot is read between two scans of all slots. */
const loneCallerPolls = 32;

/** Tickets wrap, so they are compared by how far one is past another. */
function ticketsPast(ticket: number, other: number): number {
  return (ticket - other) | 0;
}

export class Channel {
  readonly layout: ChannelLayout;
  readonly words: Int32Array;
  readonly view: DataView;
  /** By slot, the last request that has been found. */
  readonly tickets: Int32Array;
  /** Takes the loads of `#prefetch`, which the engine would otherwise drop. */
  prefetched = 0;
  readonly #requests: Int32Array;
  /** A byte for each group of slots, and the same four at a time. */
  readonly #bells: Uint8Array;
  readonly #bellWords: Int32Array;
  /** Slots that have been found and not yet taken. */
  #found: number[] = [];
  /** Tickets without their flags: the highest found, and what that would be if no lower one were missing. */
  #highest = 0;
  #highestIfComplete = 0;
  /** The slot of the last round, if it had only one. */
  #loneSlot: number | undefined = undefined;
  /** Runs of slots whose acks are not yet stored: the first slot, the end, and what to take from each one's ticket. */
  readonly #answers = new Int32Array(3 * answersPerFence);
  #answerWords = 0;
  #answeredSlots = 0;
  readonly #taggedReplies: TaggedReplies;

  constructor(memory: ArrayBuffer, layout: ChannelLayout) {
    const { bells, requests, acks, headers } = layout.host;
    this.layout = layout;
    this.words = new Int32Array(memory).fill(0, 0, headers);
    this.view = new DataView(memory);
    this.tickets = new Int32Array(acks - requests);
    this.#requests = this.words.subarray(requests, acks);
    this.#bells = new Uint8Array(memory, 4 * bells, this.tickets.length / slotsPerBell);
    this.#bellWords = new Int32Array(memory, 4 * bells, Math.ceil(this.#bells.length / 4));
    this.#taggedReplies = new TaggedReplies(this.words, layout);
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
   * that came before it, so a slot is taken only once another scan has followed a ticket at least as high as its own,
   * or once every lower ticket has been found.
   */
  take(): readonly number[] {
    if (this.#found.length === 0 && !this.#findNextOfLoneCaller() && !this.scan()) return noSlots;
    const { tickets } = this;
    const taken = this.#found;
    let newest = tickets[taken[0]!]!;
    let flags = 0;
    for (let index = 0; index < taken.length; index++) {
      const ticket = tickets[taken[index]!]!;
      if (ticketsPast(ticket, newest) > 0) newest = ticket;
      flags |= ticket;
    }
    this.#found = [];
    this.#loneSlot = taken.length === 1 ? taken[0] : undefined;
    fence();
    this.#prefetch(taken[0]!);
    if (!this.#hasFoundAll && this.scan()) {
      for (const slot of this.#found.splice(0)) {
        const isOlder = ticketsPast(tickets[slot]!, newest) < 0;
        (isOlder ? taken : this.#found).push(slot);
        if (isOlder) flags |= tickets[slot]!;
      }
    }
    fence();
    // Nothing can follow a call that waits, so such calls need no order among themselves.
    if (taken.length > 1 && (flags & unwaitedBit) !== 0) this.#sortByTicket(taken, newest);
    return taken;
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

  /** Answers `count` slots from `first` on. The device sees this by the next `flush`. */
  acknowledge(first: number, count: number, endThreads: boolean): void {
    const end = first + count;
    const decrement = endThreads ? 1 : 0;
    let slot = first;
    // The slots of one call come from one kernel, so those that have tagged replies are the first.
    while (slot < end && this.#taggedReplies.add(slot, this.tickets[slot]! - decrement)) slot++;
    this.#answers[this.#answerWords++] = slot;
    this.#answers[this.#answerWords++] = end;
    this.#answers[this.#answerWords++] = decrement;
    this.#answeredSlots += count;
    if (this.#answeredSlots >= answersPerFence) this.flush();
  }

  flush(): void {
    if (this.#answeredSlots === 0) return;
    const { words, tickets } = this;
    const { acks } = this.layout.host;
    const answers = this.#answers;
    fence();
    this.#taggedReplies.sendAll();
    for (let at = 0; at < this.#answerWords; at += 3) {
      const end = answers[at + 1]!;
      const decrement = answers[at + 2]!;
      for (let slot = answers[at]!; slot < end; slot++) words[acks + slot] = tickets[slot]! - decrement;
    }
    this.#answerWords = this.#answeredSlots = 0;
  }

  /** Ends every thread that waits, now or later. */
  abort(): void {
    Atomics.store(this.words, this.layout.host.abortWord, 1);
  }

  /** Whether every ticket up to the highest has been found. */
  get #hasFoundAll(): boolean {
    return this.#highest === this.#highestIfComplete;
  }

  /** A warp that calls alone, again and again, is found without a scan, for as long as no other draws a ticket. */
  #findNextOfLoneCaller(): boolean {
    const slot = this.#loneSlot;
    if (slot === undefined || !this.#hasFoundAll) return false;
    for (let polls = 0; polls < loneCallerPolls; polls++) {
      if (Atomics.load(this.#requests, slot) === this.tickets[slot]) continue;
      this.#scanSlots(slot, slot + 1);
      if (!this.#hasFoundAll) this.scan();
      return true;
    }
    return false;
  }

  /** A short call's header and first row are in three cache lines, whose misses overlap if they are read together. */
  #prefetch(slot: number): void {
    const { words, layout } = this;
    const row = layout.host.shortPayloads + slot * layout.warpSize;
    this.prefetched = (words[this.headerAt(slot)]! | words[row]! | words[row + layout.warpSize - 1]!) & 1;
  }

  /** Numbers sort quickest in a typed array, so each slot goes in the low bits of its key. */
  #sortByTicket(slots: number[], base: number): void {
    const keys = new Float64Array(slots.length);
    for (let index = 0; index < keys.length; index++) {
      keys[index] = ticketsPast(this.tickets[slots[index]!]!, base) * maxSlots + slots[index]!;
    }
    keys.sort();
    for (let index = 0; index < keys.length; index++) slots[index] = keys[index]! & (maxSlots - 1);
  }

  #scanGroup(group: number): void {
    this.#scanSlots(group * slotsPerBell, (group + 1) * slotsPerBell);
  }

  #scanSlots(first: number, end: number): void {
    const { tickets } = this;
    const requests = this.#requests;
    const found = this.#found;
    const foundBefore = found.length;
    let highest = this.#highest;
    for (let slot = first; slot < end; slot++) {
      const ticket = requests[slot]!;
      if (ticket === tickets[slot]) continue;
      tickets[slot] = ticket;
      found.push(slot);
      if (ticketsPast(ticket, highest) > 0) highest = ticket & -ticketStep;
    }
    this.#highest = highest;
    this.#highestIfComplete = (this.#highestIfComplete + ticketStep * (found.length - foundBefore)) | 0;
  }
}
