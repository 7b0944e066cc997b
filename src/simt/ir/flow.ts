// The control flow of a reducible function: an order for its blocks, its dominators and its natural loops.
//
// Notation. A back edge leads from a latch to the header of its loop, which dominates all of the loop's blocks. A
// block's position is its place in `order`.
//
// Phases. The dominator tree and a reverse postorder come from dominators.ts. Each header's loop is then found by
// walking back from its latches. Last, a walk of the dominator tree gives an order in which loops are contiguous.
//
// Limits. The function must not change while its flow is in use. Building it takes time in step with the number of
// blocks times the depth of the loops, and no query but `outerDominatorOf` depends on the function's size.

import { Dominators, reversePostorderFrom } from "./dominators.js";
import { closure } from "./edit.js";
import type { Instruction } from "./instructions.js";
import { type Block, entryOf, type IrFunction, successorsOf, type Value } from "./model.js";

export interface Loop {
  readonly header: Block;
  readonly latches: readonly Block[];
  readonly blocks: ReadonlySet<Block>;
  readonly parent: Loop | undefined;
}

export class Flow {
  /**
   * The blocks that can be reached. Every edge but a loop's back edge leads forward; a loop's blocks stand together,
   * and within a loop so do those that one block dominates.
   */
  readonly order: Block[] = [];
  /** Outer loops first. */
  readonly loops: Loop[] = [];
  private readonly positions = new Map<Block, number>();
  private readonly predecessors = new Map<Block, Block[]>();
  private readonly dominators: Dominators;
  private readonly innermost = new Map<Block, Loop>();
  private readonly homes = new Map<Value, Block>();

  constructor(fn: IrFunction) {
    this.dominators = new Dominators([entryOf(fn)]);
    const topological = this.dominators.order;
    for (const [position, block] of topological.entries()) {
      this.positions.set(block, position);
      this.predecessors.set(block, []);
      for (const each of block.instructions) this.homes.set(each, block);
    }
    for (const block of topological) {
      for (const next of new Set(successorsOf(block))) this.predecessors.get(next)!.push(block);
    }
    for (const block of topological) this.findLoopAt(block);
    this.compact(topological);
    for (const [position, block] of this.order.entries()) this.positions.set(block, position);
  }

  position(block: Block): number {
    return this.positions.get(block)!;
  }

  predecessorsOf(block: Block): readonly Block[] {
    return this.predecessors.get(block)!;
  }

  dominatorOf(block: Block): Block | undefined {
    return this.dominators.parentOf(block);
  }

  dominates(above: Block, below: Block): boolean {
    return this.dominators.dominates(above, below);
  }

  loopOf(block: Block): Loop | undefined {
    return this.innermost.get(block);
  }

  /** Undefined for what is no instruction. */
  blockOf(value: Value): Block | undefined {
    return this.homes.get(value);
  }

  /** The made-up field in the result keeps the type checker from taking a value outside the loop for a constant. */
  isInside(value: Value, loop: Loop): value is Instruction & { readonly isInLoop: unknown } {
    return loop.blocks.has(this.homes.get(value)!);
  }

  /** The nearest dominator that is not inside a loop which `block` lies outside, or else that loop's header. */
  outerDominatorOf(block: Block): Block | undefined {
    let above = this.dominatorOf(block);
    for (let loop = above && this.loopOf(above); loop && !loop.blocks.has(block); loop = loop.parent) {
      above = loop.header;
    }
    return above;
  }

  private findLoopAt(block: Block): void {
    const latches = this.predecessorsOf(block).filter((other) => this.position(other) >= this.position(block));
    if (latches.length === 0) return;
    const blocks = closure([block, ...latches], (member) => (member === block ? [] : this.predecessorsOf(member)));
    const loop = { header: block, latches, blocks, parent: this.loopOf(block) };
    this.loops.push(loop);
    for (const member of blocks) this.innermost.set(member, loop);
  }

  private compact(topological: readonly Block[]): void {
    const children = new Map(topological.map((block) => [block, [] as Block[]]));
    for (const block of topological.slice(1)) children.get(this.outerDominatorOf(block)!)!.push(block);
    const stack = [topological[0]];
    for (let block = stack.pop(); block; block = stack.pop()) {
      this.order.push(block);
      const loop = this.loopOf(block);
      const leaves = (child: Block): number => Number(loop !== undefined && !loop.blocks.has(child));
      const below = children.get(block)!.sort((a, b) => leaves(a) - leaves(b));
      for (const child of below.reverse()) stack.push(child);
    }
  }
}

export function reversePostorder(entry: Block): Block[] {
  return reversePostorderFrom([entry]);
}

/** How many blocks branch back to an earlier one. Unlike `Flow`, this takes control flow that is not reducible. */
export function countLatches(fn: IrFunction): number {
  const earlier = new Set<Block>();
  return reversePostorder(entryOf(fn)).filter((block) => {
    earlier.add(block);
    return successorsOf(block).some((next) => earlier.has(next));
  }).length;
}
