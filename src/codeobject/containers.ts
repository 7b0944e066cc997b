// Finds the device code in a file: a code object itself, an offload bundle, a fat binary, or a host program.
import { createHash } from "node:crypto";
import { HipError } from "../base/errors.js";
import { readAmdCodeObject } from "./amdgpu.js";
import { ByteReader } from "./bytes.js";
import type { CodeObject } from "./code-object.js";
import { type CompressionMethod, decompress } from "./compression.js";
import { readCubin } from "./cubin.js";
import { ElfFile, elfMagic, Machine } from "./elf.js";
import { isPtx, readPtx } from "./ptx.js";

const bundleMagic = "__CLANG_OFFLOAD_BUNDLE__";
const compressedBundleMagic = "CCOB";
const fatBinaryMagic = "\x50\xed\x55\xba";
const hostSections = [".hip_fatbin", ".nv_fatbin", "__nv_relfatbin"];
const FatEntry = { ptx: 1, cubin: 2, lz4Flag: 0x2000, zstdFlag: 0x8000 } as const;

/** Whether the file begins as one that `readCodeObjects` reads. */
export function isDeviceBinary(bytes: Uint8Array): boolean {
  const file = new ByteReader(bytes, "the file");
  const magics = [elfMagic, bundleMagic, compressedBundleMagic, fatBinaryMagic];
  return magics.some((magic) => file.startsWith(magic)) || isPtx(file);
}

/** One or more. Throws, with kind "binary", if there are none or the file is damaged. */
export function readCodeObjects(bytes: Uint8Array): CodeObject[] {
  if (!isDeviceBinary(bytes)) {
    throw noCode("This is not a code object, cubin, PTX, bundle or program: no known signature at offset 0x0");
  }
  const found = readFile(new ByteReader(bytes, "the file"));
  if (found.length === 0) throw noCode("The file holds no code for an AMD or NVIDIA GPU");
  return found;
}

function noCode(message: string): HipError {
  return new HipError("hipErrorInvalidImage", "binary", message);
}

function readFile(file: ByteReader): CodeObject[] {
  if (!file.startsWith(elfMagic)) return isPtx(file) ? [readPtx(file)] : readContainers(file);
  const elf = new ElfFile(file);
  const code = readDeviceElf(elf);
  if (code) return [code];
  return hostSections.flatMap((name) => readContainers(elf.plainData(name) ?? file.slice(0, 0)));
}

function readDeviceElf(elf: ElfFile): CodeObject | undefined {
  if (elf.machine === Machine.amdgpu) return readAmdCodeObject(elf);
  return elf.machine === Machine.cuda ? readCubin(elf) : undefined;
}

/** A linker joins the containers of all translation units, with zeros between them. */
function readContainers(area: ByteReader): CodeObject[] {
  const found: CodeObject[][] = [];
  while (!area.atEnd) {
    if (area.u8() === 0) continue;
    const container = area.slice(area.position - 1);
    if (container.startsWith(bundleMagic)) found.push(readBundle(container));
    else if (container.startsWith(compressedBundleMagic)) found.push(readCompressedBundle(container));
    else if (container.startsWith(fatBinaryMagic)) found.push(readFatBinary(container));
    else throw container.fault("neither a bundle nor a fat binary begins here");
    area.skip(container.position - 1);
  }
  return found.flat();
}

/** Like the other readers of containers, this leaves the cursor at the container's end. */
function readBundle(bundle: ByteReader): CodeObject[] {
  const count = bundle.seek(bundleMagic.length).u64();
  const found: CodeObject[] = [];
  let end = 0;
  for (let index = 0; index < count; index++) {
    const [offset, size] = [bundle.u64(), bundle.u64()];
    const target = bundle.take(bundle.u64(), "a bundle entry's name").text();
    if (size === 0) continue;
    const entry = bundle.slice(offset, size, `the entry ${JSON.stringify(target.slice(0, 80))}`);
    end = Math.max(end, offset + size);
    // The host's entry, bitcode and SPIR-V are not code objects.
    const code = entry.startsWith(elfMagic) ? readDeviceElf(new ElfFile(entry)) : undefined;
    if (code) found.push(code);
  }
  bundle.seek(Math.max(end, bundle.position));
  return found;
}

function readCompressedBundle(container: ByteReader): CodeObject[] {
  const version = container.seek(compressedBundleMagic.length).u16();
  if (version < 1 || version > 3) throw container.fault(`compressed bundles of version ${version} are unknown`, 4);
  const method = (["zlib", "zstd"] as const)[container.u16()];
  if (!method) throw container.fault("the compression method is unknown", 6);
  const sizeBytes = version === 3 ? 8 : 4;
  const totalSize = version === 1 ? container.length : container.unsigned(sizeBytes);
  const size = container.unsigned(sizeBytes);
  const checksum = container.take(8);
  const bundle = decompress(container.take(totalSize - container.position, "the compressed bundle"), method, size);
  const digest = createHash("md5").update(bundle.bytes).digest();
  if (!digest.subarray(0, 8).equals(checksum.bytes)) throw checksum.fault("the bundle does not match its checksum");
  if (!bundle.startsWith(bundleMagic)) throw bundle.fault("this is not a bundle");
  return readBundle(bundle);
}

function readFatBinary(container: ByteReader): CodeObject[] {
  const [headerBytes, size] = [container.seek(6).u16(), container.u64()];
  if (headerBytes < container.position) throw container.fault("the fat binary's header is too short", 6);
  const entries = container.seek(headerBytes).take(size, "the fat binary");
  const found: CodeObject[] = [];
  while (!entries.atEnd) {
    const header = entries.take(entries.slice(entries.position).seek(4).u32(), "an entry's header");
    const kind = header.u16();
    const stored = entries.take(header.seek(8).u64(), "a fat binary's entry");
    if (kind !== FatEntry.ptx && kind !== FatEntry.cubin) continue;
    const method = fatCompression(header.seek(40).u32());
    const code = method ? decompress(stored.take(header.seek(16).u32()), method, header.seek(56).u64()) : stored;
    found.push(kind === FatEntry.ptx ? readPtx(code) : readCubin(new ElfFile(code)));
  }
  return found;
}

function fatCompression(flags: number): CompressionMethod | undefined {
  if (flags & FatEntry.zstdFlag) return "zstd";
  return flags & FatEntry.lz4Flag ? "lz4" : undefined;
}
