// Makes a warp's or a thread's code resumable: whatever is live across a suspension is recomputed after it, or kept in the frame.

import { roundUp } from "../../../base/numbers.js";
import { isSynchronising } from "../../analysis/memory.js";
import { Builder } from "../../ir/builder.js";
import { closure, replaceUses, usersOf } from "../../ir/edit.js";
import { reversePostorder } from "../../ir/flow.js";
import { type Alloca, type Instruction, isOp, withOperands } from "../../ir/instructions.js";
import { type Block, type IrFunction, instructionsOf, isConstant, successorsOf, type Value } from "../../ir/model.js";
import { type Type, voidType } from "../../ir/types.js";

export interface SuspendingCode {
  readonly fn: IrFunction;
  /** Runs each time that the code starts or goes on. */
  readonly dispatch: Block;
  readonly start: Block;
  /** Where it goes on. For now each is reached by a jump from where it stops. */
  readonly resumptions: ReadonlySet<Block>;
  /** The parameters that are the same for all of a block's warps. */
  readonly blockwide: ReadonlySet<Value>;
  /** The warp's or thread's own part of the frame, and how much of that is taken already. */
  readonly record: Value;
  readonly firstByte: number;
}

/** In scalar operations. */
const vectorCost = 3;
const mostRecomputation = 10;

function isPure(each: Instruction): boolean {
  if (each.op === "load") return each.flags.includes("invariant");
  if (each.op === "call")
    return each.callee?.startsWith("llvm.") === true && each.type !== voidType && !each.callee.includes(".masked.");
  return each.type !== voidType && !isOp(each, "phi", "alloca", "atomicrmw", "cmpxchg");
}

function isVariable(value: Value, users: ReadonlyMap<Value, Instruction[]>): value is Alloca {
  const isWholeAccess = (user: Instruction): boolean => isOp(user, "load", "store") && user.operands.at(-1) === value;
  return isOp(value, "alloca") && (users.get(value) ?? []).every(isWholeAccess);
}

/** Removes unused values, and variables that are only ever written. */
export function removeUnused(fn: IrFunction): void {
  fn.blocks = reversePostorder(fn.blocks[0]!);
  const users = usersOf(fn);
  const variables = new Set<Value>(fn.blocks[0]!.instructions.filter((each) => isVariable(each, users)));
  const isKept = (each: Instruction): boolean => {
    if (each.op === "store") return !variables.has(each.operands[1]);
    if (each.op === "call" && !each.callee?.startsWith("llvm.")) return true;
    return each.type === voidType || isSynchronising(each);
  };
  const needs = (value: Value): Value[] => {
    if (variables.has(value)) return users.get(value)!.filter(({ op }) => op === "store");
    return value.kind === "instruction" ? value.operands : [];
  };
  const live = closure<Value>(instructionsOf(fn).filter(isKept), needs);
  for (const block of fn.blocks) block.instructions = block.instructions.filter((each) => live.has(each));
}

/** Returns how much of the record is taken. */
export function makeResumable(code: SuspendingCode): number {
  return new FrameBuilder(code).run();
}

class FrameBuilder {
  private readonly blocks: Block[];
  private readonly homes = new Map<Value, Block>();
  private readonly predecessors = new Map<Block, Block[]>();
  private readonly crossing = new Set<Instruction>();
  private readonly costs = new Map<Value, number>();
  private readonly places = new Map<Value, Value>();
  private bytes: number;

  constructor(private readonly code: SuspendingCode) {
    const reached = closure([code.start], successorsOf);
    this.bytes = code.firstByte;
    this.blocks = code.fn.blocks.filter((block) => reached.has(block));
    for (const block of this.blocks) this.predecessors.set(block, []);
    for (const block of this.blocks) for (const next of successorsOf(block)) this.predecessors.get(next)?.push(block);
  }

  run(): number {
    this.hoistInvariants();
    if (this.code.resumptions.size === 0) return this.bytes;
    for (const block of this.blocks) for (const each of block.instructions) this.homes.set(each, block);
    this.findCrossingValues();
    this.moveVariables();
    this.findCosts();
    this.rewriteUses();
    for (const block of this.blocks) block.instructions = this.withSaves(block);
    return roundUp(this.bytes, 64);
  }

  /** Scalars that are the same for the whole block go first, from where LLVM moves them out of the loop over warps. */
  private hoistInvariants(): void {
    const prologue = this.code.fn.blocks[0]!;
    const invariant = new Set([...this.code.blockwide, ...prologue.instructions.filter(({ op }) => op !== "alloca")]);
    const isInvariant = (value: Value): boolean => isConstant(value) || invariant.has(value);
    const hasKnownAddress = (value: Value): boolean =>
      !isOp(value, "offset", "select") || (value.operands[1].kind === "int" && hasKnownAddress(value.operands[0]));
    const terminator = prologue.instructions.pop()!;
    for (const block of this.blocks) {
      block.instructions = block.instructions.filter((each) => {
        const isSafe = isPure(each) && (each.op !== "load" || hasKnownAddress(each.operands[0]));
        if (!isSafe || each.type.kind === "vector" || !each.operands.every(isInvariant)) return true;
        invariant.add(each);
        prologue.instructions.push(each);
        return false;
      });
    }
    prologue.instructions.push(terminator);
  }

