// The control flow of a reducible function: an order for its blocks, its dominators and its loops.

import { closure } from "./edit.js";
import type { Instruction } from "./instructions.js";
import { type Block, type IrFunction, successorsOf, type Value } from "./model.js";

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
  private readonly dominators = new Map<Block, Block>();
  private readonly innermost = new Map<Block, Loop>();
  private readonly homes = new Map<Value, Block>();

  constructor(fn: IrFunction) {
    const topological = reversePostorder(fn.blocks[0]!);
    for (const [position, block] of topological.entries()) {
      this.positions.set(block, position);
      this.predecessors.set(block, []);
      for (const each of block.instructions) this.homes.set(each, block);
    }
    for (const block of topological) {
      for (const next of new Set(successorsOf(block))) this.predecessors.get(next)!.push(block);
    }
    for (const block of topological) this.analyse(block);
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
    return this.dominators.get(block);
  }

  dominates(above: Block, below: Block): boolean {
    let block = below;
    while (this.position(block) > this.position(above)) block = this.dominators.get(block)!;
    return block === above;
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
    let above = this.dominators.get(block);
    for (let loop = above && this.loopOf(above); loop && !loop.blocks.has(block); loop = loop.parent) {
      above = loop.header;
    }
    return above;
  }

  /** In a reducible graph the forward edges alone decide the dominators. */
  private analyse(block: Block): void {
    const isLatch = (other: Block): boolean => this.position(other) >= this.position(block);
    const latches = this.predecessorsOf(block).filter(isLatch);
    const entries = this.predecessorsOf(block).filter((other) => !isLatch(other));
    if (entries.length > 0) {
      const dominator = entries.reduce((a, b) => this.commonDominator(a, b));
      this.dominators.set(block, dominator);
    }
    if (latches.length === 0) return;
    const blocks = closure([block, ...latches], (member) => (member === block ? [] : this.predecessorsOf(member)));
    const loop = { header: block, latches, blocks, parent: this.loopOf(block) };
    this.loops.push(loop);
    for (const member of blocks) this.innermost.set(member, loop);
  }

  private commonDominator(first: Block, second: Block): Block {
    let [a, b] = [first, second];
    while (a !== b) {
      if (this.position(a) > this.position(b)) a = this.dominators.get(a)!;
      else b = this.dominators.get(b)!;
    }
    return a;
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
      stack.push(...below.reverse());
    }
  }
}

export function reversePostorder(entry: Block): Block[] {
  const finished: Block[] = [];
  const seen = new Set([entry]);
  const stack = [{ block: entry, left: [...successorsOf(entry)] }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.left.pop();
    if (!next) finished.push(stack.pop()!.block);
    else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ block: next, left: [...successorsOf(next)] });
    }
  }
  return finished.reverse();
}
