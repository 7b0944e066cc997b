// Reads 64-bit little-endian ELF files: segments, sections, symbols and notes.
import { roundUp } from "../base/numbers.js";
import type { ByteReader } from "./bytes.js";

export const elfMagic = "\x7fELF";
export const Machine = { cuda: 190, amdgpu: 224 } as const;
export const SegmentType = { load: 1, dynamic: 2, note: 4 } as const;
export const SegmentFlag = { execute: 1, read: 4 } as const;
export const SymbolType = { object: 1, function: 2 } as const;
const SectionType = { symbols: 2, noBits: 8 } as const;
const DynamicTag = { end: 0, hash: 4, strings: 5, symbols: 6 } as const;
const compressedSection = 0x800;
const relocatableFile = 1;
export const extendedIndex = 0xffff;
const segmentHeaderBytes = 56;
export const sectionHeaderBytes = 64;
export const symbolBytes = 24;

export interface Segment {
  readonly type: number;
  readonly flags: number;
  readonly address: number;
  readonly memoryBytes: number;
  readonly data: ByteReader;
}

export interface Section {
  readonly name: string;
  readonly type: number;
  readonly flags: number;
  readonly size: number;
  readonly link: number;
  readonly data: ByteReader;
}

export interface ElfSymbol {
  readonly name: string;
  readonly type: number;
  readonly other: number;
  /** 0 when undefined. */
  readonly section: number;
  readonly size: number;
}

export interface Note {
  readonly owner: string;
  readonly type: number;
  readonly data: ByteReader;
}

/** Says whether a section of this type takes no room in the file. Vendors define such types of their own. */
type IsVirtual = (type: number) => boolean;

/** The tables are read, and checked against the file's length, at once. */
export class ElfFile {
  readonly machine: number;
  readonly abiVersion: number;
  readonly flags: number;
  readonly isRelocatable: boolean;
  readonly segments: readonly Segment[];
  readonly sections: readonly Section[];
  private readonly sectionsByName: ReadonlyMap<string, Section>;

  constructor(readonly file: ByteReader) {
    const header = file.slice(0, 64, "the ELF header");
    if (!header.startsWith(`${elfMagic}\x02\x01`)) throw header.fault("this is not a 64-bit little-endian ELF file", 4);
    this.abiVersion = header.seek(8).u8();
    this.isRelocatable = header.seek(16).u16() === relocatableFile;
    this.machine = header.u16();
    this.flags = header.seek(48).u32();
    this.segments = readSegments(file, header);
    this.sections = readSections(file, header, (type) => type === SectionType.noBits || this.isVirtual(type));
    this.sectionsByName = new Map(this.sections.map((section) => [section.name, section]));
  }

  section(name: string): Section | undefined {
    return this.sectionsByName.get(name);
  }

  /** A section's bytes, unless it is absent or compressed. */
  plainData(name: string): ByteReader | undefined {
    const section = this.section(name);
    return section && !(section.flags & compressedSection) ? section.data.slice(0) : undefined;
  }

  symbols(): ElfSymbol[] {
    const table = this.sections.find((section) => section.type === SectionType.symbols);
    if (!table) return [];
    const names = this.sections[table.link];
    if (!names) throw table.data.fault("the symbol table has no names");
    return readSymbols(table.data.slice(0), names.data);
  }

  /** The symbols that a loader sees. They are found through segments, as section headers are optional. */
  dynamicSymbols(): ElfSymbol[] {
    const dynamic = this.segments.find((segment) => segment.type === SegmentType.dynamic)?.data.slice(0);
    const addresses = new Map<number, number>();
    while (dynamic && !dynamic.atEnd && !addresses.has(DynamicTag.end)) addresses.set(dynamic.u64(), dynamic.u64());
    const table = (tag: number): ByteReader | undefined => this.mappedAt(addresses.get(tag));
    const [hash, symbols, names] = [DynamicTag.hash, DynamicTag.symbols, DynamicTag.strings].map(table);
    if (!hash || !symbols || !names) return [];
    return readSymbols(symbols.take(hash.seek(4).u32() * symbolBytes, "the dynamic symbols"), names);
  }

