// Makes instructions, and appends them to a block.

import {
  type Alloca,
  type BinaryOp,
  type Branch,
  type Call,
  type CastOp,
  type Instruction,
  type InstructionOf,
  instruction,
  type Load,
  type Opcode,
  type Phi,
  type Recipe,
  type Store,
  type Switch,
} from "./instructions.js";
import { type Block, int, type SourceLocation, type Value } from "./model.js";
import { bitsOf, elementOf, i1, i64, mangled, pointer, shapedLike, type Type, voidType } from "./types.js";

/** For a branch's `likely`: the position of the side that is expected. */
export const [likelyTrue, likelyFalse] = [0, 1] as const;

export class Builder {
  /** Given to each new instruction. */
  location: SourceLocation | undefined;

  /** New blocks are added to `blocks`. */
  constructor(
    public block: Block,
    readonly blocks: Block[] = [],
  ) {}

  append<Made extends Instruction>(made: Made): Made {
    made.location ??= this.location;
    this.block.instructions.push(made);
    return made;
  }

  emit<Op extends Opcode>(...recipe: Recipe<Op>): InstructionOf<Op> {
    return this.append(instruction<Op>(...recipe));
  }

  /** A number on the right stands for a constant of the left's type. */
  binary(op: BinaryOp, left: Value, right: Value | number | bigint): Instruction {
    return this.emit(op, left.type, [left, constantLike(left, right)]);
  }

  compare(predicate: string, left: Value, right: Value | number | bigint): Instruction {
    const op = elementOf(left.type).kind === "float" ? "fcmp" : "icmp";
    return this.emit(op, shapedLike(left.type, i1), [left, constantLike(left, right)], { predicate });
  }

  select(condition: Value, chosen: Value, otherwise: Value): Instruction {
    return this.emit("select", chosen.type, [condition, chosen, otherwise]);
  }

  /** `element` is the new type, or that of each element of a vector. */
  cast(op: CastOp, value: Value, element: Type): Value {
    const type = shapedLike(value.type, element);
    return type === value.type ? value : this.emit(op, type, [value]);
  }

  bitcast(value: Value, type: Type): Value {
    return type === value.type ? value : this.emit("bitcast", type, [value]);
  }

  /** Widens or narrows integers. */
  resize(value: Value, element: Type, extension: "sext" | "zext" = "zext"): Value {
    return this.cast(bitsOf(element) < bitsOf(elementOf(value.type)) ? "trunc" : extension, value, element);
  }

  offset(base: Value, index: Value | number | bigint, scale = 1): Value {
    if (index === 0 || index === 0n) return base;
    const distance = typeof index === "object" ? index : int(i64, index);
    const type = shapedLike(base.type.kind === "vector" ? base.type : distance.type, pointer);
    return this.emit("offset", type, [base, distance], { scale });
  }

  alloca(allocated: Type, alignment = allocated.alignment): Alloca {
    return this.emit("alloca", pointer, [], { allocated, alignment });
  }

  load(type: Type, address: Value, alignment = type.alignment): Load {
    return this.emit("load", type, [address], { alignment });
  }

  /** Loads from memory that nothing changes while the kernel runs. */
  loadInvariant(type: Type, base: Value, offset: number): Instruction {
    return this.emit("load", type, [this.offset(base, offset)], { alignment: type.alignment, flags: ["invariant"] });
  }

  store(value: Value, address: Value, alignment = value.type.alignment): Store {
    return this.emit("store", voidType, [value, address], { alignment });
  }

  call(callee: string, type: Type, ...operands: Value[]): Call {
    return this.emit("call", type, operands, { callee });
  }

  /** Calls an intrinsic that is overloaded on its first operand's type, and returns that type. */
  intrinsic(name: string, ...operands: [Value, ...Value[]]): Call {
    return this.call(`llvm.${name}.${mangled(operands[0].type)}`, operands[0].type, ...operands);
  }

  phi(type: Type, ...incoming: [Value, Block][]): Phi {
    const operands = incoming.map(([value]) => value);
    return this.emit("phi", type, operands, { blocks: incoming.map(([, block]) => block) });
  }

  newBlock(): Block {
    const block: Block = { instructions: [] };
    this.blocks.push(block);
    return block;
  }

  jump(target: Block): Branch {
    return this.emit("br", voidType, [], { blocks: [target] });
  }

  branch(condition: Value, whenTrue: Block, whenFalse: Block, likely?: 0 | 1): Branch {
    return this.emit("br", voidType, [condition], { blocks: [whenTrue, whenFalse], likely });
  }

  switch(value: Value, otherwise: Block, cases: readonly (readonly [number, Block])[]): Switch {
    const operands = [value, ...cases.map(([key]) => int(value.type, key))];
    return this.emit("switch", voidType, operands, { blocks: [otherwise, ...cases.map(([, block]) => block)] });
  }

  return(...value: [] | [Value]): void {
    this.emit("ret", voidType, value);
  }

  /** An if and its else. Each gives the same number of values, which are merged. */
  choose(condition: Value, whenTrue: () => Value[], whenFalse: () => Value[], likely?: 0 | 1): Value[] {
    const starts = [this.newBlock(), this.newBlock()] as const;
    const join = this.newBlock();
    this.branch(condition, ...starts, likely);
    const [first, second] = [whenTrue, whenFalse].map((body, side) => {
      this.block = starts[side]!;
      const values = body();
      this.jump(join);
      return { values, end: this.block };
    });
    this.block = join;
    return first!.values.map((value, index) =>
      this.phi(value.type, [value, first!.end], [second!.values[index]!, second!.end]),
    );
  }

  /** An if with no else. */
  when(condition: Value, body: () => void): void {
    const [taken, join] = [this.newBlock(), this.newBlock()];
    this.branch(condition, taken, join);
    this.block = taken;
    body();
    this.jump(join);
    this.block = join;
  }

  /** A do-while loop over one value. `body` gives the next value, and whether to go round again. */
  repeat(first: Value, body: (current: Value) => { next: Value; again: Value }): Branch {
    const [before, header, after] = [this.block, this.newBlock(), this.newBlock()];
    this.jump(header);
    this.block = header;
    const current = this.phi(first.type, [first, before]);
    const { next, again } = body(current);
    current.operands.push(next);
    current.blocks.push(this.block);
    const backEdge = this.branch(again, header, after);
    this.block = after;
    return backEdge;
  }
}

/** A constant of `model`'s type, the same in every element of a vector. */
export function constantLike(model: { readonly type: Type }, value: Value | number | bigint): Value {
  if (typeof value === "object") return value;
  const { type } = model;
  if (type.kind !== "vector") return int(type, value);
  return { kind: "aggregate", type, elements: Array(type.length).fill(int(type.element, value)) };
}
