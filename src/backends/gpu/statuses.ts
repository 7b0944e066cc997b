// What a driver's statuses mean. HIP numbers them as CUDA does.
import type { HipErrorCode, HipErrorKind } from "../../base/errors.js";

export type Meaning = readonly [code: HipErrorCode, kind: HipErrorKind];

/** Those of kind "fault", "assert" and "lost" end the context: every later call fails too. */
export const meanings: Readonly<Record<number, Meaning>> = {
  1: ["hipErrorInvalidValue", "driver"],
  2: ["hipErrorOutOfMemory", "memory"],
  3: ["hipErrorNotInitialized", "driver"],
  4: ["hipErrorDeinitialized", "lost"],
  9: ["hipErrorInvalidConfiguration", "limit"],
  35: ["hipErrorInsufficientDriver", "toolchain"],
  100: ["hipErrorNoDevice", "not-found"],
  101: ["hipErrorInvalidDevice", "not-found"],
  200: ["hipErrorInvalidImage", "binary"],
  201: ["hipErrorInvalidContext", "driver"],
  209: ["hipErrorNoBinaryForGpu", "binary"],
  214: ["hipErrorECCNotCorrectable", "lost"],
  217: ["hipErrorPeerAccessUnsupported", "unsupported"],
  218: ["hipErrorInvalidKernelFile", "binary"],
  300: ["hipErrorInvalidSource", "binary"],
  302: ["hipErrorSharedObjectSymbolNotFound", "binary"],
  303: ["hipErrorSharedObjectInitFailed", "binary"],
  304: ["hipErrorOperatingSystem", "driver"],
  400: ["hipErrorInvalidHandle", "driver"],
  500: ["hipErrorNotFound", "not-found"],
  700: ["hipErrorIllegalAddress", "fault"],
  701: ["hipErrorLaunchOutOfResources", "limit"],
  702: ["hipErrorLaunchTimeOut", "fault"],
  709: ["hipErrorContextIsDestroyed", "lost"],
  710: ["hipErrorAssert", "assert"],
  712: ["hipErrorHostMemoryAlreadyRegistered", "argument"],
  713: ["hipErrorHostMemoryNotRegistered", "argument"],
  719: ["hipErrorLaunchFailure", "fault"],
  720: ["hipErrorCooperativeLaunchTooLarge", "limit"],
  801: ["hipErrorNotSupported", "unsupported"],
};

/** CUDA's faults that HIP has no name for: a broken stack, instruction, alignment, address space or jump. */
const firstUnnamedFault = 714;
const lastUnnamedFault = 718;

export function meaningOf(status: number): Meaning {
  if (status >= firstUnnamedFault && status <= lastUnnamedFault) return ["hipErrorLaunchFailure", "fault"];
  return meanings[status] ?? ["hipErrorUnknown", "driver"];
}

export function endsContext(kind: HipErrorKind): boolean {
  return kind === "fault" || kind === "assert" || kind === "lost";
}
