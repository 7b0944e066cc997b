// Turns each region of a function into a function of its own.
//
// Notation. A piece is the function that is made of one region. A point is a number for a block at which control enters
// a region, with the piece's number in its high bits. A piece takes a point, and returns the point at which to go on.
// What is left of the original function is the driver, a loop that calls the piece of the current point. Its stack holds
// the slots, through which pieces pass values, and the memory of the allocas that are no plain variables.
//
// Phases.
// 1. Each edge between regions becomes a return and an entry. A phi's input along such an edge travels in a slot.
// 2. A variable that one piece uses, and never reads on entry, stays an alloca of that piece. Any other gets a slot.
// 3. Each value is stored in a slot where it is defined, if it has a use that the definition no longer dominates, and is
//    loaded again in the block of that use. The slot always holds the value's latest definition, which is what SSA form
//    means by the value, so this is right for any control flow.
//
// Limits. The regions must hold all the blocks. Every alloca must be in the entry block and of a fixed size. Slots are not shared between values.

import { roundUp } from "../../../base/numbers.js";
import { Builder } from "../../ir/builder.js";
import { Dominators } from "../../ir/dominators.js";
import {
  type Alloca,
  type Instruction,
  isOp,
  mapOperands,
  type Offset,
  type Phi,
  withOperands,
} from "../../ir/instructions.js";
import { invariant, present } from "../../ir/invariant.js";
import {
  type Block,
  entryOf,
  type IrFunction,
  int,
  isConstant,
  type Parameter,
  phisOf,
  predecessorsAmong,
  terminatorOf,
  type Value,
} from "../../ir/model.js";
import { arrayType, i8, i32, pointer, type Type, voidType } from "../../ir/types.js";
import { type Accesses, isLiveInto, variablesOf } from "../common/variables.js";
import type { Region } from "./regions.js";

const entryBits = 16;
/** What a piece returns where the original function did. */
const returned = -1;

/** Makes `fn` the driver, and returns one piece for each region. */
export function outlineRegions(fn: IrFunction, regions: readonly Region[]): IrFunction[] {
  return new Outliner(fn, regions).run();
}

/** A part of the driver's stack, in which each owner has a place. */
class Area<Owner> {
  private readonly offsets = new Map<Owner, number>();
  private bytes = 0;
  private alignment = 1;

  has(owner: Owner): boolean {
    return this.offsets.has(owner);
  }

  /** The owner's offset, which the first call chooses. */
  place(owner: Owner, type: Type, alignment = Math.min(type.alignment, 64)): number {
    const known = this.offsets.get(owner);
    if (known !== undefined) return known;
    const offset = roundUp(this.bytes, alignment);
    this.offsets.set(owner, offset);
    this.bytes = offset + type.size;
    this.alignment = Math.max(this.alignment, alignment);
    return offset;
  }

  allocate(builder: Builder): Value {
    return builder.alloca(arrayType(i8, this.bytes), this.alignment);
  }
}

class Piece {
  /** No pointer into the slots is ever stored or passed on, so nothing else can reach them. */
  readonly slots: Parameter = { kind: "parameter", type: pointer, noAlias: true };
  readonly memory: Parameter = { kind: "parameter", type: pointer };
  readonly point: Parameter = { kind: "parameter", type: i32 };
  readonly dispatch: Block = { instructions: [] };
  readonly blocks: Block[];
  /** For each block that another piece leads to, its point and the block through which the dispatch reaches it. */
  readonly entries = new Map<Block, { readonly point: number; readonly landing: Block }>();

  constructor(
    readonly number: number,
    readonly region: Region,
  ) {
    this.blocks = [this.dispatch, ...region.blocks];
  }

  newBuilder(): Builder {
    const builder = new Builder(this.dispatch, this.blocks);
    builder.block = builder.newBlock();
    return builder;
  }
}

class Outliner {
  private readonly pieces: Piece[];
  private readonly pieceOfBlock = new Map<Block, Piece>();
  /** For each block, and each target of its in another region, the block that returns that target's point. */
  private readonly exits = new Map<Block, Map<Block, Block>>();
  private readonly slots = new Area<SlotOwner>();
  private readonly memory = new Area<Value>();
  /** Each instruction's block. */
  private readonly homes = new Map<Value, Block>();
  /** The values that are loaded from their slots. */
  private readonly saved = new Set<Value>();
  /** The values that are computed again instead, as they first were, and those of them that nothing uses in place. */
  private readonly recipes = new Map<Value, Offset>();
  private readonly unused = new Set<Value>();

  constructor(
    private readonly fn: IrFunction,
    regions: readonly Region[],
  ) {
    this.pieces = regions.map((region, number) => new Piece(number, region));
    for (const piece of this.pieces) for (const block of piece.region.blocks) this.pieceOfBlock.set(block, piece);
  }

