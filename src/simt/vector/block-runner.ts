// Generates `runBlock`, which takes a block's warps in turn until all have finished or some must wait for the outside.
//
// The frame holds a header, with each warp's state; then each warp's locals; then each warp's record of live values.
// Padding at its end keeps it apart from the shared memory that may follow.
import { volume } from "../../base/numbers.js";
import { blockField, blockStatus, type LibraryParts, launchField, loadContext } from "../abi.js";
import { barriers, calls, yields } from "../intrinsics.js";
import { Builder } from "../ir/builder.js";
import {
  type Block,
  type Instruction,
  type IrFunction,
  instruction,
  instructionsOf,
  int,
  type Parameter,
  type Value,
} from "../ir/model.js";
import { i1, i8, i32, i64, pointer, voidType } from "../ir/types.js";
import type { Kernel } from "../kernel.js";
import type { Divergence } from "./analysis/divergence.js";
import { ControlEmitter, type WarpHost } from "./emit/control.js";
import { ranks } from "./emit/intrinsics.js";
import { Warp } from "./emit/warp.js";
import { paddingBytes } from "./emit/windows.js";
import { makeResumable, removeUnused } from "./frame.js";
import type { Variant } from "./variant.js";

const header = { counted: 0, result: 4, states: 64, bytes: 1024 } as const;
/** A warp's state is where it goes on, with 0 for the start. */
const atBarrier = 1 << 30;
const finishedState = atBarrier - 1;

export function emitBlockRunner(
  kernel: Kernel,
  variant: Variant,
  divergence: Divergence,
  localBytes: number,
): LibraryParts {
  return new BlockRunner(kernel, variant, localBytes).emit(divergence);
}

class BlockRunner implements WarpHost {
  readonly finished: Block;
  readonly trapped: Block;
  private readonly builder: Builder;
  private readonly fn: IrFunction;
  private readonly frame: Parameter;
  private readonly suspends: boolean;
  private readonly mayYield: boolean;
  private readonly nextWarp: Block;
  private readonly stops: { readonly from: Block; readonly resumption: Block }[] = [];
  /** What this round has seen: the block's status if a warp yielded, and whether one is at a barrier. */
  private readonly status: Instruction;
  private readonly anyAtBarrier: Instruction;
  private state: Value;

  constructor(
    private readonly kernel: Kernel,
    private readonly variant: Variant,
    private readonly localBytes: number,
  ) {
    const all = instructionsOf(kernel.entry);
    this.mayYield = all.some((each) => calls(each, yields));
    this.suspends = this.mayYield || all.some((each) => calls(each, barriers));
    // A pointer that was saved before a yield would not count as derived from these.
    const [block, shared, frame] = [false, !this.mayYield, !this.mayYield].map(
      (noAlias): Parameter => ({ kind: "parameter", type: pointer, noAlias }),
    );
    const entry: Block = { instructions: [] };
    this.builder = new Builder(entry, [entry]);
    this.fn = {
      name: "runWarps",
      returnType: i32,
      parameters: [block!, shared!, frame!],
      blocks: this.builder.blocks,
      isKernel: false,
      attributes: ["noinline"],
    };
    this.frame = this.state = frame!;
    [this.finished, this.trapped, this.nextWarp] = [
      this.builder.newBlock(),
      this.builder.newBlock(),
      this.builder.newBlock(),
    ];
    [this.status, this.anyAtBarrier] = [i32, i1].map((allocated) =>
      this.builder.emit("alloca", pointer, [], { allocated }),
    ) as [Instruction, Instruction];
  }

