// The pass `scalarise`: splits vectors, arrays and structs into scalars, since the vectoriser needs the vector
// dimension for lanes.
//
// The scalars of a type, in order, are its *leaves*. Blocks are visited in reverse postorder, so an operand is split
// before its user, and phis are completed at the end. An element that is chosen at run time becomes a chain of selects.
// A call or an atomic update that takes whole aggregates has no such form, and sends the kernel lane by lane.
import type { Builder } from "../../../ir/builder.js";
import { replaceUses, rewrite } from "../../../ir/edit.js";
import { reversePostorder } from "../../../ir/flow.js";
import { calleeOf, type Instruction, type Phi, withOperands } from "../../../ir/instructions.js";
import { llvmIntrinsicOf } from "../../../ir/intrinsics.js";
import { describeLocation, type IrFunction, int, type Value, zero } from "../../../ir/model.js";
import * as types from "../../../ir/types.js";
import { NotInLockStep } from "../variant.js";

interface Leaf {
  readonly type: types.Type;
  readonly offset: number;
}

export function leavesOf(type: types.Type, offset = 0): Leaf[] {
  if (types.isScalar(type)) return [{ type, offset }];
  const members = Array.from({ length: types.memberCount(type) }, (_, index) => types.memberOf(type, index));
  return members.flatMap((member) => leavesOf(member.type, offset + member.offset));
}

/** The alignment of an address that lies `offset` bytes past one with `alignment`. */
function alignmentAt(alignment: number, offset: number): number {
  return offset === 0 ? alignment : Math.min(alignment, offset & -offset);
}

/** Afterwards a cmpxchg gives only the value that it found. */
export function scalarise(fn: IrFunction): void {
  fn.blocks = reversePostorder(fn.blocks[0]!);
  const scalariser = new Scalariser();
  rewrite(fn, (each, builder) => scalariser.visit(each, builder));
  scalariser.completePhis();
  replaceUses(fn, scalariser.scalars);
}

class Scalariser {
  readonly scalars = new Map<Value, Value>();
  private readonly pieces = new Map<Value, Value[]>();
  private readonly phis: Phi[] = [];

  visit(each: Instruction, builder: Builder): "drop" | undefined {
    if (types.isScalar(each.type) && each.operands.every(({ type }) => types.isScalar(type))) return undefined;
    const pieces = this.split(each, builder);
    if (!types.isScalar(each.type)) this.pieces.set(each, pieces);
    else if (each.type !== types.voidType) this.scalars.set(each, pieces[0]!);
    return "drop";
  }

  completePhis(): void {
    for (const phi of this.phis) {
      const incoming = phi.operands.map((operand) => this.piecesOf(operand));
      for (const [index, piece] of this.piecesOf(phi).entries()) {
        Object.assign(piece, { operands: incoming.map((pieces) => pieces[index]), blocks: [...phi.blocks] });
      }
    }
  }

  private piecesOf(value: Value): Value[] {
    if (types.isScalar(value.type)) return [value];
    if (value.kind === "aggregate") return value.elements.flatMap((element) => this.piecesOf(element));
    if (value.kind === "bytes") return [...value.data].map((byte) => int(types.i8, byte));
    return this.pieces.get(value) ?? leavesOf(value.type).map(({ type }) => zero(type));
  }

