// What a kernel is vectorised for: a processor, a block shape, and so a number of lanes.
import type { Dim3 } from "../../../base/numbers.js";
import type { SlowSpots } from "./slow-spots.js";

export interface Processor {
  readonly family: "avx512" | "avx2" | "other";
  readonly registers: number;
  readonly registerBytes: number;
  /** How much a warp can keep live before spills cost more than its width gains. Sixteen registers alone are too few. */
  readonly liveBytes: number;
  readonly hasFusedMultiplyAdd: boolean;
}

export const processors = {
  avx512: { family: "avx512", registers: 32, registerBytes: 64, liveBytes: 2048, hasFusedMultiplyAdd: true },
  avx2: { family: "avx2", registers: 16, registerBytes: 32, liveBytes: 1536, hasFusedMultiplyAdd: true },
  other: { family: "other", registers: 16, registerBytes: 16, liveBytes: 768, hasFusedMultiplyAdd: false },
} as const satisfies Record<string, Processor>;

export interface Variant {
  readonly processor: Processor;
  /** Undefined in the variant that serves every shape. */
  readonly block: Dim3 | undefined;
  /** The length of every vector. It is the warp's size wherever a kernel could tell the difference. */
  readonly lanes: number;
  /** Is told of slow code as that is generated. */
  readonly slowSpots?: SlowSpots | undefined;
}

/** Thrown, with the reason, for a kernel that must run lane by lane. */
export class NotInLockStep extends Error {}
