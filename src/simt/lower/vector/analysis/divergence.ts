// Divergence analysis: finds the shape of every value and the schedule of the blocks, each of which depends on the other.
//
// Notation. shape.ts says what a shape is, and schedule.ts what a schedule is. A branch is divergent if its condition is
// not uniform. A phi is varying if lanes can reach its block at different times, which is called sync dependence.
//
// Phases. Sweeps over the blocks start from the hope that all is uniform, and weaken shapes until nothing changes. Each
// sweep follows the waiting lanes as it goes, so a branch that turns out divergent affects later phis in the same sweep.
// An instruction is computed again only when the shape of an operand has changed. Last, the schedule is made,
// and confirmed by a further sweep.
//
// Limits. The flow must be reducible. Only what is carried round a loop needs a further sweep.

import { type Dim3, volume } from "../../../../base/numbers.js";
import { isLeaf } from "../../../analysis/call-graph.js";
import { Flow } from "../../../ir/flow.js";
import { calleeOf, type Instruction, isOp, type Phi } from "../../../ir/instructions.js";
import { axisOf, type Intrinsic, intrinsicOf } from "../../../ir/intrinsics.js";
import { type Block, conditionOf, isConstant, successorsOf, type Value } from "../../../ir/model.js";
import { bitsOf, voidType } from "../../../ir/types.js";
import type { Kernel } from "../../common/kernel.js";
import type { Variant } from "../variant.js";
import { bulkOf } from "./length.js";
import { Schedule, WaitingLanes } from "./schedule.js";
import {
  affine,
  areEqual,
  isUniform,
  join,
  knownValues,
  partCounts,
  refine,
  type Shape,
  shapeOfConstant,
  shapeOfTable,
  uniform,
  varying,
} from "./shape.js";
import { transfer } from "./transfer.js";

/** A thread's index along an axis. Lanes past the block's end go on counting along its last axis. */
function threadIndexAt(rank: number, block: Dim3, axis: number): number {
  const { below, size } = axisSteps(block, axis);
  return size === undefined ? Math.floor(rank / below) : Math.floor(rank / below) % size;
}

/** The index is `rank / below % size`, with no remainder taken where there is no `size`. */
export function axisSteps(block: Dim3, axis: number): { below: number; size: number | undefined } {
  const below = block.slice(0, axis).reduce((a, b) => a * b, 1);
  const isLast = block[axis]! > 1 && below * block[axis]! === volume(block);
  return { below, size: isLast ? undefined : block[axis] };
}

/** One scalar for each run of four lanes, if each run is known to ask for one source. */
function shapeOfShuffledAddress(source: Shape, lanes: number): Shape {
  const sources = lanes > 4 ? knownValues(source, lanes) : undefined;
  return sources?.every((each, lane) => each === sources[lane & ~3]) ? affine(32, { parts: lanes / 4 }) : varying;
}

export class Divergence {
  readonly flow: Flow;
  /** Empty unless the kernel is long. See length.ts. */
  readonly bulk: ReadonlySet<Block>;
  schedule: Schedule;
  private readonly shapes = new Map<Value, Shape>();
  /** The values whose shapes the current sweep has changed. */
  private readonly changed = new Set<Value>();
  private readonly threadShapes = new Map<string, Shape>();
  private readonly divergent = new Set<Block>();
  /** Blocks that at most one lane runs, as under `if (threadIdx.x == 0)`. */
  private readonly solo = new Set<Block>();

  constructor(
    readonly kernel: Kernel,
    private readonly variant: Pick<Variant, "block" | "lanes">,
  ) {
    this.flow = new Flow(kernel.entry);
    this.bulk = bulkOf(this.flow);
    for (const parameter of kernel.entry.parameters) this.shapes.set(parameter, varying);
    const draft = new WaitingLanes(this.flow, this.divergent);
    while (this.sweep(draft));
    // The draft has grown along with the divergent branches, so only the final schedule can confirm the shapes.
    do {
      this.schedule = new Schedule(this.flow, new Set(this.divergent));
      while (this.sweep(this.schedule));
    } while (this.divergent.size > this.schedule.divergent.size);
  }

  shapeOf(value: Value): Shape {
    return isConstant(value) ? shapeOfConstant(value) : this.shapes.get(value)!;
  }

  /** Returns whether another sweep is needed. */
  private sweep(waiting: WaitingLanes): boolean {
    const { flow, changed } = this;
    let isUnsettled = false;
    changed.clear();
    for (const block of flow.order) {
      const wasSolo = this.solo.delete(block);
      if (this.isSolo(block)) this.solo.add(block);
      const isAsBefore = wasSolo === this.solo.has(block);
      for (const each of block.instructions) {
        if (each.type === voidType) continue;
        const old = this.shapes.get(each);
        if (old && isAsBefore && each.op !== "phi" && !each.operands.some((operand) => changed.has(operand))) continue;
        const shape = each.op === "phi" ? this.phi(each, block, old, waiting) : this.compute(each, block);
        if (old && areEqual(old, shape)) continue;
        this.shapes.set(each, shape);
        if (old) changed.add(each);
        isUnsettled ||= each.op === "phi";
      }
      const condition = conditionOf(block);
      if (condition && !isUniform(this.shapeOf(condition))) this.divergent.add(block);
      if (waiting !== this.schedule && waiting.isRun(block) && waiting.propagateFrom(block)) isUnsettled = true;
    }
    // With no loop, all that a block depends on comes before it.
    return isUnsettled && flow.loops.length > 0;
  }

