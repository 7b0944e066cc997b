// Divides the blocks of a long function into regions of bounded size.
//
// Notation. A size counts instructions. A component is a strongly connected component of the control flow: a loop with
// all that is nested in it, or a single block that is in no cycle.
//
// Phases.
// 1. Long blocks are cut into chains of short ones.
// 2. The blocks are put in a weak topological order, after Bourdoncle: components come in topological order, and one
//    that is too large to keep whole loses the edges into its header and is ordered in the same way.
// 3. Neighbours in that order are packed into regions.
//
// Limits. Any division is correct, so all of this is a matter of speed. The control flow need not be reducible.

import { Builder } from "../../ir/builder.js";
import { retargetPhis } from "../../ir/edit.js";
import type { Instruction } from "../../ir/instructions.js";
import { present } from "../../ir/invariant.js";
import { type Block, entryOf, type IrFunction, sizeOf, successorsOf, terminatorOf } from "../../ir/model.js";

export interface Region {
  readonly blocks: Block[];
  /** Whether it holds the whole of a loop that the source has. A kernel is likely to spend its time there. */
  hasLoop: boolean;
}

export interface RegionSizes {
  /** A region is closed when it reaches this size. */
  readonly region: number;
  /** A loop up to this size is never divided, even if it is larger than a region. */
  readonly wholeLoop: number;
}

/** Each level of large loops is searched anew. Past this depth they are divided anywhere, to keep the time linear. */
const deepestSearch = 8;

/** The regions hold every block that can be reached, and the first begins with the function's entry. */
export function findRegions(fn: IrFunction, sizes: RegionSizes): Region[] {
  for (const block of [...fn.blocks]) cutBlock(fn, block, Math.ceil(sizes.region / 4));
  const regions: Region[] = [];
  let room = 0;
  const pack = (blocks: readonly Block[], hasLoop: boolean): void => {
    if (room <= 0) {
      regions.push({ blocks: [], hasLoop: false });
      room = sizes.region;
    }
    const region = present(regions.at(-1), "a region is open");
    for (const block of blocks) region.blocks.push(block);
    region.hasLoop ||= hasLoop;
    room -= sizeOf(blocks);
  };
  const order = (header: Block, within: ReadonlySet<Block>, depth: number): void => {
    for (const component of componentsFrom(header, within)) {
      const [first] = component;
      if (component.length === 1 || sizeOf(component) <= sizes.wholeLoop) pack(component, hasSourceLoop(component));
      else if (depth < deepestSearch) order(first, new Set(component.slice(1)), depth + 1);
      else for (const block of component) pack([block], false);
    }
  };
  order(entryOf(fn), new Set(fn.blocks), 0);
  return regions;
}

/** Phis and allocas stay in the first part. */
function cutBlock(fn: IrFunction, block: Block, longest: number): void {
  if (block.instructions.length <= longest) return;
  const stays = ({ op }: Instruction): boolean => op === "phi" || op === "alloca";
  const others = block.instructions.filter((each) => !stays(each));
  block.instructions = block.instructions.filter(stays);
  const builder = new Builder(block, fn.blocks);
  for (const [index, each] of others.entries()) {
    if (index > 0 && index % longest === 0) {
      const next = builder.newBlock();
      builder.jump(next);
      builder.block = next;
    }
    builder.append(each);
  }
  for (const next of new Set(successorsOf(builder.block))) retargetPhis(next, block, builder.block);
}

/** The loops that the vectoriser makes over a warp's lanes are slow paths, and do not count. */
function hasSourceLoop(component: Component): boolean {
  return component.some((block) => {
    const terminator = terminatorOf(block);
    return successorsOf(block).includes(component[0]) && !(terminator.op === "br" && terminator.isOverLanes);
  });
}

/** Its header, at which the search entered it, comes first. */
type Component = [Block, ...Block[]];

/** By Tarjan's method, without recursion. Only edges into `within` are followed. The order is topological. */
function componentsFrom(start: Block, within: ReadonlySet<Block>): Component[] {
  const components: Component[] = [];
  /** The blocks that are in no component yet, and the place of each among them. It is Infinity for those that are. */
  const open: Block[] = [];
  const places = new Map<Block, number>();
  const path: { readonly block: Block; readonly place: number; readonly left: Block[]; lowest: number }[] = [];
  const enter = (block: Block): void => {
    const place = open.push(block) - 1;
    places.set(block, place);
    path.push({ block, place, left: successorsOf(block).filter((next) => within.has(next)), lowest: place });
  };
  enter(start);
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const next = top.left.pop();
    const place = next && places.get(next);
    if (place !== undefined) top.lowest = Math.min(top.lowest, place);
    else if (next) enter(next);
    else {
      path.pop();
      const parent = path.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, top.lowest);
      if (top.lowest < top.place) continue;
      const component: Component = [top.block, ...open.splice(top.place).slice(1)];
      for (const block of component) places.set(block, Infinity);
      components.push(component);
    }
  }
  return components.reverse();
}
