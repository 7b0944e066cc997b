// Generates the function that runs one warp through a kernel or a routine, up to its end or its next suspension.
//
// It returns an outcome: a status in the low bits, and above them the point at which to go on. Passing that back, with
// the same arguments, resumes it; passing 0 starts it.

import { volume } from "../../../base/numbers.js";
import { Builder } from "../../ir/builder.js";
import { closure, replaceTerminator } from "../../ir/edit.js";
import { type Call, type Instruction, instruction } from "../../ir/instructions.js";
import { barriers, calls } from "../../ir/intrinsics.js";
import { present } from "../../ir/invariant.js";
import { type Block, type IrFunction, int, type Parameter, sizeOf, successorsOf, type Value } from "../../ir/model.js";
import { i32, intType, pointer, type Type, vectorType, voidType } from "../../ir/types.js";
import { blockStatus, frameHeader, launchField, loadContext } from "../common/abi.js";
import { makeResumable, removeUnused } from "../common/frame.js";
import type { Kernel } from "../common/kernel.js";
import type { Divergence } from "./analysis/divergence.js";
import { ControlEmitter, type WarpHost } from "./emit/control.js";
import { ranks } from "./emit/intrinsics.js";
import { Warp } from "./emit/warp.js";
import type { Handover } from "./handover.js";
import type { Variant } from "./variant.js";

const statusBits = 3;
export const statusMask = (1 << statusBits) - 1;
/** The outcome of a warp that has ended. No point has this number. */
const finished = -1 << statusBits;

/** What every warp function takes first, in this order. A routine's mask and vectors follow. */
const commonParameters = {
  block: pointer,
  shared: pointer,
  frame: pointer,
  /** The block's index along x, which in a strip is not what the block began with. */
  column: i32,
  index: i32,
  locals: pointer,
  record: pointer,
  outcome: i32,
};
export type CommonArguments = Record<keyof typeof commonParameters, Value>;

export function inOrder(given: CommonArguments): Value[] {
  return Object.keys(commonParameters).map((name) => given[name as keyof CommonArguments]);
}

export function parameter(type: Type, noAlias = false): Parameter {
  return { kind: "parameter", type, noAlias };
}

export function threadCount(builder: Builder, launch: Value, { block }: Variant): Value {
  if (block) return int(i32, volume(block));
  const sizes = [0, 4, 8].map((offset): Value => builder.loadInvariant(i32, launch, launchField.blockSize + offset));
  return sizes.reduce((a, b) => builder.binary("mul", a, b));
}

/** Keeps a kernel called `memcpy` or `sinf` apart from the function that LLVM means by that. */
function warpFunctionName(symbol: string): string {
  return `warp.${symbol}`;
}

export interface WarpFunction {
  readonly fn: IrFunction;
  readonly suspends: boolean;
  /** For the start and then each resumption: the outcome that leads there, and the size of all that runs up to a stop. */
  readonly stretches: readonly { readonly outcome: number; readonly size: number }[];
  /** Of the warp's record, counting those of the functions generated before it. */
  readonly recordBytes: number;
}

/** `kernel.entry` is the function to generate, and `earlier` has the routines that it calls. */
export function emitWarpFunction(
  kernel: Kernel,
  variant: Variant,
  divergence: Divergence,
  earlier: readonly WarpFunction[],
  handover?: Handover,
): WarpFunction {
  return new WarpFunctionEmitter(earlier).emit(kernel, variant, divergence, handover);
}

class WarpFunctionEmitter implements WarpHost {
  readonly finished: Block;
  readonly trapped: Block;
  private readonly builder: Builder;
  private readonly common = Object.fromEntries(
    Object.entries(commonParameters).map(([name, type]) => [name, parameter(type)]),
  ) as Record<keyof CommonArguments, Parameter>;
  private readonly stops: { readonly from: Block; readonly resumption: Block }[] = [];

  constructor(private readonly earlier: readonly WarpFunction[]) {
    this.builder = new Builder({ instructions: [] });
    this.builder.block = this.builder.newBlock();
    [this.finished, this.trapped] = [this.builder.newBlock(), this.builder.newBlock()];
  }