  run(): IrFunction[] {
    const { fn, pieces } = this;
    const variables = variablesOf(fn);
    const start = this.entryTo(entryOf(fn)).point;
    for (const piece of pieces) for (const block of piece.region.blocks) this.cutEdgesFrom(block, piece);
    for (const piece of pieces) for (const block of piece.entries.keys()) this.passPhiInputs(block, piece);
    this.placeAllocas(variables);
    for (const piece of pieces) {
      const [first, ...others] = piece.entries.values();
      const cases = others.map(({ point, landing }) => [point, landing] as const);
      new Builder(piece.dispatch).switch(piece.point, present(first, "a region has an entry").landing, cases);
      for (const block of piece.blocks) for (const each of block.instructions) this.noteDefinition(each, block);
    }
    for (const piece of pieces) this.insertLoads(piece);
    for (const piece of pieces) for (const block of piece.blocks) this.insertStores(block, piece);
    const made = pieces.map(
      ({ number, slots, memory, point, blocks }): IrFunction => ({
        name: `piece${number}.${fn.name}`,
        returnType: i32,
        parameters: [slots, memory, point],
        blocks,
        isKernel: false,
        attributes: ["noinline", ...fn.attributes.filter((attribute) => !attribute.endsWith("inline"))],
      }),
    );
    fn.blocks = this.driver(made, start);
    return made;
  }

  private pieceOf(block: Block): Piece {
    return present(this.pieceOfBlock.get(block), "every block that can be reached is in a region");
  }

  private entryTo(block: Block): { readonly point: number; readonly landing: Block } {
    const piece = this.pieceOf(block);
    const known = piece.entries.get(block);
    if (known) return known;
    const builder = piece.newBuilder();
    builder.jump(block);
    const entry = { point: (piece.number << entryBits) + piece.entries.size, landing: builder.block };
    piece.entries.set(block, entry);
    return entry;
  }

  private cutEdgesFrom(block: Block, piece: Piece): void {
    const terminator = terminatorOf(block);
    if (terminator.op === "ret") {
      const [result] = terminator.operands;
      block.instructions.pop();
      const builder = new Builder(block);
      if (result) this.store(builder, result, piece.slots, "result");
      builder.return(int(i32, returned));
    }
    if (!("blocks" in terminator)) return;
    terminator.blocks = terminator.blocks.map((target) => {
      if (this.pieceOf(target) === piece) return target;
      const exits = this.exits.get(block) ?? new Map<Block, Block>();
      const known = exits.get(target);
      if (known) return known;
      const builder = piece.newBuilder();
      builder.return(int(i32, this.entryTo(target).point));
      this.exits.set(block, exits.set(target, builder.block));
      return builder.block;
    });
  }

  /** An input has a slot apart from the phi's own, because the phi's old value may still be needed on the way. */
  private passPhiInputs(block: Block, piece: Piece): void {
    const { landing } = this.entryTo(block);
    for (const phi of phisOf(block)) {
      const { operands, blocks } = phi;
      phi.operands = [beforeEnd(landing, (builder) => this.load(builder, phi.type, piece.slots, blocks))];
      phi.blocks = [landing];
      for (const [index, from] of blocks.entries()) {
        const [input, exit] = [operands[index]!, this.exits.get(from)?.get(block)];
        if (exit) beforeEnd(exit, (builder) => this.store(builder, input, this.pieceOf(from).slots, blocks));
        else {
          phi.operands.push(input);
          phi.blocks.push(from);
        }
      }
    }
  }

  private placeAllocas(variables: ReadonlyMap<Alloca, Accesses>): void {
    const entry = entryOf(this.fn);
    const predecessors = predecessorsAmong(this.pieces.flatMap(({ region }) => region.blocks));
    const entries = new Set(this.pieces.flatMap((piece) => [...piece.entries.keys()]));
    entry.instructions = entry.instructions.filter((each) => {
      if (each.op !== "alloca") return true;
      const accesses = variables.get(each);
      const users = new Set([...(accesses?.readers ?? []), ...(accesses?.writers ?? [])].map((at) => this.pieceOf(at)));
      const [user] = users;
      if (!accesses) this.memory.place(each, each.allocated, each.alignment);
      else if (user && users.size === 1 && !isLiveInto(entries, accesses, predecessors)) {
        user.dispatch.instructions.push(each);
      } else this.slots.place(each, each.allocated, each.alignment);
      return false;
    });
  }

  private noteDefinition(each: Instruction, block: Block): void {
    this.homes.set(each, block);
    if (!isCheap(each)) return;
    this.recipes.set(each, withOperands(each, [...each.operands]));
    this.unused.add(each);
  }

