// The pass `speculate-on-indices`: gives code that clamps, wraps or divides an index a copy for the usual warp, in which
// that changes nothing about how the lanes lie.
//
//     in[min(x + 1, n - 1)]    becomes    if (allLanes(x + 1 <= n - 1)) in[x + 1]; else in[min(x + 1, n - 1)];
//
// In the copy the index is affine, so its accesses need no gather and no test. A *bet* is one such instruction, with its
// simpler value and the conditions for that. The bets are:
//
// - that a minimum, a maximum or a select gives the side that differs between the lanes;
// - that all lanes have the same quotient, as `i / width` has within a row;
// - that a signed value which is divided by a power of two is not negative.
//
// A copy covers all that the first bet's block dominates within its loop. It makes every bet there whose conditions can
// be computed at its start. Each warp tests them, so a wrong bet costs only time.
import { accessedAddress } from "../../../analysis/memory.js";
import { Builder, likelyTrue } from "../../../ir/builder.js";
import { closure, replaceUses, splitBefore, splitEdge } from "../../../ir/edit.js";
import { Flow } from "../../../ir/flow.js";
import { type Instruction, withOperands } from "../../../ir/instructions.js";
import { calls, intrinsicOf, intrinsics, yields } from "../../../ir/intrinsics.js";
import {
  type Block,
  type IrFunction,
  instructionsOf,
  phisOf,
  sizeOf,
  terminatorOf,
  type Value,
} from "../../../ir/model.js";
import { i1 } from "../../../ir/types.js";
import type { Kernel } from "../../common/kernel.js";
import { type Bet, betOn } from "../analysis/bets.js";
import type { Divergence } from "../analysis/divergence.js";
import { type Shape, varying } from "../analysis/shape.js";
import { transfer } from "../analysis/transfer.js";
import type { Variant } from "../variant.js";
import { canBeHoisted, copyRegion, hasAllLanes } from "./versions.js";

/** In instructions, of all that a kernel has copied. */
const mostCopied = 1200;

interface Plan {
  /** The copy begins here. */
  readonly first: Instruction;
  readonly bets: ReadonlyMap<Instruction, Bet>;
  /** The instructions of the copy that its test may compute too. */
  readonly hoistable: ReadonlySet<Value>;
}

/** Returns whether it changed the function. */
export function speculateOnIndices({ entry: fn }: Kernel, { lanes }: Variant, divergence: Divergence): boolean {
  const { flow, schedule } = divergence;
  const sources = (value: Value): Value[] =>
    value.kind === "instruction" && value.op !== "load" ? value.operands : [];
  const indices = closure(
    instructionsOf(fn).flatMap((each) => accessedAddress(each) ?? []),
    sources,
  );
  const [plans, covered] = [[] as Plan[], new Set<Block>()];
  let budget = mostCopied;
  const whole = schedule.blocks.filter((block) => hasAllLanes(block, divergence));
  for (const start of [...whole, ...schedule.blocks.filter((block) => !isFallback(block, flow))]) {
    if (covered.has(start) || divergence.bulk.has(start)) continue;
    const isBet = (each: Instruction): boolean =>
      indices.has(each) &&
      divergence.shapeOf(each) === varying &&
      betOn(each, (value) => divergence.shapeOf(value), lanes) !== undefined;
    const first = start.instructions.find(isBet);
    const region = first ? regionFrom(start, flow) : [];
    const waits = ({ instructions }: Block): boolean => instructions.some((each) => calls(each, yields));
    if (!first || sizeOf(region) > budget || region.some((block) => covered.has(block) || waits(block))) continue;
    budget -= sizeOf(region);
    for (const block of region) covered.add(block);
    const code = region.flatMap(({ instructions }) => instructions);
    plans.push({ first, ...placeBets(code.slice(code.indexOf(first)), indices, divergence, lanes) });
  }
  for (const plan of plans) addVersion(fn, plan);
  return plans.length > 0;
}

