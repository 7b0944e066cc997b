// The shape of an operation's result, from the shapes of its operands.
// Whenever the result is affine, its bases are the operation applied to the operands' bases.

import { type Binary, calleeOf, type Instruction } from "../../../ir/instructions.js";
import { bitsOf, i1 } from "../../../ir/types.js";
import {
  type Affine,
  affine,
  allOnes,
  join,
  knownValues,
  largest,
  mapLanes,
  offsetOf,
  partCounts,
  refine,
  type Shape,
  shapeOfTable,
  smallest,
  trailingZeros,
  varying,
} from "./shape.js";

/** `each` is arithmetic, a cast, a comparison, a select, an offset or a pure call. */
export function transfer(each: Instruction, operands: readonly Shape[], lanes: number): Shape {
  if (!operands.every((shape) => shape !== varying)) return varying;
  const folded = fold(each, operands, lanes);
  if (folded) return folded;
  // Only addresses gain from being affine, and floats and conditions do not lead to them.
  const staysWhole = each.type.kind === "float" || each.type === i1;
  const least = Math.max(1, ...operands.map(({ parts }) => parts));
  for (const parts of partCounts(least, lanes).filter((count) => count === 1 || !staysWhole)) {
    const refined = operands.map((shape) => refine(shape, parts));
    const shape = rule(each, refined, lanes);
    if (shape) return { ...shape, parts };
    if (refined.every(({ offsets }) => !offsets)) return affine(bitsOf(each.type), { parts });
  }
  return varying;
}

function compare(predicate: string, a: bigint, b: bigint): boolean {
  const outcomes = { eq: a === b, ne: a !== b, lt: a < b, le: a <= b, gt: a > b, ge: a >= b };
  return outcomes[predicate.slice(-2) as keyof typeof outcomes];
}

/** Operands are unsigned, and `bits` wide. The result may be out of range. */
function evaluate(each: Instruction, bits: number, [a = 0n, b = 0n, c = 0n]: readonly bigint[]): bigint | undefined {
  const signed = (value: bigint): bigint => BigInt.asIntN(bits, value);
  switch (each.op) {
    case "add":
      return a + b;
    case "sub":
      return a - b;
    case "mul":
      return a * b;
    case "and":
      return a & b;
    case "or":
      return a | b;
    case "xor":
      return a ^ b;
    case "shl":
      return b < bits ? a << b : 0n;
    case "lshr":
      return a >> b;
    case "ashr":
      return signed(a) >> b;
    case "udiv":
    case "urem":
      return b === 0n ? undefined : each.op === "udiv" ? a / b : a % b;
    case "sdiv":
    case "srem":
      return b === 0n ? undefined : each.op === "sdiv" ? signed(a) / signed(b) : signed(a) % signed(b);
    case "sext":
      return signed(a);
    case "zext":
    case "trunc":
    case "freeze":
    case "ptrtoint":
    case "inttoptr":
      return a;
    case "select":
      return a ? b : c;
    case "icmp":
      return BigInt(
        each.predicate[0] === "s" ? compare(each.predicate, signed(a), signed(b)) : compare(each.predicate, a, b),
      );
    default: {
      const [, sign, extreme] = /^llvm\.([su])(min|max)\./.exec(calleeOf(each) ?? "") ?? [];
      if (!extreme) return undefined;
      return (sign === "s" ? signed(a) < signed(b) : a < b) === (extreme === "min") ? a : b;
    }
  }
}

function fold(each: Instruction, operands: readonly Affine[], lanes: number): Shape | undefined {
  if (operands.length === 0 || operands.some(({ knownBits, bits }) => knownBits < bits)) return undefined;
  const length = operands.some(({ offsets }) => offsets) ? lanes : 1;
  const columns = operands.map((shape) => knownValues(shape, length)!);
  const inLane = (lane: number): bigint[] => columns.map((column) => column[lane]!);
  const values = columns[0]!.map((_, lane) => evaluate(each, operands[0]!.bits, inLane(lane)));
  return values.every((value) => value !== undefined) ? shapeOfTable(bitsOf(each.type), [values]) : undefined;
}

function constantOf(shape: Affine | undefined): bigint | undefined {
  return shape && shape.knownBits === shape.bits && !shape.offsets ? shape.knownValue : undefined;
}

