// Gives DWARF's entries their meaning, and smooths over the ways of NVIDIA's front end, which describes C++ as C.
import { ByteReader } from "../bytes.js";
import { demangledName } from "../demangle.js";
import { type AttributeValue, type DebugSections, type RawEntry, readEntries } from "./dwarf-units.js";
import type { DebugEntry, DebugFunction, DebugInfo, DebugTag, Encoding } from "./entry.js";

const At = {
  name: 0x03,
  byteSize: 0x0b,
  bitOffsetFromTop: 0x0c,
  bitSize: 0x0d,
  constValue: 0x1c,
  upperBound: 0x2f,
  abstractOrigin: 0x31,
  count: 0x37,
  memberLocation: 0x38,
  declaration: 0x3c,
  encoding: 0x3e,
  specification: 0x47,
  type: 0x49,
  dataBitOffset: 0x6b,
  linkageName: 0x6e,
  alignment: 0x88,
  mipsLinkageName: 0x2007,
  vector: 0x2107,
} as const;
const Tag = { parameter: 0x05, compileUnit: 0x11, subprogram: 0x2e, variable: 0x34, parameterPack: 0x4108 } as const;
const addConstantOperation = 0x23;

const tags: ReadonlyMap<number, DebugTag> = new Map([
  [0x01, "array"],
  [0x02, "struct"],
  [0x04, "enumeration"],
  [0x0d, "member"],
  [0x0f, "pointer"],
  [0x10, "pointer"],
  [0x13, "struct"],
  [0x15, "function"],
  [0x16, "typedef"],
  [0x17, "union"],
  [0x1c, "inheritance"],
  [0x21, "subrange"],
  [0x24, "base"],
  [0x26, "const"],
  [0x28, "enumerator"],
  [0x35, "qualifier"],
  [0x37, "qualifier"],
  [0x39, "namespace"],
  [0x42, "pointer"],
  [0x47, "qualifier"],
]);
const encodings: ReadonlyMap<number, Encoding> = new Map([
  [0x02, "boolean"],
  [0x04, "float"],
  [0x05, "signed"],
  [0x06, "signed"],
  [0x07, "unsigned"],
  [0x08, "unsigned"],
  [0x10, "unsigned"],
]);

/** NVIDIA's names for unnamed types and members, for members that stand for bases, and for padding. */
const madeUpName = /^(__[CEN]\d+|_Z.*Ut\d*_E?)$/;
const baseMember = /^__b_/;
const paddingMember = /^__(nv_no_debug_dummy|dummy)/;

/** Undefined when there is no debug information. */
export function readDwarf(sections: DebugSections): DebugInfo | undefined {
  const info = sections(".debug_info");
  return info && new Dwarf(info, readEntries(info, sections));
}

class Dwarf implements DebugInfo {
  private readonly wrapped = new Map<RawEntry, DwarfEntry>();
  private readonly functions = new Map<string, DwarfEntry>();
  private readonly variables = new Map<string, DwarfEntry>();

  constructor(
    readonly info: ByteReader,
    private readonly entries: ReadonlyMap<number, RawEntry>,
  ) {
    for (const raw of entries.values()) {
      const isGlobal = raw.tag === Tag.variable && (raw.parent?.tag === Tag.compileUnit || isNamespace(raw.parent));
      if ((!isGlobal && raw.tag !== Tag.subprogram) || raw.attributes.has(At.declaration)) continue;
      const entry = this.wrap(raw);
      const symbol = entry.text(At.linkageName) ?? entry.text(At.mipsLinkageName) ?? entry.name;
      const table = isGlobal ? this.variables : this.functions;
      if (symbol !== undefined && !table.has(symbol)) table.set(symbol, entry);
    }
  }

  function(symbol: string): DebugFunction | undefined {
    const entry = this.functions.get(symbol);
    if (!entry) return undefined;
    const parameters = entry.raw.children
      .flatMap((child) => (child.tag === Tag.parameterPack ? child.children : [child]))
      .filter((child) => child.tag === Tag.parameter)
      .map((child) => this.wrap(child));
    return { entry, parameters: parameters.map(({ name = "", type }) => ({ name, type })) };
  }

  variableType(symbol: string): DebugEntry | undefined {
    return this.variables.get(symbol)?.type;
  }