/** Whether the block runs only after a test of all lanes has failed, as the masked original of a copy does. */
function isFallback(block: Block, flow: Flow): boolean {
  for (let below = block, above = flow.dominatorOf(block); above; below = above, above = flow.dominatorOf(above)) {
    const branch = terminatorOf(above);
    if (branch.op !== "br" || branch.blocks[1] !== below) continue;
    if (calls(branch.operands[0]!, ["allLanes"])) return true;
  }
  return false;
}

function regionFrom(start: Block, flow: Flow): Block[] {
  const loop = flow.loopOf(start);
  return flow.order.filter((block) => flow.dominates(start, block) && (!loop || loop.blocks.has(block)));
}

/** Goes through the code with the shapes that it will have in the copy. */
function placeBets(
  code: readonly Instruction[],
  indices: ReadonlySet<Value>,
  divergence: Divergence,
  lanes: number,
): Omit<Plan, "first"> {
  const [inside, hoistable] = [new Set<Value>(code), new Set<Value>()];
  const [bets, shapes] = [new Map<Instruction, Bet>(), new Map<Value, Shape>()];
  const shapeOf = (value: Value): Shape => shapes.get(value) ?? divergence.shapeOf(value);
  for (const each of code) {
    const isReady = each.operands.every((operand) => !inside.has(operand) || hoistable.has(operand));
    if (!isReady || !canBeHoisted(each, divergence)) continue;
    hoistable.add(each);
    if (divergence.shapeOf(each) !== varying || each.op === "load" || intrinsicOf(each)) continue;
    const plain = transfer(each, each.operands.map(shapeOf), lanes);
    const bet = plain === varying && indices.has(each) ? betOn(each, shapeOf, lanes) : undefined;
    if (bet) bets.set(each, bet);
    shapes.set(each, bet?.shape ?? plain);
  }
  return { bets, hoistable };
}

function addVersion(fn: IrFunction, { first, bets, hoistable }: Plan): void {
  const [start] = splitBefore(fn, [first]) as [Block];
  separateLatches(fn, start);
  const flow = new Flow(fn);
  const latches = flow.loopOf(start)?.latches ?? [];
  const copy = copyRegion(
    fn,
    regionFrom(start, flow).filter((block) => !latches.includes(block)),
  );

  const builder = new Builder(flow.predecessorsOf(start)[0]!, fn.blocks);
  builder.block.instructions.pop();
  builder.location = first.location;
  const [hoisted, conditions] = [new Map<Value, Value>(), [] as Value[]];
  const hoist = (value: Value): Value => {
    if (value.kind !== "instruction" || !hoistable.has(value)) return value;
    if (!hoisted.has(value)) {
      // It may now run where its operands break the promises of its flags.
      const plain = (): Value => builder.append({ ...withOperands(value, value.operands.map(hoist)), flags: [] });
      hoisted.set(value, bets.get(value)?.place(builder, hoist, conditions) ?? plain());
    }
    return hoisted.get(value)!;
  };
  const replacements = new Map([...bets.keys()].map((each) => [copy.values.get(each)!, hoist(each)]));
  const allHold = conditions
    .map((condition): Value => builder.call(intrinsics.allLanes, i1, condition))
    .reduce((a, b) => builder.binary("and", a, b));
  builder.branch(builder.emit("freeze", i1, [allHold]), copy.blocks.get(start)!, start, likelyTrue);
  replaceUses(fn, replacements);
}

/** Gives the loop around `start` empty latches, at which both versions can join, with a phi for each value that goes round. */
function separateLatches(fn: IrFunction, start: Block): void {
  const loop = new Flow(fn).loopOf(start);
  for (const latch of loop?.latches ?? []) {
    const join = splitEdge(fn, latch, loop!.header);
    const builder = new Builder({ instructions: [] });
    for (const phi of phisOf(loop!.header)) {
      const at = phi.blocks.indexOf(join);
      phi.operands[at] = builder.phi(phi.type, [phi.operands[at]!, latch]);
    }
    join.instructions.unshift(...builder.block.instructions);
  }
}
