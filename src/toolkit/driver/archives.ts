// Reads and writes static libraries, in the format of GNU's `ar`.
import { dirname, resolve } from "node:path";
import { corrupt } from "../../codeobject/bytes.js";
import type { LinkInput } from "../build/link.js";
import { readInput } from "./words.js";

const magic = "!<arch>\n";
/** A thin archive, which Meson makes, holds its members' paths in place of their contents. */
const thinMagic = "!<thin>\n";
const headerBytes = 60;

/** Undefined if the file is no archive. */
export function archiveMembers(path: string, file: Buffer): LinkInput[] | undefined {
  const start = file.toString("latin1", 0, magic.length);
  if (start !== magic && start !== thinMagic) return undefined;
  const members: LinkInput[] = [];
  let longNames: Buffer = Buffer.alloc(0);
  for (let offset = magic.length; offset + headerBytes <= file.length; ) {
    const label = file.toString("utf8", offset, offset + 16).trimEnd();
    const size = Number(file.toString("latin1", offset + 48, offset + 58));
    if (!(size >= 0)) throw corrupt(`a member of ${path} has no size`);
    const isTable = /^\/(\/|SYM64\/)?$/.test(label);
    const isInside = isTable || start === magic;
    const contents = file.subarray(offset + headerBytes, offset + headerBytes + size);
    offset += headerBytes + (isInside ? size + (size % 2) : 0);
    if (label === "//") longNames = contents;
    if (isTable) continue;
    const at = Number.parseInt(label.slice(1), 10);
    const name = label.startsWith("/")
      ? longNames.toString("utf8", at, longNames.indexOf("/\n", at))
      : label.slice(0, -1);
    members.push({ path: `${path}(${name})`, output: isInside ? contents : readInput(resolve(dirname(path), name)) });
  }
  return members;
}

export interface ArchiveMember {
  readonly contents: Uint8Array;
  /** A linker takes the member when it needs one of these. */
  readonly symbols: readonly string[];
}

/** The first entry is the index: a count, the offset of each symbol's member, and then the symbols' names. */
export function writeArchive(members: readonly ArchiveMember[]): Buffer {
  const symbols = members.flatMap((member) => member.symbols);
  const names = Buffer.from(symbols.map((name) => `${name}\0`).join(""));
  const index = (offsets: readonly number[]): Buffer =>
    entryOf("/", Buffer.concat([Buffer.from(Uint32Array.from([symbols.length, ...offsets]).buffer).swap32(), names]));
  const offsets: number[] = [];
  let offset = magic.length + index(symbols.map(() => 0)).length;
  const entries = members.map((member, number) => {
    const entry = entryOf(`member${number}.o/`, member.contents);
    offsets.push(...member.symbols.map(() => offset));
    offset += entry.length;
    return entry;
  });
  return Buffer.concat([Buffer.from(magic), index(offsets), ...entries]);
}

/** After the name come a time, an owner, a group, a mode and the size. Entries begin at even offsets. */
function entryOf(name: string, contents: Uint8Array): Buffer {
  const header = `${name.padEnd(16)}${"0".padEnd(12)}0     0     644     ${String(contents.length).padEnd(10)}\`\n`;
  return Buffer.concat([Buffer.from(header), contents, Buffer.from("\n".repeat(contents.length % 2))]);
}
