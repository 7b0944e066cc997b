// LLVM's types and their layout. Types are interned, so `===` compares them. Pointers have no address space.
import { roundUp } from "../../base/numbers.js";

interface Layout {
  readonly text: string;
  /** With the padding that an array of the type would have. */
  readonly size: number;
  readonly alignment: number;
}

export interface ScalarType extends Layout {
  readonly kind: "int" | "float" | "pointer" | "void";
  readonly bits: number;
}

export interface SequenceType extends Layout {
  readonly kind: "array" | "vector";
  readonly element: Type;
  readonly length: number;
}

export interface StructType extends Layout {
  readonly kind: "struct";
  readonly fields: readonly Type[];
  readonly offsets: readonly number[];
}

export type Type = ScalarType | SequenceType | StructType;

const interned = new Map<string, Type>();

function intern<T extends Type>(type: T): T {
  if (!interned.has(type.text)) interned.set(type.text, type);
  return interned.get(type.text) as T;
}

function powerOfTwoBytes(bits: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(bits / 8, 1)));
}

function scalar(kind: ScalarType["kind"], text: string, bits: number): ScalarType {
  const alignment = Math.min(powerOfTwoBytes(bits), 16);
  return intern({ kind, text, bits, size: roundUp(Math.ceil(bits / 8), alignment), alignment });
}

export function intType(bits: number): ScalarType {
  return (interned.get(`i${bits}`) as ScalarType | undefined) ?? scalar("int", `i${bits}`, bits);
}

export const voidType = scalar("void", "void", 0);
export const pointer = scalar("pointer", "ptr", 64);
export const i1 = intType(1);
export const i8 = intType(8);
export const i16 = intType(16);
export const i32 = intType(32);
export const i64 = intType(64);
export const half = scalar("float", "half", 16);
export const bfloat = scalar("float", "bfloat", 16);
export const float = scalar("float", "float", 32);
export const double = scalar("float", "double", 64);

export function arrayType(element: Type, length: number): SequenceType {
  const text = `[${length} x ${element.text}]`;
  return intern({ kind: "array", text, element, length, size: element.size * length, alignment: element.alignment });
}

export function vectorType(element: Type, length: number): SequenceType {
  const size = powerOfTwoBytes(bitsOf(element) * length);
  return intern({ kind: "vector", text: `<${length} x ${element.text}>`, element, length, size, alignment: size });
}

export function structType(fields: readonly Type[], packed = false): StructType {
  const offsets: number[] = [];
  let end = 0;
  let alignment = 1;
  for (const field of fields) {
    if (!packed) alignment = Math.max(alignment, field.alignment);
    offsets.push(packed ? end : roundUp(end, field.alignment));
    end = offsets.at(-1)! + field.size;
  }
  const body = `{ ${fields.map((field) => field.text).join(", ")} }`;
  const text = packed ? `<${body}>` : body;
  return intern({ kind: "struct", text, fields, offsets, size: roundUp(end, alignment), alignment });
}

export function isScalar(type: Type): type is ScalarType {
  return "bits" in type;
}

export function bitsOf(type: Type): number {
  if (type.kind === "vector") return bitsOf(type.element) * type.length;
  return isScalar(type) ? type.bits : type.size * 8;
}

/** How many bytes a load or store of the type touches. */
export function storeSize(type: Type): number {
  return Math.ceil(bitsOf(type) / 8);
}

/** A vector's element, or the type itself. */
export function elementOf(type: Type): Type {
  return type.kind === "vector" ? type.element : type;
}

/** `element`, or a vector of it if `model` is one. */
export function shapedLike(model: Type, element: Type): Type {
  return model.kind === "vector" ? vectorType(element, model.length) : element;
}

export function memberCount(type: SequenceType | StructType): number {
  return type.kind === "struct" ? type.fields.length : type.length;
}

export function memberOf(type: Type, index: number): { readonly type: Type; readonly offset: number } {
  if (isScalar(type)) throw new Error(`${type.text} has no members`);
  if (type.kind === "struct") return { type: type.fields[index]!, offset: type.offsets[index]! };
  return { type: type.element, offset: type.element.size * index };
}

/** The type as an overloaded intrinsic's name spells it. */
export function mangled(type: Type): string {
  if (type.kind === "vector") return `v${type.length}${mangled(type.element)}`;
  if (type.kind === "float") return type === bfloat ? "bf16" : `f${type.bits}`;
  return type === pointer ? "p0" : type.text;
}
