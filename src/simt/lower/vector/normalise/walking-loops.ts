// The pass `outline-walking-loops`: moves loops that are faster one lane at a time into leaves.
//
// In a *walking* loop each thread steps through its own stretch of memory, for its own number of rounds, as over a row
// of a sparse matrix. As vector code it would be half-empty gathers, while scalar code reads each stretch in order. The
// choice is a guess about speed. A loop is moved only if it is innermost, has one exit and at most one result, and does
// nothing that involves other threads.
import { leafPrefix } from "../../../analysis/call-graph.js";
import { accessedAddress, isSynchronising } from "../../../analysis/memory.js";
import { Builder } from "../../../ir/builder.js";
import { cloneBlocks, replaceUses, rewrite } from "../../../ir/edit.js";
import type { Flow, Loop } from "../../../ir/flow.js";
import { type Instruction, isOp } from "../../../ir/instructions.js";
import { calls, intrinsicOf, isRoutineCall } from "../../../ir/intrinsics.js";
import { invariant } from "../../../ir/invariant.js";
import {
  type Block,
  type IrFunction,
  type Parameter,
  phisOf,
  successorsOf,
  terminatorOf,
  type Value,
} from "../../../ir/model.js";
import { voidType } from "../../../ir/types.js";
import { countOneThread } from "../../common/counts.js";
import type { Kernel } from "../../common/kernel.js";
import { decompose } from "../analysis/addresses.js";
import type { Divergence } from "../analysis/divergence.js";
import { varying } from "../analysis/shape.js";

/** With more instructions than this for each gather, the vector's arithmetic makes up for them. */
const instructionsPerGather = 10;

export const walkingLoopPrefix = `${leafPrefix}.loop`;

const plainLoop = '!{!"llvm.loop.unroll.disable"}, !{!"llvm.loop.vectorize.width", i32 1}';

/** Returns whether it changed the kernel. */
export function outlineWalkingLoops(kernel: Kernel, divergence: Divergence): boolean {
  const { flow } = divergence;
  const parents = new Set(flow.loops.map(({ parent }) => parent));
  const chosen = flow.loops.filter((loop) => !parents.has(loop) && walks(loop, divergence));
  const leaves = chosen.map((loop, index) => outline(loop, flow, walkingLoopPrefix + index));
  const moved = new Set(chosen.flatMap(({ header, blocks }) => [...blocks].filter((block) => block !== header)));
  kernel.entry.blocks = kernel.entry.blocks.filter((block) => !moved.has(block));
  kernel.leaves = [...kernel.leaves, ...leaves];
  return leaves.length > 0;
}

/** The counts of a build for coverage go along with their loop, and do not weigh in the choice. */
function isCount(each: Instruction): boolean {
  return calls(each, ["count"]);
}

function exitsOf({ blocks }: Loop): Block[] {
  return [...new Set([...blocks].flatMap(successorsOf))].filter((block) => !blocks.has(block));
}

function walks(loop: Loop, divergence: Divergence): boolean {
  const { flow, schedule } = divergence;
  const code = [...loop.blocks].flatMap(({ instructions }) => instructions.filter((each) => !isCount(each)));
  const involvesOthers = (each: Instruction): boolean =>
    isSynchronising(each) || intrinsicOf(each) !== undefined || isRoutineCall(each);
  const [exit, ...otherExits] = exitsOf(loop);
  if (!exit || otherExits.length > 0 || phisOf(exit).length > 1 || code.some(involvesOthers)) return false;
  if (flow.predecessorsOf(exit).some((block) => !loop.blocks.has(block))) return false;
  if (schedule.maskOwnerOf(loop.header) !== loop.header) return false;

  const gathers = code
    .flatMap((each) => accessedAddress(each) ?? [])
    .map((address) => decompose(address, divergence))
    .map(({ root, terms }) => [root, ...terms.map(({ value }) => value)])
    .map((values) => values.filter((value) => divergence.shapeOf(value) === varying))
    .filter((values) => values.length > 0);
  const stepsByLittle = (value: Value): boolean =>
    isOp(value, "phi") &&
    flow.blockOf(value) === loop.header &&
    value.operands.some((next) => isOp(next, "add", "offset") && next.operands[0] === value && isSmall(next));
  const endsByItsOwnData = code.some(
    (each) => each.op === "icmp" && each.operands.every((operand) => divergence.shapeOf(operand) === varying),
  );
  return (
    gathers.length >= 2 &&
    code.length <= instructionsPerGather * gathers.length &&
    endsByItsOwnData &&
    gathers.flat().some(stepsByLittle)
  );
}

function isSmall({ op, operands: [, step] }: Instruction): boolean {
  return step!.kind === "int" && step.value > 0n && step.value <= (op === "add" ? 2n : 16n);
}

/** Returns the leaf. Its call takes the place of the header, and the loop's other blocks can no longer be reached. */
function outline(loop: Loop, flow: Flow, name: string): IrFunction {
  const exit = exitsOf(loop)[0]!;
  const [result] = phisOf(exit);
  const before = flow.predecessorsOf(loop.header).find((block) => !loop.blocks.has(block));
  const type = result?.type ?? voidType;

  // The leaf is a copy of the loop, between stand-ins for the blocks before and after it.
  const [first, last] = [new Builder({ instructions: [] }), new Builder({ instructions: [] })];
  first.jump(loop.header);
  if (result) last.return(last.append({ ...result }));
  else last.return();
  const { blocks, values } = cloneBlocks([first.block, ...loop.blocks, last.block]);
  const standIns = new Map([
    [before, blocks.get(first.block)],
    [exit, blocks.get(last.block)],
  ]);
  const own = new Set(values.values());
  const parameters = new Map<Value, Parameter>();
  for (const each of own as Set<Instruction>) {
    if ("blocks" in each) each.blocks = each.blocks.map((block) => standIns.get(block) ?? block);
    for (const operand of each.operands) {
      const comesFromOutside = operand.kind === "address" || (operand.kind === "instruction" && !own.has(operand));
      if (comesFromOutside && !parameters.has(operand))
        parameters.set(operand, { kind: "parameter", type: operand.type });
    }
  }
  // Such loops are short, and the rounds left over from unrolling would only be mispredicted.
  const backEdge = terminatorOf(blocks.get(loop.latches[0]!)!);
  invariant(backEdge.op === "br", "a latch ends with a jump");
  backEdge.unroll = plainLoop;
  const leaf = {
    name,
    returnType: type,
    parameters: [...parameters.values()],
    blocks: [...blocks.values()],
    isKernel: false,
    attributes: ["alwaysinline"],
  };
  replaceUses(leaf, parameters);
  rewrite(leaf, (each, builder) => (isCount(each) ? countOneThread(builder, each) : undefined));

  const builder = new Builder({ instructions: [] });
  builder.location = loop.header.instructions.findLast(({ location }) => location)?.location;
  const call = builder.call(name, type, ...parameters.keys());
  builder.jump(exit);
  loop.header.instructions = builder.block.instructions;
  if (result) Object.assign(result, { operands: [call], blocks: [loop.header] });
  return leaf;
}
