// Finds the loops that wait for another thread, and makes them yield.

import { Builder } from "../ir/builder.js";
import { closure, splitEdge } from "../ir/edit.js";
import { Flow, type Loop } from "../ir/flow.js";
import { calleeOf, type Instruction, instruction, isOp } from "../ir/instructions.js";
import { calls, intrinsics, yields } from "../ir/intrinsics.js";
import { type Block, type IrFunction, int, phisOf, successorsOf, terminatorOf, type Value } from "../ir/model.js";
import { i1, i32, voidType } from "../ir/types.js";
import { accessedAddress, isSynchronising, rootsOf, writesMemory } from "./memory.js";

/** A loop that may go on until another thread changes what `read` reads. */
export interface Wait {
  readonly header: Block;
  readonly read: Instruction;
  /** It tries one place after another, and so waits only if those are locks, which something releases. */
  readonly searches: boolean;
}

/** A loop that more likely searches than waits yields only once in so many rounds. */
const roundsBetweenRareYields = 256;

/** `callees` names the functions that may read what other threads write. */
export function insertYields(fn: IrFunction, callees: ReadonlySet<string> = new Set()): Wait[] {
  const analysis = new PollingAnalysis(new Flow(fn), callees);
  const waits: Wait[] = [];
  const edits: (() => void)[] = [];
  for (const loop of analysis.flow.loops) {
    const reads = analysis.polledReads(loop);
    if (reads.length === 0) continue;
    const inside = instructionsIn(loop);
    const isPromised = inside.some((each) => calls(each, ["yield"]));
    const read = isPromised ? undefined : reads.find((each) => !analysis.advances(each, loop));
    if (!isPromised) waits.push({ header: loop.header, read: read ?? reads[0]!, searches: !read });
    const isBusy = !read || inside.some((each) => writesMemory(each) && !reads.includes(each));
    edits.push(() => yieldOnBackEdge(fn, loop, isBusy, read ? 1 : roundsBetweenRareYields));
  }
  for (const edit of edits) edit();
  return waits;
}

/** The reads on which leaving any of the function's loops depends. */
export function polledReadsOf(fn: IrFunction): Instruction[] {
  const analysis = new PollingAnalysis(new Flow(fn), new Set());
  return analysis.flow.loops.flatMap((loop) => analysis.polledReads(loop));
}

export function readsSharedState(each: Instruction): boolean {
  return each.type !== voidType && isSynchronising(each);
}

function instructionsIn(loop: Loop): Instruction[] {
  return [...loop.blocks].flatMap((block) => block.instructions);
}

function withoutCasts(value: Value): Value {
  return isOp(value, "bitcast", "freeze", "ptrtoint", "inttoptr") ? withoutCasts(value.operands[0]) : value;
}

class PollingAnalysis {
  /** Loops that always end, or that yield by themselves: what they read is no reason for another to yield. */
  private readonly settled: Set<Loop | undefined>;

  constructor(
    readonly flow: Flow,
    private readonly callees: ReadonlySet<string>,
  ) {
    const own = (loop: Loop): Instruction[] => instructionsIn(loop).filter((each) => this.loopOf(each) === loop);
    const settles = (loop: Loop): boolean =>
      own(loop).some((each) => calls(each, ["yield"]) || this.retries(each, loop));
    this.settled = new Set(flow.loops.filter(settles));
  }

  /** The reads of other threads' work on which leaving the loop depends. */
  polledReads(loop: Loop): Instruction[] {
    const inside = instructionsIn(loop);
    // Past a fence or a sleep even a plain load reads afresh.
    const rereads = inside.some((each) => each.op === "fence" || calls(each, ["sleep"]));
    const isRead = (each: Instruction): boolean =>
      readsSharedState(each) ||
      calls(each, ["nanoseconds"]) ||
      this.callees.has(calleeOf(each) ?? "") ||
      (rereads && each.op === "load" && !this.flow.isInside(each.operands[0], loop));
    if (this.settled.has(loop) || !inside.some(isRead)) return [];
    const exits = [...loop.blocks].filter((block) => successorsOf(block).some((next) => !loop.blocks.has(next)));
    const follows = (value: Value): value is Instruction =>
      this.flow.isInside(value, loop) && !this.settled.has(this.loopOf(value));
    const slice = closure<Value>(exits.map(terminatorOf), (value) => (follows(value) ? this.causes(value, loop) : []));
    return [...slice].filter(follows).filter((each) => isRead(each) && !takesTicket(each, inside));
  }

  /** Whether each round reads at another address, as a probe of a hash table does, or reads the clock. */
  advances(read: Instruction, loop: Loop): boolean {
    if (calls(read, ["nanoseconds"])) return true;
    const address = accessedAddress(read);
    const operands = (value: Value): Value[] => (this.flow.isInside(value, loop) ? value.operands : []);
    const steps = (value: Value): boolean =>
      isOp(value, "phi") &&
      this.flow.blockOf(value) === loop.header &&
      value.operands.some((next) => this.flow.isInside(next, loop) && isStep(next));
    return address !== undefined && [...closure([address], operands)].some(steps);
  }

