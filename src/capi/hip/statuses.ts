// The statuses of the runtime and of the run-time compiler, as C declares them.
import { failures, type HipErrorCode, type StatusName, statuses } from "../../base/statuses.js";
import { enumeration } from "../bridge/c-types.js";

const numbers = Object.fromEntries(Object.entries(statuses).map(([name, [number]]) => [name, number]));

export const status = enumeration("hipError_t", "", {
  ...(numbers as Record<StatusName, number>),
  hipErrorMemoryAllocation: 2,
  hipErrorInitializationError: 3,
  hipErrorMapBufferObjectFailed: 205,
  hipErrorInvalidResourceHandle: 400,
});

export const compilerStatus = enumeration("hiprtcResult", "HIPRTC_", [
  "SUCCESS",
  "ERROR_OUT_OF_MEMORY",
  "ERROR_PROGRAM_CREATION_FAILURE",
  "ERROR_INVALID_INPUT",
  "ERROR_INVALID_PROGRAM",
  "ERROR_INVALID_OPTION",
  "ERROR_COMPILATION",
  "ERROR_BUILTIN_OPERATION_FAILURE",
  "ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
  "ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
  "ERROR_NAME_EXPRESSION_NOT_VALID",
  "ERROR_INTERNAL_ERROR",
]);

const numbersByCode = Object.fromEntries(failures.map(({ code, number }) => [code, number]));

export function statusOf(code: HipErrorCode): number {
  return numbersByCode[code] ?? status.values.hipErrorUnknown;
}

/** Whether CUDA's driver API has the status too. It lacks most of those below 100, which are about arguments. */
export function isStatusOfDriver(number: number): boolean {
  return number < 100 ? number <= 8 || [34, 36, 46].includes(number) : ![103, 127].includes(number) && number < 1000;
}

/** Where the runtime API says what is wrong with an argument, the driver API only says that something is. */
export function driverStatusOf(code: HipErrorCode): number {
  return isStatusOfDriver(statusOf(code)) ? statusOf(code) : status.values.hipErrorInvalidValue;
}
