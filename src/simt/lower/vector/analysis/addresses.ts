// Takes addresses apart into sums, and groups the accesses that read or write neighbouring fields.

import { accessedAddress, accessedType, hasEffect } from "../../../analysis/memory.js";
import { closure } from "../../../ir/edit.js";
import { type Instruction, isOp, type Load, type Store } from "../../../ir/instructions.js";
import { calls, llvmIntrinsicOf } from "../../../ir/intrinsics.js";
import { type Block, isSameValue, type Value } from "../../../ir/model.js";
import { bitsOf, type Type } from "../../../ir/types.js";
import type { Divergence } from "./divergence.js";
import { isUniform, varying } from "./shape.js";

/** `value`, extended to 64 bits, times `scale`. */
export interface Term {
  readonly value: Value;
  readonly isSigned: boolean;
  readonly scale: bigint;
}

/** `root + terms + bytes`, in every lane that is on. */
export interface AddressSum {
  readonly root: Value;
  readonly terms: readonly Term[];
  readonly bytes: bigint;
}

type Sum = Omit<AddressSum, "root">;

const mostTerms = 8;
/** A longer chain of offsets is left whole, or each access along it would add up all the steps before it again. */
const longestChain = 64;
/** The search for what an index is computed from gives up after this many values, to keep its time bounded. */
const mostSources = 256;

export function decompose(address: Value, divergence: Divergence): AddressSum {
  let steps = 0;
  for (let link = address; isOp(link, "offset"); link = link.operands[0]) {
    if (++steps > longestChain) return { root: address, terms: [], bytes: 0n };
  }
  return withRowsJoined(sumAlongChain(address, divergence), divergence);
}

/** `tile[i / width][i % width]` is the element `i` of the whole array, so neighbouring threads use neighbouring ones. */
function withRowsJoined(sum: AddressSum, divergence: Divergence): AddressSum {
  for (const row of sum.terms) {
    const quotient = row.value;
    if (!isOp(quotient, "sdiv", "udiv") || (quotient.op === "sdiv" && !row.isSigned)) continue;
    const [index, width] = quotient.operands;
    if (width.kind !== "int" || width.value < 2n) continue;
    const isSigned = quotient.op === "sdiv";
    const isColumn = ({ value, scale, isSigned: isColumnSigned }: Term): boolean =>
      isOp(value, isSigned ? "srem" : "urem") &&
      value.operands.every((operand, at) => isSameValue(operand, quotient.operands[at]!)) &&
      scale * width.value === row.scale &&
      (isColumnSigned || !isSigned);
    const column = sum.terms.find(isColumn);
    if (!column) continue;
    const others = { terms: sum.terms.filter((term) => term !== row && term !== column), bytes: sum.bytes };
    return { root: sum.root, ...plus(others, expand({ value: index, isSigned, scale: column.scale }, divergence)) };
  }
  return sum;
}

function sumAlongChain(address: Value, divergence: Divergence): AddressSum {
  if (address.kind === "address") return { root: { ...address, offset: 0 }, terms: [], bytes: BigInt(address.offset) };
  const isConstantStep = isOp(address, "offset") && address.operands[1].kind === "int";
  if (!isOp(address, "offset") || (isUniform(divergence.shapeOf(address)) && !isConstantStep)) {
    return { root: address, terms: [], bytes: 0n };
  }
  const base = sumAlongChain(address.operands[0], divergence);
  const index = expand({ value: address.operands[1], isSigned: true, scale: BigInt(address.scale) }, divergence);
  return { root: base.root, ...plus(base, index) };
}

function plus(a: Sum, b: Sum): Sum {
  return { terms: [...a.terms, ...b.terms], bytes: BigInt.asIntN(64, a.bytes + b.bytes) };
}