  /** Whether a path from a resumption reaches the start of one of `readers` with no write on the way. */
  private crosses(readers: Iterable<Block>, writes: (block: Block) => boolean): boolean {
    const liveIn = new Set(readers);
    for (const block of liveIn) {
      if (this.code.resumptions.has(block)) return true;
      for (const before of this.predecessors.get(block)!) if (!writes(before)) liveIn.add(before);
    }
    return false;
  }

  private findCrossingValues(): void {
    const readers = new Map<Instruction, Set<Block>>();
    for (const block of this.blocks) {
      for (const each of block.instructions) {
        for (const [index, operand] of each.operands.entries()) {
          const reader = each.op === "phi" ? each.blocks[index]! : block;
          const home = this.homes.get(operand);
          if (home && home !== reader)
            readers.set(operand as Instruction, (readers.get(operand as Instruction) ?? new Set()).add(reader));
        }
      }
    }
    for (const [value, blocks] of readers) {
      if (this.crosses(blocks, (block) => block === this.homes.get(value))) this.crossing.add(value);
    }
  }

  private allocate(type: Type): Value {
    const { dispatch, record } = this.code;
    const offset = roundUp(this.bytes, Math.min(type.alignment, 64));
    this.bytes = offset + type.size;
    const builder = new Builder(dispatch);
    const terminator = dispatch.instructions.pop()!;
    const place = builder.offset(record, offset);
    builder.append(terminator);
    return place;
  }

  private moveVariables(): void {
    const { fn } = this.code;
    const users = usersOf(fn);
    const moved = new Map<Value, Value>();
    for (const variable of fn.blocks[0]!.instructions.filter((each) => isVariable(each, users))) {
      const first = new Map<Block, Instruction>();
      for (const user of users.get(variable)!.toReversed()) first.set(this.homes.get(user)!, user);
      const writers = new Set(
        users
          .get(variable)!
          .filter(({ op }) => op === "store")
          .map((user) => this.homes.get(user)),
      );
      const readers = [...first].filter(([, user]) => user.op === "load").map(([block]) => block);
      if (this.crosses(readers, (block) => writers.has(block))) moved.set(variable, this.allocate(variable.allocated));
    }
    replaceUses(fn, moved);
  }

  /** Of computing a value from what the dispatch block has. */
  private costOf(value: Value): number {
    return this.homes.has(value) ? (this.costs.get(value) ?? Infinity) : 0;
  }

  /** Operands come before their users in the order of the blocks. */
  private findCosts(): void {
    for (const each of this.blocks.flatMap(({ instructions }) => instructions)) {
      const dividesByConstant = isOp(each, "udiv", "urem") && each.operands[1].kind === "int";
      const isDear = isOp(each, "load", "call", "fdiv", "sdiv", "udiv", "srem", "urem", "freeze") && !dividesByConstant;
      if (!isPure(each) || isDear) continue;
      const own = each.type.kind === "vector" && !isOp(each, "insertelement", "shufflevector") ? vectorCost : 1;
      this.costs.set(
        each,
        each.operands.reduce((sum, operand) => sum + this.costOf(operand), own),
      );
    }
  }

  private rewriteUses(): void {
    const restored = new Map(
      this.blocks.map((block) => [
        block,
        { builder: new Builder({ instructions: [] }), values: new Map<Value, Value>() },
      ]),
    );
    const restore = (value: Value, block: Block): Value => {
      const { builder, values } = restored.get(block)!;
      if (!this.homes.has(value) || values.has(value)) return values.get(value) ?? value;
      const each = value as Instruction;
      if (this.costOf(each) <= mostRecomputation) {
        values.set(
          each,
          builder.append(
            withOperands(
              each,
              each.operands.map((operand) => restore(operand, block)),
            ),
          ),
        );
      } else {
        if (!this.places.has(each)) this.places.set(each, this.allocate(each.type));
        values.set(each, builder.load(each.type, this.places.get(each)!, 1));
      }
      return values.get(each)!;
    };
    const edits: (() => void)[] = [];
    for (const block of this.blocks) {
      for (const each of block.instructions) {
        for (const [index, operand] of each.operands.entries()) {
          const reader = each.op === "phi" ? each.blocks[index]! : block;
          if (!this.crossing.has(operand as Instruction) || this.homes.get(operand) === reader) continue;
          const copy = restore(operand, reader);
          edits.push(() => each.operands.splice(index, 1, copy));
        }
      }
    }
    for (const edit of edits) edit();
    for (const [block, { builder }] of restored) {
      block.instructions.splice(
        block.instructions.findIndex(({ op }) => op !== "phi"),
        0,
        ...builder.block.instructions,
      );
    }
  }

  private withSaves({ instructions }: Block): Instruction[] {
    const builder = new Builder({ instructions: [] });
    const unsaved: Instruction[] = [];
    for (const each of instructions) {
      if (each.op !== "phi") for (const value of unsaved.splice(0)) builder.store(value, this.places.get(value)!, 1);
      builder.block.instructions.push(each);
      if (this.places.has(each)) unsaved.push(each);
    }
    return builder.block.instructions;
  }
}