  emit(kernel: Kernel, variant: Variant, divergence: Divergence, handover: Handover | undefined): WarpFunction {
    const { builder, common } = this;
    const source = kernel.entry;
    const entry = builder.block;
    const context = loadContext(builder, common.block, common.shared);
    const [dispatch, start] = [builder.newBlock(), builder.newBlock()];
    builder.jump(dispatch);
    builder.block = dispatch;
    const choice = builder.switch(builder.binary("lshr", common.outcome, statusBits), this.finished, [[0, start]]);

    builder.block = start;
    const warp = new Warp(builder, kernel, variant, divergence, {
      ...context,
      ...common,
      harmless: context.launch,
      entry,
      trapped: this.trapped,
    });
    const parameters = inOrder(common) as Parameter[];
    if (!source.isKernel) {
      parameters.push(parameter(intType(variant.lanes)));
      warp.mask = builder.bitcast(parameters.at(-1)!, warp.maskType);
    } else if (!variant.block || volume(variant.block) % variant.lanes !== 0) {
      warp.mask = builder.compare("ult", ranks(warp), warp.splat(threadCount(builder, context.launch, variant)));
    }
    for (const given of source.parameters) {
      parameters.push(parameter(vectorType(given.type, variant.lanes)));
      warp.define(given, [parameters.at(-1)!]);
    }
    new ControlEmitter(warp, this, handover).emit();
    builder.block = this.finished;
    builder.return(int(i32, finished));
    builder.block = this.trapped;
    builder.return(int(i32, blockStatus.trapped));

    const attributes = [source.isKernel ? "alwaysinline" : "noinline"];
    const fn = {
      name: warpFunctionName(source.name),
      returnType: i32,
      parameters,
      blocks: builder.blocks,
      isKernel: false,
      attributes,
    };
    // Until the frame is laid out, a call stands for the return at each stop, and a jump leads on to its resumption.
    removeUnused(fn);
    const resumptions = new Set(this.stops.map(({ resumption }) => resumption));
    const recordBytes = makeResumable({
      fn,
      dispatch,
      start,
      resumptions,
      blockwide: new Set([common.block, common.shared, common.column]),
      record: common.record,
      firstByte: this.earlier.at(-1)?.recordBytes ?? 0,
    });
    for (const [number, { from, resumption }] of this.stops.entries()) {
      const [standIn] = from.instructions.splice(-2, 1);
      replaceTerminator(from, instruction("ret", voidType, [present(standIn?.operands[0], "a stop has an outcome")]));
      choice.operands.push(int(i32, number + 1));
      choice.blocks.push(resumption);
    }
    const stretches = [start, ...resumptions].map((block, point) => ({
      outcome: point << statusBits,
      size: sizeOf(closure([block], successorsOf)),
    }));
    return { fn, recordBytes, suspends: this.stops.length > 0, stretches };
  }

  suspend(warp: Warp, call: Instruction): void {
    const { builder } = this;
    if (calls(call, ["barrierCount"])) {
      const votes = builder.intrinsic("ctpop", warp.bitsOf(warp.where(warp.vectorOf(call.operands[0]!))));
      const counted = builder.offset(this.common.frame, frameHeader.counted);
      builder.store(builder.binary("add", builder.load(i32, counted), builder.resize(votes, i32)), counted);
    }
    const yielded = calls(call, ["busyYield", "pause"]) ? blockStatus.busy : blockStatus.polling;
    this.stop(int(i32, calls(call, barriers) ? blockStatus.atBarrier : yielded));
  }

  barrierResult(): Value {
    return this.builder.load(i32, this.builder.offset(this.common.frame, frameHeader.result));
  }

  callRoutine(warp: Warp, call: Call, passed: readonly Value[]): void {
    const { builder } = this;
    const callee = this.earlier.find(({ fn }) => fn.name === warpFunctionName(call.callee!))!;
    const outcome = warp.variable(i32);
    const [attempt, suspended, returned] = [builder.newBlock(), builder.newBlock(), builder.newBlock()];
    builder.store(int(i32, 0), outcome);
    builder.jump(attempt);
    builder.block = attempt;
    const result = builder.call(
      callee.fn.name,
      i32,
      ...inOrder({ ...this.common, outcome: builder.load(i32, outcome) }),
      ...passed,
    );
    const status = builder.binary("and", result, statusMask);
    builder.switch(status, callee.suspends ? suspended : this.trapped, [
      [blockStatus.done, returned],
      [blockStatus.trapped, this.trapped],
    ]);
    if (callee.suspends) {
      builder.block = suspended;
      builder.store(result, outcome);
      this.stop(status);
      builder.jump(attempt);
    }
    builder.block = returned;
  }

  stop(status: Value): void {
    const { builder } = this;
    const resumption = builder.newBlock();
    builder.call("return", voidType, builder.binary("or", status, (this.stops.length + 1) << statusBits));
    this.stops.push({ from: builder.block, resumption });
    builder.jump(resumption);
    builder.block = resumption;
  }
}