function rule(each: Instruction, operands: readonly Affine[], lanes: number): Affine | undefined {
  const [a, b, c] = operands as [Affine, Affine, Affine];
  const bits = bitsOf(each.type);
  switch (each.op) {
    case "add":
      return add(a, b, lanes);
    case "sub":
      return add(a, multiply(b, constant(bits, -1n))!, lanes);
    case "mul":
      return multiply(a, b) ?? multiply(b, a);
    case "shl": {
      const amount = constantOf(b);
      if (amount !== undefined && amount < bits) return multiply(a, constant(bits, 1n << amount));
      return a.offsets || b.offsets ? undefined : affine(bits, { knownBits: trailingZeros(a.knownValue, a.knownBits) });
    }
    case "offset": {
      const index = extend(b, 64, true, lanes);
      return index && add(a, multiply(index, constant(64, BigInt(each.scale)))!, lanes);
    }
    case "zext":
    case "sext":
    case "trunc":
    case "freeze":
    case "ptrtoint":
    case "inttoptr":
      return extend(a, bits, each.op === "sext", lanes);
    case "and":
    case "or":
    case "xor":
      return bitwise(each, a, b, lanes) ?? bitwise(each, b, a, lanes);
    case "lshr":
    case "ashr": {
      const amount = constantOf(b) ?? Infinity;
      return amount < bits ? shiftRight(a, Number(amount), each.op === "ashr", lanes) : undefined;
    }
    case "udiv":
    case "sdiv":
    case "urem":
    case "srem":
      return divide(each, a, constantOf(b), lanes);
    case "icmp":
      return comparesAlike(each.predicate, a, b) ? affine(1) : undefined;
    case "select": {
      const joined = a.offsets ? varying : join(b, c, lanes);
      return joined !== varying && joined.parts === a.parts ? joined : undefined;
    }
    default:
      return undefined;
  }
}

function constant(bits: number, value: bigint): Affine {
  return affine(bits, { knownBits: bits, knownValue: value });
}

function add(a: Affine, b: Affine, lanes: number): Affine {
  return affine(a.bits, {
    offsets:
      a.offsets && b.offsets
        ? mapLanes(lanes, (lane) => offsetOf(a, lane) + offsetOf(b, lane))
        : (a.offsets ?? b.offsets),
    knownBits: Math.min(a.knownBits, b.knownBits),
    knownValue: a.knownValue + b.knownValue,
    upperBound: a.upperBound + b.upperBound,
  });
}

function multiply(a: Affine, b: Affine): Affine | undefined {
  const factor = constantOf(b);
  if (b.offsets || (a.offsets && factor === undefined)) return undefined;
  return affine(a.bits, {
    offsets: a.offsets?.map((offset) => offset * factor!),
    knownBits: Math.min(
      a.knownBits + trailingZeros(b.knownValue, b.knownBits),
      b.knownBits + trailingZeros(a.knownValue, a.knownBits),
    ),
    knownValue: a.knownValue * b.knownValue,
    upperBound: a.upperBound * b.upperBound,
  });
}

/** Whether the lanes differ only in the known low bits. */
function hasNoCarry({ offsets, knownValue, knownBits }: Affine): boolean {
  return !offsets || (knownValue + smallest(offsets) >= 0n && knownValue + largest(offsets) <= allOnes(knownBits));
}

/** Whether the distances are exact, and not only right modulo 2^bits. */
export function neverWraps(shape: Affine, isSigned: boolean): boolean {
  if (!shape.offsets) return true;
  if (shape.knownBits < shape.bits && hasNoCarry(shape)) return true;
  // Two values in the lower half of the range are less than half the range apart.
  return !mayBeNegative(shape) || (!isSigned && hasNoCarry(shape));
}

function extend(a: Affine, bits: number, isSigned: boolean, lanes: number): Affine | undefined {
  if (bits <= a.bits) return affine(bits, a);
  const values = a.parts === 1 ? knownValues(a, lanes) : undefined;
  if (values)
    return shapeOfTable(bits, [values.map((value) => (isSigned ? BigInt.asIntN(a.bits, value) : value))]) as Affine;
  if (!neverWraps(a, isSigned)) return undefined;
  return affine(bits, { ...a, upperBound: isSigned && mayBeNegative(a) ? undefined : a.upperBound });
}

