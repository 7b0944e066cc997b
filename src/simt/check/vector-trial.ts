// The pass `lower-vector-marks`: readies a checked kernel to run as vector code, for its trials alone.
//
// A *trial* (native/check/trials.c) only has to show that a launch has no fault. It may *give up* at any point, and the
// launch then runs again as scalar code, which makes all reports. So this code checks a whole warp's access with one
// call, and gives up at whatever it does not judge:
//
// - an access whose outcome depends on the order of threads, such as a volatile one or an atomic whose result is used;
// - a fence, a wait, the heap, a call of the host, the clock, and asking which lanes are active;
// - a barrier or a warp operation that is not made by the whole warp. Lock step therefore needs no guards.
//
// The marks must have their origins, from `finishMarks`.
import { failsAssertion, isLeaf, isLibraryFunction } from "../analysis/call-graph.js";
import { rootsOf } from "../analysis/memory.js";
import type { Builder } from "../ir/builder.js";
import { rewrite } from "../ir/edit.js";
import { type Call, calleeOf, type Instruction, isOp } from "../ir/instructions.js";
import { calls, type Intrinsic, intrinsicOf, intrinsics, pureIntrinsics, yields } from "../ir/intrinsics.js";
import { type IrFunction, int, integerIn, type Value, zero } from "../ir/model.js";
import { i1, i32, i64, voidType } from "../ir/types.js";
import { warpEvent } from "../lower/common/abi.js";
import { callGraphOf, functionsOf, type Kernel } from "../lower/common/kernel.js";
import { plainServiceOf, traitsOf } from "./lower.js";
import { alignmentBits, accessFlags as flags } from "./marks.js";

const needNoCheck: readonly Intrinsic[] = [
  ...pureIntrinsics,
  ...(["exit", "trap", "putFragment", "multiplyFragments", "getFragment"] as const),
];

export function lowerVectorMarks(kernel: Kernel): void {
  const graph = callGraphOf(kernel);
  const [waiting, marked] = [graph.leadingTo((each) => calls(each, yields)), graph.leadingTo(hasIntrinsic)];
  const isLeftOut = (fn: IrFunction): boolean =>
    graph.isRecursive(fn) || (isLeaf(fn.name) ? marked.has(fn) : isLibraryFunction(fn.name) && waiting.has(fn));
  const leftOut = new Set(kernel.callees.filter(isLeftOut).map(({ name }) => name));
  for (const fn of functionsOf(kernel)) {
    rewrite(fn, (each, builder) => {
      const isUnjudged = leftOut.has(calleeOf(each) ?? "") || failsAssertion(each) || each.op === "fence";
      return isUnjudged ? giveUp(builder, each) : lower(each, builder, kernel.warpSize);
    });
  }
  kernel.callees = callGraphOf(kernel).reachableFrom(kernel.entry).slice(1);
}

function hasIntrinsic(each: Instruction): boolean {
  return intrinsicOf(each) !== undefined;
}

function giveUpIf(builder: Builder, condition: Value): void {
  builder.call(intrinsics.giveUpTrial, voidType, condition);
}

/** What follows never runs, but is left in place, so that loops keep their form. */
function giveUp(builder: Builder, replaced: Instruction): Value | "drop" {
  giveUpIf(builder, int(i1, 1));
  return replaced.type === voidType ? "drop" : zero(replaced.type);
}

function lower(each: Instruction, builder: Builder, warpSize: number): Value | "drop" | undefined {
  const name = intrinsicOf(each);
  if (each.op !== "call" || name === undefined || needNoCheck.includes(name)) return undefined;
  const note = (event: keyof typeof warpEvent, word: Value = int(i64, 0)): Instruction =>
    builder.call(intrinsics.checkWarpEvent, voidType, int(i32, warpEvent[event]), word);
  switch (name) {
    case "checkAccess":
      return lowerAccess(each, builder);
    case "checkSyncPoint":
      return note("syncPoint", each.operands[0]!);
    case "barrier":
    case "barrierCount":
      note("barrier");
      return undefined;
    case "syncWarp":
    case "shuffle":
    case "shuffleAddress":
    case "ballot": {
      const wholeWarp = BigInt.asIntN(64, (1n << BigInt(warpSize)) - 1n);
      giveUpIf(builder, builder.compare("ne", builder.binary("and", each.operands[0]!, wholeWarp), wholeWarp));
      if (name === "syncWarp") note("syncWarp");
      return undefined;
    }
    default:
      return giveUp(builder, each);
  }
}

/** Returns the address that the access must use. */
function lowerAccess(mark: Call, builder: Builder): Value {
  const [address, size, tag, , base, local] = mark.operands as [Value, Value, Value, Value, Value, Value];
  const traits = traitsOf(mark);
  const dependsOnOrder =
    traits & (flags.volatile | flags.isGuess | flags.polls) || (traits & flags.atomic && !(traits & flags.commutes));
  if (dependsOnOrder || size.kind !== "int" || local.kind !== "int") {
    giveUpIf(builder, int(i1, 1));
    return address;
  }
  if (size.value === 0n) return address;
  if (local.value !== 0n) {
    const [offset, lastOffset] = [offsetFrom(builder, base, address), BigInt.asUintN(32, local.value) - size.value];
    const isMisaligned = builder.compare("ne", builder.binary("and", offset, 2 ** (traits & alignmentBits) - 1), 0);
    const isOutside = lastOffset < 0n ? int(i1, 1) : builder.compare("ugt", offset, lastOffset);
    giveUpIf(builder, builder.binary("or", isMisaligned, isOutside));
    return address;
  }
  // Without its value, a store that repeats another thread's counts as a race, which scalar code then excuses.
  const plainTag = int(i64, integerIn(tag) & ~BigInt(flags.hasValue));
  const service = int(i32, plainServiceOf(mark) ?? -1);
  const distance = builder.call(intrinsics.checkWarpAccess, i64, service, plainTag, size, address, base);
  // Only allocations lie elsewhere than kernels believe.
  return rootsOf(address).every((root) => root.kind === "address") ? address : builder.offset(address, distance);
}

/** Avoids taking a local's address as a number where it can, since that would keep the local from being interleaved. */
function offsetFrom(builder: Builder, base: Value, address: Value): Value {
  if (address === base) return int(i64, 0);
  if (!isOp(address, "offset")) {
    return builder.binary("sub", builder.cast("ptrtoint", address, i64), builder.cast("ptrtoint", base, i64));
  }
  const step = builder.binary("mul", builder.resize(address.operands[1], i64, "sext"), address.scale);
  return builder.binary("add", offsetFrom(builder, base, address.operands[0]), step);
}
