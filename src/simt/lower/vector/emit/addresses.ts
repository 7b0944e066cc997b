// Computes an address sum in the forms that accesses want: a base for each part, or a pointer for each lane.
import { rootsOf } from "../../../analysis/memory.js";
import { isOp } from "../../../ir/instructions.js";
import { calls } from "../../../ir/intrinsics.js";
import { int, type Value } from "../../../ir/model.js";
import { bitsOf, i1, i32, i64, intType, pointer } from "../../../ir/types.js";
import type { AddressSum, Term } from "../analysis/addresses.js";
import { type Affine, allOnes, isUniform, largest, offsetOf, refine, smallest, varying } from "../analysis/shape.js";
import { neverWraps } from "../analysis/transfer.js";
import { constantVector, range, type Warp } from "./warp.js";

/** Each lane's address is its part's base plus its offset in bytes, if the guards hold at run time. */
export interface AffineAddress {
  readonly parts: number;
  readonly offsets: readonly bigint[];
  emit(): { bases: Value[]; guard: Value | undefined };
}

/** Whether the address is in shared memory or a local. Those are small, and have readable memory on both sides. */
export function isInBlock(warp: Warp, { root }: AddressSum): boolean {
  return rootsOf(root).every(
    (each) =>
      calls(each, ["locals"]) ||
      (each.kind === "address" && warp.kernel.placements.get(each.symbol)!.variable.space === "shared"),
  );
}

/** Well past the end of any object in a block, and far enough from 2^31 that a sum of many still fits 32 bits. */
const nearBytes = 1n << 24n;

const gatherScales = [8n, 4n, 2n, 1n];

function isSmall(warp: Warp, { value, scale }: Term): boolean {
  const shape = warp.shapeOf(value);
  const most = shape === varying ? allOnes(bitsOf(value.type)) : shape.upperBound;
  return most * (scale < 0n ? -scale : scale) < nearBytes;
}

/** The same address, with the offsets that led to its root as terms. */
function fromObject(sum: AddressSum): AddressSum {
  if (!isOp(sum.root, "offset")) return sum;
  const [root, value] = sum.root.operands as [Value, Value];
  return fromObject({ ...sum, root, terms: [{ value, isSigned: true, scale: BigInt(sum.root.scale) }, ...sum.terms] });
}

/** Whether the rest of the sum could bring an index of 2^31 or more back into a small object. */
function mayCancel(warp: Warp, sum: AddressSum, index: Term): boolean {
  const isWide = ({ value }: Term): boolean => bitsOf(value.type) >= 64 && !isOp(value, "sext", "zext");
  const canCancel = (term: Term): boolean => !isSmall(warp, term) && (isWide(term) || term.scale * index.scale < 0n);
  return sum.bytes / nearBytes !== 0n || fromObject(sum).terms.some(canCancel);
}

function termsOf({ root, terms }: AddressSum): Term[] {
  return [{ value: root, isSigned: true, scale: 1n }, ...terms];
}

export function varyingTerms(warp: Warp, sum: AddressSum): Term[] {
  return termsOf(sum).filter(({ value }) => warp.shapeOf(value) === varying);
}

function extend(warp: Warp, value: Value, isSigned: boolean): Value {
  return warp.builder.resize(value, i64, isSigned ? "sext" : "zext");
}

/** Whether `base` plus anything from `least` to `most` stays within its type's range. */
export function staysInRange(warp: Warp, base: Value, least: bigint, most: bigint, isSigned: boolean): Value {
  const bits = bitsOf(base.type);
  const fromBottom = warp.builder.binary("add", base, least + (isSigned ? 1n << BigInt(bits - 1) : 0n));
  return most - least > allOnes(bits)
    ? int(i1, 0)
    : warp.builder.compare("ule", fromBottom, allOnes(bits) - (most - least));
}

/**
 * Every term must be affine, but for at most one. That one is guessed to count up by one within each of `rows` rows,
 * or with a `step` of 0 to be the same throughout each.
 */
export function affineAddress(warp: Warp, sum: AddressSum, guess = { rows: 1, step: 1 }): AffineAddress {
  const { builder, lanes } = warp;
  const terms = termsOf(sum);
  const given = terms.map(({ value }) => warp.shapeOf(value));
  const parts = Math.max(...given.map((shape) => (shape === varying ? guess.rows : shape.parts)));
  const guessed = range(lanes).map((lane) => BigInt((lane % (lanes / parts)) * guess.step));
  const offsetsOf = given.map((shape) => {
    const refined = shape === varying ? undefined : refine(shape, parts);
    return refined ? range(lanes).map((lane) => offsetOf(refined, lane)) : guessed;
  });
  const offsets = range(lanes).map((lane) =>
    BigInt.asIntN(
      64,
      terms.reduce((total, { scale }, index) => total + offsetsOf[index]![lane]! * scale, 0n),
    ),
  );

  const emit = (): { bases: Value[]; guard: Value | undefined } => {
    const guards: Value[] = [];
    let bases: Value[] = [];
    for (const [index, term] of terms.entries()) {
      const shape = given[index];
      const own =
        shape === varying ? guessBases(warp, term.value, parts, guessed, guards) : warp.basesOf(term.value, parts);
      const bits = bitsOf(term.value.type);
      let { isSigned } = term;
      if (bits < 64 && !(shape !== varying && neverWraps(refine(shape as Affine, parts), isSigned))) {
        // An index into a small object is near 0 in the lanes that are on, so the base is too.
        if (bits === 32 && isInBlock(warp, sum) && (isSigned || !mayCancel(warp, sum, term))) isSigned = true;
        else
          guards.push(
            ...own.map((base) =>
              staysInRange(warp, base, smallest(offsetsOf[index]!), largest(offsetsOf[index]!), isSigned),
            ),
          );
      }
      bases = index === 0 ? own : bases.map((base, part) => addTerm(warp, base, own[part]!, { ...term, isSigned }));
    }
    const guard = guards.length > 0 ? guards.reduce((a, b) => builder.binary("and", a, b)) : undefined;
    return { bases: bases.map((base) => builder.offset(base, sum.bytes)), guard };
  };
  return { parts, offsets, emit };
}

