// The compression inside offload bundles and fat binaries.
import { inflateSync } from "node:zlib";
import { decompress as decompressZstd } from "fzstd";
import { ByteReader } from "./bytes.js";

export type CompressionMethod = "zlib" | "zstd" | "lz4";

const largestResult = 2 ** 31;
/** zstd can do no better than a few bytes for each block of 128 KiB, and the others do much worse. */
const bestRatio = 2 ** 15;

/** Expands `packed` to the `size` bytes that its header promised. */
export function decompress(packed: ByteReader, method: CompressionMethod, size: number): ByteReader {
  if (size > Math.min(largestResult, packed.length * bestRatio)) {
    throw packed.fault(`${packed.length} compressed bytes claim to hold ${size}`, 0);
  }
  let bytes: Uint8Array;
  try {
    if (method === "zlib") bytes = inflateSync(packed.bytes, { maxOutputLength: size });
    else bytes = method === "zstd" ? decompressZstd(packed.bytes, new Uint8Array(size)) : expandLz4(packed, size);
  } catch (cause) {
    throw packed.fault(`the ${method} data is damaged`, 0, cause);
  }
  if (bytes.length !== size) throw packed.fault(`the ${method} data holds ${bytes.length} bytes, not ${size}`, 0);
  return new ByteReader(bytes, `what is compressed at 0x${packed.origin.toString(16)}`);
}

/** A bare LZ4 block: literals, then a copy from earlier output, over and over. */
function expandLz4(block: ByteReader, size: number): Uint8Array {
  const output = new Uint8Array(size);
  const lengthFrom = (nibble: number): number => {
    let length = nibble;
    for (let more = nibble === 15 ? 255 : 0; more === 255; length += more) more = block.u8();
    return length;
  };
  let end = 0;
  while (end < size) {
    const token = block.u8();
    const literals = block.take(lengthFrom(token >> 4));
    output.set(literals.bytes, end);
    end += literals.length;
    if (end === size) break;
    const distance = block.u16();
    const stop = end + lengthFrom(token & 15) + 4;
    if (distance === 0 || distance > end || stop > size) throw block.fault("a match lies outside the output");
    for (; end < stop; end++) output[end] = output[end - distance]!;
  }
  return output;
}