/** Moves the extension inward, as far as the arithmetic is known not to wrap, so that less is left to check. */
function expand(term: Term, divergence: Divergence, depth = 0): Sum {
  const { value, isSigned, scale } = term;
  const bits = bitsOf(value.type);
  const extended = (constant: bigint): bigint => (isSigned ? constant : BigInt.asUintN(bits, constant));
  if (value.kind === "int") return { terms: [], bytes: extended(value.value) * scale };
  const whole = { terms: [term], bytes: 0n };
  if (value.kind !== "instruction" || bits > 64 || depth > mostTerms) return whole;
  const [left, right] = value.operands as [Value, Value];
  const inner = (changes: Partial<Term>): Sum => expand({ ...term, ...changes }, divergence, depth + 1);
  if (value.op === "zext")
    return inner({ value: left, isSigned: value.flags.includes("nneg") && !hasOnlyUnsignedPromise(left) });
  if (value.op === "sext") return isSigned || bits === 64 ? inner({ value: left, isSigned: true }) : whole;

  const shape = divergence.shapeOf(value);
  const isExact = bits === 64 || value.flags.includes(isSigned ? "nsw" : "nuw") || value.flags.includes("disjoint");
  const constant = right?.kind === "int" ? right.value : undefined;
  if (!isExact || (shape !== varying && !shape.offsets && constant === undefined)) return whole;
  if (value.op === "add" || value.op === "sub" || value.flags.includes("disjoint")) {
    // A sum that varies is cheaper as one narrow vector.
    if (shape === varying && bits < 64 && constant === undefined && value.operands.some(varies(divergence)))
      return whole;
    const sum = plus(inner({ value: left }), inner({ value: right, scale: value.op === "sub" ? -scale : scale }));
    return sum.terms.length <= mostTerms ? sum : whole;
  }
  if (constant === undefined || (shape === varying && bits < 64 && varies(divergence)(left))) return whole;
  if (value.op === "mul") return inner({ value: left, scale: scale * extended(constant) });
  return value.op === "shl" && constant >= 0n && constant < bits
    ? inner({ value: left, scale: scale << constant })
    : whole;
}

function varies(divergence: Divergence): (value: Value) => boolean {
  return (value) => divergence.shapeOf(value) === varying;
}

function hasOnlyUnsignedPromise(value: Value): boolean {
  return value.kind === "instruction" && value.flags.includes("nuw") && !value.flags.includes("nsw");
}

/** Whether those of the values that vary pass `test`, as do the varying values that they are computed from. */
export function allVaryingSources(
  values: readonly Value[],
  divergence: Divergence,
  test: (source: Value) => boolean,
): boolean {
  const sources = new Set(values.filter(varies(divergence)));
  for (const source of sources) {
    if (!test(source) || sources.size > mostSources) return false;
    // A select's condition is no part of its value.
    const operands = source.kind === "instruction" ? source.operands.slice(Number(source.op === "select")) : [];
    for (const operand of operands.filter(varies(divergence))) sources.add(operand);
  }
  return true;
}

/** Whether a varying index or pointer comes from the thread's index by steps that often keep neighbours together. */
export function mayBeContiguous(value: Value, divergence: Divergence): boolean {
  const keepsOrder = (each: Value): boolean =>
    isOp(each, "add", "sub", "mul", "shl", "or", "and", "sdiv", "udiv", "srem", "urem", "phi", "select", "offset") ||
    isOp(each, "zext", "sext", "trunc", "freeze", "ashr", "lshr") ||
    calls(each, ["threadIndex"]) ||
    /^[su](min|max)$/.test(llvmIntrinsicOf(each) ?? "");
  return allVaryingSources([value], divergence, keepsOrder);
}

/** What each round of the loop around `block` adds to the address, if that is a multiple of the grid's size. */
export function gridStrideOf({ terms }: AddressSum, block: Block, divergence: Divergence): Term | undefined {
  const { flow } = divergence;
  const loop = flow.loopOf(block);
  const operands = (value: Value): Value[] => (isOp(value, "mul", "shl", "zext", "sext") ? value.operands : []);
  const isGridStride = (value: Value): boolean =>
    !flow.isInside(value, loop!) &&
    isUniform(divergence.shapeOf(value)) &&
    [...closure([value], operands)].some((each) => calls(each, ["gridSize"]));
  for (const term of terms) {
    const counter = term.value;
    if (!isOp(counter, "phi") || flow.blockOf(counter) !== loop?.header || term.scale <= 0n) continue;
    const next = counter.operands.find((value) => isOp(value, "add") && value.operands.includes(counter));
    const step = (next as Instruction | undefined)?.operands.find(isGridStride);
    if (step) return { ...term, value: step };
  }
  return undefined;
}

