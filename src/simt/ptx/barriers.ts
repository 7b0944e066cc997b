// PTX's barriers: the sixteen that a block has by number, and the `mbarrier` objects that it keeps in shared memory.
//
// An object is one word of three fields: the arrivals that are still pending, above those the number that each phase
// expects, and at the top the number of phases so far. Each arrival is one atomic addition, and its token is the word as
// it was before. Counts of bytes in flight are not understood, since they serve only Hopper's bulk copies.
import type { Builder } from "../ir/builder.js";
import { intrinsics } from "../ir/intrinsics.js";
import { int, type Value } from "../ir/model.js";
import { i1, i32, i64, voidType } from "../ir/types.js";
import { field } from "./integers.js";
import { address } from "./memory.js";
import { expect } from "./parse.js";
import { predicate, type Step, type Translations, typeNamed, u32 } from "./step.js";
import { takeMask } from "./threads.js";

const u64 = typeNamed("u64")!;
const countBits = 20;
const phaseShift = 2 * countBits;

/** `bar` and `barrier`. ../lower/common/named-barriers.ts decides how they run. */
function barrier(step: Step): void {
  const { builder } = step;
  if (step.take("warp")) {
    builder.call(intrinsics.syncWarp, voidType, takeMask(step));
    return;
  }
  step.skip(/^(cta|aligned)$/);
  const form = step.require("sync", "arrive", "red");
  const op = form === "red" ? step.require("popc", "and", "or") : undefined;
  // A reduction has a result before the barrier's number, and a vote after the count.
  const [first, last] = op ? [1, step.operands.length - 2] : [0, step.operands.length - 1];
  expect(last > first ? step.machine.warpSize === 32 : form !== "arrive");
  const threads = last > first ? step.read(first + 1, u32) : int(i32, 0);
  const vote = op ? builder.binary("xor", step.read(last + 1, predicate), Number(op === "and")) : int(i1, 0);
  const waits = int(i1, Number(form !== "arrive"));
  const count = builder.call(intrinsics.namedBarrier, i32, step.read(first, u32), threads, waits, vote);
  if (!op) return;
  step.type();
  step.write(0, op === "popc" ? count : builder.compare(op === "and" ? "eq" : "ne", count, 0));
}

function objectAt(step: Step, index: number): Value {
  step.require("b64");
  step.take("cta");
  return address(step, index, step.take("shared", "shared::cta"));
}

/** A count in both the pending field and the expected one. */
function inBothCounts(builder: Builder, count: Value): Value {
  return builder.binary("mul", builder.resize(count, i64), 2 ** countBits + 1);
}

function arrive(builder: Builder, object: Value, count: Value, drops: boolean, ordering: string): Value {
  const update = (operation: string, amount: Value): Value =>
    builder.emit("atomicrmw", i64, [object, amount], { ordering, alignment: 8, operation });
  const amount = drops ? inBothCounts(builder, count) : builder.resize(count, i64);
  const token = update("sub", amount);
  builder.when(builder.compare("eq", field(builder, token, 0, countBits, false), count), () => {
    const expected = field(builder, builder.binary("sub", token, amount), countBits, countBits, false, 64);
    update("add", builder.binary("or", expected, 2 ** phaseShift));
  });
  return token;
}

function arriveAtObject(step: Step, drops: boolean): void {
  step.take("noComplete");
  const ordering = step.take("relaxed", "release") === "relaxed" ? "monotonic" : "release";
  const count = step.operands.length > 2 ? step.read(2, u32) : int(i32, 1);
  step.write(0, arrive(step.builder, objectAt(step, 1), count, drops, ordering));
}

/** Tells whether a phase is over. `try_wait` may give up at once, so it is the same as `test_wait`. */
function testObject(step: Step, mayWait: boolean): void {
  const { builder } = step;
  const ordering = step.take("relaxed", "acquire") === "relaxed" ? "monotonic" : "acquire";
  const parityOf = (word: Value): Value => field(builder, word, phaseShift, 1, false, 1);
  const asked = step.take("parity") ? builder.resize(step.read(2, u32), i1) : parityOf(step.read(2, u64));
  if (mayWait && step.operands.length > 3) step.skipOperand(3);
  const word = Object.assign(builder.load(i64, objectAt(step, 1)), { ordering });
  step.write(0, builder.binary("xor", parityOf(word), asked));
}

function memoryBarrier(step: Step): void {
  const { builder } = step;
  const form = step.require("init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait", "pending_count");
  if (form === "init") builder.store(inBothCounts(builder, step.read(1, u32)), objectAt(step, 0));
  else if (form === "inval") objectAt(step, 0);
  else if (form === "pending_count") step.write(0, field(builder, step.read(1, step.type()), 0, countBits, false));
  else if (form.startsWith("arrive")) arriveAtObject(step, form === "arrive_drop");
  else testObject(step, form === "try_wait");
}

/** `cp.async.mbarrier.arrive`. The copies are over already, so without `.noinc` the pending count comes out the same. */
export function arriveAfterCopies(step: Step): void {
  step.require("async");
  step.require("arrive");
  const object = objectAt(step, 0);
  if (step.take("noinc")) arrive(step.builder, object, int(i32, 1), false, "release");
}

export const barrierOperations: Translations = { bar: barrier, barrier, mbarrier: memoryBarrier };
