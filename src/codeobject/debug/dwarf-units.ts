// Decodes `.debug_info`, in DWARF 2 to 5, into a tree of entries with raw attributes.
import type { ByteReader } from "../bytes.js";

/** A fresh reader of the section of that name, if there is one. */
export type DebugSections = (name: string) => ByteReader | undefined;

/** A constant or reference (as an offset in the section), a string, or a block. Strings are read when asked for. */
export type AttributeValue = number | ByteReader | (() => string);

export interface RawEntry {
  /** In the section. */
  readonly offset: number;
  readonly tag: number;
  readonly parent: RawEntry | undefined;
  readonly attributes: ReadonlyMap<number, AttributeValue>;
  readonly children: RawEntry[];
}

interface Abbreviation {
  readonly tag: number;
  readonly hasChildren: boolean;
  readonly attributes: readonly { readonly name: number; readonly form: number; readonly constant: number }[];
}

interface Unit {
  readonly start: number;
  readonly version: number;
  readonly offsetBytes: number;
  readonly addressBytes: number;
  readonly string: (section: string, offset: number) => string;
  readonly indexedString: (index: number) => string;
}

type FormReader = (data: ByteReader, unit: Unit) => AttributeValue;

const implicitConstantForm = 0x21;
const indirectForm = 0x16;
const stringOffsetsBaseAttribute = 0x72;
/** The bytes that follow the common header in type, skeleton and split units. */
const extraHeaderBytes = (unitType: number, offsetBytes: number): number =>
  ({ 2: 8 + offsetBytes, 4: 8, 5: 8, 6: 8 + offsetBytes })[unitType] ?? 0;

const fixed =
  (bytes: number): FormReader =>
  (data) =>
    data.unsigned(bytes);
const variable: FormReader = (data) => data.uleb();
const sectionOffset: FormReader = (data, unit) => data.unsigned(unit.offsetBytes);
const block =
  (length: FormReader): FormReader =>
  (data, unit) =>
    data.take(Number(length(data, unit)));
const reference =
  (offset: FormReader): FormReader =>
  (data, unit) =>
    unit.start + Number(offset(data, unit));
const stringIn =
  (section: string): FormReader =>
  (data, unit) =>
    unit.string.bind(unit, section, data.unsigned(unit.offsetBytes));
const indexedString =
  (index: FormReader): FormReader =>
  (data, unit) =>
    unit.indexedString.bind(unit, Number(index(data, unit)));
const inlineString: FormReader = (data) => {
  const text = data.string();
  return () => text;
};

const forms: Readonly<Record<number, FormReader>> = {
  1: (data, unit) => data.unsigned(unit.addressBytes), // addr
  3: block(fixed(2)), // block2
  4: block(fixed(4)), // block4
  5: fixed(2), // data2
  6: fixed(4), // data4
  7: fixed(8), // data8
  8: inlineString, // string
  9: block(variable), // block
  10: block(fixed(1)), // block1
  11: fixed(1), // data1
  12: fixed(1), // flag
  13: (data) => data.sleb(), // sdata
  14: stringIn(".debug_str"), // strp
  15: variable, // udata
  16: (data, unit) => data.unsigned(unit.version === 2 ? unit.addressBytes : unit.offsetBytes), // ref_addr
  17: reference(fixed(1)), // ref1
  18: reference(fixed(2)), // ref2
  19: reference(fixed(4)), // ref4
  20: reference(fixed(8)), // ref8
  21: reference(variable), // ref_udata
  23: sectionOffset, // sec_offset
  24: block(variable), // exprloc
  25: () => 1, // flag_present
  26: indexedString(variable), // strx
  27: variable, // addrx
  28: (data) => data.take(4), // ref_sup4
  29: (data, unit) => data.take(unit.offsetBytes), // strp_sup
  30: (data) => data.take(16), // data16
  31: stringIn(".debug_line_str"), // line_strp
  32: (data) => data.take(8), // ref_sig8
  34: variable, // loclistx
  35: variable, // rnglistx
  36: (data) => data.take(8), // ref_sup8
  37: indexedString(fixed(1)), // strx1
  38: indexedString(fixed(2)), // strx2
  39: indexedString(fixed(3)), // strx3
  40: indexedString(fixed(4)), // strx4
  41: fixed(1), // addrx1
  42: fixed(2), // addrx2
  43: fixed(3), // addrx3
  44: fixed(4), // addrx4
};

