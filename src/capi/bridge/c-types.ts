// C's types. One description gives a type's declaration, its layout, how it is read and written, and its static type.
import { HipError, type HipErrorCode } from "../../base/errors.js";
import { readAddress, writeAddress } from "../../base/ffi.js";
import { roundUp } from "../../base/numbers.js";
import { readable, textAt, view, writable, writeText, writeZeros } from "./c-memory.js";

/** How C spells a type. */
export type Shape =
  /** `driverName` is for CUDA's driver API, where it differs. `definition` declares the name, if nothing else does. */
  | { readonly kind: "name"; readonly name: string; readonly driverName?: string; readonly definition?: string }
  | { readonly kind: "pointer"; readonly to: AnyType; readonly isConst: boolean }
  | { readonly kind: "array"; readonly of: AnyType; readonly length: number }
  | { readonly kind: "enum"; readonly name: string; readonly members: Readonly<Record<string, number>> }
  | { readonly kind: "struct" | "union"; readonly name: string | undefined; readonly fields: Fields };

/** In what is written, a field that is left out is zero. */
export type Written<Value> = Value extends
  | number
  | bigint
  | string
  | readonly unknown[]
  | { handle: number }
  | { ordinal: number }
  | { address: number; get: unknown }
  ? Value
  : { readonly [Key in keyof Value]?: Written<Value[Key]> };

export interface CType<Value> {
  readonly shape: Shape;
  readonly size: number;
  readonly alignment: number;
  /** For a parameter: what C++ passes when it is left out. */
  readonly fallback?: string;
  /** For a field: its members belong to the enclosing struct. */
  readonly isAnonymous?: boolean;
  /** Throws a HipError at a value that the type does not allow. */
  read(address: number): Value;
  write(address: number, value: Written<Value>): void;
}

export type AnyType = Omit<CType<unknown>, "write"> & { write(address: number, value: never): void };
export type Fields = Readonly<Record<string, AnyType>>;
export type ValueOf<Type extends AnyType> = ReturnType<Type["read"]>;
export type ValuesOf<Of extends Fields> = { [Key in keyof Of]: ValueOf<Of[Key]> };

export function badArgument(message: string, code: HipErrorCode = "hipErrorInvalidValue"): HipError {
  return new HipError(code, "argument", message);
}

function scalar<Value>(
  name: string,
  size: number,
  get: (view: DataView, offset: number) => Value,
  set: (view: DataView, offset: number, value: Written<Value>) => void,
): CType<Value> {
  return {
    shape: { kind: "name", name },
    size,
    alignment: size,
    read: (address) => get(view, readable(address, size)),
    write: (address, value) => set(view, writable(address, size), value),
  };
}

type Accessor = "Uint8" | "Uint16" | "Int32" | "Uint32" | "Float32";

function numberType(name: string, size: number, accessor: Accessor): CType<number> {
  const [get, set] = [DataView.prototype[`get${accessor}`], DataView.prototype[`set${accessor}`]];
  return scalar<number>(
    name,
    size,
    (view, offset) => get.call(view, offset, true),
    (view, offset, value) => set.call(view, offset, value, true),
  );
}

export const uchar = numberType("unsigned char", 1, "Uint8");
export const ushort = numberType("unsigned short", 2, "Uint16");
export const int = numberType("int", 4, "Int32");
export const uint = numberType("unsigned", 4, "Uint32");
export const float = numberType("float", 4, "Float32");
/** Rounded past 2^53, which is past every limit. */
export const size = scalar<number>("size_t", 8, readAddress, writeAddress);
export const ulonglong = named(size, "unsigned long long");
export const uint64 = scalar<bigint>(
  "uint64_t",
  8,
  (view, offset) => view.getBigUint64(offset, true),
  (view, offset, value) => view.setBigUint64(offset, value, true),
);
export const pointer = named(size, "void*");
export const constPointer = named(size, "const void*");
export const charPointer = named(size, "char*");

