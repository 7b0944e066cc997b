// Generates one warp's control flow, by partial linearisation: a uniform branch stays a branch, and at a divergent one
// the warp runs both sides, each under a mask.
//
// ../analysis/schedule.ts gives the order of the blocks, and says at which other blocks lanes may be *held* while each
// one runs. The generated code follows one rule: run the earliest block at which any lane is held.
//
// - To *arrive* at a block is to add lanes to its mask, and to blend their values into its phis. Masks and phis are
//   variables, which LLVM promotes to registers.
// - To *proceed* is to jump to the earliest block that may have lanes. If it may also have none, the jump goes to a
//   test of its mask, which proceeds again when the mask is empty. So no block ever runs with every lane off.
// - A block that always has the same lanes as an earlier one, its *owner*, has no variable and reuses that mask. This
//   is how code after an `if` gets back a mask that is known to be full.
//
// The control flow must be reducible, and a value may leave a loop only through a phi.
import { isLeaf } from "../../../analysis/call-graph.js";
import { likelyFalse, likelyTrue } from "../../../ir/builder.js";
import { hintAgainstUnrolling, usersOf } from "../../../ir/edit.js";
import { type Alloca, type Call, type Instruction, isOp, type Phi } from "../../../ir/instructions.js";
import { calls, intrinsicOf, isRoutineCall } from "../../../ir/intrinsics.js";
import { invariant, present } from "../../../ir/invariant.js";
import { type Block, incomingValue, phisOf, successorsOf, terminatorOf, type Value, zero } from "../../../ir/model.js";
import { voidType } from "../../../ir/types.js";
import { groupAccesses } from "../analysis/addresses.js";
import { assertionIn, isFatal, type Schedule } from "../analysis/schedule.js";
import type { Handover } from "../handover.js";
import { suspensionOf } from "../normalise/control.js";
import { isSurely } from "./agreement.js";
import { emitArithmetic, emitCall } from "./arithmetic.js";
import { AssertionEmitter } from "./assertions.js";
import { emitAtomic } from "./atomics.js";
import { GuardEmitter, type HeldLanes } from "./guards.js";
import { emitIntrinsic } from "./intrinsics.js";
import { emitLeafCall } from "./leaves.js";
import type { Masks } from "./masks.js";
import { emitAccessGroup } from "./memory.js";
import type { Warp } from "./warp.js";

/** What a warp's code asks of the function around it. */
export interface WarpHost {
  readonly finished: Block;
  readonly trapped: Block;
  /** Generates a barrier or a yield, and leaves the builder where the warp goes on. */
  suspend(warp: Warp, call: Instruction): void;
  /** Returns from the function with `status`, and leaves the builder where the warp goes on. */
  stop(status: Value): void;
  barrierResult(): Value;
  /** `passed` has the bits of the mask, and then a vector for each argument. */
  callRoutine(warp: Warp, call: Call, passed: readonly Value[]): void;
}

export class ControlEmitter implements HeldLanes {
  private readonly schedule: Schedule;
  private readonly users: ReadonlyMap<Value, Instruction[]>;
  /** For each source block, where its code begins, and where the test of its mask does if it needs one. */
  private readonly bodies = new Map<Block, Block>();
  private readonly maskTests = new Map<Block, Block>();
  private readonly variables = new Map<Block | Phi, Alloca[]>();
  private readonly masks: Masks;
  private readonly ownMasks = new Map<Block, Value>();
  private readonly guards: GuardEmitter | undefined;
  private readonly assertions: AssertionEmitter;
  private readonly unlikely = new Set<Block>();

  constructor(
    private readonly warp: Warp,
    private readonly host: WarpHost,
    handover: Handover | undefined,
  ) {
    this.schedule = warp.divergence.schedule;
    this.users = usersOf(warp.kernel.entry);
    this.masks = warp.masks;
    this.assertions = new AssertionEmitter(warp, host);
    this.guards = handover && new GuardEmitter(warp, host, this, handover);
  }

