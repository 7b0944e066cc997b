// The types that kernels' headers define and that have a form of their own in a signature, known by their names.
import { type ScalarName, scalarSize } from "../../base/elements.js";
import type { HandleType, ScalarType, VectorType } from "../signature.js";

const vectorElements: Readonly<Record<string, readonly [spelling: string, scalar: ScalarName]>> = {
  char: ["signed char", "i8"],
  uchar: ["unsigned char", "u8"],
  short: ["short", "i16"],
  ushort: ["unsigned short", "u16"],
  int: ["int", "i32"],
  uint: ["unsigned int", "u32"],
  long: ["long", "i64"],
  ulong: ["unsigned long", "u64"],
  longlong: ["long long", "i64"],
  ulonglong: ["unsigned long long", "u64"],
  float: ["float", "f32"],
  double: ["double", "f64"],
};
const vectorName = new RegExp(`^(${Object.keys(vectorElements).join("|")})([1-4])(?:_(16|32)a)?$`);
const half = scalarType("__half", "f16");
const bfloat16 = scalarType("__hip_bfloat16", "bf16");

export function scalarType(name: string, scalar: ScalarName): ScalarType {
  return { kind: "scalar", name, scalar, size: scalarSize(scalar), alignment: scalarSize(scalar) };
}

/** What a struct of this qualified name and size stands for, if it is one of the headers' own. */
export function builtinStruct(name: string, size: number): ScalarType | VectorType | undefined {
  const type = builtinNamed(name);
  return type?.size === size ? type : undefined;
}

export function handleType(typedefName: string | undefined): HandleType | undefined {
  const [, noun] = /^(?:hip|cuda)(Texture|Surface)Object_t$/.exec(typedefName ?? "") ?? [];
  if (noun === undefined) return undefined;
  return { kind: noun === "Texture" ? "texture" : "surface", name: `hip${noun}Object_t`, size: 8, alignment: 8 };
}

function builtinNamed(name: string): ScalarType | VectorType | undefined {
  if (name === "__half") return half;
  if (name === "__half2") return vectorType(name, half, 2);
  if (/^(__nv_|__hip_|hip_)bfloat16$/.test(name)) return bfloat16;
  if (/^(__nv_|__hip_)bfloat162$/.test(name)) return vectorType("__hip_bfloat162", bfloat16, 2);
  if (name === "dim3") return vectorType(name, scalarType("unsigned int", "u32"), 3);
  const [, element, length, alignment] = vectorName.exec(name) ?? [];
  if (element === undefined) return undefined;
  const vector = vectorType(name, scalarType(...vectorElements[element]!), Number(length));
  return alignment === undefined ? vector : { ...vector, alignment: Number(alignment) };
}

function vectorType(name: string, element: ScalarType, length: number): VectorType {
  const size = element.size * length;
  return { kind: "vector", name, element, length, size, alignment: length === 3 ? element.size : Math.min(size, 16) };
}
