// A call by one warp, or by several neighbours: who made it, and its message, a table with a column for each lane.
import { HipError } from "../base/errors.js";
import { copyWords } from "../base/memory.js";
import type { Dim3 } from "../base/numbers.js";
import type { Channel } from "./channel.js";
import type { CallingLaunch } from "./launch.js";
import {
  countLanes,
  header,
  headerWords,
  packetKindOf,
  packetKinds,
  shortRows,
  unwaitedBit,
  wordsFor,
} from "./protocol.js";

/** Word `row` of a lane is at `base + row * stride + lane`. */
export interface Table {
  readonly words: Int32Array;
  readonly view: DataView;
  readonly base: number;
  readonly stride: number;
  readonly lanes: number;
  readonly rows: number;
}

export function tableOf(words: Int32Array, lanes: number): Table {
  return { words, view: new DataView(words.buffer), base: 0, stride: lanes, lanes, rows: words.length / lanes };
}

/** Serves the calls that have one number. Each call is answered, at once or later, through its launch. */
export interface Service {
  readonly name: string;
  /** Whether neighbouring warps may be answered only together. */
  readonly joinsWarps?: boolean;
  serve(call: Call): void;
}

export class Call {
  readonly launch: CallingLaunch;
  /** The first of `slots`. */
  readonly slot: number;
  readonly slots: number;
  readonly waits: boolean;
  readonly service: number;
  readonly kind: number;
  /** The slots' own memory, which is the host's until the call is answered. */
  readonly payload: Table;
  /** The payload, or all the packets of a long message. */
  message: Table;
  isPending = true;
  readonly #warpSize: number;
  /** A copy, since a handler may ask who called after it has answered. */
  readonly #headers: Int32Array;
  readonly #headersAt: number;

  constructor(launch: CallingLaunch, channel: Channel, slot: number, slots: number) {
    const { words, view, layout } = channel;
    const { host, payloadWords, warpSize } = layout;
    const at = channel.headerAt(slot);
    this.launch = launch;
    this.slot = slot;
    this.slots = slots;
    this.waits = (channel.tickets[slot]! & unwaitedBit) === 0;
    this.service = words[at + header.service]!;
    this.kind = packetKindOf(words[at + header.kind]!);
    this.#warpSize = warpSize;
    this.#headersAt = keepHeaders(words, at, slots * headerWords);
    this.#headers = keptHeaders;
    const lanes = (slots - 1) * warpSize + countLanes(words, at + (slots - 1) * headerWords);
    const isShort = this.kind === packetKinds.short;
    const base = isShort ? host.shortPayloads + slot * warpSize : host.payloads + slot * payloadWords;
    const stride = isShort ? layout.slots * warpSize : lanes;
    this.payload = { words, view, base, stride, lanes, rows: isShort ? shortRows : (payloadWords / lanes) | 0 };
    this.message = this.payload;
  }

  blockOf(column: number): Dim3 {
    const yz = this.#field(column, header.blockYZ);
    return [this.#field(column, header.blockX), yz & 0xffff, yz >>> 16];
  }

  threadOf(column: number): Dim3 {
    let lane = -1;
    for (let seen = 0; seen <= column % this.#warpSize; ) {
      lane++;
      seen += (this.#field(column, header.lanes + (lane >> 5)) >>> lane) & 1;
    }
    const rank = this.#field(column, header.firstThread) + lane;
    const [width, height] = this.launch.blockSize;
    return [rank % width, Math.floor(rank / width) % height, Math.floor(rank / (width * height))];
  }

  #field(column: number, field: number): number {
    return this.#headers[this.#headersAt + Math.floor(column / this.#warpSize) * headerWords + field]!;
  }
}

/** Calls share these arrays, each written once, as making one costs more than a quick call. */
let keptHeaders = new Int32Array(0);
let keptWords = 0;

/** Returns where the copy is in `keptHeaders`. */
function keepHeaders(words: Int32Array, at: number, count: number): number {
  if (keptWords + count > keptHeaders.length) {
    keptHeaders = new Int32Array(Math.max(count, 16_384));
    keptWords = 0;
  }
  copyWords(words, at, keptHeaders, keptWords, count);
  keptWords += count;
  return keptWords - count;
}

/** Copies `bytes` bytes of a lane's column, from `row` on, to the start of `into`. */
export function gather(table: Table, lane: number, row: number, bytes: number, into: Int32Array): void {
  const { words, stride } = table;
  const count = wordsFor(bytes);
  const from = table.base + row * stride + lane;
  if (stride === 1 && count > 16) into.set(words.subarray(from, from + count));
  else for (let word = 0; word < count; word++) into[word] = words[from + word * stride]!;
}

export function scatter(table: Table, lane: number, row: number, from: Int32Array): void {
  const { words, stride } = table;
  const to = table.base + row * stride + lane;
  if (stride === 1 && from.length > 16) words.set(from, to);
  else for (let word = 0; word < from.length; word++) words[to + word * stride] = from[word]!;
}

/** A lane's string or span, in memory of its own. */
export function readPiece(table: Table, lane: number, row: number, bytes: number): Int32Array {
  checkRows(table, row, bytes);
  const piece = new Int32Array(new ArrayBuffer(4 * wordsFor(bytes)));
  gather(table, lane, row, bytes, piece);
  return piece;
}

export function textOf(piece: Int32Array, bytes: number, encoding: "utf8" | "latin1" = "utf8"): string {
  return Buffer.from(piece.buffer, 0, bytes).toString(encoding);
}

/** Lengths come from the device, where a wild pointer can reach them. */
export function checkRows(table: Table, row: number, bytes: number): void {
  if (bytes < 0 || row + wordsFor(bytes) > table.rows) throw corruptCall();
}

export function corruptCall(): HipError {
  return new HipError(
    "hipErrorIllegalState",
    "fault",
    "A hostcall's packet is corrupt: did a kernel write out of bounds, or a profiler replay it?",
  );
}