  private isSolo(block: Block): boolean {
    const above = this.flow.outerDominatorOf(block);
    if (!above || this.solo.has(above)) return above !== undefined;
    // Lanes that leave a loop one by one go on together.
    if (this.flow.loopOf(above)?.blocks.has(block) === false) return false;
    const [condition, blocks] = [conditionOf(above), successorsOf(above)];
    if (!condition || !isOp(condition, "icmp") || this.flow.predecessorsOf(block).length > 1) return false;
    if (blocks[["eq", "ne"].indexOf(condition.predicate)] !== block) return false;
    const [index, wanted] = condition.operands.map((operand) => this.shapeOf(operand)) as [Shape, Shape];
    return (
      isUniform(wanted) && index !== varying && index.parts === 1 && new Set(index.offsets).size === this.variant.lanes
    );
  }

  private phi(phi: Phi, block: Block, old: Shape | undefined, waiting: WaitingLanes): Shape {
    const { lanes } = this.variant;
    const arrivesApart = phi.blocks.some((from) => waiting.waitingDuring(from).has(block));
    const defined = phi.operands.filter((operand) => operand.kind !== "undefined");
    if (arrivesApart) return varying;
    const incoming = defined.flatMap((operand) => this.shapeOf(operand) ?? []);
    if (incoming.length === 0) return old ?? uniform(phi.type);
    const shape = incoming.reduce((a, b) => join(a, b, lanes), old ?? incoming[0]!);
    const isGrowing = old && old !== varying && shape !== varying && shape.upperBound > old.upperBound;
    return isGrowing ? affine(shape.bits, { ...shape, upperBound: undefined }) : shape;
  }

  private compute(each: Instruction, block: Block): Shape {
    const operands = each.operands.map((operand) => this.shapeOf(operand));
    const intrinsic = intrinsicOf(each);
    if (intrinsic) return this.intrinsic(intrinsic, each, operands);
    if (isLeaf(calleeOf(each))) return varying;
    if (each.op === "atomicrmw" || each.op === "cmpxchg") return this.solo.has(block) ? uniform(each.type) : varying;
    if (each.op !== "load") return transfer(each, operands, this.variant.lanes);
    const address = operands[0]!;
    if (isUniform(address) || this.solo.has(block)) return uniform(each.type);
    if (address === varying || each.type.kind === "float" || each.ordering || each.flags.includes("volatile"))
      return varying;
    const parts = partCounts(address.parts, this.variant.lanes).find((count) => !refine(address, count).offsets);
    return parts ? affine(bitsOf(each.type), { parts }) : varying;
  }

  private intrinsic(name: Intrinsic, call: Instruction, operands: readonly Shape[]): Shape {
    const { block, lanes } = this.variant;
    const size = call.operands[0]?.kind === "int" ? block?.[axisOf(call)] : undefined;
    switch (name) {
      case "threadIndex":
        return block
          ? this.byRank(`index ${axisOf(call)}`, (rank) => threadIndexAt(rank, block, axisOf(call)))
          : varying;
      case "lane":
        return this.byRank(name, (rank) => rank % this.kernel.warpSize);
      case "vectorLane":
        return this.byRank(name, (rank) => rank % lanes);
      case "blockSize":
        return affine(32, size ? { knownBits: 32, knownValue: BigInt(size) } : { upperBound: 1024n });
      case "blockIndex":
      case "gridSize":
        return affine(32, {
          upperBound: BigInt(Math.floor((2 ** 31 - 1) / (size ?? 1)) - Number(name === "blockIndex")),
        });
      case "ballot":
        return isUniform(operands[0]!) ? uniform(call.type) : varying;
      case "shuffle":
        // Even a value that all lanes share can come back different, since a source that is off gives zero.
        return isUniform(operands[2]!) ? uniform(call.type) : varying;
      case "shuffleAddress":
        return isUniform(operands[1]!) ? uniform(call.type) : shapeOfShuffledAddress(operands[2]!, lanes);
      case "getFragment":
        return varying;
      default:
        return uniform(call.type);
    }
  }

  private byRank(key: string, value: (rank: number) => number): Shape {
    const { block, lanes } = this.variant;
    if (!this.threadShapes.has(key)) {
      const rows = Array.from({ length: Math.ceil((block ? volume(block) : 1024) / lanes) }, (_, warp) =>
        Array.from({ length: lanes }, (_, lane) => BigInt(value(warp * lanes + lane))),
      );
      this.threadShapes.set(key, shapeOfTable(32, rows));
    }
    return this.threadShapes.get(key)!;
  }
}
