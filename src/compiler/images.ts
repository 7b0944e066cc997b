// The form in which objects, libraries and executables hold their device code. We call it an image.
//
// Users keep such files, so this is a stored format. An image is a header and then a payload, in little-endian order:
//
//   offset  bytes
//        0      8  the text "HIPTSIMG"
//        8      4  the version of the format. Every later version keeps these first two fields
//       12      4  1 if the code is relocatable, else 0
//       16      8  the size of the whole image
//       24      4  the number of lanes in a warp
//       28      4  the compute capability that the code was compiled for, such as 80
//       32     32  the SHA-256 digest of the payload
//       64         the payload: LLVM IR for nvptx64, as text, compressed with zlib
//
// The IR is the front end's, not optimised and with full debug information, and it includes the parts of the device
// library that it uses. So any kind of build, plain or checked, can be made from it without the source. It is read by
// src/simt's own parser, so it does not tie the file to the clang that wrote it.
import { createHash } from "node:crypto";
import { HipError } from "../base/errors.js";
import { cachedValue, digestOf } from "./cache/index.js";
import type { CompiledModule } from "./contract.js";

export const imageHeaderBytes = 64;
/** The compute capability that code is compiled for unless another is asked for. */
export const defaultCapability = 80;

const magic = "HIPTSIMG";
const formatVersion = 1;
const Offset = { version: 8, isRelocatable: 12, bytes: 16, warpSize: 24, capability: 28, digest: 32 } as const;

/** What device code was compiled for. */
export interface ImageTarget {
  readonly warpSize: 32 | 64;
  /** Ten times the major version plus the minor one, as in `sm_80`. */
  readonly capability: number;
  /** Relocatable code may use what other files define. It is linked into a whole image before the runtime sees it. */
  readonly isRelocatable: boolean;
}

export interface ImageHeader extends ImageTarget {
  /** The size of the whole image, with this header. */
  readonly bytes: number;
  /** In hexadecimal. Images with the same digest hold the same code. */
  readonly digest: string;
}

/** `bytes` holds at least the first `imageHeaderBytes` of an image. Throws if it is none that this hipts can read. */
export function readImageHeader(bytes: Uint8Array): ImageHeader {
  const header = Buffer.from(bytes.subarray(0, imageHeaderBytes));
  if (header.length < imageHeaderBytes || header.toString("latin1", 0, magic.length) !== magic) {
    throw badImage("This device code was not built by hipts. Build it from source with the compilers of `hipts exec`");
  }
  const version = header.readUInt32LE(Offset.version);
  if (version !== formatVersion) {
    throw badImage(
      `This device code is stored in version ${version} of hipts's format, and this hipts reads version ` +
        `${formatVersion}. Upgrade hipts, or build the code again`,
    );
  }
  const size = Number(header.readBigUInt64LE(Offset.bytes));
  const warpSize = header.readUInt32LE(Offset.warpSize);
  if (size < imageHeaderBytes || (warpSize !== 32 && warpSize !== 64)) throw damagedImage();
  return {
    bytes: size,
    digest: header.toString("hex", Offset.digest),
    warpSize,
    capability: header.readUInt32LE(Offset.capability),
    isRelocatable: header.readUInt32LE(Offset.isRelocatable) !== 0,
  };
}

/** `read` gives the whole image, from its header on. It is called only if the cache does not know the digest. */
export function moduleOfImage(header: ImageHeader, read: () => Uint8Array): Promise<CompiledModule> {
  return cachedValue(["image", header.digest], async () => {
    const ir = await irOfImage(read());
    const { adopt } = await import("./clang/index.js");
    return { value: await adopt(ir) };
  });
}

export async function irOfImage(image: Uint8Array): Promise<Uint8Array> {
  const { bytes, digest } = readImageHeader(image);
  const payload = image.subarray(imageHeaderBytes, bytes);
  if (digestOf(payload) !== digest) throw damagedImage();
  return (await import("node:zlib")).inflateSync(payload);
}

export async function writeImage(ir: Uint8Array, target: ImageTarget): Promise<Buffer> {
  const { constants, deflateSync } = await import("node:zlib");
  const payload = deflateSync(ir, { level: constants.Z_BEST_SPEED });
  const header = Buffer.alloc(imageHeaderBytes);
  header.write(magic, "latin1");
  header.writeUInt32LE(formatVersion, Offset.version);
  header.writeUInt32LE(Number(target.isRelocatable), Offset.isRelocatable);
  header.writeBigUInt64LE(BigInt(imageHeaderBytes + payload.length), Offset.bytes);
  header.writeUInt32LE(target.warpSize, Offset.warpSize);
  header.writeUInt32LE(target.capability, Offset.capability);
  createHash("sha256").update(payload).digest().copy(header, Offset.digest);
  return Buffer.concat([header, payload]);
}

function damagedImage(): HipError {
  return badImage("This device code is damaged. Build it again");
}

function badImage(message: string): HipError {
  return new HipError("hipErrorInvalidImage", "binary", message);
}