  /** Starts at the builder's place, with the warp's first mask. */
  emit(): void {
    const { warp, schedule } = this;
    const { blocks } = schedule;
    for (const block of blocks) this.bodies.set(block, warp.builder.newBlock());
    this.ownMasks.set(blocks[0]!, warp.mask);
    warp.builder.jump(this.bodies.get(blocks[0]!)!);
    for (const block of blocks) this.emitBlock(block);
    for (const [block, check] of this.maskTests) {
      warp.builder.block = check;
      const skip = warp.builder.newBlock();
      const isWaiting = this.masks.any(this.readMask(block));
      warp.builder.branch(isWaiting, this.bodies.get(block)!, skip, this.unlikely.has(block) ? likelyFalse : undefined);
      warp.builder.block = skip;
      this.proceed(schedule.waitingDuring(block));
    }
    this.guards?.finish();
  }

  maskAt(block: Block): Value {
    return this.hasOwnMask(block) ? this.readMask(block) : this.inheritedMask(block);
  }

  vectorAt(phi: Phi): Value {
    return this.warp.expand(this.read(phi), phi.type, this.warp.shapeOf(phi));
  }

  private inheritedMask(block: Block): Value {
    return present(this.ownMasks.get(this.schedule.maskOwnerOf(block)), "the owner of a block's mask comes before it");
  }

  private hasOwnMask(block: Block): boolean {
    return this.schedule.maskOwnerOf(block) === block;
  }

  /** Of a block's mask, or of a phi. */
  private variablesOf(item: Block | Phi): Alloca[] {
    const { warp } = this;
    if (!this.variables.has(item)) {
      const types = "op" in item ? warp.typesOf(item.type, warp.shapeOf(item)) : [this.masks.storedType];
      this.variables.set(
        item,
        types.map((type) => warp.variable(type)),
      );
    }
    return this.variables.get(item)!;
  }

  private read(item: Block | Phi): Value[] {
    return this.variablesOf(item).map((variable) => this.warp.builder.load(variable.allocated, variable, 1));
  }

  private write(item: Block | Phi, values: readonly Value[]): void {
    for (const [index, variable] of this.variablesOf(item).entries())
      this.warp.builder.store(values[index]!, variable, 1);
  }

  private readMask(block: Block): Value {
    return this.masks.fromStored(this.read(block)[0]!);
  }

  private writeMask(block: Block, mask: Value): void {
    this.write(block, [this.masks.toStored(mask)]);
  }

  private emitBlock(block: Block): void {
    const { warp } = this;
    warp.builder.block = this.bodies.get(block)!;
    if (this.hasOwnMask(block) && !this.ownMasks.has(block)) this.ownMasks.set(block, this.readMask(block));
    warp.mask = this.inheritedMask(block);
    const groups = groupAccesses(block, warp.divergence);
    for (const each of block.instructions.slice(0, -1)) {
      if (calls(each, ["trap"])) {
        warp.builder.jump(this.host.trapped);
        return;
      }
      this.guards?.before(each, block);
      if (!groups.has(each)) warp.define(each, this.emitInstruction(each, block));
      else if (groups.get(each)) emitAccessGroup(warp, groups.get(each)!);
    }
    this.emitTerminator(block);
  }

  private emitInstruction(each: Instruction, block: Block): Value[] {
    const { warp } = this;
    if (each.op === "phi") return this.read(each);
    if (isOp(each, "atomicrmw", "cmpxchg")) return [emitAtomic(warp, each, this.users.has(each)) ?? []].flat();
    if (each.op === "call" && isLeaf(each.callee)) return emitLeafCall(warp, each);
    if (calls(each, ["barrierResult"])) return [this.host.barrierResult()];
    if (each === suspensionOf(block)) this.host.suspend(warp, each);
    else if (each.op === "call" && isRoutineCall(each))
      this.host.callRoutine(warp, each, [warp.bitsOf(), ...each.operands.map((operand) => warp.vectorOf(operand))]);
    else if (intrinsicOf(each)) return emitIntrinsic(warp, each);
    else if (each.type !== voidType) return emitArithmetic(warp, each);
    else if (each.op === "call") emitCall(warp, each);
    else warp.builder.append({ ...each });
    return [];
  }