/** The same layout under another name. */
export function named<Value>(type: CType<Value>, name: string, driverName?: string): CType<Value> {
  return { ...type, shape: { kind: "name", name, driverName } };
}

/** `declarator` has a % in the place of the name. */
export function typedef<Value>(
  type: CType<Value>,
  name: string,
  declarator: string,
  driverName?: string,
): CType<Value> {
  return {
    ...type,
    shape: { kind: "name", name, driverName, definition: `typedef ${declarator.replace("%", name)};` },
  };
}

/** A type whose values are converted or checked on their way. */
export function converted<Raw, Value>(
  type: CType<Raw>,
  fromRaw: (raw: Raw) => Value,
  toRaw: (value: Written<Value>) => Written<Raw>,
): CType<Value> {
  return {
    ...type,
    read: (address) => fromRaw(type.read(address)),
    write: (address, value) => type.write(address, toRaw(value)),
  };
}

export function orElse<Value>(type: CType<Value>, fallback: number | string): CType<Value> {
  return { ...type, fallback: String(fallback) };
}

export function anonymous<Value>(type: CType<Value>): CType<Value> {
  return { ...type, isAnonymous: true };
}

export function nonNull(type: CType<number>, code?: HipErrorCode): CType<number> {
  const check = (address: number): number => {
    if (address === 0) throw badArgument("A pointer is null", code);
    return address;
  };
  return converted(type, check, (address) => address);
}

function readOnly(): never {
  throw new TypeError("A value of this type cannot be written");
}

export const text: CType<string> = converted(nonNull(named(size, "const char*")), textAt, readOnly);
export const optionalText: CType<string | undefined> = converted(
  named(size, "const char*"),
  (address) => (address === 0 ? undefined : textAt(address)),
  readOnly,
);

/** A value in the program's memory, or the first of several. */
export class Reference<Value> {
  constructor(
    private readonly type: CType<Value>,
    readonly address: number,
  ) {}

  get(index = 0): Value {
    return this.type.read(this.address + index * this.type.size);
  }

  set(value: Written<Value>, index = 0): void {
    this.type.write(this.address + index * this.type.size, value);
  }

  list(count: number): Value[] {
    return Array.from({ length: count }, (_, index) => this.get(index));
  }
}

function pointerTo(to: AnyType, isConst: boolean): CType<number> {
  return { ...size, shape: { kind: "pointer", to, isConst } };
}

/** A pointer that may be null. */
export function optional<Value>(to: CType<Value>, isConst = false): CType<Reference<Value> | undefined> {
  return converted<number, Reference<Value> | undefined>(
    pointerTo(to, isConst),
    (address) => (address === 0 ? undefined : new Reference(to, address)),
    (reference) => reference?.address ?? 0,
  );
}

/** A pointer that must not be null. */
export function out<Value>(to: CType<Value>, code?: HipErrorCode, isConst = false): CType<Reference<Value>> {
  return converted(nonNull(pointerTo(to, isConst), code), (address) => new Reference(to, address), readOnly);
}

/** A pointer that must not be null, and stands for what it points to. */
export function input<Value>(to: CType<Value>, isConst = true): CType<Value> {
  return converted(nonNull(pointerTo(to, isConst)), (address) => to.read(address), readOnly);
}

export function array<Value>(of: CType<Value>, length: number): CType<readonly Value[]> {
  return {
    shape: { kind: "array", of, length },
    size: of.size * length,
    alignment: of.alignment,
    read: (address) => new Reference(of, address).list(length),
    write(address: number, values: readonly Value[]): void {
      for (const [index, value] of values.entries()) of.write(address + index * of.size, value as Written<Value>);
    },
  };
}

export function characters(length: number): CType<string> {
  return {
    ...array(named(uchar, "char"), length),
    read: textAt,
    write: (address, value) => writeText(address, length, value),
  };
}