  emit(divergence: Divergence): LibraryParts {
    const { builder, fn, variant, frame } = this;
    const entry = builder.block;
    const context = loadContext(builder, fn.parameters[0]!, fn.parameters[1]);
    const threads = this.threadCount(context.launch);
    const warps = builder.binary("udiv", builder.binary("add", threads, variant.lanes - 1), variant.lanes);
    const [prologue, round, dispatch, start] = [
      builder.newBlock(),
      builder.newBlock(),
      builder.newBlock(),
      builder.newBlock(),
    ];
    builder.jump(prologue);
    builder.block = prologue;
    if (this.suspends) this.clearHeader(context.block, warps);
    builder.jump(round);
    builder.block = round;
    builder.store(int(i32, blockStatus.done), this.status);
    builder.store(int(i1, 0), this.anyAtBarrier);
    builder.jump(dispatch);

    builder.block = dispatch;
    const index = builder.phi(i32, [int(i32, 0), round]);
    // Without suspensions one warp ends before the next begins, and can leave it its locals.
    const warpLocals = this.localBytes * variant.lanes;
    const locals = builder.offset(builder.offset(frame, header.bytes), this.suspends ? index : 0, warpLocals);
    const records = builder.offset(builder.offset(frame, header.bytes), warps, warpLocals);
    const record = builder.offset(records, index, 0) as Instruction;
    this.state = builder.offset(builder.offset(frame, header.states), index, 4);
    const state = this.suspends ? builder.load(i32, this.state) : int(i32, 0);
    const idle = builder.newBlock();
    const choice = builder.switch(state, idle, [[0, start]]);

    builder.block = start;
    const warp = new Warp(builder, this.kernel, variant, divergence, {
      ...context,
      index,
      locals,
      harmless: context.launch,
      entry,
    });
    if (!variant.block || volume(variant.block) % variant.lanes !== 0)
      warp.mask = builder.compare("ult", ranks(warp), warp.splat(threads));
    new ControlEmitter(warp, this).emit();
    this.emitEnds(idle, state, index, warps, round, dispatch);

    const resumptions = new Set(this.stops.map(({ resumption }) => resumption));
    // The record is unused until values are moved there.
    const keep = instruction("store", voidType, [record, frame]);
    dispatch.instructions.splice(-1, 0, keep);
    removeUnused(fn);
    dispatch.instructions.splice(dispatch.instructions.indexOf(keep), 1);
    record.scale = makeResumable({ fn, prologue, dispatch, start, resumptions, record, outside: this.nextWarp });
    for (const [number, { from, resumption }] of this.stops.entries()) {
      from.instructions.at(-1)!.blocks = [this.nextWarp];
      choice.operands.push(int(i32, number + 1));
      choice.blocks.push(resumption);
    }
    return {
      functions: [this.entryPoint(), fn],
      entry: "runBlock",
      frameBytesPerWarp: this.frameBytesPerWarp(warpLocals + record.scale),
    };
  }

  suspend(warp: Warp, call: Instruction): void {
    const { builder } = this;
    const isBarrier = calls(call, barriers);
    if (calls(call, ["barrierCount"])) {
      const votes = builder.intrinsic("ctpop", warp.bitsOf(warp.where(warp.vectorOf(call.operands[0]!))));
      const counted = builder.offset(this.frame, header.counted);
      builder.store(builder.binary("add", builder.load(i32, counted), builder.resize(votes, i32)), counted);
    }
    builder.store(int(i32, (this.stops.length + 1) | (isBarrier && this.mayYield ? atBarrier : 0)), this.state);
    if (isBarrier) builder.store(int(i1, 1), this.anyAtBarrier);
    else {
      const status = calls(call, ["busyYield"]) ? blockStatus.busy : blockStatus.polling;
      builder.store(builder.binary("or", builder.load(i32, this.status), status), this.status);
    }
    const resumption = builder.newBlock();
    this.stops.push({ from: builder.block, resumption });
    builder.jump(resumption);
    builder.block = resumption;
  }

  barrierResult(): Value {
    return this.builder.load(i32, this.builder.offset(this.frame, header.result));
  }

  private threadCount(launch: Value): Value {
    if (this.variant.block) return int(i32, volume(this.variant.block));
    const sizes = [0, 4, 8].map(
      (offset): Value => this.builder.loadInvariant(i32, launch, launchField.blockSize + offset),
    );
    return sizes.reduce((a, b) => this.builder.binary("mul", a, b));
  }

