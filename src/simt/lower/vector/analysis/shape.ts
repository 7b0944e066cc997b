// How a value differs between the lanes of a warp.
//
// The lanes are cut into one or a few equal parts. Each part has a scalar base, which is the value in its first lane,
// and every other lane lies a distance from that base which is known at compile time. In a block of 16 by 16,
// `row * n + column` has two parts, each with the distances 0 to 15. A value with no such form is varying.
// Every fact here holds in lanes that are switched off, too.
import type { Constant } from "../../../ir/model.js";
import { bitsOf, type Type } from "../../../ir/types.js";

export interface Regular {
  readonly bits: number;
  readonly parts: number;
  /** For each lane, signed and modulo 2^bits. Undefined when all are 0. */
  readonly offsets: readonly bigint[] | undefined;
  /** How many low bits of every base are known, and their value. */
  readonly known: number;
  readonly residue: bigint;
  /** No lane's value, taken as unsigned, is above this. */
  readonly most: bigint;
}

export const varying = "varying";
export type Shape = Regular | typeof varying;

/** Below this, a scalar for each part would cost more than a vector. */
const leastLanesInPart = 8;

export function allOnes(bits: number): bigint {
  return (1n << BigInt(bits)) - 1n;
}

export function trailingZeros(value: bigint, most: number): number {
  return value === 0n ? most : Math.min((value & -value).toString(2).length - 1, most);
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
export function regular(bits: number, facts: Partial<Regular> = {}): Regular {
  const offsets = facts.offsets?.map((offset) => BigInt.asIntN(bits, offset));
  const known = Math.max(Math.min(facts.known ?? 0, bits), 0);
  const residue = BigInt.asUintN(known, facts.residue ?? 0n);
  const shape = {
    bits,
    parts: facts.parts ?? 1,
    offsets: offsets?.some((offset) => offset !== 0n) ? offsets : undefined,
    known,
    residue,
    most: facts.most !== undefined && facts.most < allOnes(bits) ? facts.most : allOnes(bits),
  };
  if (known < bits) return shape;
  return { ...shape, most: largest((shape.offsets ?? [0n]).map((offset) => BigInt.asUintN(bits, residue + offset))) };
}

export function uniform(type: Type): Regular {
  return regular(bitsOf(type));
}

export function shapeOfConstant(constant: Constant): Regular {
  const bits = bitsOf(constant.type);
  if (constant.kind !== "int") return regular(bits);
  const residue = BigInt.asUintN(bits, constant.value);
  return { bits, parts: 1, offsets: undefined, known: bits, residue, most: residue };
}

export function isUniform(shape: Shape): boolean {
  return shape !== varying && shape.parts === 1 && !shape.offsets;
}

/** Each lane's value, unsigned, if the compiler knows them all. */
export function knownValues(shape: Shape, lanes: number): bigint[] | undefined {
  if (shape === varying || shape.known < shape.bits) return undefined;
  return mapLanes(lanes, (lane) => BigInt.asUintN(shape.bits, shape.residue + offsetOf(shape, lane)));
}

export function offsetOf(shape: Regular, lane: number): bigint {
  return shape.offsets?.[lane] ?? 0n;
}

/** The numbers of parts that a warp can be cut into, from `least` up. */
export function partCounts(least: number, lanes: number): number[] {
  return [1, 2, 4, 8].filter((parts) => parts === least || (parts > least && lanes / parts >= leastLanesInPart));
}

/** The same value, described with more parts. */
export function refine(shape: Regular, parts: number): Regular {
  const { offsets } = shape;
  if (parts === shape.parts) return shape;
  if (!offsets) return { ...shape, parts };
  const atStart = (lane: number): bigint => offsets[lane - (lane % (offsets.length / parts))]!;
  return regular(shape.bits, {
    ...shape,
    parts,
    offsets: offsets.map((offset, lane) => offset - atStart(lane)),
    known: Math.min(...offsets.map((_, lane) => trailingZeros(atStart(lane), shape.known))),
  });
}

function haveSameOffsets(a: Regular, b: Regular): boolean {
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
    const known = trailingZeros(a.residue - b.residue, Math.min(a.known, b.known));
    return regular(a.bits, { ...a, known, most: largest([a.most, b.most]) });
  }
  return varying;
}

export function areEqual(a: Shape, b: Shape): boolean {
  if (a === varying || b === varying) return a === b;
  return (
    a.parts === b.parts && a.known === b.known && a.residue === b.residue && a.most === b.most && haveSameOffsets(a, b)
  );
}

/** The shape of values that are listed in full, one row for each warp. */
export function shapeOfTable(bits: number, rows: readonly (readonly bigint[])[]): Shape {
  const shapes = rows.map((row): Shape => {
    return regular(bits, { known: bits, residue: row[0], offsets: row.map((value) => value - row[0]!) });
  });
  return shapes.reduce((a, b) => join(a, b, rows[0]!.length));
}