  private insertLoads(piece: Piece): void {
    const dominators = new Dominators([piece.dispatch]);
    const own = new Set(piece.blocks);
    const copies = new Map(piece.blocks.map((block) => [block, new Map<Value, Value>()]));
    /** The value as the builder's block can use it. Anything new goes to the builder. */
    const obtain = (value: Value, block: Block, builder: Builder): Value => {
      if (isConstant(value) || value === piece.slots || value === piece.point) return value;
      const home = this.homes.get(value);
      if (home && (home === block || (own.has(home) && dominators.dominates(home, block)))) {
        this.unused.delete(value);
        return value;
      }
      const known = copies.get(block)!;
      if (!known.has(value)) known.set(value, restore(value, block, builder));
      return known.get(value)!;
    };
    const restore = (value: Value, block: Block, builder: Builder): Value => {
      if (isOp(value, "alloca")) return this.addressOf(value, piece, builder);
      const recipe = this.recipes.get(value);
      if (recipe) {
        const operands = recipe.operands.map((operand) => obtain(operand, block, builder));
        return builder.append(withOperands(recipe, operands));
      }
      this.saved.add(value);
      return this.load(builder, value.type, piece.slots, value);
    };
    for (const block of piece.blocks) {
      const builder = new Builder(block);
      for (const each of block.instructions.splice(0)) {
        if (each.op !== "phi") mapOperands(each, (operand) => obtain(operand, block, builder));
        block.instructions.push(each);
      }
    }
    // A phi uses each input at the end of the block that it comes from.
    for (const phi of piece.blocks.flatMap(phisOf)) {
      mapOperands(phi, (input, index) => {
        const from = phi.blocks[index]!;
        return beforeEnd(from, (builder) => obtain(input, from, builder));
      });
    }
  }

  private addressOf(alloca: Alloca, piece: Piece, builder: Builder): Value {
    const [area, base] = this.memory.has(alloca) ? [this.memory, piece.memory] : [this.slots, piece.slots];
    invariant(area.has(alloca), "every alloca was found in the entry block");
    return builder.offset(base, area.place(alloca, alloca.allocated));
  }

  private insertStores(block: Block, piece: Piece): void {
    const builder = new Builder(block);
    const unsaved: Instruction[] = [];
    for (const each of block.instructions.splice(0)) {
      while (each.op !== "phi" && unsaved.length > 0) {
        const value = unsaved.pop()!;
        this.store(builder, value, piece.slots, value);
      }
      if (!this.unused.has(each)) block.instructions.push(each);
      if (this.saved.has(each)) unsaved.push(each);
    }
  }

  private driver(made: readonly IrFunction[], start: number): Block[] {
    const { fn } = this;
    const entry: Block = { instructions: [] };
    const builder = new Builder(entry, [entry]);
    if (fn.returnType !== voidType) this.slots.place("result", fn.returnType);
    const [slots, memory, point] = [this.slots.allocate(builder), this.memory.allocate(builder), builder.alloca(i32)];
    for (const parameter of fn.parameters)
      if (this.saved.has(parameter)) this.store(builder, parameter, slots, parameter);
    builder.store(int(i32, start), point);
    const [loop, end] = [builder.newBlock(), builder.newBlock()];
    builder.jump(loop);
    builder.block = loop;
    const current = builder.load(i32, point);
    const choice = builder.switch(builder.binary("lshr", current, entryBits), end, []);
    for (const [number, { name }] of made.entries()) {
      builder.block = builder.newBlock();
      choice.operands.push(int(i32, number));
      choice.blocks.push(builder.block);
      builder.store(builder.call(name, i32, slots, memory, current), point);
      builder.jump(loop);
    }
    builder.block = end;
    if (fn.returnType === voidType) builder.return();
    else builder.return(this.load(builder, fn.returnType, slots, "result"));
    return builder.blocks;
  }

  private load(builder: Builder, type: Type, slots: Value, owner: SlotOwner): Value {
    return builder.load(type, builder.offset(slots, this.slots.place(owner, type)), Math.min(type.alignment, 64));
  }

  private store(builder: Builder, value: Value, slots: Value, owner: SlotOwner): void {
    const address = builder.offset(slots, this.slots.place(owner, value.type));
    builder.store(value, address, Math.min(value.type.alignment, 64));
  }
}

/** A value or a variable, the inputs of a phi, for which its list of predecessors stands, or the function's result. */
type SlotOwner = Value | Phi["blocks"] | "result";

/** Whether a value is computed again in place of being saved. A frame has thousands of such constant offsets. */
function isCheap(each: Instruction): each is Offset {
  return each.op === "offset" && each.operands[1].kind === "int" && !isOp(each.operands[0], "offset");
}

/** Runs `build`, and puts what it makes before the block's terminator. */
function beforeEnd<Result>(block: Block, build: (builder: Builder) => Result): Result {
  const terminator = terminatorOf(block);
  block.instructions.pop();
  const result = build(new Builder(block));
  block.instructions.push(terminator);
  return result;
}