/** Applies an operation to the known low bits of each lane. The caller has made sure that the rest add nothing. */
function onLowBits(a: Affine, lanes: number, apply: (low: bigint, lane: number) => bigint): Partial<Affine> {
  const knownValue = apply(a.knownValue, 0);
  return { knownValue, offsets: mapLanes(lanes, (lane) => apply(a.knownValue + offsetOf(a, lane), lane) - knownValue) };
}

/** How many low bits are 0 in every lane. */
function lowZeros({ offsets = [0n], knownValue, knownBits }: Affine): number {
  return Math.min(...offsets.map((offset) => trailingZeros(knownValue + offset, knownBits)));
}

function bitwise(each: Instruction, a: Affine, b: Affine, lanes: number): Affine | undefined {
  const { bits } = a;
  const isAnd = each.op === "and";
  const low = (): Partial<Affine> =>
    onLowBits(a, lanes, (value, lane) => evaluate(each, bits, [value, b.knownValue + offsetOf(b, lane)])!);
  const mask = constantOf(b);
  if (isAnd && mask !== undefined && mask <= allOnes(a.knownBits)) return affine(bits, { ...low(), knownBits: bits });
  // One side only fills bits that the other lacks, as in `row << 4 | column`.
  if (!isAnd && b.upperBound <= allOnes(lowZeros(a))) return add(a, b, lanes);

  const knownBits = Math.min(a.knownBits, b.knownBits);
  const keepsHighBits = mask !== undefined && (isAnd ? allOnes(bits) - mask : mask) <= allOnes(knownBits);
  if (!keepsHighBits && ![a, b].every((side) => hasNoCarry(affine(bits, { ...side, knownBits })))) return undefined;
  if (isAnd)
    return affine(bits, {
      ...low(),
      knownBits: Math.max(knownBits, lowZeros(b)),
      upperBound: smallest([a.upperBound, b.upperBound]),
    });
  return affine(bits, {
    ...low(),
    knownBits,
    upperBound: allOnes(largest([a.upperBound, b.upperBound]).toString(2).length),
  });
}

function mayBeNegative({ upperBound, bits }: Affine): boolean {
  return upperBound > allOnes(bits - 1);
}

function shiftRight(a: Affine, by: number, isSigned: boolean, lanes: number): Affine | undefined {
  const { bits } = a;
  const upperBound = isSigned && mayBeNegative(a) ? undefined : a.upperBound >> BigInt(by);
  if (a.knownBits < by) return hasNoCarry(a) ? affine(bits, { upperBound }) : undefined;
  if (a.knownBits === bits || !neverWraps(a, isSigned)) return undefined;
  return affine(bits, { ...onLowBits(a, lanes, (low) => low >> BigInt(by)), knownBits: a.knownBits - by, upperBound });
}

function divide(each: Binary, a: Affine, divisor: bigint | undefined, lanes: number): Affine | undefined {
  const { bits } = a;
  if (!divisor || (each.op[0] === "s" && (mayBeNegative(a) || divisor > allOnes(bits - 1)))) return undefined;
  const isRemainder = each.op.endsWith("rem");
  const shift = trailingZeros(divisor, bits);
  if (divisor !== 1n << BigInt(shift)) {
    return a.offsets ? undefined : affine(bits, { upperBound: isRemainder ? divisor - 1n : a.upperBound / divisor });
  }
  if (!isRemainder) return shiftRight(a, shift, false, lanes);
  return bitwise({ ...each, op: "and" }, a, constant(bits, divisor - 1n), lanes);
}

/** Whether the point at which a comparison's result changes never falls between two lanes, as in `threadIdx.x < 32`. */
function comparesAlike(predicate: string, a: Affine, b: Affine): boolean {
  if (predicate === "eq" || predicate === "ne" || Boolean(a.offsets) === Boolean(b.offsets)) return false;
  const [spread, bound] = a.offsets ? [a, b] : [b, a];
  const knownBits = Math.min(spread.knownBits, bound.knownBits, spread.bits - 1);
  const low = affine(spread.bits, { ...spread, knownBits });
  if (!hasNoCarry(low)) return false;
  const boundResidue = BigInt.asUintN(knownBits, bound.knownValue);
  const outcomes = low.offsets!.map((offset) => {
    const value = low.knownValue + offset;
    return spread === a ? compare(predicate, value, boundResidue) : compare(predicate, boundResidue, value);
  });
  return outcomes.every((outcome) => outcome === outcomes[0]);
}
