// The generated code's view of one warp: its mask, each source value as scalars or as a vector, and moves between them.

import { type Builder, constantLike } from "../../../ir/builder.js";
import { type Alloca, type Instruction, instruction, isOp } from "../../../ir/instructions.js";
import { type Block, type Constant, int, isConstant, type Value, zero } from "../../../ir/model.js";
import * as types from "../../../ir/types.js";
import { type BlockContext, resolveAddress } from "../../common/abi.js";
import type { Kernel } from "../../common/kernel.js";
import type { Divergence } from "../analysis/divergence.js";
import { type Affine, isUniform, knownValues, mapLanes, offsetOf, type Shape, varying } from "../analysis/shape.js";
import type { SlowKind } from "../slow-spots.js";
import type { Variant } from "../variant.js";
import { Masks } from "./masks.js";

const { i1, i32, i64, pointer, vectorType } = types;

/**
 * Hints for a loop over the lanes. LLVM would otherwise vectorise one that only scatters, and then unroll it whole. Many
 * of those in a row make one huge block, and scheduling a block takes time that grows with the square of its length.
 */
const staysScalar = '!{!"llvm.loop.vectorize.width", i32 1}, !{!"llvm.loop.interleave.count", i32 1}';

export function constantVector(element: types.Type, values: readonly (number | bigint)[]): Constant {
  const elements = values.map((value) => int(element, value));
  return { kind: "aggregate", type: vectorType(element, values.length), elements };
}

export function range(length: number, start = 0): number[] {
  return mapLanes(length, (index) => start + index);
}

export function lengthOf({ type }: Value): number {
  return (type as types.SequenceType).length;
}

/** The parts of a vector of pointers that was made of one base and a 32-bit index for each lane. */
export function baseAndIndexOf(pointers: Value): { base: Value; index: Value; scale: number } | undefined {
  if (!isOp(pointers, "offset")) return undefined;
  const [base, index] = pointers.operands;
  const isNarrow = base.type === pointer && index.type.kind === "vector" && index.type.element === i32;
  return isNarrow ? { base, index, scale: pointers.scale } : undefined;
}

export interface WarpPlace extends BlockContext {
  readonly column: Value;
  /** Of the warp, within its block. */
  readonly index: Value;
  readonly locals: Value;
  /** Memory that can always be read, for lanes that are off. */
  readonly harmless: Value;
  /** The function's first block, which holds its allocas. */
  readonly entry: Block;
  /** Ends the launch with a trap. */
  readonly trapped: Block;
}

export class Warp {
  readonly lanes: number;
  readonly maskType: types.Type;
  readonly allOn: Value;
  readonly masks: Masks;
  /** The lanes that run the code being generated. It is `allOn` itself when that is certain, and is never empty. */
  mask: Value;
  private readonly scratches = new Map<string, Alloca>();
  private readonly values = new Map<Value, readonly Value[]>();

  constructor(
    readonly builder: Builder,
    readonly kernel: Kernel,
    readonly variant: Variant,
    readonly divergence: Divergence,
    readonly place: WarpPlace,
  ) {
    this.lanes = variant.lanes;
    this.maskType = vectorType(i1, this.lanes);
    this.allOn = constantLike({ type: this.maskType }, 1);
    this.mask = this.allOn;
    this.masks = new Masks(this);
  }

  get isFull(): boolean {
    return this.mask === this.allOn;
  }

  noteSlow(kind: SlowKind, { location }: Instruction): void {
    this.variant.slowSpots?.note(kind, location);
  }

  shapeOf(value: Value): Shape {
    return this.divergence.shapeOf(value);
  }

  wide(element: types.Type): types.Type {
    return vectorType(element, this.lanes);
  }

  /** Gives a source value its bases, or its one vector if it is varying. */
  define(value: Value, generated: readonly Value[]): void {
    this.values.set(value, generated);
  }

