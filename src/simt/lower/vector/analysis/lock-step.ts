// Decides whether a kernel's lanes can run in lock step: none may wait for a lane that is itself waiting for its turn.

import { isLibraryFunction } from "../../../analysis/call-graph.js";
import { accessedAddress, isSynchronising, rootsOf, writesMemory } from "../../../analysis/memory.js";
import type { Wait } from "../../../analysis/polling.js";
import { closure } from "../../../ir/edit.js";
import { calleeOf, type Instruction, isOp } from "../../../ir/instructions.js";
import { argumentsSymbol, barriers, calls, intrinsicOf, isRoutineCall, warpMeetings } from "../../../ir/intrinsics.js";
import {
  type Block,
  describeLocation,
  type IrFunction,
  instructionsOf,
  successorsOf,
  terminatorOf,
  type Value,
  zero,
} from "../../../ir/model.js";
import { voidType } from "../../../ir/types.js";
import { sourceName } from "../../common/kernel.js";
import { barrierOf } from "../normalise/control.js";
import { NotInLockStep } from "../variant.js";
import type { Schedule } from "./schedule.js";

export function checkLockStep(schedule: Schedule, waits: readonly Wait[]): void {
  for (const wait of waits) checkWait(schedule, wait);
  for (const block of schedule.blocks) {
    if (schedule.waitingDuring(block).size === 0) continue;
    const barrier = barrierOf(block);
    if (barrier) checkBarrier(schedule, block, barrier);
    const meetings = block.instructions.filter(
      (each) => calls(each, warpMeetings) && !namesOnlyActive(each.operands[0]!),
    );
    if (meetings.length > 0) checkMeetings(schedule, block, meetings);
  }
}

/** The rest of this file cannot see into a routine, so one of the user's may not wait for other threads. */
export function checkRoutine(routine: IrFunction): void {
  const wait = instructionsOf(routine).find((each) => calls(each, [...barriers, ...warpMeetings, "sleep"]));
  if (!wait) return;
  throw new NotInLockStep(
    `${sourceName(routine.name)} is too large to inline, and waits for other threads at ${at(wait)}`,
  );
}

/** A routine of the user's can write anything. The library's write nothing that a kernel waits for. */
function mayWrite(each: Instruction): boolean {
  return writesMemory(each) || (isRoutineCall(each) && !isLibraryFunction(calleeOf(each)!));
}

/** Where the lanes that are not in `block` could get to, before their next barrier. */
function reachOfOthers(schedule: Schedule, block: Block, next: (from: Block) => Block[] = successorsOf): Block[] {
  return [...closure(schedule.waitingDuring(block), (from) => (barrierOf(from) ? [] : next(from)))];
}

function at({ location }: Instruction): string {
  return describeLocation(location);
}

function checkWait(schedule: Schedule, { header, read, searches }: Wait): void {
  const canEndWait = (write: Instruction): boolean => {
    if (searches) return releases(write, read) && mayOverlap(write, read);
    return isSynchronising(write) || mayOverlap(write, read);
  };
  const reach = reachOfOthers(schedule, header).flatMap((block) => block.instructions);
  const signal = reach.find((each) => mayWrite(each) && canEndWait(each));
  if (!signal) return;
  throw new NotInLockStep(`the loop at ${at(read)} may wait for a lane of its own warp to write at ${at(signal)}`);
}

/** Whether a write puts back the value that `acquire` looks for in a free lock. */
function releases(write: Instruction, acquire: Instruction): boolean {
  if (!isOp(acquire, "cmpxchg", "atomicrmw") || !accessedAddress(write)) return false;
  const free = acquire.op === "cmpxchg" ? acquire.operands[1] : zero(acquire.type);
  const written = write.op === "store" ? write.operands[0] : write.operands.at(-1)!;
  return (write.op === "atomicrmw" && write.operation === "and") || isSameValue(written, free);
}

/** A variable, or a pointer that the kernel was given. Undefined for what could be any of them. */
function objectName(root: Value): string | undefined {
  if (root.kind === "address") return root.symbol;
  const source = isOp(root, "load") ? root.operands[0] : undefined;
  if (source?.kind === "address" && source.symbol === argumentsSymbol) return `argument ${source.offset}`;
  return intrinsicOf(root);
}