  private split(each: Instruction, builder: Builder): Value[] {
    const { op, type, operands } = each;
    const leaves = leavesOf(type);
    if (op === "phi") {
      this.phis.push(each);
      return leaves.map((leaf) => builder.phi(leaf.type));
    }
    const split = operands.map((operand) => this.piecesOf(operand));
    const [first, second, third] = split as [Value[], Value[], Value[]];
    switch (op) {
      case "extractvalue":
      case "insertvalue": {
        const start = firstLeafAt(operands[0].type, each.indices);
        if (op === "insertvalue") return first.toSpliced(start, second.length, ...second);
        return first.slice(start, start + leaves.length);
      }
      case "extractelement":
        return [first.reduce((other, piece, index) => pick(builder, second[0]!, index, piece, other))];
      case "insertelement":
        return first.map((piece, index) => pick(builder, third[0]!, index, second[0]!, piece));
      case "shufflevector":
        return third.map((index) => [...first, ...second][index.kind === "int" ? Number(index.value) : 0]!);
      case "bitcast":
        return recut(builder, first, leaves);
      case "load":
      case "store":
        return leavesOf(op === "load" ? type : operands[0].type).map((leaf, index) => {
          const address = builder.offset(operands.at(-1)!, leaf.offset);
          const rest = { flags: each.flags, alignment: alignmentAt(each.alignment ?? 1, leaf.offset) };
          if (op === "load") return builder.emit(op, leaf.type, [address], rest);
          return builder.emit(op, type, [first[index]!, address], rest);
        });
      case "cmpxchg": {
        const found = builder.append({ ...each, type: operands[1].type });
        return [found, builder.compare("eq", found, operands[1])];
      }
      default:
        return this.elementwise(each, split, builder);
    }
  }

  private elementwise(each: Instruction, split: Value[][], builder: Builder): Value[] {
    const overflow = /^([su])(add|sub|mul)\.with\.overflow$/.exec(llvmIntrinsicOf(each) ?? "");
    if (overflow && split[0]!.length === 1) {
      const narrow = each.operands[0]!.type;
      const widen = (value: Value): Value =>
        builder.resize(value, types.intType(2 * types.bitsOf(narrow)), overflow[1] === "s" ? "sext" : "zext");
      const exact = builder.binary(overflow[2] as "add", widen(each.operands[0]!), widen(each.operands[1]!));
      const result = builder.resize(exact, narrow);
      return [result, builder.compare("ne", widen(result), exact)];
    }
    if (each.op === "atomicrmw" || (each.op === "call" && each.type.kind !== "vector")) {
      throw new NotInLockStep(`${calleeOf(each) ?? each.op} at ${describeLocation(each.location)} has no vector form`);
    }
    const callee = calleeOf(each)?.replace(/\.v\d+/g, ".");
    return leavesOf(each.type).map(({ type }, index) => {
      const operands = split.map((pieces) => pieces[pieces.length === 1 ? 0 : index]!);
      return builder.append({ ...withOperands(each, operands), type, ...(callee && { callee }) });
    });
  }
}

function firstLeafAt(type: types.Type, [index, ...deeper]: readonly number[]): number {
  if (index === undefined) return 0;
  let before = 0;
  for (let member = 0; member < index; member++) before += leavesOf(types.memberOf(type, member).type).length;
  return before + firstLeafAt(types.memberOf(type, index).type, deeper);
}

function pick(builder: Builder, selector: Value, index: number, chosen: Value, otherwise: Value): Value {
  if (selector.kind === "int") return selector.value === BigInt(index) ? chosen : otherwise;
  return builder.select(builder.compare("eq", selector, index), chosen, otherwise);
}

function asInteger(builder: Builder, value: Value): Value {
  return builder.cast(
    value.type === types.pointer ? "ptrtoint" : "bitcast",
    value,
    types.intType(types.bitsOf(value.type)),
  );
}

/** The bits of `pieces`, lowest first, cut into values of other types. */
export function recut(builder: Builder, pieces: readonly Value[], wanted: readonly { type: types.Type }[]): Value[] {
  const pieceBits = types.bitsOf(pieces[0]!.type);
  return wanted.map(({ type }, index) => {
    const bits = types.bitsOf(type);
    const start = index * bits;
    const integer = types.intType(bits);
    const shares: Value[] = [];
    for (let at = start - (start % pieceBits); at < start + bits; at += pieceBits) {
      const piece = asInteger(builder, pieces[at / pieceBits]!);
      const share = builder.resize(at < start ? builder.binary("lshr", piece, start - at) : piece, integer);
      shares.push(at > start ? builder.binary("shl", share, at - start) : share);
    }
    const whole = shares.reduce((low, high) => builder.binary("or", low, high));
    return builder.cast(type === types.pointer ? "inttoptr" : "bitcast", whole, type);
  });
}