  /** A vector of a value of type `type`, from the bases or the vector that `as` gave for it. */
  expand(generated: readonly Value[], type: types.Type, shape: Shape): Value {
    if (shape === varying) return generated[0]!;
    if (!shape.offsets) return this.spread(generated);
    if (type !== pointer)
      return this.builder.binary("add", this.spread(generated), constantVector(type, shape.offsets));
    return this.builder.offset(
      shape.parts === 1 ? generated[0]! : this.spread(generated),
      constantVector(i64, shape.offsets),
    );
  }

  /** The value in the first lane of each of `parts` parts. It must be affine, with no more parts than that. */
  basesOf(value: Value, parts: number): Value[] {
    if (isConstant(value)) return Array(parts).fill(resolveAddress(this.builder, this.place, this.kernel, value));
    const shape = this.shapeOf(value) as Affine;
    const known = knownValues(shape, this.lanes);
    return range(parts).map((part) => {
      const lane = (part * this.lanes) / parts;
      if (known) return int(value.type, known[lane]!);
      const base = this.values.get(value)![Math.floor((part * shape.parts) / parts)]!;
      return this.add(base, offsetOf(shape, lane));
    });
  }

  /** Of a uniform value. */
  scalarOf(value: Value): Value {
    return this.basesOf(value, 1)[0]!;
  }

  vectorOf(value: Value): Value {
    const shape = this.shapeOf(value);
    if (shape === varying) return this.values.get(value)![0]!;
    const known = knownValues(shape, this.lanes);
    if (known) return constantVector(value.type, known);
    return this.expand(this.basesOf(value, shape.parts), value.type, shape);
  }

  /** The value as `shape` would hold it, which must describe it. */
  as(value: Value, shape: Shape): Value[] {
    if (value.kind === "undefined") return this.typesOf(value.type, shape).map((type) => ({ kind: "undefined", type }));
    return shape === varying ? [this.vectorOf(value)] : this.basesOf(value, shape.parts);
  }

  typesOf(type: types.Type, shape: Shape): types.Type[] {
    return shape === varying ? [this.wide(type)] : Array(shape.parts).fill(type);
  }

  /** The value in one lane, which is chosen at run time. */
  inLane(value: Value, lane: () => Value): Value {
    if (isUniform(this.shapeOf(value))) return this.scalarOf(value);
    return this.builder.emit("extractelement", value.type, [this.vectorOf(value), lane()]);
  }

  add(base: Value, distance: bigint): Value {
    if (distance === 0n) return base;
    return base.type === pointer ? this.builder.offset(base, distance) : this.builder.binary("add", base, distance);
  }

  splat(scalar: Value, length = this.lanes): Value {
    const type = vectorType(scalar.type, length);
    if (isConstant(scalar)) return { kind: "aggregate", type, elements: Array(length).fill(scalar) };
    const first = this.builder.emit("insertelement", type, [{ kind: "undefined", type }, scalar, int(i32, 0)]);
    return this.builder.emit("shufflevector", type, [
      first,
      { kind: "undefined", type },
      zero(vectorType(i32, length)),
    ]);
  }

  /** Gives each scalar to an equal part of the lanes. */
  spread(scalars: readonly Value[]): Value {
    return this.concatenate(scalars.map((scalar) => this.splat(scalar, this.lanes / scalars.length)));
  }

  /** The vectors are of one length, and their number is a power of two. */
  concatenate(vectors: readonly Value[]): Value {
    if (vectors.length === 1) return vectors[0]!;
    const [low, high] = [vectors.slice(0, vectors.length / 2), vectors.slice(vectors.length / 2)].map((half) =>
      this.concatenate(half),
    );
    return this.shuffle(low!, range(2 * lengthOf(low!)), high);
  }

  /** The opposite of `concatenate`. */
  slices(vector: Value, length: number): Value[] {
    return range(lengthOf(vector) / length).map((index) => this.shuffle(vector, range(length, index * length)));
  }

  /** Indices past the first vector's length reach into the second. An undefined index gives any value. */
  shuffle(first: Value, indices: readonly (number | undefined)[], second?: Value): Value {
    if (indices.length === lengthOf(first) && indices.every((index, at) => index === at)) return first;
    const elements = indices.map(
      (index): Constant => (index === undefined ? { kind: "undefined", type: i32 } : int(i32, index)),
    );
    const selector: Constant = { kind: "aggregate", type: vectorType(i32, indices.length), elements };
    const type = vectorType(types.elementOf(first.type), indices.length);
    return this.builder.emit("shufflevector", type, [
      first,
      second ?? { kind: "undefined", type: first.type },
      selector,
    ]);
  }

