// What the handlers tell the checker of a program that is checked. The calls go on to fail as they would without it.
import type { Checker } from "../../../backends/check-contract.js";

export interface ProgramChecks {
  attach(checkers: readonly Checker[]): void;
  noteBadFree(address: number): void;
  /** The range lies within no block. If it is not near one either, it may be pageable memory. */
  noteBadRange(address: number, bytes: number): void;
}
