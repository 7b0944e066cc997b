// What checked code tells the shadow runtime, as native/check/check.h has it, and what it knows of its own source.

import { type Call, isOp } from "../ir/instructions.js";
import { intrinsicOf } from "../ir/intrinsics.js";
import type { Value } from "../ir/model.js";

/** The low half of an access's tag, besides the logarithm of its alignment. The high half is its site. */
export const accessFlags = {
  writes: 1 << 4,
  atomic: 1 << 5,
  volatile: 1 << 6,
  polls: 1 << 7,
  isCopy: 1 << 8,
  carries: 1 << 9,
  blind: 1 << 10,
  byWords: 1 << 11,
  named: 1 << 12,
  hasValue: 1 << 13,
  blockScope: 1 << 15,
  observes: 1 << 16,
  commutes: 1 << 17,
  isGuess: 1 << 18,
  partlyOrdered: 1 << 19,
} as const;

export const alignmentBits = 15;

/** A synchronisation point is described by one word, of fields as wide as this. */
export const syncPointFieldBits = 21;

export const fenceScopes = { block: 0, device: 1 } as const;
/** A record of an access has 20 bits for its site. */
export const maxSites = 2 ** 20;

export interface SourcePoint {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export type SiteAction = "read" | "write" | "atomic" | "barrier" | "warp" | "malloc" | "free" | "declaration";

/** A place in the code that a finding can name. Sites are numbered in the order of the source, from 1. */
export interface Site {
  readonly action: SiteAction;
  /** In the user's own files: the place, and then the calls that lead to it. */
  readonly frames: readonly SourcePoint[];
  /** Of an access whose size is fixed. */
  readonly bytes?: number;
  /** Of a variable. */
  readonly name?: string;
  readonly space?: "global" | "constant" | "shared";
}

/** A mark returns the address that the access after it must use. Its operands are the address, the size, the tag and the value stored. */
export function isAccessMark(value: Value): value is Call & { readonly isMark: unknown } {
  return intrinsicOf(value) === "checkAccess";
}

/** Whether the access lies at a fixed and aligned place inside a local variable, where nothing can be wrong with it. */
export function isPlainlyLocal(address: Value, size: Value, alignment: number): boolean {
  let [root, offset] = [address, 0];
  while (isOp(root, "offset")) {
    const [base, index] = root.operands;
    if (index.kind !== "int") return false;
    offset += Number(index.value) * root.scale;
    root = base;
  }
  const fits = size.kind === "int" && offset >= 0 && offset + Number(size.value) <= localSize(root);
  return fits && offset % alignment === 0;
}

/** 0 for anything but a local variable of a fixed size. */
export function localSize(value: Value): number {
  return isOp(value, "alloca") && value.operands.length === 0 ? value.allocated.size : 0;
}