  /** From segments, or in a relocatable file, which has none, from the section `.note`. */
  notes(): Note[] {
    const segments = this.segments.filter((segment) => segment.type === SegmentType.note);
    const areas = this.isRelocatable ? this.sections.filter((section) => section.name === ".note") : segments;
    return areas.flatMap((area) => readNotes(area.data.slice(0)));
  }

  /** A relocatable cubin gives zeroed, local and shared memory types of their own. */
  private isVirtual(type: number): boolean {
    return this.machine === Machine.cuda && [0x70000007, 0x70000009, 0x7000000a, 0x70000015].includes(type);
  }

  private mappedAt(address = -1): ByteReader | undefined {
    const segment = this.segments.find(
      ({ type, address: start, data }) =>
        type === SegmentType.load && address >= start && address < start + data.length,
    );
    return segment?.data.slice(address - segment.address);
  }
}

function readSegments(file: ByteReader, header: ByteReader): Segment[] {
  const count = header.seek(56).u16();
  const table = file.slice(header.seek(32).u64(), count * segmentHeaderBytes, "the program headers");
  return Array.from({ length: count }, (_, index) => {
    const entry = table.take(segmentHeaderBytes);
    const [type, flags, offset, address] = [entry.u32(), entry.u32(), entry.u64(), entry.u64()];
    const fileBytes = entry.seek(32).u64();
    const data = file.slice(fileBytes === 0 ? 0 : offset, fileBytes, `segment ${index}`);
    return { type, flags, address, memoryBytes: entry.u64(), data };
  });
}

function readSections(file: ByteReader, header: ByteReader, isVirtual: IsVirtual): Section[] {
  const tableOffset = header.seek(40).u64();
  if (tableOffset === 0) return [];
  // A file with very many sections keeps their count, and the index of their names, in the first header.
  const first = file.slice(tableOffset, sectionHeaderBytes, "the section headers");
  const count = header.seek(60).u16() || first.seek(32).u64();
  const namesIndex = header.seek(62).u16() === extendedIndex ? first.seek(40).u32() : header.seek(62).u16();
  const table = file.slice(tableOffset, count * sectionHeaderBytes, "the section headers");

  const read = (index: number, names: ByteReader | undefined): Section => {
    const entry = table.slice(index * sectionHeaderBytes, sectionHeaderBytes);
    const [nameOffset, type, flags] = [entry.u32(), entry.u32(), entry.u32()];
    const name = names?.seek(nameOffset).string() ?? "";
    const [offset, size, link] = [entry.seek(24).u64(), entry.u64(), entry.u32()];
    const subject = `section ${name || index}`;
    const data = index === 0 || isVirtual(type) ? file.slice(0, 0, subject) : file.slice(offset, size, subject);
    return { name, type, flags, size, link, data };
  };
  const names = namesIndex === 0 ? undefined : read(namesIndex, undefined).data;
  return Array.from({ length: count }, (_, index) => read(index, names));
}

function readSymbols(table: ByteReader, names: ByteReader): ElfSymbol[] {
  const symbols: ElfSymbol[] = [];
  while (!table.atEnd) {
    const entry = table.take(symbolBytes);
    const name = names.seek(entry.u32()).string();
    symbols.push({ name, type: entry.u8() & 0xf, other: entry.u8(), section: entry.u16(), size: entry.seek(16).u64() });
  }
  return symbols;
}

function readNotes(area: ByteReader): Note[] {
  const notes: Note[] = [];
  while (!area.atEnd) {
    const [ownerBytes, dataBytes, type] = [area.u32(), area.u32(), area.u32()];
    const owner = area.take(roundUp(ownerBytes, 4), "a note's name").text().replaceAll("\0", "");
    notes.push({ owner, type, data: area.take(dataBytes, "a note") });
    area.seek(roundUp(area.position, 4));
  }
  return notes;
}
