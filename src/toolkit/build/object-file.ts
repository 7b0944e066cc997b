// Edits a 64-bit little-endian ELF object: its sections' contents, its relocations and its symbols' bindings.
//
// Sections and symbols are never removed or reordered, so every index in the file stays right.
import { roundUp } from "../../base/numbers.js";
import { ByteReader } from "../../codeobject/bytes.js";
import { ElfFile, extendedIndex, sectionHeaderBytes, symbolBytes } from "../../codeobject/elf.js";

export const SectionType = { data: 1, symbols: 2, relocations: 4, zeroes: 8, constructors: 14, indices: 18 } as const;
export const SectionFlag = { write: 1, allocate: 2, infoIsIndex: 0x40, exclude: 0x8000_0000 } as const;

const fileHeaderBytes = 64;
const relocationBytes = 24;
/** Section numbers from here on do not fit the usual fields, and are kept elsewhere. */
const firstReservedIndex = 0xff00;
const FileField = { sectionTable: 40, sectionCount: 60, namesIndex: 62 } as const;
const Field = { name: 0, type: 4, flags: 8, offset: 24, size: 32, link: 40, info: 44, align: 48, entry: 56 } as const;

export interface EditedSection {
  readonly name: string;
  readonly type: number;
  /** Its entry in the table of sections. The offset and the size are filled in when the file is written. */
  readonly header: Buffer;
  data: Buffer;
}

export interface NewSection {
  readonly name: string;
  readonly type: number;
  readonly flags: number;
  readonly alignment: number;
  readonly data: Buffer;
  /** For relocations: the index of the section that they apply to. */
  readonly appliesTo?: number;
}

export interface ObjectSymbol {
  readonly name: string;
  /** The index of its section, or 0 if it is undefined. */
  readonly section: number;
  readonly value: number;
}

export interface Relocation {
  readonly offset: number;
  readonly type: number;
  readonly symbol: number;
  readonly addend: bigint;
}

export class ObjectFile {
  readonly sections: EditedSection[];
  readonly #header: Buffer;

  /** `name` is for messages. The bytes are not changed. */
  constructor(bytes: Uint8Array, name: string) {
    const file = Buffer.from(bytes);
    const table = Number(file.readBigUInt64LE(FileField.sectionTable));
    this.#header = file.subarray(0, fileHeaderBytes);
    this.sections = new ElfFile(new ByteReader(file, name)).sections.map(({ name, type, data }, index) => ({
      name,
      type,
      header: file.subarray(table + index * sectionHeaderBytes, table + (index + 1) * sectionHeaderBytes),
      data: Buffer.from(data.bytes.buffer, data.bytes.byteOffset, data.length),
    }));
  }

  /** Returns the new section's index. */
  add({ name, type, flags, alignment, data, appliesTo }: NewSection): number {
    const namesIndex = this.#header.readUInt16LE(FileField.namesIndex);
    const names = this.section(namesIndex === extendedIndex ? this.#linkOf(this.section(0)) : namesIndex);
    const header = Buffer.alloc(sectionHeaderBytes);
    header.writeUInt32LE(names.data.length, Field.name);
    header.writeUInt32LE(type, Field.type);
    header.writeBigUInt64LE(BigInt(flags), Field.flags);
    header.writeBigUInt64LE(BigInt(alignment), Field.align);
    if (appliesTo !== undefined) {
      header.writeUInt32LE(this.sections.indexOf(this.#symbolTable), Field.link);
      header.writeUInt32LE(appliesTo, Field.info);
      header.writeBigUInt64LE(BigInt(relocationBytes), Field.entry);
    }
    names.data = Buffer.concat([names.data, Buffer.from(`${name}\0`)]);
    return this.sections.push({ name, type, header, data }) - 1;
  }

  section(index: number): EditedSection {
    const section = this.sections[index];
    if (!section) throw new Error(`The object has no section ${index}`);
    return section;
  }

  setAlignment(section: EditedSection, bytes: number): void {
    section.header.writeBigUInt64LE(BigInt(bytes), Field.align);
  }

  /** The section that a table of relocations applies to. */
  targetOf(relocations: EditedSection): EditedSection {
    return this.section(relocations.header.readUInt32LE(Field.info));
  }

  symbols(): ObjectSymbol[] {
    const table = this.#symbolTable;
    const names = this.section(this.#linkOf(table)).data;
    const indices = this.sections.find(({ type }) => type === SectionType.indices)?.data;
    return Array.from({ length: table.data.length / symbolBytes }, (_, index) => {
      const entry = index * symbolBytes;
      const [name, section] = [table.data.readUInt32LE(entry), table.data.readUInt16LE(entry + 6)];
      return {
        name: names.toString("latin1", name, names.indexOf(0, name)),
        section: section === extendedIndex && indices ? indices.readUInt32LE(index * 4) : section,
        value: Number(table.data.readBigUInt64LE(entry + 8)),
      };
    });
  }

  /** Lets other objects define a global symbol too, and keeps it out of a library's exports. */
  makeWeakAndHidden(symbol: number): void {
    const { data } = this.#symbolTable;
    const [info, visibility, weak, hidden] = [symbol * symbolBytes + 4, symbol * symbolBytes + 5, 2, 2];
    data.writeUInt8((weak << 4) | (data.readUInt8(info) & 0xf), info);
    data.writeUInt8(hidden, visibility);
  }

  toBytes(): Buffer {
    const parts: Buffer[] = [this.#header];
    let end = fileHeaderBytes;
    const place = (data: Buffer, alignment: number): bigint => {
      const start = roundUp(end, Math.max(1, alignment));
      parts.push(Buffer.alloc(start - end), data);
      end = start + data.length;
      return BigInt(start);
    };
    for (const { type, header, data } of this.sections.slice(1)) {
      header.writeBigUInt64LE(place(data, Number(header.readBigUInt64LE(Field.align))), Field.offset);
      if (type !== SectionType.zeroes) header.writeBigUInt64LE(BigInt(data.length), Field.size);
    }
    const count = this.sections.length;
    const fits = count < firstReservedIndex;
    this.#header.writeUInt16LE(fits ? count : 0, FileField.sectionCount);
    this.section(0).header.writeBigUInt64LE(BigInt(fits ? 0 : count), Field.size);
    const table = Buffer.concat(this.sections.map(({ header }) => header));
    this.#header.writeBigUInt64LE(place(table, 8), FileField.sectionTable);
    return Buffer.concat(parts);
  }

  get #symbolTable(): EditedSection {
    return this.section(this.sections.findIndex(({ type }) => type === SectionType.symbols));
  }

  #linkOf({ header }: EditedSection): number {
    return header.readUInt32LE(Field.link);
  }
}

export function readRelocations({ data }: EditedSection): Relocation[] {
  return Array.from({ length: data.length / relocationBytes }, (_, index) => {
    const entry = data.subarray(index * relocationBytes);
    return {
      offset: Number(entry.readBigUInt64LE(0)),
      type: entry.readUInt32LE(8),
      symbol: entry.readUInt32LE(12),
      addend: entry.readBigInt64LE(16),
    };
  });
}

export function writeRelocations(relocations: readonly Relocation[]): Buffer {
  const data = Buffer.alloc(relocations.length * relocationBytes);
  for (const [index, { offset, type, symbol, addend }] of relocations.entries()) {
    const entry = data.subarray(index * relocationBytes);
    entry.writeBigUInt64LE(BigInt(offset), 0);
    entry.writeUInt32LE(type, 8);
    entry.writeUInt32LE(symbol, 12);
    entry.writeBigInt64LE(addend, 16);
  }
  return data;
}