function addTerm(warp: Warp, base: Value, index: Value, { isSigned, scale }: Term): Value {
  const { builder } = warp;
  if (scale > 0n && scale < 1n << 31n) return builder.offset(base, extend(warp, index, isSigned), Number(scale));
  return builder.offset(base, builder.binary("mul", extend(warp, index, isSigned), scale));
}

/** Takes each part's base from a lane that is on, and adds the guard that the rest agree. */
function guessBases(warp: Warp, value: Value, parts: number, offsets: readonly bigint[], guards: Value[]): Value[] {
  const { builder, lanes } = warp;
  const type = intType(bitsOf(value.type));
  const vector = builder.cast("ptrtoint", builder.emit("freeze", warp.wide(value.type), [warp.vectorOf(value)]), type);
  const levelled = builder.binary("sub", vector, constantVector(type, offsets));
  const bases = range(parts).map((part) => {
    const [start, length] = [(part * lanes) / parts, lanes / parts];
    const lastLane = 1n << BigInt(start + length - 1);
    const inPart = (): Value =>
      builder.binary("or", builder.binary("and", warp.bitsOf(), allOnes(length) << BigInt(start)), lastLane);
    return builder.emit("extractelement", type, [levelled, warp.isFull ? int(i32, start) : warp.firstLane(inPart())]);
  });
  const differs = warp.where(builder.compare("ne", levelled, warp.spread(bases)));
  guards.push(builder.binary("xor", warp.any(differs), 1));
  return bases.map((base) => builder.cast("inttoptr", base, value.type));
}

/** A pointer for each lane. Where it can be, this is one base and a 32-bit index, which gathers take directly. */
export function lanePointers(warp: Warp, sum: AddressSum, offset: bigint): Value {
  const { builder } = warp;
  const isWhole = ({ value }: Term): boolean => isUniform(warp.shapeOf(value));
  const baseOf = (root: Value, bytes: bigint, terms: readonly Term[]): Value =>
    terms.reduce(
      (base, term) => addTerm(warp, base, warp.scalarOf(term.value), term),
      builder.offset(warp.compactOf(root), bytes + offset),
    );
  const spread = sum.terms.filter((term) => !isWhole(term));
  const [only] = spread as [Term];
  const isDirect = spread.length === 1 && bitsOf(only.value.type) <= 32 && gatherScales.includes(only.scale);
  const isInside = spread.length > 0 && isInBlock(warp, sum);
  if (isInside && !(isDirect && only.isSigned) && !spread.every((term) => isSmall(warp, term))) {
    // Only the whole distance from the object is known to fit 32 bits, so whatever could be large joins the index.
    const { root, terms, bytes } = fromObject(sum);
    const stays = (term: Term): boolean => isWhole(term) && isSmall(warp, term);
    const base = baseOf(root, bytes % nearBytes, terms.filter(stays));
    const moved = terms.filter((term) => !stays(term));
    return offsetInBlock(warp, base, moved, bytes - (bytes % nearBytes));
  }

  const base = baseOf(sum.root, sum.bytes, sum.terms.filter(isWhole));
  if (spread.length === 0) return base.type === pointer ? warp.splat(base) : base;
  if (isInside) return offsetInBlock(warp, base, spread);
  if (!isDirect)
    return spread.reduce((pointers, term) => addTerm(warp, pointers, warp.vectorOf(term.value), term), base);
  if (only.isSigned || bitsOf(only.value.type) < 32)
    return builder.offset(base, narrow(warp, only), Number(only.scale));
  // A gather's index is signed, so count from the middle of the unsigned range.
  const middle = 1n << 31n;
  return builder.offset(
    builder.offset(base, middle * only.scale),
    builder.binary("xor", narrow(warp, only), middle),
    Number(only.scale),
  );
}

function narrow(warp: Warp, { value, isSigned }: Term): Value {
  return warp.builder.resize(warp.vectorOf(value), i32, isSigned ? "sext" : "zext");
}

/** Adds the terms and `bytes`, a multiple of 8, as one index. Their total must fit 32 bits, though they need not. */
function offsetInBlock(warp: Warp, base: Value, terms: readonly Term[], bytes = 0n): Value {
  const { builder } = warp;
  const unit = gatherScales.find((size) => terms.every(({ scale }) => scale % size === 0n))!;
  const indices = terms.map((term) => builder.binary("mul", narrow(warp, term), term.scale / unit));
  const total = indices.reduce((a, b) => builder.binary("add", a, b));
  return builder.offset(base, bytes === 0n ? total : builder.binary("add", total, bytes / unit), Number(unit));
}
