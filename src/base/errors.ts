// The one error class, and HIP's names for what went wrong.
import type { CheckReport } from "./check-report.js";
import type { HipErrorCode } from "./statuses.js";

export type { HipErrorCode };

/** The cause of a failure, more finely than its code tells it. */
export type HipErrorKind =
  | "argument" // a value given to the API or to a kernel is wrong
  | "limit" // past a limit of the device or of hipts
  | "not-found" // no such device, kernel, global, type or file
  | "disposed"
  | "memory"
  | "compile"
  | "toolchain" // a compiler or driver is missing or does not work
  | "binary" // a code object is cut off or corrupt
  | "unsupported"
  | "fault" // a kernel crashed
  | "assert"
  | "check" // a checked kernel broke a rule
  | "aborted"
  | "handler" // a hostcall handler or host function failed
  | "deadlock"
  | "capture"
  | "graph"
  | "driver"
  | "lost";

/** One message of a compiler, at a place in the user's source. */
export interface Diagnostic {
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export interface HipErrorDetails {
  readonly expected?: string;
  readonly given?: string;
  /** The kernel whose launch failed. */
  readonly kernel?: string;
  readonly diagnostics?: readonly Diagnostic[];
  readonly reports?: readonly CheckReport[];
  readonly cause?: unknown;
}

/** Every failure that hipts reports. */
export class HipError extends Error {
  override readonly name = "HipError";
  readonly code: HipErrorCode;
  readonly kind: HipErrorKind;
  declare readonly expected?: string;
  declare readonly given?: string;
  declare readonly kernel?: string;
  declare readonly diagnostics?: readonly Diagnostic[];
  /** What the checker found. */
  declare readonly reports?: readonly CheckReport[];
  /** Later failures that the same wait found, and that nobody had seen either. */
  declare readonly others?: readonly HipError[];

  constructor(code: HipErrorCode, kind: HipErrorKind, message: string, details: HipErrorDetails = {}) {
    const { cause, ...facts } = details;
    super(message, "cause" in details ? { cause } : undefined);
    this.code = code;
    this.kind = kind;
    Object.assign(this, facts);
  }
}

/** "`subject`: expected `expected`, but got ...". */
export function invalidValue(subject: string, expected: string, value: unknown): HipError {
  return mismatch(subject, expected, describeValue(value));
}

/** As `invalidValue`, where the caller has better words for what was given. */
export function mismatch(subject: string, expected: string, given: string): HipError {
  const message = `${subject}: expected ${expected}, but got ${given}`;
  return new HipError("hipErrorInvalidValue", "argument", message, { expected, given });
}

export function unsupported(message: string, details?: HipErrorDetails): HipError {
  return new HipError("hipErrorNotSupported", "unsupported", message, details);
}

/** For a mistake on a command line. */
export function badCommand(message: string): HipError {
  return new HipError("hipErrorInvalidValue", "argument", message);
}

export function cannotRead(path: string, cause: unknown): HipError {
  return new HipError("hipErrorFileNotFound", "not-found", `Cannot read ${path}: ${messageOf(cause)}`, { cause });
}

export function cannotWrite(path: string, cause: unknown): HipError {
  return new HipError("hipErrorOperatingSystem", "argument", `Cannot write ${path}: ${messageOf(cause)}`, { cause });
}

export function captureError(code: HipErrorCode, message: string): HipError {
  return new HipError(code, "capture", message);
}

export function disposed(subject: string): HipError {
  return new HipError("hipErrorInvalidHandle", "disposed", `${subject} has been disposed`);
}

export function asHipError(thrown: unknown): HipError {
  if (thrown instanceof HipError) return thrown;
  return new HipError("hipErrorUnknown", "driver", messageOf(thrown), { cause: thrown });
}

/** The message of anything thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : describeValue(thrown);
}

/** A few words for a value of any size. */
export function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  const className: string = value.constructor?.name ?? "Object";
  if (className === "Object") return "an object";
  return withArticle(className);
}

export function withArticle(className: string): string {
  return `${/^[AEIO]/.test(className) ? "an" : "a"} ${className}`;
}