  private clearHeader(block: Value, warps: Value): void {
    const { builder } = this;
    const isResumed = this.mayYield ? builder.load(i32, builder.offset(block, blockField.resumed)) : int(i32, 0);
    const bytes = builder.resize(builder.binary("add", builder.binary("mul", warps, 4), header.states), i64);
    const length = builder.select(builder.compare("eq", isResumed, 0), bytes, int(i64, 0));
    builder.call("llvm.memset.p0.i64", voidType, this.frame, int(i8, 0), length, int(i1, 0));
  }

  /** What follows a warp's turn, and what follows a round of turns. */
  private emitEnds(idle: Block, state: Value, index: Instruction, warps: Value, round: Block, dispatch: Block): void {
    const { builder, frame } = this;
    builder.block = this.trapped;
    builder.return(int(i32, blockStatus.trapped));
    builder.block = this.finished;
    if (this.suspends) builder.store(int(i32, finishedState), this.state);
    builder.jump(this.nextWarp);
    builder.block = idle;
    if (this.mayYield) {
      const isWaiting = builder.compare("uge", state, atBarrier);
      builder.store(builder.binary("or", builder.load(i1, this.anyAtBarrier), isWaiting), this.anyAtBarrier);
    }
    builder.jump(this.nextWarp);

    builder.block = this.nextWarp;
    const next = builder.binary("add", index, 1);
    index.operands.push(next);
    index.blocks.push(this.nextWarp);
    const [roundEnd, release, leave] = [builder.newBlock(), builder.newBlock(), builder.newBlock()];
    builder.branch(builder.compare("ult", next, warps), dispatch, roundEnd).unroll = '!{!"llvm.loop.unroll.disable"}';
    builder.block = roundEnd;
    const status = builder.load(i32, this.status);
    builder.branch(
      builder.binary("and", builder.compare("eq", status, blockStatus.done), builder.load(i1, this.anyAtBarrier)),
      release,
      leave,
    );
    builder.block = leave;
    builder.return(status);

    builder.block = release;
    const counted = builder.offset(frame, header.counted);
    builder.store(builder.load(i32, counted), builder.offset(frame, header.result));
    builder.store(int(i32, 0), counted);
    if (this.mayYield) {
      builder.repeat(int(i32, 0), (warp) => {
        const place = builder.offset(builder.offset(frame, header.states), warp, 4);
        builder.store(builder.binary("and", builder.load(i32, place), atBarrier - 1), place);
        const following = builder.binary("add", warp, 1);
        return { next: following, again: builder.compare("ult", following, warps) };
      });
    }
    builder.jump(round);
  }

  /** The worker counts warps of the device's size, which vectors need not have. */
  private frameBytesPerWarp(bytesPerVector: number): number {
    const vectorsPerWarp = Math.ceil(this.kernel.warpSize / this.variant.lanes);
    const { block, lanes } = this.variant;
    if (!block) return header.bytes + paddingBytes + bytesPerVector * vectorsPerWarp;
    const vectors = this.suspends ? Math.ceil(volume(block) / lanes) : 1;
    const total = header.bytes + paddingBytes + bytesPerVector * vectors;
    return Math.ceil(total / Math.ceil(volume(block) / this.kernel.warpSize) / 64) * 64;
  }

  /** Passes the block's memory as parameters, since only those can be marked as apart from all else. */
  private entryPoint(): IrFunction {
    const block: Parameter = { kind: "parameter", type: pointer };
    const builder = new Builder({ instructions: [] });
    const memory = [blockField.shared, blockField.frame].map((field) => builder.loadInvariant(pointer, block, field));
    builder.return(builder.call(this.fn.name, i32, block, ...memory));
    return {
      name: "runBlock",
      returnType: i32,
      parameters: [block],
      blocks: [builder.block],
      isKernel: false,
      attributes: [],
    };
  }
}
