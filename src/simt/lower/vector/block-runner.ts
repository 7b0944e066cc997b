// Generates `runBlock`, which takes a block's warps in turn until all have finished or some must wait for the outside.
//
// The frame holds a header, with each warp's last outcome; then each warp's record of live values, and its locals.
// Padding at its end keeps it apart from the shared memory that may follow.

import { roundUp, volume } from "../../../base/numbers.js";
import { Builder, likelyFalse, likelyTrue } from "../../ir/builder.js";
import { type IrFunction, int, type Parameter, sizeOf, type Value } from "../../ir/model.js";
import { i1, i8, i32, i64, pointer, voidType } from "../../ir/types.js";
import { blockField, blockStatus, frameHeader, type LibraryParts } from "../common/abi.js";
import { paddingBytes } from "./emit/windows.js";
import type { Variant } from "./variant.js";
import { inOrder, parameter, statusMask, threadCount, type WarpFunction } from "./warp-function.js";

export interface BlockPlan {
  readonly variant: Variant;
  readonly warpSize: number;
  /** The kernel's own comes last. */
  readonly functions: readonly WarpFunction[];
  /** For each lane. */
  readonly localBytes: number;
  readonly mayYield: boolean;
  /** A warp that pauses reports itself busy. Unless the kernel may yield too, the block then goes on at once. */
  readonly mayPause: boolean;
  readonly inStrips: boolean;
}

/** In generated instructions: a stretch between barriers that is long on average, and the most in all of them together. */
const longStretch = 600;
const mostInStretches = 8000;
/** Stretches share the code that several points lead to, which their loops then copy. */
const mostGrowth = 2.5;

export function emitBlockRunner(plan: BlockPlan): LibraryParts {
  const runner = new BlockRunner(plan);
  const runWarps = runner.emit();
  // Only parameters can be marked as apart from all other memory, so the entry passes the block's memory as those.
  const block = parameter(pointer);
  const builder = newBuilder();
  const memory = [blockField.shared, blockField.frame].map((field) => builder.loadInvariant(pointer, block, field));
  builder.return(builder.call(runWarps.name, i32, block, ...memory));
  const functions = [functionOf("runBlock", [block], builder), runWarps, ...plan.functions.map(({ fn }) => fn)];
  return { functions, entries: { runBlock: "runBlock" }, frameBytesPerWarp: runner.frameBytesPerWarp() };
}

function newBuilder(): Builder {
  const entry = { instructions: [] };
  return new Builder(entry, [entry]);
}

function functionOf(name: string, parameters: Parameter[], { blocks }: Builder): IrFunction {
  return { name, returnType: i32, parameters, blocks, isKernel: false, attributes: ["noinline"] };
}

class BlockRunner {
  private readonly builder = newBuilder();
  private readonly kernel: WarpFunction;
  private readonly block = parameter(pointer);
  private readonly shared: Parameter;
  private readonly frame: Parameter;
  private readonly firstColumn: Value;
  private readonly warps: Value;
  private readonly warpBytes: number;
  /** The variable that counts the warps in `forEachStretch`. */
  private readonly cursor = this.builder.alloca(i32);

  constructor(private readonly plan: BlockPlan) {
    const { builder } = this;
    const { variant, mayYield } = plan;
    this.kernel = plan.functions.at(-1)!;
    // A pointer that was saved before a yield would not count as derived from these.
    [this.shared, this.frame] = [parameter(pointer, !mayYield), parameter(pointer, !mayYield)];
    const threads = threadCount(builder, builder.loadInvariant(pointer, this.block, blockField.launch), variant);
    this.firstColumn = builder.load(i32, builder.offset(this.block, blockField.index));
    this.warps = builder.binary("udiv", builder.binary("add", threads, variant.lanes - 1), variant.lanes);
    this.warpBytes = this.kernel.recordBytes + roundUp(plan.localBytes * variant.lanes, 64);
  }

