// The order in which a warp visits blocks when its lanes disagree.
//
// A warp always runs the earliest block, in the flow's order, at which lanes are waiting. At a branch that every lane
// takes alike, that is simply its target, so the branch stays a branch. This works out which blocks can have lanes
// waiting at each point; all else follows from that. A block runs only when at least one lane is on.

import type { Flow } from "../../../ir/flow.js";
import { calls } from "../../../ir/intrinsics.js";
import { type Block, successorsOf, terminatorOf } from "../../../ir/model.js";

export function onlyTraps(block: Block): boolean {
  return calls(block.instructions[0]!, ["trap"]);
}

export class Schedule {
  /** Blocks that do nothing but end the thread. Lanes that go there are just switched off. */
  readonly ends = new Set<Block>();
  private readonly waiting = new Map<Block, Set<Block>>();
  /** Blocks that a warp can come to with no lane waiting there. */
  private readonly deferred = new Set<Block>();
  private readonly owners = new Map<Block, Block>();

  /** `divergent` holds the blocks whose branch can part a warp's lanes. */
  constructor(
    readonly flow: Flow,
    readonly divergent: ReadonlySet<Block>,
  ) {
    for (const block of flow.order.toReversed()) {
      const isEmpty = block.instructions.at(-2)?.op === "phi" || block.instructions.length === 1;
      const onlyLeaves =
        terminatorOf(block).op !== "unreachable" && successorsOf(block).every((next) => this.ends.has(next));
      if (isEmpty && onlyLeaves && block !== flow.order[0]) this.ends.add(block);
      this.waiting.set(block, new Set());
    }
    while (this.propagate());
    this.findOwners();
  }

  /** Those that a warp can run. */
  get blocks(): Block[] {
    return this.flow.order.filter((block) => this.isRun(block));
  }

  isRun(block: Block): boolean {
    return !this.ends.has(block) && (!onlyTraps(block) || block === this.flow.order[0]);
  }

  /** The other blocks at which lanes may be waiting while this one runs. */
  waitingDuring(block: Block): ReadonlySet<Block> {
    return this.waiting.get(block)!;
  }

  /** The first block that always runs with the same lanes as this one. */
  maskOwnerOf(block: Block): Block {
    return this.owners.get(block)!;
  }

  /** Whether some lanes can take one successor while others go on from the other. A trap stops them all. */
  parts(block: Block): boolean {
    return this.divergent.has(block) && !successorsOf(block).some(onlyTraps);
  }

  earliest(blocks: Iterable<Block>): Block | undefined {
    let first: Block | undefined;
    for (const block of blocks) if (!first || this.flow.position(block) < this.flow.position(first)) first = block;
    return first;
  }

  private propagate(): boolean {
    let changed = false;
    const proceed = (waiting: readonly Block[], certain?: Block): void => {
      const next = this.earliest(waiting);
      for (const block of waiting) {
        const isNew = block !== next && !this.waiting.get(next!)!.has(block);
        if (isNew) this.waiting.get(next!)!.add(block);
        if (block !== next || block !== certain) this.deferred.add(block);
        changed ||= isNew;
      }
    };
    for (const block of this.blocks) {
      const others = [...this.waitingDuring(block)];
      const targets = successorsOf(block).filter((next) => this.isRun(next));
      const canVanish = targets.length === 0 || successorsOf(block).some((next) => this.ends.has(next));
      if (this.parts(block)) proceed([...others, ...targets]);
      else for (const target of targets) proceed([...others, target], target);
      if (this.deferred.has(block) || canVanish) proceed(others);
    }
    return changed;
  }

  /** Starts from the hope that every loop keeps its mask, and gives that up where its latch shows otherwise. */
  private findOwners(): void {
    const { flow, owners } = this;
    const shrinking = new Set<Block>();
    const reunions = new Map(this.blocks.map((block) => [block, this.reunitedFrom(block)]));
    for (let settled = false; !settled; ) {
      for (const block of this.blocks) {
        const entries = flow.predecessorsOf(block).filter((other) => flow.position(other) < flow.position(block));
        const shared = new Set(entries.map((entry) => owners.get(entry)));
        const inherits = shared.size === 1 && !this.deferred.has(block) && !shrinking.has(block);
        const source = reunions.get(block) ?? (inherits ? entries[0] : undefined);
        owners.set(block, source ? owners.get(source)! : block);
      }
      const broken = flow.loops.filter(
        ({ header, latches }) => !shrinking.has(header) && owners.get(latches[0]!) !== owners.get(header),
      );
      for (const { header } of broken) shrinking.add(header);
      settled = broken.length === 0;
    }
  }

  /** The dominator, in the same loop, all of whose lanes come to this block. */
  private reunitedFrom(block: Block): Block | undefined {
    const { flow } = this;
    const loop = flow.loopOf(block);
    let above = flow.dominatorOf(block);
    while (above && flow.loopOf(above) !== loop && loop?.header !== block) above = flow.dominatorOf(above);
    if (!above || loop?.header === block) return undefined;
    const stays = (next: Block): boolean =>
      onlyTraps(next) || (!this.ends.has(next) && flow.position(next) <= flow.position(block));
    const between = flow.order.slice(flow.position(above), flow.position(block));
    const isClosed = between.every((other) => terminatorOf(other).op !== "ret" && successorsOf(other).every(stays));
    return isClosed ? above : undefined;
  }
}
