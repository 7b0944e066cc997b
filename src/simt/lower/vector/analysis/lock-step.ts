// Finds the points at which running a warp in lock step is not proved safe, and gives each a guard to check at run time.
//
// While a warp runs one block, its other lanes are *held* at the blocks that the schedule lists. On a GPU since Volta
// those lanes could run on, so lock step is wrong wherever the running lanes depend on what held lanes would do:
//
// - At a `_sync` operation, when its mask names a held lane that could still come to such an operation.
// - At a barrier, when a held lane could still write memory, or come to a barrier itself.
// - In a loop that waits, when a held lane could still write memory, and so end the wait.
//
// Each question is one of reachability: what can a held lane do before its next barrier? If it can do none of these
// things, that is the proof, and the point needs no guard. Most kernels have none. A warp that fails a guard is handed
// over to scalar code (see ../handover.ts), so this analysis may find too many guards but never too few.

import { readableName } from "../../../../codeobject/readable-names.js";
import { accessedAddress, isLocal, writesMemory } from "../../../analysis/memory.js";
import { closure } from "../../../ir/edit.js";
import { Flow, type Loop } from "../../../ir/flow.js";
import { type Instruction, isOp } from "../../../ir/instructions.js";
import { activeMasks, barriers, calls, convergentOperations, isRoutineCall, yields } from "../../../ir/intrinsics.js";
import { present } from "../../../ir/invariant.js";
import { type Block, describeLocation, type IrFunction, isSameValue, type Value } from "../../../ir/model.js";
import { barrierOf } from "../normalise/control.js";
import { NotInLockStep } from "../variant.js";
import { patienceFor } from "./patience.js";
import type { Schedule } from "./schedule.js";

interface Common {
  /** The guard is checked just before this instruction. */
  readonly before: Instruction;
  /** The blocks whose held lanes make the guard fail. */
  readonly held: readonly Block[];
}

export type Guard = Common &
  (
    | { readonly kind: "mask"; readonly mask: Value }
    | { readonly kind: "barrier" }
    /** It fails when the loop has stalled, but never before it has waited for `patience` nanoseconds. */
    | { readonly kind: "progress"; readonly loop: Loop; readonly patience: number }
  );

/** Guards cannot look into a routine, so one of the user's must not wait for other threads. Throws if it does. */
export function checkRoutine(routine: IrFunction): void {
  const flow = new Flow(routine);
  const waits = (block: Block): Instruction[] =>
    block.instructions.filter(
      (each) => calls(each, [...barriers, ...convergentOperations]) || (calls(each, yields) && flow.loopOf(block)),
    );
  const [wait] = flow.order.flatMap(waits);
  if (!wait) return;
  const place = describeLocation(wait.location);
  throw new NotInLockStep(
    `${readableName(routine.name)} is too large to inline, and waits for other threads at ${place}`,
  );
}

export function findGuards(schedule: Schedule): Guard[] {
  const finder = new GuardFinder(schedule);
  return schedule.blocks.flatMap((block) =>
    schedule.waitingDuring(block).size === 0
      ? []
      : block.instructions.flatMap((each) => finder.guardOf(each, block) ?? []),
  );
}

/** Whether anything outside the thread could notice the instruction. A call may reach the host, and a trap ends all. */
function isObservable(each: Instruction): boolean {
  if (isRoutineCall(each) || calls(each, ["trap"])) return true;
  return writesMemory(each) && !isLocal(accessedAddress(each) ?? each.operands[0]!);
}

class GuardFinder {
  private readonly flow: Flow;
  private readonly leadToConvergentOperation: ReadonlySet<Block>;
  private readonly leadToBarrier: ReadonlySet<Block>;
  private readonly leadToEffect: ReadonlySet<Block>;
  /** The mask guards so far, by the block that owns their lanes. */
  private readonly checked = new Map<Block, { readonly call: Instruction; readonly block: Block }[]>();

  constructor(private readonly schedule: Schedule) {
    this.flow = schedule.flow;
    this.leadToConvergentOperation = this.leadingTo((each) => calls(each, convergentOperations));
    this.leadToBarrier = this.leadingTo((each) => calls(each, barriers));
    this.leadToEffect = this.leadingTo(isObservable);
  }

  guardOf(each: Instruction, block: Block): Guard | undefined {
    const heldIn = (...sets: ReadonlySet<Block>[]): Block[] =>
      [...this.schedule.waitingDuring(block)].filter((other) => sets.some((set) => set.has(other)));
    if (calls(each, barriers)) {
      const held = heldIn(this.leadToBarrier, this.leadToEffect);
      return held.length > 0 ? { kind: "barrier", before: each, held } : undefined;
    }
    const loop = calls(each, yields) ? this.flow.loopOf(block) : undefined;
    if (loop) {
      const held = heldIn(this.leadToEffect);
      if (held.length === 0) return undefined;
      return { kind: "progress", before: each, held, loop, patience: patienceFor(this.flow, loop, block, held) };
    }
    const [mask] = each.operands;
    if (!mask || !calls(each, convergentOperations) || this.namesOnlyActiveLanes(mask, block)) return undefined;
    // A held lane that will only leave counts as absent. But `__syncwarp` also orders what that lane writes first.
    const held = calls(each, ["syncWarp"])
      ? heldIn(this.leadToConvergentOperation, this.leadToEffect)
      : heldIn(this.leadToConvergentOperation);
    return held.length > 0 && this.isFirstUse(each, mask, block)
      ? { kind: "mask", before: each, held, mask }
      : undefined;
  }

  /** The blocks from which a lane can get to an instruction that passes `test`, without passing a barrier. */
  private leadingTo(test: (each: Instruction) => boolean): Set<Block> {
    const targets = this.flow.order.filter(({ instructions }) => instructions.some(test));
    return closure(targets, (block) => this.flow.predecessorsOf(block).filter((before) => !barrierOf(before)));
  }

  /** Whether the mask comes from `__activemask()` where the very lanes that run `block` were running. */
  private namesOnlyActiveLanes(mask: Value, block: Block): boolean {
    if (mask.kind !== "instruction") return false;
    if (calls(mask, activeMasks)) {
      const home = present(this.flow.blockOf(mask), "an instruction has a block");
      return this.schedule.maskOwnerOf(home) === this.schedule.maskOwnerOf(block);
    }
    const isSubset = (operand: Value): boolean => this.namesOnlyActiveLanes(operand, block);
    if (mask.op === "and") return mask.operands.some(isSubset);
    return (isOp(mask, "zext", "trunc", "freeze") || calls(mask, ["ballot"])) && isSubset(mask.operands[0]!);
  }

  /** A mask that has passed its guard passes again for as long as the same lanes run, since held lanes only get fewer. */
  private isFirstUse(call: Instruction, mask: Value, block: Block): boolean {
    const owner = this.schedule.maskOwnerOf(block);
    const earlier = this.checked.get(owner) ?? [];
    const covers = (other: (typeof earlier)[number]): boolean =>
      isSameValue(other.call.operands[0]!, mask) &&
      (calls(other.call, ["syncWarp"]) || !calls(call, ["syncWarp"])) &&
      this.flow.dominates(other.block, block);
    if (earlier.some(covers)) return false;
    this.checked.set(owner, [...earlier, { call, block }]);
    return true;
  }
}