/** Names that share a prefix. One that begins with "hip", "cuda", "CU_" or "HIPRTC_" is whole as it stands. */
function withPrefix<Value>(prefix: string, values: Readonly<Record<string, Value>>): Record<string, Value> {
  const whole = (key: string): string => (/^(hip|cuda|CU_|HIPRTC_)/.test(key) ? key : prefix + key);
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [whole(key), value]));
}

export interface Enumeration<Key extends string> extends CType<Key> {
  readonly values: Readonly<Record<Key, number>>;
}

/** Its values are the keys. A list of keys counts from 0. Of several with one value, the first is read. */
export function enumeration<const Key extends string>(
  name: string,
  prefix: string,
  keys: readonly Key[] | Readonly<Record<Key, number>>,
  code?: HipErrorCode,
): Enumeration<Key> {
  const entries = (Array.isArray(keys) ? keys.map((key, index) => [key, index]) : Object.entries(keys)) as [
    Key,
    number,
  ][];
  const values = Object.fromEntries(entries) as Record<Key, number>;
  const byValue = new Map(entries.toReversed().map(([key, value]) => [value, key]));
  const keyOf = (value: number): Key => {
    if (!byValue.has(value)) throw badArgument(`${value} is no ${name}`, code);
    return byValue.get(value)!;
  };
  const type = converted<number, Key>(int, keyOf, (key) => values[key as Key] as number);
  return { ...type, shape: { kind: "enum", name, members: withPrefix(prefix, values) }, values };
}

/** An enumeration's value as a number, unchecked. */
export function raw(type: Enumeration<string>): CType<number> {
  return { ...int, shape: type.shape };
}

export class Macros<Key extends string, Value extends number | string = number> {
  readonly members: Readonly<Record<string, Value>>;
  /** Every bit that one of them has. */
  readonly mask: number;

  constructor(
    prefix: string,
    readonly values: Readonly<Record<Key, Value>>,
  ) {
    this.members = withPrefix(prefix, values);
    this.mask = Object.values<Value>(values).reduce((all, each) => all | Number(each), 0);
  }
}

/** Any combination of these bits. */
export function flagsOf({ mask }: { readonly mask: number }, type = uint): CType<number> {
  const check = (flags: number): number => {
    if ((flags & ~mask) !== 0 || flags >= 2 ** 32) throw badArgument(`The flags 0x${flags.toString(16)} are unknown`);
    return flags;
  };
  return converted(type, check, (flags) => flags);
}

export const noFlags = flagsOf({ mask: 0 });

function record<Of extends Fields>(
  kind: "struct" | "union",
  name: string | undefined,
  fields: Of,
): CType<ValuesOf<Of>> {
  let end = 0;
  const members = Object.entries(fields).map(([key, type]) => {
    const offset = kind === "union" ? 0 : roundUp(end, type.alignment);
    end = Math.max(end, offset + type.size);
    return { key, type, offset };
  });
  const alignment = Math.max(1, ...members.map(({ type }) => type.alignment));
  const size = roundUp(end, alignment);
  return {
    shape: { kind, name, fields },
    size,
    alignment,
    read(address: number): ValuesOf<Of> {
      const values: Record<string, unknown> = {};
      for (const { key, type, offset } of members) {
        if (kind === "struct") values[key] = type.read(address + offset);
        else Object.defineProperty(values, key, { get: () => type.read(address) });
      }
      return values as ValuesOf<Of>;
    },
    write(address: number, values: Written<ValuesOf<Of>>): void {
      writeZeros(address, size);
      for (const { key, type, offset } of members) {
        const value = (values as Record<string, never>)[key];
        if (value !== undefined) type.write(address + offset, value);
      }
    },
  };
}

/** With no name, it is declared where it is used. */
export function struct<Of extends Fields>(fields: Of, name?: string): CType<ValuesOf<Of>> {
  return record("struct", name, fields);
}

/** A member is read when it is asked for, which must be before the call returns. */
export function union<Of extends Fields>(fields: Of, name?: string): CType<ValuesOf<Of>> {
  return record("union", name, fields);
}
