// What a driver's statuses mean.
import type { HipErrorCode, HipErrorKind } from "../../base/errors.js";
import { failures } from "../../base/statuses.js";

export type Meaning = readonly [code: HipErrorCode, kind: HipErrorKind];

/** HIP has no name for CUDA's faults of the stack, an instruction, an alignment, an address space or a jump. */
const [firstUnnamedFault, lastUnnamedFault] = [714, 718];

export function meaningOf(status: number): Meaning {
  const { code = "hipErrorUnknown", kind = "driver" } = failures.find(({ number }) => number === status) ?? {};
  return [status >= firstUnnamedFault && status <= lastUnnamedFault ? "hipErrorLaunchFailure" : code, kind];
}

/** Whether every later call in the context fails too. */
export function endsContext(kind: HipErrorKind): boolean {
  return kind === "fault" || kind === "assert" || kind === "lost";
}
