// The numbers that the functions return. Every API gives the statuses that it has the same ones.
import { failures, type HipErrorCode } from "../../base/statuses.js";
import { apis } from "../../names/abi/index.js";

const numbersByCode = Object.fromEntries(failures.map(({ code, number }) => [code, number]));

const [invalidValue, unknown] = [1, 999];

export function statusOf(code: HipErrorCode | "hipSuccess"): number {
  return code === "hipSuccess" ? 0 : (numbersByCode[code] ?? unknown);
}

/** Where the runtime API says what is wrong with an argument, the driver API only says that something is. */
export function driverStatusOf(code: HipErrorCode): number {
  const number = statusOf(code);
  return apis.cudaDriver.statuses().some(([, value]) => value === number) ? number : invalidValue;
}

/** The run-time compiler has statuses of its own. Each of the runtime's that its handlers throw stands for one. */
const compilerNames: Partial<Record<HipErrorCode, string>> = {
  hipErrorInvalidValue: "INVALID_INPUT",
  hipErrorInvalidHandle: "INVALID_PROGRAM",
  hipErrorInvalidConfiguration: "INVALID_OPTION",
  hipErrorInvalidSource: "COMPILATION",
  hipErrorIllegalState: "NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
  hipErrorNotInitialized: "NO_LOWERED_NAMES_BEFORE_COMPILATION",
  hipErrorNotReady: "NO_PCH_CREATE_ATTEMPTED",
  hipErrorNotFound: "NAME_EXPRESSION_NOT_VALID",
};

export function compilerStatusOf(code: HipErrorCode): number {
  return new Map(apis.nvrtc.statuses()).get(`NVRTC_ERROR_${compilerNames[code] ?? "INTERNAL_ERROR"}`) ?? unknown;
}
