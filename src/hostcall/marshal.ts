// A declared hostcall's arguments as JavaScript values, and its results as a reply.
//
// A lane's message has a word-aligned place for each argument, where a string or span has its length in bytes, and then
// the contents of those. Its reply has the result in the same way, and then the contents of its mutable spans.
import { arrayClasses, bytesOf, type ScalarName, scalarOfArray } from "../base/elements.js";
import { describeValue, withArticle } from "../base/errors.js";
import { formatBytes } from "../base/numbers.js";
import type { ValueType } from "../codeobject/signature.js";
import { BadValue, decoderFor, encoderFor, isList, listDecoder, listEncoder } from "../codeobject/values.js";
import { type Call, checkRows, gather, readPiece, scatter, type Table, tableOf, textOf } from "./call.js";
import type { Carriage, HostcallDeclaration } from "./declarations.js";
import { maxMessageBytes, nullLength, wordsFor } from "./protocol.js";

/** The contents of a string or span. */
interface Piece {
  readonly words: Int32Array;
  readonly bytes: number;
}

interface PieceCodec {
  decode(piece: Piece): unknown;
  /** `original` is what the value was decoded from, if it was. */
  encode(value: unknown, original?: Piece): Piece;
}

/** A mutable span that a handler has been given. */
export interface Loan {
  readonly lane: number;
  readonly value: unknown;
  readonly piece: Piece;
  readonly codec: PieceCodec;
}

type Reader = (table: Table, lane: number, loans: Loan[]) => unknown;
type Writer = (table: Table, lane: number, value: unknown) => void;

/** The commonest types are read and written in line: a call to a codec would cost as much as a quick handler. */
export type WordType = "i32" | "u32" | "f32";

function wordTypeOf({ form, type }: Carriage): WordType | undefined {
  return form === "value" && type.kind === "scalar" && type.size === 4 ? (type.scalar as WordType) : undefined;
}

/** By lane, where the next string or span of the message that is being read begins. */
const pieceRows = new Int32Array(64);

export class Marshaller {
  readonly declaration: HostcallDeclaration;
  /** Where each argument is in the message. */
  readonly rows: readonly number[];
  readonly wordTypes: readonly (WordType | undefined)[];
  /** The result's type, if the reply is that one word and nothing else. */
  readonly loneWordReply: WordType | undefined;
  readonly #headRows: number;
  readonly #firstPiece: number;
  readonly #readers: readonly Reader[];
  readonly #resultWordType: WordType | undefined;
  readonly #resultRows: number;
  readonly #writeResult: Writer | undefined;
  readonly #resultCodec: PieceCodec | undefined;

  constructor(declaration: HostcallDeclaration) {
    const { parameters, result } = declaration;
    let row = 0;
    this.declaration = declaration;
    this.rows = parameters.map((parameter) => {
      row += rowsOf(parameter);
      return row - rowsOf(parameter);
    });
    this.#headRows = row;
    this.#firstPiece = parameters.findIndex(({ form }) => form !== "value");
    this.#readers = parameters.map((parameter, index) => readerFor(parameter, this.rows[index]!));
    this.wordTypes = parameters.map(wordTypeOf);
    this.#resultWordType = wordTypeOf(result);
    this.loneWordReply = parameters.some(({ form }) => form === "mutableSpan") ? undefined : this.#resultWordType;
    this.#resultRows = rowsOf(result);
    this.#writeResult = result.form === "value" ? writerFor(result.type) : undefined;
    this.#resultCodec = result.form === "value" || result.form === "nothing" ? undefined : pieceCodecFor(result);
  }

