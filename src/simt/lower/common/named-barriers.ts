// The pass `lower-named-barriers`: leaves a kernel with one of two kinds of barrier, and never both.
//
// Most kernels have barriers only for the whole block. Such a barrier opens when every thread has come to it, so its
// number makes no difference, and each path has a quick way to run it.
//
// In a kernel that has a barrier with a count of threads, every barrier goes through native/workers/barriers.c instead.
// The lanes of a warp meet, the warp arrives, and unless that is all, it yields until the barrier has opened. Threads
// also say when they end, since a barrier for the whole block does not wait for a warp that has ended.
import type { Builder } from "../../ir/builder.js";
import { rewrite, usersOf } from "../../ir/edit.js";
import type { Instruction } from "../../ir/instructions.js";
import { barriers, calls, intrinsics } from "../../ir/intrinsics.js";
import { type IrFunction, instructionsOf, int, isSameValue, type Value } from "../../ir/model.js";
import { i1, i32, i64, voidType } from "../../ir/types.js";
import { functionsOf, type Kernel } from "./kernel.js";

/** The operands of `namedBarrier`. A count of 0 stands for the whole block. */
type Arrival = [number: Value, threads: Value, waits: Value, vote: Value];

const wholeBlock = int(i32, 0);

export function lowerNamedBarriers(kernel: Kernel): boolean {
  const functions = functionsOf(kernel);
  const named = functions.flatMap(instructionsOf).filter((each) => calls(each, ["namedBarrier"]));
  if (named.length === 0) return false;
  const hasCounts = named.some((each) => !isSameValue(arrivalAt(each)[1], wholeBlock));
  for (const fn of functions) {
    if (hasCounts) sendThroughWorker(fn, fn === kernel.entry);
    else dropNumbers(fn);
  }
  return true;
}

function dropNumbers(fn: IrFunction): void {
  const users = usersOf(fn);
  rewrite(fn, (each, builder) => {
    if (!calls(each, ["namedBarrier"])) return undefined;
    const [, , , vote] = arrivalAt(each);
    return users.has(each)
      ? builder.call(intrinsics.barrierCount, i32, vote)
      : builder.call(intrinsics.barrier, voidType);
  });
}

function sendThroughWorker(fn: IrFunction, isEntry: boolean): void {
  rewrite(fn, (each, builder) => {
    if (calls(each, barriers)) return arriveAndWait(builder, arrivalAt(each));
    if (calls(each, ["exit"]) || (each.op === "ret" && isEntry)) builder.call(intrinsics.leaveBarriers, voidType);
    return undefined;
  });
}

function arrivalAt(call: Instruction): Arrival {
  if (calls(call, ["namedBarrier"])) return call.operands as Arrival;
  return [int(i32, 0), wholeBlock, int(i1, 1), call.operands[0] ?? int(i1, 0)];
}

function arriveAndWait(builder: Builder, [number, threads, waits, vote]: Arrival): Value {
  const allLanes = int(i64, -1);
  builder.call(intrinsics.syncWarp, voidType, allLanes);
  const votes = builder.resize(builder.intrinsic("ctpop", builder.call(intrinsics.ballot, i64, allLanes, vote)), i32);
  builder.call(intrinsics.arriveAtBarrier, voidType, number, threads, builder.resize(waits, i32), votes);
  if (isSameValue(waits, int(i1, 0))) return int(i32, 0);
  const [look, pause, opened] = [builder.newBlock(), builder.newBlock(), builder.newBlock()];
  builder.jump(look);
  builder.block = look;
  const result = builder.call(intrinsics.pollBarrier, i32);
  builder.branch(builder.compare("slt", result, 0), pause, opened);
  builder.block = pause;
  builder.call(intrinsics.busyYield, voidType);
  builder.jump(look);
  builder.block = opened;
  return builder.phi(i32, [result, look]);
}
