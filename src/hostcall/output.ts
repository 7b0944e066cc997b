// Where printf's bytes go: gathered into chunks, written in order, and with a bound on how many wait.

import type { Writable } from "node:stream";
import { HipError, messageOf } from "../base/errors.js";
import { setImmediate } from "../base/timers.js";

/** Takes bytes for good. It has written them when it returns, or when its promise resolves, and it does so in order. */
export type Sink = (bytes: Uint8Array) => Promise<void> | undefined;

const chunkBytes = 64 * 1024;
const maxUnwrittenBytes = 2 ** 20;

/** A buffer that grows. Text has one byte for each character. */
export class ByteWriter {
  bytes: Buffer = Buffer.allocUnsafeSlow(chunkBytes);
  length = 0;
  #view = viewOf(this.bytes);

  /** Makes room for `count` bytes after the contents. The caller writes them through the view, and sets `length`. */
  reserve(count: number): DataView {
    if (this.length + count > this.bytes.length) {
      this.bytes = Buffer.concat([this.bytes], 2 * (this.length + count));
      this.#view = viewOf(this.bytes);
    }
    return this.#view;
  }

  text(text: string): void {
    const at = this.#claim(text.length);
    const { bytes } = this;
    if (text.length > 48) bytes.write(text, at, "latin1");
    else for (let index = 0; index < text.length; index++) bytes[at + index] = text.charCodeAt(index);
  }

  copy(from: Uint8Array): void {
    const at = this.#claim(from.length);
    const { bytes } = this;
    if (from.length > 24) bytes.set(from, at);
    else for (let index = 0; index < from.length; index++) bytes[at + index] = from[index]!;
  }

  /** The last `count` decimal digits of a whole number below 2^32. */
  digits(value: number, count: number): void {
    const at = this.#claim(count);
    const { bytes } = this;
    for (let index = at + count - 1, rest = value >>> 0; index >= at; index--) {
      const next = (rest / 10) >>> 0;
      bytes[index] = 48 + rest - 10 * next;
      rest = next;
    }
  }

  repeat(character: string, count: number): void {
    if (count <= 0) return;
    const at = this.#claim(count);
    const { bytes } = this;
    const byte = character.charCodeAt(0);
    for (let index = 0; index < count; index++) bytes[at + index] = byte;
  }

  /** A copy of the contents, which are then dropped. */
  take(): Buffer {
    const contents = Buffer.from(this.bytes.subarray(0, this.length));
    this.length = 0;
    return contents;
  }

  #claim(count: number): number {
    this.reserve(count);
    this.length += count;
    return this.length - count;
  }
}

function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export class Output {
  readonly writer = new ByteWriter();
  /** Set once a write has failed. */
  failure: HipError | undefined = undefined;
  readonly #sink: Sink;
  #unwritten = 0;
  #lastWrite: Promise<void> | undefined = undefined;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  /** Called between lines. Returns a promise when the sink has fallen behind, and more should wait. */
  pace(): Promise<void> | undefined {
    if (this.writer.length >= chunkBytes / 2) this.flush();
    return this.#unwritten > maxUnwrittenBytes ? this.#lastWrite : undefined;
  }

  /** Hands over what has been gathered. Returns a promise, which never rejects, while any of it is unwritten. */
  flush(): Promise<void> | undefined {
    if (this.writer.length > 0) this.#write(this.writer.take());
    return this.#unwritten > 0 ? this.#lastWrite : undefined;
  }

  #write(chunk: Uint8Array): void {
    const count = chunk.length;
    try {
      const writing = this.#sink(chunk);
      if (writing === undefined) return;
      this.#unwritten += count;
      this.#lastWrite = writing.catch(this.#onFailure).then(() => {
        this.#unwritten -= count;
      });
    } catch (cause) {
      this.#onFailure(cause);
    }
  }

  readonly #onFailure = (cause: unknown): void => {
    const message = `A kernel's output could not be written: ${messageOf(cause)}`;
    this.failure ??= new HipError("hipErrorOperatingSystem", "handler", message, { cause });
  };
}

const outputs = new WeakMap<Writable, Output>();

/** Modules that share a stream share an output, so that their lines keep their order. */
export function outputTo(stream: Writable): Output {
  const sink: Sink = (bytes) =>
    new Promise((resolve, reject) => {
      stream.write(bytes, (error) => (error ? reject(error) : resolve()));
      // A stream with nothing buffered has called back by then, but a test's stand-in for `write` never does.
      if (!stream.writableLength) setImmediate(resolve);
    });
  if (!outputs.has(stream)) outputs.set(stream, new Output(sink));
  return outputs.get(stream)!;
}
