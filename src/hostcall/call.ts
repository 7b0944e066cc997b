// One warp's call: who made it, and its message, a table of words with a column for each calling lane.
import { HipError } from "../base/errors.js";
import type { Dim3 } from "../base/numbers.js";
import type { Channel } from "./channel.js";
import type { CallingLaunch } from "./launch.js";
import { header, headerWords, packetKinds, shortRows, unwaitedBit, wordsFor } from "./protocol.js";

/** Word `row` of a lane is at `base + row * lanes + lane`. */
export interface Table {
  readonly words: Int32Array;
  readonly view: DataView;
  readonly base: number;
  readonly lanes: number;
  readonly rows: number;
}

export function tableOf(words: Int32Array, lanes: number): Table {
  return { words, view: new DataView(words.buffer), base: 0, lanes, rows: words.length / lanes };
}

/** Serves the calls that have one number. Each call is answered, at once or later, through its launch. */
export interface Service {
  serve(call: Call): void;
}

export class Call {
  readonly launch: CallingLaunch;
  readonly slot: number;
  readonly waits: boolean;
  readonly service: number;
  readonly kind: number;
  /** The slot's own memory, which is the host's until the call is answered. */
  readonly payload: Table;
  /** The payload, or all the packets of a long message. */
  message: Table;
  isPending = true;
  readonly #lowLanes: number;
  readonly #highLanes: number;
  readonly #firstThread: number;
  readonly #blockX: number;
  readonly #blockYZ: number;

  constructor(launch: CallingLaunch, channel: Channel, slot: number) {
    const { words, view } = channel;
    const at = channel.headerAt(slot);
    this.launch = launch;
    this.slot = slot;
    this.waits = (channel.tickets[slot]! & unwaitedBit) === 0;
    this.service = words[at + header.service]!;
    this.kind = words[at + header.kind]!;
    this.#lowLanes = words[at + header.lanes]!;
    this.#highLanes = words[at + header.lanes + 1]!;
    this.#firstThread = words[at + header.firstThread]!;
    this.#blockX = words[at + header.blockX]!;
    this.#blockYZ = words[at + header.blockYZ]!;
    const lanes = countBits(this.#lowLanes) + countBits(this.#highLanes);
    const { host, payloadWords } = channel.layout;
    const isShort = this.kind === packetKinds.short;
    const base = isShort ? at + headerWords : host.payloads + slot * payloadWords;
    this.payload = { words, view, base, lanes, rows: isShort ? shortRows : (payloadWords / lanes) | 0 };
    this.message = this.payload;
  }

  get block(): Dim3 {
    return [this.#blockX, this.#blockYZ & 0xffff, this.#blockYZ >>> 16];
  }

  /** The thread whose column that is. */
  threadOf(column: number): Dim3 {
    let lane = -1;
    for (let seen = 0; seen <= column; ) {
      lane++;
      seen += ((lane < 32 ? this.#lowLanes : this.#highLanes) >>> lane) & 1;
    }
    const rank = this.#firstThread + lane;
    const [width, height] = this.launch.blockSize;
    return [rank % width, Math.floor(rank / width) % height, Math.floor(rank / (width * height))];
  }
}

/** Copies `bytes` bytes of a lane's column, from `row` on, to the start of `into`. */
export function gather(table: Table, lane: number, row: number, bytes: number, into: Int32Array): void {
  const { words, lanes } = table;
  const count = wordsFor(bytes);
  const from = table.base + row * lanes + lane;
  if (lanes === 1 && count > 16) into.set(words.subarray(from, from + count));
  else for (let word = 0; word < count; word++) into[word] = words[from + word * lanes]!;
}

export function scatter(table: Table, lane: number, row: number, from: Int32Array): void {
  const { words, lanes } = table;
  const to = table.base + row * lanes + lane;
  if (lanes === 1 && from.length > 16) words.set(from, to);
  else for (let word = 0; word < from.length; word++) words[to + word * lanes] = from[word]!;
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

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
