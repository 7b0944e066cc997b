// Arithmetic on masks, and how they are kept between blocks.
//
// Without mask registers, LLVM packs a vector of booleans into bytes for each test and at each block's end, and unpacks
// it again for each blend. So there a mask has a wide *twin*, of 32 bits a lane, as compares give and blends take it. All
// arithmetic is done on twins, and tests look at their sign bits, one register at a time.
import { junctionOf } from "../../../analysis/conditions.js";
import { isOp } from "../../../ir/instructions.js";
import { isConstant, type Value, zero } from "../../../ir/model.js";
import { float, i32, intType, type SequenceType, type Type } from "../../../ir/types.js";
import type { Warp } from "./warp.js";

/** How far `widen` looks into the conditions that a mask was made of. */
const deepestJunction = 4;

export class Masks {
  private readonly twins = new Map<Value, Value>();
  private readonly areWide: boolean;

  constructor(private readonly warp: Warp) {
    // Twins take more code, which a long kernel cannot afford.
    this.areWide = warp.variant.processor.family !== "avx512" && warp.divergence.bulk.size === 0;
  }

  get storedType(): Type {
    return this.areWide ? this.warp.wide(i32) : this.warp.maskType;
  }

  toStored(mask: Value): Value {
    return this.areWide ? this.widen(mask) : mask;
  }

  fromStored(stored: Value): Value {
    return this.areWide ? this.narrow(stored) : stored;
  }

  /** The lanes that are on and meet the condition. What the others hold is ignored, and may be poison. */
  where(condition: Value): Value {
    const { builder, isFull, mask, maskType } = this.warp;
    if (!this.areWide) return isFull ? condition : builder.select(mask, condition, zero(maskType));
    const met = this.widen(condition);
    return this.narrow(isFull ? met : builder.binary("and", this.widen(mask), met));
  }

  /** The lanes that are on and meet the condition, and those that are on and do not. */
  split(condition: Value): [Value, Value] {
    const whenTrue = this.where(condition);
    return [whenTrue, this.combine("xor", this.warp.mask, whenTrue)];
  }

  union(first: Value, second: Value): Value {
    return this.combine("or", first, second);
  }

  /** The mask of just these lanes. */
  slice(mask: Value, lanes: readonly number[]): Value {
    const { warp } = this;
    return this.areWide ? this.narrow(warp.shuffle(this.widen(mask), lanes)) : warp.shuffle(mask, lanes);
  }

  any(mask: Value): Value {
    return this.warp.builder.compare("ne", this.foldedBits("or", mask), 0);
  }

  all(mask: Value): Value {
    return this.warp.builder.compare("eq", this.foldedBits("and", mask), -1);
  }

  /** An integer with a bit for each lane. */
  bits(mask: Value): Value {
    const { builder, lanes } = this.warp;
    const type = intType(lanes);
    if (!this.areWide) return builder.bitcast(mask, type);
    const parts = this.registersOf(mask).map((part) => builder.resize(this.signsOf(part), type));
    return parts
      .map((part, at) => (at === 0 ? part : builder.binary("shl", part, (at * lanes) / parts.length)))
      .reduce((a, b) => builder.binary("or", a, b));
  }

  private combine(op: "or" | "xor", first: Value, second: Value): Value {
    const { builder } = this.warp;
    if (!this.areWide) return builder.binary(op, first, second);
    return this.narrow(builder.binary(op, this.widen(first), this.widen(second)));
  }

  private foldedBits(op: "and" | "or", mask: Value): Value {
    if (!this.areWide) return this.bits(mask);
    return this.signsOf(this.registersOf(mask).reduce((a, b) => this.warp.builder.binary(op, a, b)));
  }

  private registersOf(mask: Value): Value[] {
    const { warp } = this;
    return warp.slices(this.widen(mask), Math.min(warp.lanes, warp.variant.processor.registerBytes / 4));
  }

  private signsOf(register: Value): Value {
    const { builder } = this.warp;
    return builder.bitcast(builder.compare("slt", register, 0), intType((register.type as SequenceType).length));
  }

  private narrow(twin: Value): Value {
    const mask = this.warp.builder.compare("slt", twin, 0);
    this.twins.set(mask, twin);
    return mask;
  }

  /** A twin never holds poison. */
  private widen(mask: Value, depth = 0): Value {
    const { builder } = this.warp;
    const known = this.twins.get(mask);
    if (known) return known;
    if (isConstant(mask)) return builder.cast("sext", mask, i32);
    // LLVM would move a junction of narrow conditions out of a loop, and keep it packed.
    const junction = depth < deepestJunction ? (isOp(mask, "xor") ? mask : junctionOf(mask)) : undefined;
    if (junction?.operands.every(({ type }) => type === mask.type)) {
      const [first, second] = junction.operands.map((operand) => this.widen(operand, depth + 1));
      return builder.binary(junction.op, first!, second!);
    }
    const twin = builder.emit("freeze", this.warp.wide(i32), [builder.cast("sext", mask, i32)]);
    // The fence makes no code, and keeps LLVM from narrowing the arithmetic again.
    return builder.bitcast(
      builder.intrinsic("arithmetic.fence", builder.bitcast(twin, this.warp.wide(float))),
      twin.type,
    );
  }
}