  private loopOf(each: Instruction): Loop | undefined {
    return this.flow.loopOf(this.flow.blockOf(each)!);
  }

  private runsEveryRound(block: Block, loop: Loop): boolean {
    return loop.latches.every((latch) => this.flow.dominates(block, latch));
  }

  /** A compare-and-swap that expects the value last seen fails only when another thread has made progress. */
  private retries(swap: Instruction, loop: Loop): boolean {
    if (swap.op !== "cmpxchg" || !this.runsEveryRound(this.flow.blockOf(swap)!, loop)) return false;
    const sources = (value: Value): Value[] => {
      if (!this.flow.isInside(value, loop) || !isOp(value, "phi", "select", "extractvalue")) return [];
      return value.operands.slice(Number(value.op === "select")).map(withoutCasts);
    };
    const isFresh = (value: Value): boolean =>
      this.flow.isInside(value, loop) && accessedAddress(value) === accessedAddress(swap);
    return [...closure([withoutCasts(swap.operands[1])], sources)].some(isFresh);
  }

  /** What decides an instruction's result, or whether it runs. */
  private causes(each: Instruction, loop: Loop): Value[] {
    const block = this.flow.blockOf(each)!;
    const causes = [...each.operands];
    if (each.op === "phi" && block !== loop.header) causes.push(...each.blocks.map(terminatorOf));
    if (each.type === voidType && !this.runsEveryRound(block, loop)) {
      causes.push(...this.flow.predecessorsOf(block).map(terminatorOf));
    }
    // One thread may poll for its block, and pass on what it read.
    const feeds = (other: Instruction): boolean =>
      other.op === "store" && shareObject(other.operands[1], each.operands[0]!);
    return each.op === "load" ? [...causes, ...instructionsIn(loop).filter(feeds)] : causes;
  }
}

/** Whether two pointers are known to lead into one variable or local. */
function shareObject(a: Value, b: Value): boolean {
  const objects = (address: Value): (string | Value)[] =>
    rootsOf(address).flatMap<string | Value>((root) =>
      root.kind === "address" ? root.symbol : isOp(root, "alloca") ? root : [],
    );
  return objects(a).some((object) => objects(b).includes(object));
}

/** Whether a counter's next value moves it in every round, and not only once a flag is seen. */
function isStep(next: Instruction): boolean {
  if (isOp(next, "phi", "zext", "sext") || readsSharedState(next)) return false;
  if (next.op === "select") return next.operands.slice(1).every((arm) => !isOp(arm, "phi"));
  const isConditional = (amount: Value): boolean =>
    isOp(amount, "select") || (isOp(amount, "zext", "sext") && amount.operands[0].type === i1);
  return !next.operands.some(isConditional);
}

/** A counter that the loop only ever moves one way, as when it takes work from a queue. */
function takesTicket(read: Instruction, inside: readonly Instruction[]): boolean {
  if (read.op !== "atomicrmw" || !/^f?(add|sub)$/.test(read.operation)) return false;
  const amount = read.operands[1];
  if (amount.kind === "int" && amount.value === 0n) return false;
  return !inside.some((other) => other !== read && writesMemory(other) && accessedAddress(other) === read.operands[0]);
}

function yieldOnBackEdge(fn: IrFunction, { header, latches, blocks }: Loop, isBusy: boolean, rounds: number): void {
  const latch = latches[0]!;
  if (rounds === 1 && latch.instructions.some((each) => calls(each, yields))) return;
  const edge = splitEdge(fn, latch, header);
  const jump = edge.instructions.pop()!;
  const builder = new Builder(edge, fn.blocks);
  builder.location = jump.location;
  const pause = (): Value[] => {
    builder.call(isBusy ? intrinsics.busyYield : intrinsics.sleep, voidType);
    return [];
  };
  if (rounds === 1) pause();
  else {
    const entry = fn.blocks.find(
      (block) => block !== edge && !blocks.has(block) && successorsOf(block).includes(header),
    )!;
    const count = instruction("phi", i32, [int(i32, 0)], { blocks: [entry, edge] });
    header.instructions.unshift(count);
    const next = builder.binary("add", count, 1);
    const isDue = builder.compare("eq", next, rounds);
    const restart = (): Value[] => [...pause(), int(i32, 0)];
    count.operands.push(...builder.choose(isDue, restart, () => [next], 1));
    for (const phi of phisOf(header)) {
      phi.blocks = phi.blocks.map((block) => (block === edge ? builder.block : block));
    }
  }
  builder.append(jump);
}