  emit(): IrFunction {
    const { builder } = this;
    // What a round has seen: the block's status if a warp yielded, and whether one is at a barrier.
    const [status, anyAtBarrier] = [i32, i1].map((allocated) => builder.alloca(allocated));
    const gather = (variable: Value, value: Value): void => {
      builder.store(builder.binary("or", builder.load(value.type, variable), value), variable);
    };
    if (this.kernel.suspends) this.clearHeader();
    const [round, release, leave, trapped] = [
      builder.newBlock(),
      builder.newBlock(),
      builder.newBlock(),
      builder.newBlock(),
    ];
    builder.jump(round);
    builder.block = round;
    builder.store(int(i32, blockStatus.done), status!);
    builder.store(int(i1, 0), anyAtBarrier!);
    this.forEachTurn((index, column, outcome) => {
      const reached = builder.binary("and", this.runWarp(index, column, outcome), statusMask);
      const goesOn = builder.newBlock();
      builder.branch(builder.compare("eq", reached, blockStatus.trapped), trapped, goesOn, likelyFalse);
      builder.block = goesOn;
      gather(anyAtBarrier!, builder.compare("eq", reached, blockStatus.atBarrier));
      if (this.holdsWarps) gather(status!, builder.binary("and", reached, blockStatus.busy));
    });
    const hasNotYielded = builder.compare("eq", builder.load(i32, status!), blockStatus.done);
    if (this.holdsWarps && !this.plan.mayYield) {
      const nonePaused = builder.newBlock();
      builder.branch(hasNotYielded, nonePaused, round);
      builder.block = nonePaused;
    }
    builder.branch(builder.binary("and", hasNotYielded, builder.load(i1, anyAtBarrier!)), release, leave);

    builder.block = release;
    this.openBarrier();
    builder.jump(round);
    builder.block = leave;
    builder.return(builder.load(i32, status!));
    builder.block = trapped;
    builder.return(int(i32, blockStatus.trapped));
    return functionOf("runWarps", [this.block, this.shared, this.frame], builder);
  }

  /** Whether a round can end with only some of the warps at the barrier, which then miss the next. */
  private get holdsWarps(): boolean {
    return this.plan.mayYield || this.plan.mayPause;
  }

  /** The worker counts warps of the device's size, which vectors need not have. */
  frameBytesPerWarp(): number {
    const { block, lanes } = this.plan.variant;
    const threads = block ? volume(block) : lanes;
    const records = this.kernel.suspends ? Math.ceil(threads / lanes) : 1;
    const total = frameHeader.bytes + records * this.warpBytes + paddingBytes;
    return roundUp(total / Math.ceil(threads / this.plan.warpSize), 64);
  }

  /** Warps that never suspend let the blocks that follow along x run in the same call. */
  private forEachTurn(visit: (warp: Value, column: Value, outcome?: Value) => void): void {
    if (this.hasLoopForEachStretch) this.forEachStretch((warp, outcome) => visit(warp, this.firstColumn, outcome));
    else if (this.kernel.suspends) this.forEachWarp((warp) => visit(warp, this.firstColumn));
    else if (this.plan.inStrips) this.forEachWarp((warp) => this.forEachColumn((column) => visit(warp, column)));
    else this.forEachColumn((column) => this.forEachWarp((warp) => visit(warp, column)));
  }

  /** Finding its place again takes a warp as long as a short stretch between two barriers does. */
  private get hasLoopForEachStretch(): boolean {
    const { suspends, stretches, fn } = this.kernel;
    const [whole, apart] = [sizeOf(fn.blocks), stretches.reduce((sum, { size }) => sum + size, 0)];
    const areShort = apart < stretches.length * longStretch && apart < mostInStretches;
    return suspends && !this.holdsWarps && areShort && apart < whole * mostGrowth;
  }

