// native/kernel_abi.h as generated code sees it, and the parts of a kernel's library that both paths share.

import type { Dim3 } from "../../../base/numbers.js";
import type { Builder } from "../../ir/builder.js";
import type { Instruction } from "../../ir/instructions.js";
import { axisOf, countersSymbol, type Intrinsic, intrinsicOf } from "../../ir/intrinsics.js";
import { addressOf, type Constant, type IrFunction, type IrModule, int, type Value, zero } from "../../ir/model.js";
import { i32, i64, pointer, structType, type Type, vectorType } from "../../ir/types.js";
import type { Kernel } from "./kernel.js";
import { productsCalledBy } from "./matrix-products.js";

export const launchField = {
  gridSize: 0,
  blockSize: 12,
  dynamicSharedBytes: 24,
  callerTag: 28,
  arguments: 32,
  globals: 40,
  gridScratch: 48,
  nanoseconds: 56,
} as const;
export const blockField = {
  launch: 0,
  index: 8,
  resumed: 20,
  shared: 24,
  frame: 32,
  stripEnd: 40,
  worker: 44,
  services: 48,
  fragments: 56,
} as const;
export const threadField = {
  ...{ block: 0, services: 8, index: 16, rank: 28, frame: 32 },
  ...{ point: 40, value: 44, mask: 48, result: 56, source: 64, locals: 72 },
} as const;
export const serviceField = {
  stop: 0,
  trap: 8,
  // Only the checker's pool has these: native/check/services.c.
  checkAccess: 16,
  checkSyncPoint: 24,
  checkFence: 32,
  checkMalloc: 40,
  checkFree: 48,
  /** A table: a read and a write for each size. */
  checkPlainAccess: 56,
} as const;
export const threadStop = {
  ...{ ended: 0, atBarrier: 1, atCount: 2, atShuffle: 3, atBallot: 4, atSite: 5 },
  ...{ yielded: 6, yieldedBusy: 7 },
} as const;
export const siteKind = { loose: 0, plain: 1, firm: 2 } as const;
/** Only a warp can be `atBarrier`. */
export const blockStatus = { done: 0, polling: 1, trapped: 2, busy: 3, atBarrier: 4 } as const;
export const blockServiceField = {
  ...{ hasStalled: 0, runWarpByLanes: 8 },
  ...{ arriveAtBarrier: 16, pollBarrier: 24, leaveBarriers: 32, isFirstFailure: 40 },
  // Only a trial has these: native/check/warps.c. The last is a table, of any access and then of the plain ones.
  ...{ checkWarpEvent: 48, checkWarpAccess: 56 },
} as const;
export const warpEvent = { syncPoint: 0, barrier: 1, syncWarp: 2 } as const;
/** `HiptsWait`, which generated code only clears and copies. */
export const waitType = vectorType(i64, 4);

/** The start of a block's frame on the vector path: the votes at a counting barrier, and each warp's last outcome. */
export const frameHeader = { counted: 0, result: 4, outcomes: 64, bytes: 1024 } as const;

/** Calls one of the services that the worker gives a block. */
export function askWorker(
  builder: Builder,
  block: Value,
  name: keyof typeof blockServiceField,
  type: Type,
  ...operands: Value[]
): Value {
  const services = builder.loadInvariant(pointer, block, blockField.services);
  const service = builder.loadInvariant(pointer, services, blockServiceField[name]);
  return builder.emit("call", type, [service, block, ...operands], { callee: undefined });
}

/** The pointers through which a function reaches its block's memory. */
export interface BlockContext {
  readonly block: Value;
  readonly launch: Value;
  readonly shared: Value;
  readonly globals: Value;
  readonly arguments: Value;
}

export function loadContext(builder: Builder, block: Value, shared?: Value): BlockContext {
  const launch = builder.loadInvariant(pointer, block, blockField.launch);
  return {
    block,
    launch,
    shared: shared ?? builder.loadInvariant(pointer, block, blockField.shared),
    globals: builder.loadInvariant(pointer, launch, launchField.globals),
    arguments: builder.loadInvariant(pointer, launch, launchField.arguments),
  };
}

