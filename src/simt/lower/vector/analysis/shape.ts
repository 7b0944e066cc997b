// How a value differs between the lanes of a warp.
//
// The lanes are cut into one or a few equal parts. Each part has a scalar base, which is the value in its first lane,
// and every other lane lies a distance from that base which is known at compile time. In a block of 16 by 16,
// `row * n + column` has two parts, each with the distances 0 to 15. Such a value is *affine*. It is *uniform* if
// it has one part and every distance is 0. A value with no such form is *varying*.
// Every fact here holds in lanes that are switched off, too.
import type { Constant } from "../../../ir/model.js";
import { bitsOf, type Type } from "../../../ir/types.js";

export interface Affine {
  readonly bits: number;
  readonly parts: number;
  /** For each lane, signed and modulo 2^bits. Undefined when all are 0. */
  readonly offsets: readonly bigint[] | undefined;
  /** How many low bits of every base are known, and their value. */
  readonly knownBits: number;
  readonly knownValue: bigint;
  /** No lane's value, taken as unsigned, is above this. */
  readonly upperBound: bigint;
}

export const varying = "varying";
export type Shape = Affine | typeof varying;

/** Below this, a scalar for each part would cost more than a vector. */
const leastLanesInPart = 8;

export function allOnes(bits: number): bigint {
  return (1n << BigInt(bits)) - 1n;
}

export function trailingZeros(value: bigint, limit: number): number {
  return value === 0n ? limit : Math.min((value & -value).toString(2).length - 1, limit);
}

/** A plain loop, because this is among the compiler's hottest spots, and `Array.from` takes several times as long. */
export function mapLanes<Item>(lanes: number, item: (lane: number) => Item): Item[] {
  const items: Item[] = [];
  for (let lane = 0; lane < lanes; lane++) items.push(item(lane));
  return items;
}

export function largest(values: readonly bigint[]): bigint {
  return values.reduce((a, b) => (a - b > 0n ? a : b));
}

export function smallest(values: readonly bigint[]): bigint {
  return values.reduce((a, b) => (a - b < 0n ? a : b));
}

/** Fills in what is not given with "nothing is known", and brings the rest into range. */
export function affine(bits: number, facts: Partial<Affine> = {}): Affine {
  const offsets = facts.offsets?.map((offset) => BigInt.asIntN(bits, offset));
  const knownBits = Math.max(Math.min(facts.knownBits ?? 0, bits), 0);
  const knownValue = BigInt.asUintN(knownBits, facts.knownValue ?? 0n);
  const shape = {
    bits,
    parts: facts.parts ?? 1,
    offsets: offsets?.some((offset) => offset !== 0n) ? offsets : undefined,
    knownBits,
    knownValue,
    upperBound: facts.upperBound !== undefined && facts.upperBound < allOnes(bits) ? facts.upperBound : allOnes(bits),
  };
  if (knownBits < bits) return shape;
  return {
    ...shape,
    upperBound: largest((shape.offsets ?? [0n]).map((offset) => BigInt.asUintN(bits, knownValue + offset))),
  };
}

export function uniform(type: Type): Affine {
  return affine(bitsOf(type));
}

export function shapeOfConstant(constant: Constant): Affine {
  const bits = bitsOf(constant.type);
  if (constant.kind !== "int") return affine(bits);
  const knownValue = BigInt.asUintN(bits, constant.value);
  return { bits, parts: 1, offsets: undefined, knownBits: bits, knownValue, upperBound: knownValue };
}

export function isUniform(shape: Shape): boolean {
  return shape !== varying && shape.parts === 1 && !shape.offsets;
}

/** Each lane's value, unsigned, if the compiler knows them all. */
export function knownValues(shape: Shape, lanes: number): bigint[] | undefined {
  if (shape === varying || shape.knownBits < shape.bits) return undefined;
  return mapLanes(lanes, (lane) => BigInt.asUintN(shape.bits, shape.knownValue + offsetOf(shape, lane)));
}

export function offsetOf(shape: Affine, lane: number): bigint {
  return shape.offsets?.[lane] ?? 0n;
}

/** The numbers of parts that a warp can be cut into, from `least` up. */
export function partCounts(least: number, lanes: number): number[] {
  return [1, 2, 4, 8].filter((parts) => parts === least || (parts > least && lanes / parts >= leastLanesInPart));
}

/** The same value, described with more parts. */
export function refine(shape: Affine, parts: number): Affine {
  const { offsets } = shape;
  if (parts === shape.parts) return shape;
  if (!offsets) return { ...shape, parts };
  const atStart = (lane: number): bigint => offsets[lane - (lane % (offsets.length / parts))]!;
  return affine(shape.bits, {
    ...shape,
    parts,
    offsets: offsets.map((offset, lane) => offset - atStart(lane)),
    knownBits: Math.min(...offsets.map((_, lane) => trailingZeros(atStart(lane), shape.knownBits))),
  });
}

function haveSameOffsets(a: Affine, b: Affine): boolean {
  return a.offsets && b.offsets
    ? a.offsets.every((offset, lane) => offset === b.offsets![lane])
    : a.offsets === b.offsets;
}

/** Describes a value that has the one shape in some warps, and the other in the rest. */
export function join(first: Shape, second: Shape, lanes: number): Shape {
  if (first === varying || second === varying) return varying;
  for (const parts of partCounts(Math.max(first.parts, second.parts), lanes)) {
    const [a, b] = [refine(first, parts), refine(second, parts)];
    if (!haveSameOffsets(a, b)) continue;
    const knownBits = trailingZeros(a.knownValue - b.knownValue, Math.min(a.knownBits, b.knownBits));
    return affine(a.bits, { ...a, knownBits, upperBound: largest([a.upperBound, b.upperBound]) });
  }
  return varying;
}

export function areEqual(a: Shape, b: Shape): boolean {
  if (a === varying || b === varying) return a === b;
  return (
    a.parts === b.parts &&
    a.knownBits === b.knownBits &&
    a.knownValue === b.knownValue &&
    a.upperBound === b.upperBound &&
    haveSameOffsets(a, b)
  );
}

/** The shape of values that are listed in full, one row for each warp. */
export function shapeOfTable(bits: number, rows: readonly (readonly bigint[])[]): Shape {
  const shapes = rows.map((row): Shape => {
    return affine(bits, { knownBits: bits, knownValue: row[0], offsets: row.map((value) => value - row[0]!) });
  });
  return shapes.reduce((a, b) => join(a, b, rows[0]!.length));
}
