// The names of the operations in include/hipts/cpu/intrinsics.h, and of those that the compiler's own passes add.

import { calleeOf, type Instruction, isOp } from "./instructions.js";
import { integerIn, type Value } from "./model.js";

export const intrinsics = {
  threadIndex: "__hipts_thread_index",
  blockIndex: "__hipts_block_index",
  blockSize: "__hipts_block_size",
  gridSize: "__hipts_grid_size",
  lane: "__hipts_lane",
  dynamicSharedBytes: "__hipts_dynamic_shared_bytes",
  callerTag: "__hipts_caller_tag",
  gridScratch: "__hipts_grid_scratch",
  /** Gone once `lower-space-tests` has run. */
  spaceOf: "__hipts_space_of",
  barrier: "__hipts_barrier",
  barrierCount: "__hipts_barrier_count",
  /** Gone once `lower-named-barriers` has run, which may put the three that follow in the place of every barrier. */
  namedBarrier: "__hipts_named_barrier",
  arriveAtBarrier: "__hipts_arrive_at_barrier",
  pollBarrier: "__hipts_poll_barrier",
  leaveBarriers: "__hipts_leave_barriers",
  syncWarp: "__hipts_sync_warp",
  shuffle: "__hipts_shuffle",
  /** A shuffle whose result leads to an address, so that the vector path keeps it as scalars where it can. */
  shuffleAddress: "__hipts_shuffle_address",
  ballot: "__hipts_ballot",
  activeMask: "__hipts_active_mask",
  convergedMask: "__hipts_converged_mask",
  sleep: "__hipts_sleep",
  yield: "__hipts_yield",
  /** A yield in a loop that writes memory. */
  busyYield: "__hipts_busy_yield",
  exit: "__hipts_exit",
  nanoseconds: "__hipts_nanoseconds",
  trap: "llvm.trap",

  // The steps of a matrix product, which follow a `syncWarp`: see matrix-product.ts.
  putFragment: "__hipts_put_fragment",
  multiplyFragments: "__hipts_multiply_fragments",
  getFragment: "__hipts_get_fragment",

  // The checker's marks. Each becomes a call of the service with its name.
  checkAccess: "__hipts_check_access",
  /** An access that a quicker service can take, whose index is the first operand. */
  checkPlainAccess: "__hipts_check_plain_access",
  checkSyncPoint: "__hipts_check_sync_point",
  checkFence: "__hipts_check_fence",
  checkMalloc: "__hipts_check_malloc",
  checkFree: "__hipts_check_free",

  // What takes the place of the marks in vector code: see src/simt/check/vector-trial.ts.
  /** Its operands are a plain service or -1, the tag, size, address and base. It gives the distance to the real bytes. */
  checkWarpAccess: "__hipts_check_warp_access",
  checkWarpEvent: "__hipts_check_warp_event",
  /** Gives up if its operand is true in any lane. */
  giveUpTrial: "__hipts_give_up_trial",

  // For coverage: see src/simt/coverage.
  count: "__hipts_count",
  /** The number of the worker that runs the block. */
  worker: "__hipts_worker",

  /** Where a lane that runs scalar code lets the others catch up. Its operands are its kind and its number. */
  site: "__hipts_site",

  /** Asked only in a build for a debugger, which stops for the first thread that fails. */
  isFirstFailure: "__hipts_is_first_failure",

  // The vector path's own.
  /** What the last counting barrier counted. */
  barrierResult: "__hipts_barrier_result",
  /** Whether a condition holds in every lane that is on. */
  allLanes: "__hipts_all_lanes",
  /** An affine value as the first lane has it, whether or not that lane is on. */
  inFirstLane: "__hipts_in_first_lane",
  /** Its operands must have been computed before anything that follows begins. */
  endBundle: "__hipts_end_bundle",
  /** Gives the block's other warps a turn, and waits for nothing. */
  pause: "__hipts_pause",
  locals: "__hipts_locals",
  vectorLane: "__hipts_vector_lane",
} as const;

export type Intrinsic = keyof typeof intrinsics;

const bySymbol = new Map<string, Intrinsic>(
  Object.entries(intrinsics).map(([name, symbol]) => [symbol, name as Intrinsic]),
);

/** Those whose result depends only on the thread and its launch. */
export const pureIntrinsics: readonly Intrinsic[] = [
  "threadIndex",
  "blockIndex",
  "blockSize",
  "gridSize",
  "lane",
  "dynamicSharedBytes",
  "callerTag",
  "gridScratch",
  "worker",
  "locals",
  "vectorLane",
];
export const barriers: readonly Intrinsic[] = ["barrier", "barrierCount", "namedBarrier"];
export const yields: readonly Intrinsic[] = ["sleep", "yield", "busyYield"];
export const activeMasks: readonly Intrinsic[] = ["activeMask", "convergedMask"];
/** The convergent operations of a warp: each waits for the lanes in its first operand. */
export const convergentOperations: readonly Intrinsic[] = ["syncWarp", "shuffle", "shuffleAddress", "ballot"];

export function intrinsicNamed(symbol: string | undefined): Intrinsic | undefined {
  return symbol === undefined ? undefined : bySymbol.get(symbol);
}

export function intrinsicOf(value: Value): Intrinsic | undefined {
  return intrinsicNamed(calleeOf(value));
}

export function calls(value: Value, names: readonly Intrinsic[]): boolean {
  return names.includes(intrinsicOf(value)!);
}

/** Whether it calls a function that was not inlined. */
export function isRoutineCall(value: Value): boolean {
  return isOp(value, "call") && !intrinsicOf(value) && !llvmIntrinsicOf(value);
}

/** "fma" for a call of `llvm.fma.f32`, and "uadd.with.overflow" for one of `llvm.uadd.with.overflow.i32`. */
export function llvmIntrinsicOf(value: Value): string | undefined {
  const callee = calleeOf(value);
  if (!callee?.startsWith("llvm.")) return undefined;
  return callee.slice("llvm.".length).replace(/(\.(v\d+)?(i|f|bf|p)\d+)+$/, "");
}

/** The axis that a call such as `__hipts_block_index(1)` asks about. */
export function axisOf(call: Instruction): 0 | 1 | 2 {
  return Number(integerIn(call.operands[0])) as 0 | 1 | 2;
}

/** The variable that stands for a launch's argument bytes. */
export const argumentsSymbol = "__hipts_arguments";
/** Stands for more bytes that a launcher puts after a kernel's own arguments, at the next multiple of 16. */
export const appendedArgumentsSymbol = "__hipts_appended_arguments";
export const argumentSymbols: readonly string[] = [argumentsSymbol, appendedArgumentsSymbol];
/** The one variable behind every `extern __shared__` array. */
export const dynamicSharedSymbol = "__hipts_dynamic_shared";
/**
 * The variable through which kernels find their coverage counters. Each worker has a row of its own, so that
 * counting needs no atomics and shares no cache lines. The loader stores two 64-bit words here: the first row's
 * address, and the distance between rows.
 */
export const countersSymbol = "__hipts_counters";
