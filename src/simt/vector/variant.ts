// What a kernel is vectorised for: a processor, a block shape, and so a number of lanes.
import type { Dim3 } from "../../base/numbers.js";

export interface Processor {
  readonly family: "avx512" | "avx2" | "other";
}

export interface Variant {
  readonly processor: Processor;
  /** Undefined in the variant that serves every shape. */
  readonly block: Dim3 | undefined;
  /** The length of every vector. It is the warp's size wherever a kernel could tell the difference. */
  readonly lanes: number;
}

/** Thrown, with the reason, for a kernel that must run lane by lane. */
export class NotInLockStep extends Error {}
