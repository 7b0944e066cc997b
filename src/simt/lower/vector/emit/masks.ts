// Arithmetic on masks, and how they are kept between blocks.
//
// Without mask registers, LLVM packs a vector of booleans into bytes at a block's end and unpacks it for each blend,
// in every round of a loop. So in loops a mask has a wide twin, of 32 bits a lane, as compares give and blends take it.
import { type Block, isConstant, type Value } from "../../../ir/model.js";
import { float, i32, type Type } from "../../../ir/types.js";
import { suspensionOf } from "../normalise/control.js";
import type { Warp } from "./warp.js";

export class Masks {
  private readonly wideBlocks = new Set<Block>();
  private readonly twins = new Map<Value, Value>();

  constructor(private readonly warp: Warp) {
    if (warp.variant.processor.family === "avx512") return;
    const { flow } = warp.divergence;
    for (const { blocks } of flow.loops) {
      if (![...blocks].some(suspensionOf)) for (const block of blocks) this.wideBlocks.add(block);
    }
  }

  /** Also true where lanes collect as they leave a loop. */
  private keepsWide(block: Block): boolean {
    return [block, ...this.warp.divergence.flow.predecessorsOf(block)].some((each) => this.wideBlocks.has(each));
  }

  storedType(block: Block): Type {
    return this.keepsWide(block) ? this.warp.wide(i32) : this.warp.maskType;
  }

  toStored(block: Block, mask: Value): Value {
    return this.keepsWide(block) ? this.widen(mask) : mask;
  }

  fromStored(block: Block, stored: Value): Value {
    return this.keepsWide(block) ? this.narrow(stored) : stored;
  }

  /** The lanes that are on and meet the condition, and those that are on and do not. */
  split(block: Block, condition: Value): [Value, Value] {
    const { warp } = this;
    if (!this.wideBlocks.has(block)) {
      const whenTrue = warp.where(condition);
      return [whenTrue, warp.builder.binary("xor", warp.mask, whenTrue)];
    }
    const on = this.widen(warp.mask);
    // The lanes that are off may hold poison.
    const met = this.widen(warp.builder.emit("freeze", condition.type, [condition]));
    const whenTrue = warp.builder.binary("and", on, met);
    return [this.narrow(whenTrue), this.narrow(warp.builder.binary("xor", on, whenTrue))];
  }

  union(first: Value, second: Value): Value {
    const { builder } = this.warp;
    if (!this.twins.has(first)) return builder.binary("or", first, second);
    return this.narrow(builder.binary("or", this.widen(first), this.widen(second)));
  }

  any(mask: Value): Value {
    const { warp } = this;
    const twin = this.twins.get(mask);
    if (!twin) return warp.any(mask);
    const parts = warp.slices(twin, Math.min(warp.lanes, warp.variant.processor.registerBytes / 4));
    const folded = parts.reduce((a, b) => warp.builder.binary("or", a, b));
    return warp.any(warp.builder.compare("slt", folded, 0));
  }

  private narrow(twin: Value): Value {
    const mask = this.warp.builder.compare("slt", twin, 0);
    this.twins.set(mask, twin);
    return mask;
  }

  private widen(mask: Value): Value {
    const { warp } = this;
    const { builder } = warp;
    if (this.twins.has(mask)) return this.twins.get(mask)!;
    const twin = builder.cast("sext", mask, i32);
    if (isConstant(mask)) return twin;
    // The fence makes no code, and keeps LLVM from narrowing the arithmetic again.
    return builder.bitcast(builder.intrinsic("arithmetic.fence", builder.bitcast(twin, warp.wide(float))), twin.type);
  }
}