function mayOverlap(write: Instruction, read: Instruction): boolean {
  const [written, polled] = [objectsOf(write), objectsOf(read)];
  return [...written, ...polled].includes(undefined) || written.some((name) => polled.includes(name));
}

function objectsOf(access: Instruction): (string | undefined)[] {
  return isRoutineCall(access) ? [undefined] : rootsOf(accessedAddress(access) ?? access.operands[0]!).map(objectName);
}

function checkBarrier(schedule: Schedule, block: Block, barrier: Instruction): void {
  const reach = reachOfOthers(schedule, block);
  const other = reach.map(barrierOf).find(Boolean);
  if (other) {
    const places = `${at(barrier)} and ${at(other)}`;
    throw new NotInLockStep(`lanes of one warp may meet from different branches, at the barriers at ${places}`);
  }
  // Lanes that leave a loop wait for it to end, so what they write on their way out comes after its barriers.
  const after = closure([block], successorsOf);
  const leaving = reach.filter((from) => !after.has(from) || canBeAvoided(schedule, from, block));
  const reads = [...after]
    .filter((from) => !reach.includes(from))
    .flatMap(({ instructions }) => instructions)
    .filter((each) => each.type !== voidType && accessedAddress(each));
  const isRead = (write: Instruction): boolean =>
    !isLocal(write) && reads.some((read) => !isLocal(read) && mayOverlap(write, read));
  const late = leaving.flatMap(({ instructions }) => instructions).find((each) => mayWrite(each) && isRead(each));
  if (late)
    throw new NotInLockStep(
      `threads write at ${at(late)} and leave, while others go on to the barrier at ${at(barrier)}`,
    );
}

/** Whether a thread can get from `start` to its end without passing `block`, which is then no common ending. */
function canBeAvoided(schedule: Schedule, block: Block, start: Block): boolean {
  const reached = closure([start], (from) => (from === block ? [] : successorsOf(from)));
  return [...reached].some((from) => from !== block && (schedule.ends.has(from) || terminatorOf(from).op === "ret"));
}

function isLocal(access: Instruction): boolean {
  return objectsOf(access).every((name) => name === "locals");
}

/** Whether a mask can name only lanes that were running together. */
function namesOnlyActive(mask: Value): boolean {
  if (calls(mask, ["activeMask"])) return true;
  if (isOp(mask, "and")) return mask.operands.some(namesOnlyActive);
  const narrows = isOp(mask, "zext", "trunc", "freeze") || calls(mask, ["ballot"]);
  return narrows && namesOnlyActive((mask as Instruction).operands[0]!);
}

function isSameValue(a: Value, b: Value): boolean {
  return a === b || (a.kind === "int" && b.kind === "int" && a.value === b.value);
}

function checkMeetings(schedule: Schedule, block: Block, meetings: readonly Instruction[]): void {
  const { flow } = schedule;
  const forward = (from: Block): Block[] =>
    successorsOf(from).filter((next) => flow.position(next) > flow.position(from));
  const loop = flow.loopOf(block);
  const ahead = closure([block, ...(loop ? [loop.header] : [])], forward);
  const afterBlock = closure([block], forward);
  const waiting = schedule.waitingDuring(block);
  for (const other of reachOfOthers(schedule, block, forward)) {
    const follows = afterBlock.has(other) || (ahead.has(other) && !loop!.blocks.has(other));
    // Where the lanes have come together again, an operation is a new one and not this one's other half.
    if (follows && [...schedule.waitingDuring(other)].every((each) => waiting.has(each))) continue;
    for (const theirs of other.instructions.filter((each) => calls(each, warpMeetings))) {
      const mine = meetings.find((each) => calleeOf(each) === calleeOf(theirs) && mayShareMask(each, theirs, follows));
      if (!mine) continue;
      throw new NotInLockStep(
        `lanes of one warp may meet from different branches, in the warp operations at ${at(mine)} and ${at(theirs)}`,
      );
    }
  }
}

function mayShareMask(mine: Instruction, theirs: Instruction, follows: boolean): boolean {
  const [a, b] = [mine.operands[0]!, theirs.operands[0]!];
  if (follows || (a.kind === "int" && b.kind === "int")) return isSameValue(a, b);
  return !namesOnlyActive(b);
}
