// The pass `interleave-chains`: reorders a block that sums into many accumulators, so that few are live at once.
//
// A *chain* is a run of additions or multiply-adds, each of which only feeds the next. A thread that keeps a tile of 8 by
// 8 sums has 64 chains, and steps through all of them for each term. A GPU has the registers for that. Here each step
// would load and store its sum. And a chain that runs alone waits for each step in turn. So chains are put in *bundles*
// of as many as fill the processor's pipelines, and each bundle runs from its start to its end before the next begins.
//
// No operation changes, so neither does any result. Only instructions with no effect move, and never past one that has.
import { hasEffect } from "../../../analysis/memory.js";
import { usersOf } from "../../../ir/edit.js";
import { type Instruction, instruction, isOp } from "../../../ir/instructions.js";
import { intrinsics, llvmIntrinsicOf } from "../../../ir/intrinsics.js";
import type { Value } from "../../../ir/model.js";
import { voidType } from "../../../ir/types.js";
import type { Kernel } from "../../common/kernel.js";
import type { Divergence } from "../analysis/divergence.js";
import { varying } from "../analysis/shape.js";
import type { Variant } from "../variant.js";

const shortestChain = 4;
/** Two multiply-adds start in each cycle, and each takes four. */
const registersInBundle = 8;

type Chain = readonly Instruction[];

/** Shapes stay as they are, so it always returns false. */
export function interleaveChains({ entry }: Kernel, { lanes, processor }: Variant, divergence: Divergence): false {
  const users = usersOf(entry);
  const varies = (each: Instruction): boolean => divergence.shapeOf(each) === varying;
  const bundleSize = ({ type }: Value): number =>
    Math.max(1, Math.floor(registersInBundle / Math.ceil((lanes * type.size) / processor.registerBytes)));
  for (const block of divergence.flow.order.filter((each) => divergence.flow.loopOf(each))) {
    const [result, run] = [[] as Instruction[], [] as Instruction[]];
    for (const each of block.instructions) {
      if (each.op !== "phi" && !hasEffect(each)) run.push(each);
      else {
        const bundles = bundlesOf(run, chainsIn(run.filter(varies), users), bundleSize);
        for (const moved of bundles.length > 1 ? reordered(run, bundles) : run) result.push(moved);
        result.push(each);
        run.length = 0;
      }
    }
    block.instructions = result;
  }
  return false;
}

function addendsOf(each: Instruction): readonly Value[] {
  if (isOp(each, "fadd", "fsub", "add")) return each.operands;
  return /^(fma|fmuladd)$/.test(llvmIntrinsicOf(each) ?? "") ? each.operands.slice(2) : [];
}

function chainsIn(code: readonly Instruction[], users: ReadonlyMap<Value, Instruction[]>): Chain[] {
  const byEnd = new Map<Value, Instruction[]>();
  for (const each of code.filter((link) => addendsOf(link).length > 0)) {
    const candidates = addendsOf(each).flatMap((addend) =>
      users.get(addend)?.length === 1 ? [byEnd.get(addend) ?? []] : [],
    );
    const chain = candidates.reduce((a, b) => (b.length > a.length ? b : a), []);
    byEnd.delete(chain.at(-1)!);
    chain.push(each);
    byEnd.set(each, chain);
  }
  return [...byEnd.values()].filter(({ length }) => length >= shortestChain);
}

/** Chains share a bundle only if the same number of others lead up to each, so that none of them needs another's result. */
function bundlesOf(code: readonly Instruction[], chains: readonly Chain[], sizeFor: (sum: Value) => number): Chain[][] {
  const ends = new Map<Value, Chain>(chains.map((chain) => [chain.at(-1)!, chain]));
  const depths = new Map<Value, number>();
  const [bundles, open] = [[] as Chain[][], new Map<number, Chain[]>()];
  for (const each of chains.length > 1 ? code : []) {
    const depth = Math.max(0, ...each.operands.map((operand) => depths.get(operand) ?? 0));
    const chain = ends.get(each);
    depths.set(each, chain ? depth + 1 : depth);
    if (!chain) continue;
    if ((open.get(depth)?.length ?? Infinity) >= sizeFor(each)) open.set(depth, bundles[bundles.push([]) - 1]!);
    open.get(depth)!.push(chain);
  }
  return bundles.some(({ length }) => length > 1) ? bundles : [];
}

/** Each instruction comes just before the first that needs it. */
function reordered(code: readonly Instruction[], bundles: readonly (readonly Chain[])[]): Instruction[] {
  const waiting = new Set<Value>(code);
  const order: Instruction[] = [];
  // This has a stack of its own, since a long kernel would overflow that of calls.
  const place = (root: Instruction): void => {
    for (const stack = [root]; stack.length > 0; ) {
      const each = stack.at(-1)!;
      const needed = waiting.has(each) ? each.operands.find((operand) => waiting.has(operand)) : undefined;
      if (needed) stack.push(needed as Instruction);
      else if (waiting.delete(stack.pop()!)) order.push(each);
    }
  };
  for (const chains of bundles) {
    const steps = Math.max(...chains.map(({ length }) => length));
    for (let step = 0; step < steps; step++) for (const chain of chains) if (step < chain.length) place(chain[step]!);
    const sums = chains.map((chain) => chain.at(-1)!);
    order.push(instruction("call", voidType, sums, { callee: intrinsics.endBundle }));
  }
  for (const each of code) place(each);
  return order;
}
