// Bounds-checked reading of little-endian binary files. Every fault names its offset in the file.
import { HipError } from "../base/errors.js";

const decoder = new TextDecoder();

export function corrupt(problem: string, cause?: unknown): HipError {
  const message = `The binary is cut off or corrupt: ${problem}`;
  return new HipError("hipErrorInvalidImage", "binary", message, cause === undefined ? {} : { cause });
}

/** A cursor over part of a file. */
export class ByteReader {
  position = 0;
  private readonly view: DataView;

  /** `origin` is where `bytes` begin in the file, and `subject` is what messages call them. */
  constructor(
    readonly bytes: Uint8Array,
    readonly subject: string,
    readonly origin = 0,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get length(): number {
    return this.bytes.length;
  }

  get atEnd(): boolean {
    return this.position >= this.length;
  }

  fault(problem: string, position = this.position, cause?: unknown): HipError {
    return corrupt(`${problem}, ${this.place(position)}`, cause);
  }

  place(position: number): string {
    return `at offset 0x${(this.origin + position).toString(16)} in ${this.subject}`;
  }

  startsWith(magic: string): boolean {
    return [...magic].every((character, index) => this.bytes[index] === character.charCodeAt(0));
  }

  /** A reader of `length` bytes at `position`, or of all that follow it. */
  slice(position: number, length = this.length - position, subject = this.subject): ByteReader {
    if (position > this.length || length < 0 || position + length > this.length) {
      const end = `0x${(this.origin + this.length).toString(16)}`;
      throw this.fault(`${subject} reaches past the end (${end})`, position);
    }
    return new ByteReader(this.bytes.subarray(position, position + length), subject, this.origin + position);
  }

  /** A reader of the next `length` bytes, which this one skips. */
  take(length: number, subject = this.subject): ByteReader {
    const part = this.slice(this.position, length, subject);
    this.position += length;
    return part;
  }

  seek(position: number): this {
    this.position = position;
    return this;
  }

  /** Returns where the skipped bytes begin. */
  skip(length: number): number {
    const start = this.position;
    if (start + length > this.length) throw this.fault("the data ends early");
    this.position += length;
    return start;
  }

  u8(): number {
    return this.view.getUint8(this.skip(1));
  }

  u16(): number {
    return this.view.getUint16(this.skip(2), true);
  }

  u32(): number {
    return this.view.getUint32(this.skip(4), true);
  }

  /** Rounded past 2^53, which no real size or offset reaches. */
  u64(): number {
    return this.u32() + this.u32() * 2 ** 32;
  }

  unsigned(bytes: number): number {
    let value = 0;
    for (let index = 0; index < bytes; index++) value += this.u8() * 256 ** index;
    return value;
  }

  uleb(): number {
    return Number(this.leb().value);
  }

  sleb(): number {
    const { value, bits } = this.leb();
    return Number(BigInt.asIntN(bits, value));
  }

  /** Text up to a zero byte. */
  string(): string {
    const end = this.bytes.indexOf(0, this.position);
    if (end < 0) throw this.fault("a string has no end");
    return decoder.decode(this.bytes.subarray(this.skip(end + 1 - this.position), end));
  }

  text(): string {
    return decoder.decode(this.bytes);
  }

  private leb(): { value: bigint; bits: number } {
    let value = 0n;
    for (let bits = 7; bits <= 133; bits += 7) {
      const byte = this.u8();
      value |= BigInt(byte & 0x7f) << BigInt(bits - 7);
      if (byte < 0x80) return { value, bits };
    }
    throw this.fault("a number has no end");
  }
}