  /** Comes before any argument of the call is read. */
  check({ message }: Call): void {
    checkRows(message, this.#headRows, 0);
  }

  /** Each lane's value of one argument. A message's arguments have to be read in order. */
  readColumn(index: number, message: Table, loans: Loan[]): unknown[] {
    const read = this.#readers[index]!;
    const column: unknown[] = new Array(message.lanes);
    if (index === this.#firstPiece) pieceRows.fill(this.#headRows);
    for (let lane = 0; lane < column.length; lane++) column[lane] = read(message, lane, loans);
    return column;
  }

  /** Writes the reply of a call whose first lane's result is `results[first]`. Throws a `BadValue`. */
  reply(call: Call, results: ArrayLike<unknown>, first: number, loans: readonly Loan[]): void {
    const { payload } = call;
    const hasPieces = loans.length > 0 || this.#resultCodec !== undefined;
    if (!hasPieces && this.#resultRows <= payload.rows) {
      this.#writeResults(payload, results, first);
      return;
    }
    const columns = Array.from({ length: payload.lanes }, (_, lane) => this.#resultPieces(results[first + lane]));
    for (const { lane, value, piece, codec } of loans) columns[lane]!.push(codec.encode(value, piece).words);
    const heights = columns.map((pieces) => pieces.reduce((sum, piece) => sum + piece.length, 0));
    const valueRows = this.#writeResult === undefined ? 0 : this.#resultRows;
    const reply = tableOf(new Int32Array((valueRows + Math.max(...heights)) * payload.lanes), payload.lanes);
    this.#writeResults(reply, results, first);
    for (const [lane, pieces] of columns.entries()) {
      let row = valueRows;
      for (const piece of pieces) {
        scatter(reply, lane, row, piece);
        row += piece.length;
      }
    }
    call.launch.server.longMessages.beginReply(call, reply.words);
  }

  #writeResults(table: Table, results: ArrayLike<unknown>, first: number): void {
    const write = this.#writeResult;
    if (write === undefined) return;
    const type = this.#resultWordType;
    const written =
      type === undefined ? 0 : (type === "f32" ? writeFloats : writeIntegers)(table, results, first, type);
    for (let lane = written; lane < table.lanes; lane++) write(table, lane, results[first + lane]);
  }

  #resultPieces(result: unknown): Int32Array[] {
    if (this.#resultCodec === undefined) return [];
    if (result === null) return [Int32Array.of(nullLength)];
    const { words, bytes } = this.#resultCodec.encode(result);
    if (bytes > maxMessageBytes) throw new BadValue(`at most ${formatBytes(maxMessageBytes)}`, `${bytes} bytes`);
    return [Int32Array.of(bytes), words];
  }
}

/** Both stop at a result that is not plainly right, and return how many they wrote. */
function writeIntegers(
  { words, base, lanes }: Table,
  results: ArrayLike<unknown>,
  first: number,
  type: WordType,
): number {
  const isSigned = type === "i32";
  for (let lane = 0; lane < lanes; lane++) {
    const value = results[first + lane];
    if (typeof value !== "number" || (isSigned ? value | 0 : value >>> 0) !== value) return lane;
    words[base + lane] = value;
  }
  return lanes;
}

function writeFloats({ view, base, lanes }: Table, results: ArrayLike<unknown>, first: number): number {
  for (let lane = 0; lane < lanes; lane++) {
    const value = results[first + lane];
    if (typeof value !== "number" || !(Math.abs(value) < 3.4e38)) return lane;
    view.setFloat32(4 * (base + lane), value, true);
  }
  return lanes;
}

function rowsOf({ form, type }: Carriage): number {
  return form === "nothing" ? 0 : form === "value" ? wordsFor(type.size) : 1;
}

function scratchFor(type: ValueType): { words: Int32Array; view: DataView } {
  const memory = new ArrayBuffer(4 * wordsFor(type.size));
  return { words: new Int32Array(memory), view: new DataView(memory) };
}

function readerFor(carriage: Carriage, row: number): Reader {
  if (carriage.form !== "value") return pieceReader(carriage, row);
  const { type } = carriage;
  const decode = decoderFor(type);
  if (type.size <= 4) return (table, lane) => decode(table.view, 4 * (table.base + row * table.stride + lane));
  const { words, view } = scratchFor(type);
  return (table, lane) => {
    gather(table, lane, row, type.size, words);
    return decode(view, 0);
  };
}

function writerFor(type: ValueType): Writer {
  const encode = encoderFor(type);
  const isNumber = type.kind === "scalar" && type.size <= 4;
  if (isNumber) return (table, lane, value) => encode(table.view, 4 * (table.base + lane), value);
  const { words, view } = scratchFor(type);
  return (table, lane, value) => {
    words.fill(0);
    encode(view, 0, value);
    scatter(table, lane, 0, words);
  };
}

function pieceReader(carriage: Carriage, row: number): Reader {
  const codec = pieceCodecFor(carriage);
  return (table, lane, loans) => {
    const bytes = table.words[table.base + row * table.stride + lane]!;
    if (bytes === nullLength && carriage.form === "text") return null;
    const piece = { words: readPiece(table, lane, pieceRows[lane]!, bytes), bytes };
    const value = codec.decode(piece);
    pieceRows[lane]! += piece.words.length;
    if (carriage.form === "mutableSpan") loans.push({ lane, value, piece, codec });
    return value;
  };
}

function pieceOf(bytes: number, contents?: Uint8Array): Piece {
  const words = new Int32Array(new ArrayBuffer(4 * wordsFor(bytes)));
  if (contents !== undefined) new Uint8Array(words.buffer).set(contents);
  return { words, bytes };
}

const textCodec: PieceCodec = {
  decode: ({ words, bytes }) => textOf(words, bytes),
  encode(value) {
    if (typeof value !== "string") throw new BadValue("a string or null", describeValue(value));
    const text = Buffer.from(value);
    return pieceOf(text.length + 1, text);
  },
};

/** As in a buffer, numbers and vectors of them travel in a typed array, and anything else in a plain one. */
function pieceCodecFor({ form, type }: Carriage): PieceCodec {
  if (form === "text") return textCodec;
  const element = type.kind === "vector" ? type.element : type;
  const [decode, encode] = [decoderFor(element), encoderFor(element)];
  const Typed = element.kind === "scalar" ? arrayClasses[element.scalar] : undefined;
  const carrier: ScalarName | undefined = Typed && scalarOfArray(new Typed(0));
  return {
    decode({ words, bytes }) {
      const length = Math.floor(bytes / element.size);
      if (Typed) return new Typed(words.buffer, 0, length);
      return listDecoder(decode, element.size, length)(new DataView(words.buffer), 0);
    },
    encode(value, original) {
      if (!isList(value)) throw new BadValue(Typed ? withArticle(Typed.name) : "an array", describeValue(value));
      const length = original === undefined ? value.length : Math.floor(original.bytes / element.size);
      // The handler's own array, unless it has been detached.
      if (Typed && original !== undefined && value.length === length) return original;
      if ((length * element.size) % type.size !== 0) throw new BadValue(`whole ${type.name}s`, `${length} numbers`);
      if (Typed && original === undefined && scalarOfArray(value) === carrier) {
        return pieceOf(length * element.size, bytesOf(value as unknown as ArrayBufferView));
      }
      const piece = Typed || original === undefined ? pieceOf(length * element.size) : original;
      listEncoder(encode, element.size, length)(new DataView(piece.words.buffer), 0, value);
      return piece;
    },
  };
}