export function loadFragments(builder: Builder, { block }: BlockContext): Value {
  return builder.loadInvariant(pointer, block, blockField.fragments);
}

/** The address of a variable, at run time. */
export function resolveAddress(builder: Builder, context: BlockContext, kernel: Kernel, address: Constant): Value {
  if (address.kind !== "address") return address;
  const { variable, offset } = kernel.placements.get(address.symbol)!;
  const base = variable.space === "shared" || variable.space === "arguments" ? variable.space : "globals";
  return builder.cast("ptrtoint", builder.offset(context[base], offset + address.offset), address.type);
}

/** The result of an intrinsic that only reads the launch or the block, or undefined for any other. */
export function readContext(
  builder: Builder,
  context: BlockContext,
  call: Instruction,
  shape?: Dim3,
): Value | undefined {
  const name: Intrinsic | undefined = intrinsicOf(call);
  switch (name) {
    case "blockIndex":
      return builder.loadInvariant(i32, context.block, blockField.index + 4 * axisOf(call));
    case "worker":
      return builder.loadInvariant(i32, context.block, blockField.worker);
    case "blockSize":
    case "gridSize":
      if (name === "blockSize" && shape) return int(i32, shape[axisOf(call)]);
      return builder.loadInvariant(i32, context.launch, launchField[name] + 4 * axisOf(call));
    case "dynamicSharedBytes":
    case "callerTag":
    case "gridScratch":
      return builder.loadInvariant(call.type, context.launch, launchField[name]);
    case "nanoseconds":
      return builder.emit("call", i64, [builder.loadInvariant(pointer, context.launch, launchField.nanoseconds)], {
        callee: undefined,
      });
    default:
      return undefined;
  }
}

export interface LibraryParts {
  readonly functions: readonly IrFunction[];
  /** The names of the functions that the worker calls. */
  readonly entries: { readonly [Entry in "runBlock" | "runThread" | "runFibre"]?: string };
  readonly frameBytesPerWarp: number;
  readonly isDebuggable?: boolean;
}

/** What clang would add to C functions, and IR does not get. Probes keep a large frame from jumping a guard page. */
const hostAttributes = [
  "nounwind",
  "null_pointer_is_valid",
  '"probe-stack"="inline-asm"',
  '"min-legal-vector-width"="512"',
];

/** The host's module for a library that exports `hipts_kernel`. */
export function libraryOf(kernel: Kernel, parts: LibraryParts): IrModule {
  const { functions, entries, frameBytesPerWarp, isDebuggable = false } = parts;
  const address = (name: keyof typeof entries): Constant => (entries[name] ? addressOf(entries[name]) : zero(pointer));
  const elements = [
    address("runBlock"),
    address("runThread"),
    address("runFibre"),
    int(i64, frameBytesPerWarp),
    int(i32, kernel.dynamicSharedOffset),
    int(i32, kernel.warpSize),
    int(i32, Number(kernel.usesFlushMode)),
    int(i32, Number(isDebuggable)),
    int(i32, Number(kernel.placements.has(countersSymbol))),
  ];
  const type = structType(elements.map((element) => element.type));
  const initializer: Constant = { kind: "aggregate", type, elements };
  const name = "hipts_kernel";
  const descriptor = {
    name,
    type,
    initializer,
    alignment: 8,
    space: "global",
    isImmutable: true,
    isPrivate: false,
  } as const;
  const hosted = [...functions, ...productsCalledBy(functions)].map((fn) => ({
    ...fn,
    isKernel: false,
    attributes: [...fn.attributes, ...hostAttributes],
  }));
  return {
    variables: new Map([[name, descriptor]]),
    functions: new Map(hosted.map((fn) => [fn.name, fn])),
  };
}