  wrap(raw: RawEntry): DwarfEntry {
    if (!this.wrapped.has(raw)) this.wrapped.set(raw, new DwarfEntry(raw, this));
    return this.wrapped.get(raw)!;
  }

  follow(reference: AttributeValue | undefined): RawEntry | undefined {
    if (reference === undefined) return undefined;
    const target = typeof reference === "number" ? this.entries.get(reference) : undefined;
    if (!target) throw this.info.fault("a reference leads to no entry", typeof reference === "number" ? reference : 0);
    return target;
  }
}

function isNamespace(raw: RawEntry | undefined): boolean {
  return raw !== undefined && tags.get(raw.tag) === "namespace";
}

class DwarfEntry implements DebugEntry {
  constructor(
    readonly raw: RawEntry,
    private readonly dwarf: Dwarf,
  ) {}

  get tag(): DebugTag {
    const tag = tags.get(this.raw.tag) ?? "other";
    if (tag === "member" && baseMember.test(this.text(At.name) ?? "")) return "inheritance";
    return this.text(At.name) === "void" ? "void" : tag;
  }

  get place(): string {
    return this.dwarf.info.place(this.raw.offset);
  }

  get name(): string | undefined {
    const name = this.text(At.name);
    if (name === undefined || madeUpName.test(name)) return undefined;
    // CUDA 12 names types by their symbols.
    return demangledName(name) ?? name;
  }

  get scope(): DebugEntry | undefined {
    return this.raw.parent && this.dwarf.wrap(this.raw.parent);
  }

  get type(): DebugEntry | undefined {
    const raw = this.dwarf.follow(this.attribute(At.type));
    return raw && this.dwarf.wrap(raw);
  }

  get children(): DebugEntry[] {
    return this.raw.children
      .map((raw) => this.dwarf.wrap(raw))
      .filter((child) => !paddingMember.test(child.name ?? ""));
  }

  get size(): number | undefined {
    return this.count(At.byteSize) || undefined;
  }

  get alignment(): number | undefined {
    return this.count(At.alignment) || undefined;
  }

  get encoding(): Encoding | undefined {
    return encodings.get(this.count(At.encoding) ?? 0);
  }

  get isVector(): boolean {
    return this.raw.attributes.has(At.vector);
  }

  get bitOffset(): number | undefined {
    if (this.raw.attributes.has(At.declaration)) return undefined;
    const direct = this.count(At.dataBitOffset);
    const byteOffset = this.byteOffset();
    if (direct !== undefined || byteOffset === undefined) return direct;
    const fromTop = this.attribute(At.bitOffsetFromTop);
    if (typeof fromTop !== "number") return byteOffset * 8;
    return (byteOffset + (this.size ?? 0)) * 8 - fromTop - (this.bitWidth ?? 0);
  }

  get bitWidth(): number | undefined {
    return this.count(At.bitSize);
  }

  get value(): number | undefined {
    const constant = this.attribute(At.constValue);
    if (this.tag === "enumerator") return typeof constant === "number" ? constant : undefined;
    return this.count(At.count) ?? (this.count(At.upperBound) ?? -1) + 1;
  }

  text(name: number): string | undefined {
    const value = this.attribute(name);
    return typeof value === "function" ? value() : undefined;
  }

  /** A union's members need not state theirs. A virtual base's is a longer expression. */
  private byteOffset(): number | undefined {
    const location = this.attribute(At.memberLocation) ?? 0;
    if (!(location instanceof ByteReader)) return typeof location === "number" ? location : undefined;
    return location.seek(0).u8() === addConstantOperation ? location.uleb() : undefined;
  }

  private count(name: number): number | undefined {
    const value = this.attribute(name);
    return typeof value === "number" && value >= 0 && Number.isSafeInteger(value) ? value : undefined;
  }

  /** An entry inherits from its abstract instance, and that from its declaration. */
  private attribute(name: number): AttributeValue | undefined {
    const origin = this.dwarf.follow(this.raw.attributes.get(At.abstractOrigin)) ?? this.raw;
    const declaration = this.dwarf.follow(origin.attributes.get(At.specification));
    return this.raw.attributes.get(name) ?? origin.attributes.get(name) ?? declaration?.attributes.get(name);
  }
}
