// What a buffer's elements are: a scalar, or a struct from a module.
import {
  arrayClasses,
  bytesOf,
  isScalarName,
  type ScalarArrays,
  type ScalarName,
  scalarNames,
  scalarOfArray,
  scalarSize,
} from "../base/elements.js";
import { invalidValue, mismatch, withArticle } from "../base/errors.js";
import type { StructType, ValueType } from "../codeobject/signature.js";
import {
  type Decoder,
  decoderFor,
  type Encoder,
  encoderFor,
  explain,
  listDecoder,
  listEncoder,
} from "../codeobject/values.js";

declare const valueType: unique symbol;

/** A struct's layout, from `module.type(name)`. Its values are objects of type `Value`. */
export class DeviceStruct<Value extends object = Record<string, unknown>> {
  declare readonly [valueType]?: Value;
  readonly name: string;
  readonly size: number;
  readonly alignment: number;
  /** @internal Equal for structs of one name and layout, whichever modules they come from. */
  readonly fingerprint: string;
  /** @internal */
  readonly encode: Encoder;
  /** @internal */
  readonly decode: Decoder;

  private constructor(type: StructType) {
    this.name = type.name;
    this.size = type.size;
    this.alignment = type.alignment;
    this.fingerprint = fingerprintOf(type);
    this.encode = encoderFor(type);
    this.decode = decoderFor(type);
  }

  private static readonly known = new WeakMap<StructType, DeviceStruct>();

  /** @internal */
  static of(type: StructType): DeviceStruct {
    if (!DeviceStruct.known.has(type)) DeviceStruct.known.set(type, new DeviceStruct(type));
    return DeviceStruct.known.get(type)!;
  }
}

export type ElementType = ScalarName | DeviceStruct<object>;

/** What reading a buffer gives: a typed array, or an array of objects. */
export type Contents<T extends ElementType> = T extends ScalarName
  ? ScalarArrays[T]
  : T extends DeviceStruct<infer Value>
    ? Value[]
    : never;

/** One element. Half-precision elements are given by value. */
export type ElementValue<T extends ElementType> = T extends "i64" | "u64"
  ? bigint | number
  : T extends DeviceStruct<infer Value>
    ? Value
    : number;

/** What can be written to a buffer: its typed array, or a plain array of its elements. */
export type Writable<T extends ElementType> =
  Contents<T> | readonly ElementValue<T>[] | (T extends "u8" ? Uint8ClampedArray : never);

/** The element type that a typed array has. */
export type ScalarOf<A> = A extends Uint8ClampedArray
  ? "u8"
  : { [Name in Exclude<ScalarName, "f16" | "bf16">]: A extends ScalarArrays[Name] ? Name : never }[Exclude<
      ScalarName,
      "f16" | "bf16"
    >];

function fingerprintOf(type: ValueType): string {
  if (type.kind === "scalar") return type.scalar;
  if (type.kind === "vector" || type.kind === "array") return `${fingerprintOf(type.element)}[${type.length}]`;
  if (type.kind !== "struct") return `${type.kind}:${type.size}`;
  const fields = type.fields.map(
    ({ name, offset, bits, type }) => `${name}@${offset}.${bits?.start}.${bits?.width}=${fingerprintOf(type)}`,
  );
  return `${type.name}:${type.size}{${fields}}`;
}

/** The element type of a buffer that holds values of a C++ type, or undefined if nothing is known of it. */
export function elementTypeFor(type: ValueType): ElementType | undefined {
  switch (type.kind) {
    case "scalar":
      return type.scalar;
    case "bool":
      return "u8";
    case "vector":
    case "array":
      return elementTypeFor(type.element);
    case "struct":
      return DeviceStruct.of(type);
    case "opaque":
      return undefined;
    default:
      return "u64";
  }
}

export function checkElementType(subject: string, type: unknown): void {
  if (isScalarName(type) || type instanceof DeviceStruct) return;
  throw invalidValue(subject, `${scalarNames.map((name) => `"${name}"`).join(", ")}, or a module.type()`, type);
}

export function isSameType(a: ElementType, b: ElementType): boolean {
  return a === b || (typeof a !== "string" && typeof b !== "string" && a.fingerprint === b.fingerprint);
}

export function sizeOf(type: ElementType): number {
  return typeof type === "string" ? scalarSize(type) : type.size;
}

export function alignmentOf(type: ElementType): number {
  return typeof type === "string" ? scalarSize(type) : type.alignment;
}

export function nameOfType(type: ElementType): string {
  return typeof type === "string" ? `"${type}"` : `struct ${type.name}`;
}

/** Whether `array` is the typed array in which `type` travels. */
export function carries(array: unknown, type: ElementType): array is ArrayBufferView & { readonly length: number } {
  return scalarOfArray(array) === (type === "f16" || type === "bf16" ? "u16" : type);
}

export function describeCarrier(type: ElementType): string {
  return typeof type === "string" ? withArticle(arrayClasses[type].name) : `an array of ${type.name} objects`;
}

/** The bytes of `data`: those of a typed array itself, or a plain array's elements, each checked. */
export function encodeElements(subject: string, type: ElementType, data: unknown): Uint8Array {
  if (carries(data, type)) return attachedBytes(subject, data);
  if (!Array.isArray(data)) throw invalidValue(subject, `${describeCarrier(type)} for ${nameOfType(type)}`, data);
  const size = sizeOf(type);
  const scalar = (name: ScalarName): ValueType => ({ kind: "scalar", scalar: name, name, size, alignment: size });
  const encode = typeof type === "string" ? encoderFor(scalar(type)) : type.encode;
  const bytes = new Uint8Array(data.length * size);
  try {
    listEncoder(encode, size, data.length)(new DataView(bytes.buffer), 0, data);
  } catch (thrown) {
    throw explain(thrown, subject);
  }
  return bytes;
}

function attachedBytes(subject: string, array: ArrayBufferView): Uint8Array {
  try {
    return bytesOf(array);
  } catch {
    throw mismatch(subject, "a typed array", "one that is detached: transferred, or of a disposed buffer");
  }
}

/** `bytes` is the whole of its buffer. */
export function decodeElements<T extends ElementType>(type: T, bytes: Uint8Array): Contents<T> {
  const known: ElementType = type;
  if (typeof known === "string") return new arrayClasses[known](bytes.buffer) as Contents<T>;
  return listDecoder(known.decode, known.size, bytes.length / known.size)(new DataView(bytes.buffer), 0) as Contents<T>;
}