  /**
   * A block's warps nearly always go on from the same point. So each point gets a loop of its own over the warps that
   * follow each other there, and LLVM inlines only that point's stretch of the kernel into it.
   */
  private forEachStretch(visit: (warp: Value, outcome: Value) => void): void {
    const { builder } = this;
    const { cursor } = this;
    const [choose, skip, done] = [builder.newBlock(), builder.newBlock(), builder.newBlock()];
    const pointOf = (warp: Value): Value => builder.binary("and", builder.load(i32, this.outcomeOf(warp)), ~statusMask);
    const advance = (warp: Value, goOn: (next: Value) => void): void => {
      const [next, more] = [builder.binary("add", warp, 1), builder.newBlock()];
      builder.store(next, cursor);
      builder.branch(builder.compare("ult", next, this.warps), more, done);
      builder.block = more;
      goOn(next);
    };
    builder.store(int(i32, 0), cursor);
    builder.jump(choose);
    const loops = this.kernel.stretches.map(({ outcome }) => {
      const loop = builder.newBlock();
      builder.block = loop;
      const warp = builder.load(i32, cursor);
      visit(warp, int(i32, outcome));
      advance(warp, (next) => builder.branch(builder.compare("eq", pointOf(next), outcome), loop, choose, likelyTrue));
      return [outcome, loop] as const;
    });
    builder.block = choose;
    builder.switch(pointOf(builder.load(i32, cursor)), skip, loops);
    // The warp has ended.
    builder.block = skip;
    advance(builder.load(i32, cursor), () => builder.jump(choose));
    builder.block = done;
  }

  private forEachColumn(visit: (column: Value) => void): void {
    const { builder, block } = this;
    this.count(this.firstColumn, builder.load(i32, builder.offset(block, blockField.stripEnd)), (column) => {
      // A fault's report reads this.
      builder.store(column, builder.offset(block, blockField.index)).flags = ["volatile"];
      visit(column);
    });
  }

  private forEachWarp(visit: (index: Value) => void): void {
    this.count(int(i32, 0), this.warps, visit);
  }

  /** There is at least one. */
  private count(first: Value, end: Value, visit: (index: Value) => void): void {
    const { builder } = this;
    const backEdge = builder.repeat(first, (index) => {
      visit(index);
      const next = builder.binary("add", index, 1);
      return { next, again: builder.compare("ult", next, end) };
    });
    backEdge.unroll = '!{!"llvm.loop.unroll.disable"}';
  }

  private outcomeOf(index: Value): Value {
    return this.builder.offset(this.builder.offset(this.frame, frameHeader.outcomes), index, 4);
  }

  /** Gives a warp its turn, unless it is still at a barrier, and returns its outcome. */
  private runWarp(index: Value, column: Value, knownOutcome: Value | undefined): Value {
    const { builder, block, shared, frame, kernel } = this;
    // Without suspensions one warp ends before the next begins, and can leave it its locals.
    const record = builder.offset(
      builder.offset(frame, frameHeader.bytes),
      kernel.suspends ? index : 0,
      this.warpBytes,
    );
    const locals = builder.offset(record, kernel.recordBytes);
    const outcome = knownOutcome ?? (kernel.suspends ? builder.load(i32, this.outcomeOf(index)) : int(i32, 0));
    const run = (): Value[] => {
      const next = builder.call(
        kernel.fn.name,
        i32,
        ...inOrder({ block, shared, frame, column, index, locals, record, outcome }),
      );
      if (kernel.suspends) builder.store(next, this.outcomeOf(index));
      return [next];
    };
    if (!this.holdsWarps) return run()[0]!;
    const isHeld = builder.compare("eq", builder.binary("and", outcome, statusMask), blockStatus.atBarrier);
    return builder.choose(isHeld, () => [outcome], run)[0]!;
  }

  private clearHeader(): void {
    const { builder } = this;
    const resumed = this.plan.mayYield
      ? builder.load(i32, builder.offset(this.block, blockField.resumed))
      : int(i32, 0);
    const bytes = builder.resize(
      builder.binary("add", builder.binary("mul", this.warps, 4), frameHeader.outcomes),
      i64,
    );
    const length = builder.select(builder.compare("eq", resumed, 0), bytes, int(i64, 0));
    builder.call("llvm.memset.p0.i64", voidType, this.frame, int(i8, 0), length, int(i1, 0));
  }

  private openBarrier(): void {
    const { builder, frame } = this;
    const counted = builder.offset(frame, frameHeader.counted);
    builder.store(builder.load(i32, counted), builder.offset(frame, frameHeader.result));
    builder.store(int(i32, 0), counted);
    if (!this.holdsWarps) return;
    this.forEachWarp((index) => {
      const place = this.outcomeOf(index);
      builder.store(builder.binary("and", builder.load(i32, place), ~statusMask), place);
    });
  }
}
