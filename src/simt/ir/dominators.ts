// Dominance in any control flow, reducible or not, with one entry or several.
//
// Notation. Block A dominates block B if every path from an entry to B passes through A. Blocks are numbered in
// reverse postorder from 1, and 0 stands for a root that leads to each entry.
//
// Phases. The tree is found by the iterative method of Cooper, Harvey and Kennedy. It is then numbered in preorder, so
// that a query is one comparison.
//
// Limits. Only blocks that can be reached from an entry may be asked about.

import { present } from "./invariant.js";
import { type Block, successorsOf } from "./model.js";

/** The blocks that can be reached from the entries, each before its successors unless the edge closes a cycle. */
export function reversePostorderFrom(entries: readonly Block[]): Block[] {
  const finished: Block[] = [];
  const seen = new Set<Block>();
  const stack: { block: Block | undefined; left: Block[] }[] = [{ block: undefined, left: [...entries] }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.left.pop();
    if (!next) {
      if (top.block) finished.push(top.block);
      stack.pop();
    } else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ block: next, left: [...successorsOf(next)] });
    }
  }
  return finished.reverse();
}

export class Dominators {
  /** The blocks that can be reached, in reverse postorder. */
  readonly order: readonly Block[];
  private readonly numbers = new Map<Block, number>();
  private readonly parents: number[];
  /** For each block, its place in a preorder walk of the tree, and the size of its subtree. */
  private readonly entered: number[];
  private readonly sizes: number[];

  constructor(entries: readonly Block[]) {
    this.order = reversePostorderFrom(entries);
    const predecessors: number[][] = [[]];
    for (const block of this.order) this.numbers.set(block, predecessors.push([]) - 1);
    for (const entry of entries) predecessors[this.numberOf(entry)]!.push(0);
    for (const [index, block] of this.order.entries()) {
      for (const next of successorsOf(block)) predecessors[this.numberOf(next)]!.push(index + 1);
    }
    const parents = immediateDominators(predecessors);
    const sizes = parents.map(() => 1);
    for (let block = parents.length - 1; block > 0; block--) sizes[parents[block]!]! += sizes[block]!;
    const [entered, nextFree] = [[0], [1]];
    for (let block = 1; block < parents.length; block++) {
      entered[block] = nextFree[parents[block]!]!;
      nextFree[parents[block]!]! += sizes[block]!;
      nextFree[block] = entered[block]! + 1;
    }
    [this.parents, this.entered, this.sizes] = [parents, entered, sizes];
  }

  /** A block dominates itself. */
  dominates(above: Block, below: Block): boolean {
    const top = this.numberOf(above);
    const distance = this.entered[this.numberOf(below)]! - this.entered[top]!;
    return distance >= 0 && distance < this.sizes[top]!;
  }

  /** The nearest other block that dominates this one, if any does. */
  parentOf(block: Block): Block | undefined {
    return this.order[this.parents[this.numberOf(block)]! - 1];
  }

  private numberOf(block: Block): number {
    return present(this.numbers.get(block), "dominance is asked only of blocks that can be reached");
  }
}

/** Each block's predecessors must be in ascending order. */
function immediateDominators(predecessors: readonly (readonly number[])[]): number[] {
  const parents = [0];
  const common = (first: number, second: number): number => {
    let [a, b] = [first, second];
    while (a !== b) {
      if (a > b) a = parents[a]!;
      else b = parents[b]!;
    }
    return a;
  };
  for (let changed = true; changed; ) {
    changed = false;
    for (let block = 1; block < predecessors.length; block++) {
      // Latest first, so that a block which a long chain of early exits leads to climbs that chain only once.
      const parent = predecessors[block]!.filter((other) => other < parents.length).reduceRight(common);
      changed ||= parent !== parents[block];
      parents[block] = parent;
    }
  }
  return parents;
}
