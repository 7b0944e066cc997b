// Makes a warp's or a thread's code resumable, as a compiler does for a coroutine.
//
// Notation. The code stops by returning, and goes on at a resumption, to which its dispatch block leads. A value or a
// variable crosses if some path from a resumption reaches a use of it and no definition on the way. The record is the
// warp's or thread's own part of the block's frame.
//
// Phases.
// 1. Scalars that are the same for the whole block are hoisted into the entry.
// 2. The values that cross are found: those that do not dominate a use once each resumption counts as an entry.
// 3. The variables that cross move into the record.
// 4. A value that crosses is rematerialised where that is cheap, and is otherwise spilled to the record and reloaded.
//
// Limits. Places in the record are not shared between values. An alloca that is no plain variable must not cross.

import { roundUp } from "../../../base/numbers.js";
import { isSynchronising } from "../../analysis/memory.js";
import { Builder } from "../../ir/builder.js";
import { Dominators } from "../../ir/dominators.js";
import { closure, replaceUses } from "../../ir/edit.js";
import { reversePostorder } from "../../ir/flow.js";
import { type Instruction, isOp, withOperands } from "../../ir/instructions.js";
import {
  type Block,
  type IrFunction,
  instructionsOf,
  isConstant,
  phisOf,
  predecessorsAmong,
  successorsOf,
  type Value,
} from "../../ir/model.js";
import { type Type, voidType } from "../../ir/types.js";
import { isLong } from "../split/index.js";
import { isLiveInto, variablesOf } from "./variables.js";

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

/** Removes unused values, and variables that are only ever written. */
export function removeUnused(fn: IrFunction): void {
  fn.blocks = reversePostorder(fn.blocks[0]!);
  const stores = new Map<Value, Instruction[]>([...variablesOf(fn).keys()].map((variable) => [variable, []]));
  const code = instructionsOf(fn);
  for (const each of code) if (each.op === "store") stores.get(each.operands[1])?.push(each);
  const isKept = (each: Instruction): boolean => {
    if (each.op === "store") return !stores.has(each.operands[1]);
    if (each.op === "call" && !each.callee?.startsWith("llvm.")) return true;
    return each.type === voidType || isSynchronising(each);
  };
  const needs = (value: Value): Value[] => stores.get(value) ?? (value.kind === "instruction" ? value.operands : []);
  const live = closure<Value>(code.filter(isKept), needs);
  for (const block of fn.blocks) block.instructions = block.instructions.filter((each) => live.has(each));
}

/** Returns how much of the record is taken. */
export function makeResumable(code: SuspendingCode): number {
  return new FrameBuilder(code).run();
}

class FrameBuilder {
  private readonly blocks: Block[];
  private readonly homes = new Map<Value, Block>();
  private readonly crossing = new Set<Value>();
  private readonly costs = new Map<Value, number>();
  private readonly places = new Map<Value, Value>();
  private bytes: number;

  constructor(private readonly code: SuspendingCode) {
    const reached = closure([code.start], successorsOf);
    this.bytes = code.firstByte;
    this.blocks = code.fn.blocks.filter((block) => reached.has(block));
  }

  run(): number {
    // The pieces of a long function would pass what is hoisted through memory, and compute all of it at each resumption.
    if (!isLong(this.code.fn)) this.hoistInvariants();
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

  private findCrossingValues(): void {
    const dominators = new Dominators([this.code.start, ...this.code.resumptions]);
    for (const block of this.blocks) {
      for (const each of block.instructions) {
        for (const [index, operand] of each.operands.entries()) {
          const home = this.homes.get(operand);
          const reader = each.op === "phi" ? each.blocks[index]! : block;
          if (home && !dominators.dominates(home, reader)) this.crossing.add(operand);
        }
      }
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
    const { fn, resumptions } = this.code;
    const predecessors = predecessorsAmong(this.blocks);
    const moved = new Map<Value, Value>();
    for (const [variable, accesses] of variablesOf(fn)) {
      if (isLiveInto(resumptions, accesses, predecessors)) moved.set(variable, this.allocate(variable.allocated));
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
          if (!this.crossing.has(operand) || this.homes.get(operand) === reader) continue;
          const copy = restore(operand, reader);
          edits.push(() => each.operands.splice(index, 1, copy));
        }
      }
    }
    for (const edit of edits) edit();
    for (const [block, { builder }] of restored) {
      const rest = block.instructions.splice(phisOf(block).length);
      block.instructions = block.instructions.concat(builder.block.instructions, rest);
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