/** Every entry, by its offset in `.debug_info`. */
export function readEntries(info: ByteReader, sections: DebugSections): Map<number, RawEntry> {
  const entries = new Map<number, RawEntry>();
  const opened = new Map<string, ByteReader | undefined>();
  const section = (name: string): ByteReader => {
    if (!opened.has(name)) opened.set(name, sections(name));
    const data = opened.get(name);
    if (!data) throw info.fault(`section ${name} is missing`);
    return data;
  };
  while (!info.atEnd) readUnit(info, section, entries);
  return entries;
}

function readUnit(info: ByteReader, section: (name: string) => ByteReader, entries: Map<number, RawEntry>): void {
  const start = info.position;
  const shortLength = info.u32();
  const offsetBytes = shortLength === 0xffffffff ? 8 : 4;
  const data = info.take(offsetBytes === 8 ? info.u64() : shortLength);
  const version = data.u16();
  if (version < 2 || version > 5) throw data.fault(`DWARF version ${version} is unknown`, 0);
  const [unitType, earlyAddressBytes] = version === 5 ? [data.u8(), data.u8()] : [0, undefined];
  const abbreviations = readAbbreviations(section(".debug_abbrev").slice(data.unsigned(offsetBytes)));
  const addressBytes = earlyAddressBytes ?? data.u8();
  data.skip(extraHeaderBytes(unitType, offsetBytes));

  let root: RawEntry | undefined;
  const unit: Unit = {
    start,
    version,
    offsetBytes,
    addressBytes,
    string: (name, offset) => section(name).seek(offset).string(),
    indexedString: (index) => {
      const base = root?.attributes.get(stringOffsetsBaseAttribute);
      if (typeof base !== "number" || base < 0) throw data.fault("the unit has no table of strings", 0);
      const offsets = section(".debug_str_offsets").seek(base + index * offsetBytes);
      return unit.string(".debug_str", offsets.unsigned(offsetBytes));
    },
  };

  let parent: RawEntry | undefined;
  while (!data.atEnd) {
    const offset = data.origin - info.origin + data.position;
    const code = data.uleb();
    if (code === 0) {
      parent = parent?.parent;
      continue;
    }
    const abbreviation = abbreviations.get(code);
    if (!abbreviation) throw data.fault(`abbreviation ${code} is not defined`);
    const attributes = readAttributes(data, unit, abbreviation);
    const entry: RawEntry = { offset, tag: abbreviation.tag, parent, attributes, children: [] };
    entries.set(offset, entry);
    parent?.children.push(entry);
    root ??= entry;
    if (abbreviation.hasChildren) parent = entry;
  }
}

function readAttributes(data: ByteReader, unit: Unit, abbreviation: Abbreviation): Map<number, AttributeValue> {
  const attributes = new Map<number, AttributeValue>();
  for (const { name, form, constant } of abbreviation.attributes) {
    const read = form === implicitConstantForm ? () => constant : forms[form === indirectForm ? data.uleb() : form];
    if (!read) throw data.fault(`DWARF form ${form} is unknown`);
    attributes.set(name, read(data, unit));
  }
  return attributes;
}

function readAbbreviations(table: ByteReader): Map<number, Abbreviation> {
  const abbreviations = new Map<number, Abbreviation>();
  while (!table.atEnd) {
    const code = table.uleb();
    if (code === 0) break;
    const [tag, hasChildren] = [table.uleb(), table.u8() !== 0];
    const attributes: Abbreviation["attributes"][number][] = [];
    for (let name = table.uleb(), form = table.uleb(); name !== 0; name = table.uleb(), form = table.uleb()) {
      attributes.push({ name, form, constant: form === implicitConstantForm ? table.sleb() : 0 });
    }
    abbreviations.set(code, { tag, hasChildren, attributes });
  }
  return abbreviations;
}