/** Loads, or stores, of one size, whose addresses differ by constants. They are all done at one point. */
export interface AccessGroup {
  readonly sum: AddressSum;
  /** `offset` is from the sum's address. */
  readonly members: { readonly access: Load | Store; readonly offset: bigint }[];
}

export const widestGroupBytes = 64n;

/** Whether a vector of the type lies in memory as an array of it would. */
export function isPackable(type: Type): boolean {
  return bitsOf(type) === type.size * 8 && type.size <= 8;
}

/** Maps the first load, or the last store, of each group to the group, and its other members to undefined. */
export function groupAccesses(block: Block, divergence: Divergence): Map<Instruction, AccessGroup | undefined> {
  const groups: AccessGroup[] = [];
  let open: AccessGroup[] = [];
  for (const each of block.instructions) {
    const isPlain = isOp(each, "load", "store") && !each.ordering && !each.flags.includes("volatile");
    if (isPlain ? each.op !== open[0]?.members[0]?.access.op : hasEffect(each)) open = [];
    if (!isOp(each, "load", "store")) continue;
    const sum = decompose(accessedAddress(each), divergence);
    const group = isPlain ? open.find((other) => canJoin(other, each, sum, divergence)) : undefined;
    if (group) group.members.push({ access: each, offset: sum.bytes - group.sum.bytes });
    else {
      groups.push({ sum, members: [{ access: each, offset: 0n }] });
      // A store may not move past another, which could be to the same place.
      if (isPlain) open = each.op === "store" ? [groups.at(-1)!] : [...open.slice(-16), groups.at(-1)!];
    }
  }
  const byAccess = new Map<Instruction, AccessGroup | undefined>();
  for (const group of groups) {
    for (const { access } of group.members) byAccess.set(access, undefined);
    const { access } = group.members[0]!;
    byAccess.set(access.op === "load" ? access : group.members.at(-1)!.access, group);
  }
  return byAccess;
}

function canJoin(
  { sum, members }: AccessGroup,
  access: Load | Store,
  other: AddressSum,
  divergence: Divergence,
): boolean {
  // Any other is made lane by lane, from its own address, which may not exist yet where its group would be.
  if (!isPackable(accessedType(access))) return false;
  const size = BigInt(accessedType(access).size);
  const isSameTerm = (term: Term, index: number): boolean => {
    const { value, scale, isSigned } = other.terms[index]!;
    return term.value === value && term.scale === scale && term.isSigned === isSigned;
  };
  const [a, b] = [sum.root, other.root];
  const isSameRoot = a === b || (a.kind === "address" && b.kind === "address" && a.symbol === b.symbol);
  if (!isSameRoot || sum.terms.length !== other.terms.length || !sum.terms.every(isSameTerm)) return false;
  if (bitsOf(accessedType(access)) !== bitsOf(accessedType(members[0]!.access))) return false;
  if ([access, members[0]!.access].some((each) => isScalarAccess(each, divergence))) return false;
  // Only the fields of one element belong together, not its neighbours.
  const isOneCopy =
    access.isPiece && members[0]!.access.isPiece && sum.terms.some(({ value }) => varies(divergence)(value));
  const stride = isOneCopy ? widestGroupBytes : laneStride(sum, divergence);
  const offset = other.bytes - sum.bytes;
  const isField = (member: { offset: bigint }): boolean => {
    const distance = offset > member.offset ? offset - member.offset : member.offset - offset;
    return distance >= size && distance % size === 0n && distance + size <= stride;
  };
  return members.every(isField);
}

/** Whether one scalar access serves the warp, or each of its parts. */
export function isScalarAccess(access: Load | Store, divergence: Divergence): boolean {
  if (access.op === "load") return divergence.shapeOf(access) !== varying;
  return isUniform(divergence.shapeOf(accessedAddress(access)));
}

/** The bytes from one lane's element to the next one's, where that is known, and at most the widest group. */
export function laneStride({ root, terms }: AddressSum, divergence: Divergence): bigint {
  let stride = 0n;
  for (const { value, scale } of [{ value: root, scale: 1n }, ...terms]) {
    const shape = divergence.shapeOf(value);
    if (shape === varying && value === root) return widestGroupBytes;
    stride += shape === varying ? scale : (shape.offsets?.[1] ?? 0n) * scale;
  }
  const size = stride < 0n ? -stride : stride;
  return size < widestGroupBytes ? size : widestGroupBytes;
}
