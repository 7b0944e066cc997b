// How a math library is defined: its ABI, its handlers and its statuses. A handler is written as one of HIP's is.
import { HipError, type HipErrorCode } from "../../base/errors.js";
import type { Api, Prototype } from "../../names/abi/api.js";
import { Misfit } from "../bridge/c-types.js";
import { type Binding, bind } from "../bridge/table.js";
import type { ApiFunction } from "../hip/define.js";

export interface MathLibrary {
  /** The vendor's, such as "libcublas.so.13". */
  readonly soname: string;
  /** Its `base` is the vendor's runtime, or another math library. */
  readonly api: Api;
  /** What the generated header includes for the types that it does not declare, relative to include/hipts/host. */
  readonly includes: readonly string[];
  /** Whether it is one of AMD's, so that its streams follow HIP's rules. */
  readonly followsHip: boolean;
  /** What its functions' names begin with, such as "cublas". */
  readonly prefix: string;
  /**
   * By the function's symbol, or by what follows the prefix, with or without the endings `_v2` and `_64`. So one table
   * can serve both vendors' libraries, and both widths of index.
   */
  readonly handlers: Readonly<Record<string, ApiFunction>>;
  /** A macro that a program must define for a function's plain name to mean its current form. */
  readonly formsMacro?: string;
  /** The text of any other headers that are generated for it, by their names. */
  otherHeaders?(): Readonly<Record<string, string>>;
  /** What its statuses' names begin with, such as "CUBLAS_STATUS_". */
  readonly statusPrefix: string;
  /** The rest of the status's name, for each of the runtime's errors. `otherwise` is for those that are not listed. */
  readonly statuses: Partial<Record<HipErrorCode, string>> & Record<"hipErrorNotSupported" | "otherwise", string>;
}

/** Fails a call with one of the library's own statuses. Where a vendor's library lacks that, `code` decides. */
export class StatusError extends HipError {
  constructor(
    /** Without the library's prefix, such as "INVALID_SIZE". */
    readonly status: string,
    message: string,
    code: HipErrorCode = "hipErrorInvalidValue",
  ) {
    super(code, "argument", message);
  }
}

/** For a case that the vendors' libraries lack too, so that the status says enough. */
export function checkSupported(condition: boolean, fault: string): asserts condition {
  if (!condition) throw new StatusError("NOT_SUPPORTED", fault);
}

export function failureStatus({ api, statusPrefix, statuses }: MathLibrary, error: HipError): number {
  const numbers = new Map(api.statuses());
  const own = error instanceof StatusError ? numbers.get(statusPrefix + error.status) : undefined;
  return own ?? numbers.get(statusPrefix + (statuses[error.code] ?? statuses.otherwise))!;
}

/** Undefined for a function with no handler. Throws if its handler's parameters are not the prototype's. */
export function bindingOf(library: MathLibrary, prototype: Prototype): Binding<ApiFunction> | undefined {
  const { api, prefix, handlers } = library;
  const stem = prototype.name.slice(prefix.length);
  const names = [prototype.name, stem, stem.replace(/_64$/, ""), stem.replace(/(_v2)?(_64)?$/, "")];
  const handler = handlers[names.find((name) => Object.hasOwn(handlers, name)) ?? ""];
  const binding = handler && bind(handler, prototype, { definition: (name) => api.definition(name), synonyms: [] });
  if (binding instanceof Misfit) throw new TypeError(`The handler does not fit ${prototype.name}: ${binding.message}`);
  return binding;
}
