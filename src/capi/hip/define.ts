// How a function of HIP's and CUDA's C APIs is defined: its parameters and its handler.

import type { HipErrorCode } from "../../base/errors.js";
import { badArgument, type Fields, type ValuesOf } from "../bridge/c-types.js";
import type { Handler } from "../bridge/table.js";
import type { HostThread } from "./state/thread.js";

/** What the symbol that was called decides, where the APIs differ. */
export interface CallRules {
  /** Otherwise the rules are CUDA's. */
  readonly followsHip: boolean;
  /** The symbol is one of CUDA's driver API. */
  readonly callsDriver: boolean;
  /** The null stream means the thread's own, and not the legacy stream. */
  readonly isPerThread: boolean;
}

export interface ApiFunction extends Handler {
  /** Fails by throwing a HipError. A promise makes the caller wait. Any result but an `Outcome` means success. */
  handle(values: never, thread: HostThread): unknown;
  /** It works after a kernel has failed. */
  readonly ignoresFaults?: boolean;
  /** Called by a name of the runtime API, it does not make the device's primary context current. */
  readonly bindsNoContext?: boolean;
  /** Called by a name of the driver API, it works before `cuInit`. */
  readonly needsNoInitialisation?: boolean;
  /** The native function through which its stub calls, if it gives permits. */
  readonly caller?: "hiptsCallQuery" | "hiptsCallLaunch";
}

/** What a handler returns to say more than that it succeeded. For permits, see native/library/repeats.c. */
export class Outcome {
  constructor(
    readonly code: "hipSuccess" | "hipErrorNotReady",
    readonly permit: number,
  ) {}
}

/** Thrown by a handler, before it has changed anything, to be called again once `ready` has resolved. */
export class NotYet {
  constructor(readonly ready: Promise<unknown>) {}
}

export function api<Parameters extends Fields>(
  parameters: Parameters,
  handle: (values: ValuesOf<Parameters>, thread: HostThread) => unknown,
): ApiFunction {
  return { parameters, handle };
}

export function despiteFaults(definition: ApiFunction): ApiFunction {
  return { ...definition, ignoresFaults: true };
}

/** For functions that ask about devices or manage contexts themselves, and so make no context current. */
export function withoutContext(definitions: Record<string, ApiFunction>): Record<string, ApiFunction> {
  return Object.fromEntries(
    Object.entries(definitions).map(([name, definition]) => [name, { ...definition, bindsNoContext: true }]),
  );
}

export function beforeInitialisation(definition: ApiFunction): ApiFunction {
  return { ...definition, needsNoInitialisation: true };
}

export function check(condition: unknown, fault: string | (() => string), code?: HipErrorCode): asserts condition {
  if (!condition) throw badArgument(typeof fault === "string" ? fault : fault(), code);
}
