// What a kernel is vectorised for: a processor, a block shape, and so a number of lanes.
import type { Dim3 } from "../../base/numbers.js";

export interface Processor {
  readonly family: "avx512" | "avx2" | "other";
  /** The vector registers. */
  readonly registers: number;
  readonly registerBytes: number;
}

export const processors = {
  avx512: { family: "avx512", registers: 32, registerBytes: 64 },
  avx2: { family: "avx2", registers: 16, registerBytes: 32 },
  other: { family: "other", registers: 16, registerBytes: 16 },
} as const satisfies Record<string, Processor>;

export interface Variant {
  readonly processor: Processor;
  /** Undefined in the variant that serves every shape. */
  readonly block: Dim3 | undefined;
  /** The length of every vector. It is the warp's size wherever a kernel could tell the difference. */
  readonly lanes: number;
}

/** Thrown, with the reason, for a kernel that must run lane by lane. */
export class NotInLockStep extends Error {}
