// The hostcall channel's protocol, which include/hipts/hostcall/channel.h follows on the device's side.
//
// A slot carries one packet for the lanes of one warp. Its two phase words lie in host memory and have one writer each:
// the device writes `request`, and the host `ack`. Who holds the slot is an occupancy word in device memory, so no
// read-modify-write ever crosses the bus.
//
//   1. The first active lane claims a slot that is free, or whose last packet has been acknowledged.
//   2. The lanes write the payload. It is a table with a column for each lane, so that their accesses coalesce.
//   3. The leader stores a fresh ticket in `request`, and rings the bell of the slot's group.
//   4. The host writes any reply over the payload, and stores the ticket in `ack`: less 1 if the threads are to end.
//   5. The lanes read the reply and free the slot. A call that does not wait leaves its ticket in the occupancy word.
//
// A message that is longer than a payload keeps its slot and goes packet by packet, and so does its reply.
// Calls of a few words share one table instead, with a warp's width for each slot, so that neighbours read as one call.
// In the first few slots, such a call may ask for its reply in a form that needs no `ack`: see tagged-replies.ts.
import { roundUp } from "../base/numbers.js";

/** The variables that the runtime fills in. Their names hold the version of this protocol. */
export const channelVariable = "__hipts_channel_v1<0>";
export const heapVariable = "__hipts_heap_v1<0>";
/** Nothing is stored in this one. A kernel that can reach it may launch others. */
export const parentVariable = "__hipts_parent_v1<0>";

/** How many launches of one module can be told apart. */
export const tagCount = 128;
export const slotsPerBell = 64;
/** Polling a whole reply takes more of the bus than polling `ack` does, so only this many slots may. */
export const taggedSlots = 8;
export const maxSlots = 2 ** 16;
/** For the strings and spans of one thread's call, and for a string or span that it gets back. */
export const maxMessageBytes = 2 ** 20;
/** In place of a string's length, for a null pointer. */
export const nullLength = -1;

export const headerWords = 8;
export const shortRows = 4;
export const header = { service: 0, caller: 1, kind: 2, firstThread: 3, lanes: 4, blockX: 6, blockYZ: 7 } as const;
export const packetKinds = { last: 0, more: 1, nextReply: 2, short: 3, oversize: 4 } as const;
export const builtInServices = { print: 0, assert: 1, deviceRuntime: 2 } as const;
/** Set in the ticket of a call whose threads have gone on. */
export const unwaitedBit = 2;
/** Tickets are drawn in steps of this, from this on, which leaves their low bits for flags. */
export const ticketStep = 4;

/**
 * The pointers at the start of `channelVariable`, in order.
 * The number of slots and the first caller follow them. In a module that has room for them, so do `taggedSlots` and a 1
 * that lets the device format lines of printf.
 */
export const channelPointers = [
  ...(["abortWord", "requests", "acks", "headers", "shortPayloads", "payloads", "stops", "bells"] as const),
  ...(["counters", "occupancy"] as const),
] as const;

/** Where the parts of a channel are, in words. What the two sides write lies on different cache lines. */
export interface ChannelLayout {
  readonly slots: number;
  readonly warpSize: number;
  readonly payloadWords: number;
  readonly host: Readonly<
    Record<"abortWord" | "bells" | "requests" | "acks" | "headers" | "shortPayloads" | "payloads" | "end", number>
  >;
  readonly device: Readonly<Record<"counters" | "occupancy" | "end", number>>;
}

export function channelLayout(slots: number, warpSize: number): ChannelLayout {
  const lineWords = 32;
  const payloadWords = 32 * warpSize;
  const requests = lineWords + roundUp(slots / slotsPerBell / 4, lineWords);
  const acks = requests + roundUp(slots, slotsPerBell);
  const headers = acks + roundUp(slots, lineWords);
  const shortPayloads = headers + roundUp(slots * headerWords, lineWords);
  const payloads = shortPayloads + shortRows * slots * warpSize;
  return {
    slots,
    warpSize,
    payloadWords,
    host: {
      abortWord: 0,
      bells: lineWords,
      requests,
      acks,
      headers,
      shortPayloads,
      payloads,
      end: payloads + slots * payloadWords,
    },
    device: { counters: 0, occupancy: 2 * lineWords, end: 2 * lineWords + slots },
  };
}

/** The occupancy word of a slot that threads of this caller hold. */
export function heldBy(caller: number): number {
  return 2 * caller + 2;
}

/** The number that a declared hostcall has on both sides: FNV-1a of its name, with the top bit set. */
export function serviceOf(name: string): number {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(name)) hash = Math.imul(hash ^ byte, 0x01000193);
  return hash | (1 << 31);
}

/** A header's `kind` has one of `packetKinds` in its low byte. */
export function packetKindOf(kind: number): number {
  return kind & 0xff;
}

/** Above that byte is the number of rows of a tagged reply, or 0 for any other reply. */
export function taggedRowsOf(kind: number): number {
  return kind >>> 8;
}

/** How many lanes sent the packet whose header is at `headerAt`. */
export function countLanes(words: Int32Array, headerAt: number): number {
  return countBits(words[headerAt + header.lanes]!) + countBits(words[headerAt + header.lanes + 1]!);
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function wordsFor(bytes: number): number {
  return Math.ceil(bytes / 4);
}