  private emitTerminator(block: Block): void {
    const { warp, schedule } = this;
    const { builder } = warp;
    const branch = terminatorOf(block);
    const targets = successorsOf(block);
    const waiting = schedule.waitingDuring(block);
    const take = (target: Block | undefined, lanes = warp.mask): void => {
      const assertion = target && assertionIn(target);
      if (assertion) this.assertions.fail(assertion, lanes);
      else if (target && isFatal(target)) builder.jump(this.host.trapped);
      else if (!target || !schedule.isRun(target)) this.proceed(waiting);
      else {
        this.arrive(block, target, warp.mask);
        this.proceed([...waiting, target], target);
        this.keepRolled(block, target);
      }
    };
    if (targets.length < 2) {
      take(targets[0]);
      return;
    }
    invariant(branch.op === "br", "switches have become branches");
    const { operands, likely } = branch;
    let condition: Value;
    let masks = [warp.mask, warp.mask];
    if (!schedule.divergent.has(block)) condition = warp.scalarOf(operands[0]!);
    else {
      for (const side of schedule.canDiverge(block) ? [0, 1] : []) {
        const allGo = isSurely(warp, operands[0]!, side === 0);
        if (!allGo) continue;
        const [together, otherwise] = [builder.newBlock(), builder.newBlock()];
        builder.branch(allGo, together, otherwise);
        builder.block = together;
        take(targets[side]);
        builder.block = otherwise;
      }
      masks = this.masks.split(warp.vectorOf(operands[0]!));
      if (schedule.canDiverge(block)) {
        const run = targets.filter((target) => schedule.isRun(target));
        for (const target of run) this.arrive(block, target, masks[targets.indexOf(target)]!);
        if (likely !== undefined) this.unlikely.add(targets[1 - likely]!);
        this.proceed([...waiting, ...run]);
        return;
      }
      condition = isFatal(targets[0]!)
        ? this.masks.any(masks[0]!)
        : builder.binary("xor", this.masks.any(masks[1]!), 1);
    }
    const sides = [builder.newBlock(), builder.newBlock()] as const;
    const fatal = targets.findIndex(isFatal);
    builder.branch(condition, ...sides, fatal < 0 ? likely : fatal === 0 ? likelyFalse : likelyTrue);
    for (const [index, side] of sides.entries()) {
      builder.block = side;
      take(targets[index], masks[index]);
    }
  }

  /**
   * Passes a loop's `#pragma unroll 1` on to the jump that was just generated. The back end would otherwise unroll the
   * loop, and a short one would then mispredict more branches.
   */
  private keepRolled(latch: Block, target: Block): void {
    const [hint, jump] = [hintAgainstUnrolling(terminatorOf(latch)), terminatorOf(this.warp.builder.block)];
    if (hint === undefined || jump.op !== "br") return;
    const { blocks } = this.schedule;
    if (blocks.indexOf(target) <= blocks.indexOf(latch)) jump.unroll = hint;
  }

  /** Adds `lanes` to those that wait at `target`, with the values of its phis. */
  private arrive(from: Block, target: Block, lanes: Value): void {
    const { warp } = this;
    this.guards?.onEdge(from, target);
    const joins = this.schedule.waitingDuring(from).has(target);
    for (const phi of phisOf(target)) {
      const incoming = incomingValue(phi, from);
      const values = warp.as(incoming, warp.shapeOf(phi));
      if (!joins) this.write(phi, values);
      else if (incoming.kind !== "undefined")
        this.write(phi, [warp.builder.select(lanes, values[0]!, this.read(phi)[0]!)]);
    }
    if (this.hasOwnMask(target)) this.writeMask(target, joins ? this.masks.union(this.readMask(target), lanes) : lanes);
  }

  /** Goes to the earliest of the blocks at which lanes may be held. `occupied` is one that surely has some. */
  private proceed(waiting: Iterable<Block>, occupied?: Block): void {
    const { warp, schedule } = this;
    const known = new Set(waiting);
    const next = schedule.earliest(known);
    if (!next) {
      warp.builder.jump(this.host.finished);
      return;
    }
    // The code at `next` reads the variables of every block that may hold lanes then. Those that hold none on this
    // path must be cleared, or they would keep what an earlier round of a loop left in them.
    for (const block of [...schedule.waitingDuring(next)].filter((other) => !known.has(other))) {
      if (this.hasOwnMask(block)) this.writeMask(block, zero(warp.maskType));
      for (const phi of phisOf(block))
        this.write(phi, warp.as({ kind: "undefined", type: phi.type }, warp.shapeOf(phi)));
    }
    if (next === occupied || !this.hasOwnMask(next)) warp.builder.jump(this.bodies.get(next)!);
    else {
      if (!this.maskTests.has(next)) this.maskTests.set(next, warp.builder.newBlock());
      warp.builder.jump(this.maskTests.get(next)!);
    }
  }
}