  /** The lanes that are on and meet the condition. */
  where(condition: Value): Value {
    return this.masks.where(condition);
  }

  bitsOf(mask: Value = this.mask): Value {
    return mask === this.allOn ? int(types.intType(this.lanes), -1) : this.masks.bits(mask);
  }

  any(mask: Value): Value {
    return this.masks.any(mask);
  }

  firstLane(bits: Value = this.bitsOf()): Value {
    return this.builder.resize(this.builder.intrinsic("cttz", bits, int(i1, 1)), i32);
  }

  lastLane(): Value {
    const above = this.builder.resize(this.builder.intrinsic("ctlz", this.bitsOf(), int(i1, 1)), i32);
    return this.builder.binary("xor", above, this.lanes - 1);
  }

  variable(type: types.Type): Alloca {
    const made = instruction("alloca", pointer, [], { allocated: type, alignment: Math.min(type.alignment, 64) });
    this.place.entry.instructions.unshift(made);
    return made;
  }

  /** The one variable of this name, for a value that is used up at once. */
  scratch(name: string, type: types.Type): Alloca {
    const variable = this.scratches.get(name) ?? this.variable(type);
    this.scratches.set(name, variable);
    return variable;
  }

  /** Runs scalar code once for each lane that is on, lowest first, and gathers its results if it has a type. */
  forEachLane(
    operands: readonly Value[],
    type: types.Type,
    body: (scalars: Value[], lane: Value) => Value,
  ): Value | undefined {
    const { builder } = this;
    const cell = (element: types.Type): types.Type =>
      element.kind === "int" ? types.intType(element.size * 8) : element;
    const array = (element: types.Type): Value => this.variable(this.wide(cell(element)));
    const readerOf = (operand: Value): ((lane: Value) => Value) => {
      if (operand.type.kind !== "vector") return () => operand;
      const indexed = baseAndIndexOf(operand);
      if (indexed) {
        const readIndex = readerOf(indexed.index);
        return (lane) => builder.offset(indexed.base, readIndex(lane), indexed.scale);
      }
      const element = operand.type.element;
      const cells = array(element);
      builder.store(builder.cast("zext", operand, cell(element)), cells, 1);
      return (lane) =>
        builder.cast("trunc", builder.load(cell(element), builder.offset(cells, lane, element.size)), element);
    };
    const readers = operands.map(readerOf);
    const results = type === types.voidType ? undefined : array(type);
    const visit = (lane: Value): void => {
      const result = body(
        readers.map((read) => read(lane)),
        lane,
      );
      if (results) builder.store(builder.cast("zext", result, cell(type)), builder.offset(results, lane, type.size));
    };
    const backEdge = builder.repeat(this.isFull ? int(i32, 0) : this.bitsOf(), (current) => {
      visit(this.isFull ? current : this.firstLane(current));
      const step = builder.binary("add", current, this.isFull ? 1 : -1);
      const next = this.isFull ? step : builder.binary("and", current, step);
      return { next, again: builder.compare("ne", next, this.isFull ? this.lanes : 0) };
    });
    backEdge.isOverLanes = true;
    backEdge.unroll = `!{!"llvm.loop.unroll.count", i32 ${this.isFull ? 4 : 1}}, ${staysScalar}`;
    return results && builder.cast("trunc", builder.load(this.wide(cell(type)), results, 1), type);
  }

  /** A scalar for a uniform value, and otherwise a vector. */
  compactOf(value: Value): Value {
    return isUniform(this.shapeOf(value)) ? this.scalarOf(value) : this.vectorOf(value);
  }

  /** Keeps the compiler from moving or merging memory accesses across this point. */
  compilerFence(): void {
    this.builder.emit("fence", types.voidType, [], { ordering: "seq_cst", flags: ["singlethread"] });
  }
}
