// The services that every module has. include/hipts/hostcall/print.h makes their messages.
import { HipError } from "../base/errors.js";
import { type Call, checkRows, corruptCall, gather, readPiece, type Service, type Table, textOf } from "./call.js";
import { type Format, type FormatArguments, parseFormat, writeFormatted } from "./format.js";
import type { ByteWriter } from "./output.js";
import { builtInServices, nullLength, wordsFor } from "./protocol.js";

/** The high word of an argument that stands for a string. The low one is its length. */
const textMark = 0x7ff7e857;
/** In place of the number of arguments, for a line that the device has formatted. Its length and its text follow. */
const formattedMark = -1;
const maxFormattedBytes = 120;
const maxKeptFormats = 1024;

interface KnownFormat {
  readonly bytes: number;
  readonly words: Int32Array;
  readonly format: Format;
}

/** A lane's printf: the number of arguments, the format's length, two words an argument, the format, the strings. */
class PrintMessage implements FormatArguments {
  low = 0;
  high = 0;
  #table!: Table;
  #lane = 0;
  #row = 0;
  #formatRow = 0;
  #textRow = 0;
  readonly #formats = new Map<string, KnownFormat>();
  #last: KnownFormat | undefined = undefined;
  readonly #scratch = new Int32Array(new ArrayBuffer(1024));
  readonly #scratchBytes = Buffer.from(this.#scratch.buffer);

  /** Turns to a lane's message, and returns its format. */
  open(table: Table, lane: number): Format {
    this.#table = table;
    this.#lane = lane;
    this.#row = 2;
    this.#formatRow = 2 + 2 * (this.#word(0) >>> 0);
    const bytes = this.#word(1);
    checkRows(table, this.#formatRow, bytes);
    this.#textRow = this.#formatRow + wordsFor(bytes);
    if (this.#last === undefined || !this.#isFormat(this.#last, bytes)) this.#last = this.#lookUp(bytes);
    return this.#last.format;
  }

  next(): boolean {
    if (this.#row === this.#formatRow) return false;
    this.low = this.#word(this.#row++);
    this.high = this.#word(this.#row++);
    return true;
  }

  text(): string | undefined {
    if (this.high !== textMark) return undefined;
    const text = this.#read(this.#textRow, this.low);
    this.#textRow += wordsFor(this.low);
    return text;
  }

  #word(row: number): number {
    return this.#table.words[this.#table.base + row * this.#table.stride + this.#lane]!;
  }

  #read(row: number, bytes: number): string {
    if (bytes > this.#scratch.byteLength)
      return textOf(readPiece(this.#table, this.#lane, row, bytes), bytes, "latin1");
    checkRows(this.#table, row, bytes);
    gather(this.#table, this.#lane, row, bytes, this.#scratch);
    return this.#scratchBytes.toString("latin1", 0, bytes);
  }

  #isFormat(known: KnownFormat, bytes: number): boolean {
    if (known.bytes !== bytes) return false;
    const { words } = known;
    for (let row = 0; row < words.length; row++) if (words[row] !== this.#word(this.#formatRow + row)) return false;
    return true;
  }

  #lookUp(bytes: number): KnownFormat {
    const text = this.#read(this.#formatRow, bytes);
    let known = this.#formats.get(text);
    if (known === undefined) {
      known = { bytes, words: readPiece(this.#table, this.#lane, this.#formatRow, bytes), format: parseFormat(text) };
      if (this.#formats.size === maxKeptFormats) this.#formats.clear();
      if (bytes <= this.#scratch.byteLength) this.#formats.set(text, known);
    }
    return known;
  }
}

const printMessage = new PrintMessage();

/** Copies the lines that the device has formatted, from `first` on. Returns the first lane that has no such line. */
function copyLines(out: ByteWriter, { words, base, stride, lanes, rows }: Table, first: number): number {
  if (first === lanes || words[base + first] !== formattedMark) return first;
  const maxBytes = Math.min(4 * (rows - 2), maxFormattedBytes);
  const view = out.reserve(lanes * maxFormattedBytes);
  let end = out.length;
  let lane = first;
  for (; lane < lanes && words[base + lane] === formattedMark; lane++) {
    const bytes = words[base + stride + lane]!;
    if (bytes < 0 || bytes > maxBytes) throw corruptCall();
    let at = end;
    end = (end + bytes) | 0;
    // Two words at a time, which may reach past the line's end. The next line goes over those bytes.
    for (let from = (base + 2 * stride + lane) | 0; at < end; at = (at + 8) | 0, from = (from + 2 * stride) | 0) {
      view.setInt32(at, words[from]!, true);
      view.setInt32((at + 4) | 0, words[(from + stride) | 0]!, true);
    }
    out.length = end;
  }
  return lane;
}

function print(call: Call): void {
  const { launch, message } = call;
  const { output } = launch.owner;
  launch.hasPrinted = true;
  launch.server.noteOutput(output);
  const { writer } = output;
  for (let lane = copyLines(writer, message, 0); lane < message.lanes; lane = copyLines(writer, message, lane + 1)) {
    writeFormatted(writer, printMessage.open(message, lane), printMessage);
  }
  const written = output.pace();
  if (output.failure !== undefined) throw output.failure;
  if (written === undefined || launch.isStopped) {
    launch.answer(call);
  } else {
    written.then(() => launch.answer(call));
    launch.server.yieldSoon();
  }
}

/** The message has the lengths of the expression, the file and the function, then the line, then those three. */
function failAssertion(call: Call): never {
  const { message } = call;
  const wordAt = (row: number): number => message.words[message.base + row * message.stride]!;
  let row = 4;
  const [expression = "", file = "", where] = [0, 1, 2].map(wordAt).map((length) => {
    const bytes = length === nullLength ? 0 : length;
    const piece = readPiece(message, 0, row, bytes);
    row += piece.length;
    return textOf(piece, bytes);
  });
  const line = wordAt(3);
  const place = `block: [${call.blockOf(0)}], thread: [${call.threadOf(0)}]`;
  const verdict = `Assertion \`${expression}\` failed.`;
  throw new HipError("hipErrorAssert", "assert", `${file}:${line}: ${where}: ${place} ${verdict}`, {
    kernel: call.launch.owner.kernel,
    diagnostics: [{ severity: "error", message: verdict, file, line, column: 1 }],
  });
}

export const builtIns: ReadonlyMap<number, Service> = new Map([
  [builtInServices.print, { name: "printf", serve: print }],
  [builtInServices.assert, { name: "assert", serve: failAssertion }],
]);
