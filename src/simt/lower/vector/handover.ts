// Builds the scalar code in which a warp goes on when it has failed a guard (see analysis/lock-step.ts).
//
// This *continuation* is the normalised kernel again, lowered as the lane-by-lane path would lower it, but entered in
// the middle. It has an *entry* before each guard, for the lanes that were running, and one in each block at which
// lanes may be held then. Every value that is live at an entry has a *slot* among the warp's locals, with a cell for
// each lane. The vector code fills the slots and gives each lane the number of its entry. The continuation keeps those
// values in their slots throughout, so entering it is only a jump. Both kinds of code lay out locals alike, so those
// stay where they are.
//
// A warp that has been handed over never returns to vector code. The block's other warps are not affected.

import { roundUp } from "../../../base/numbers.js";
import { liveValuesAt } from "../../analysis/liveness.js";
import { Builder } from "../../ir/builder.js";
import { cloneBlocks, cloneFunction, removeUnreachableBlocks, rewrite, splitBefore } from "../../ir/edit.js";
import { type Instruction, isTerminator, mapOperands } from "../../ir/instructions.js";
import { calls, intrinsics } from "../../ir/intrinsics.js";
import { invariant, present } from "../../ir/invariant.js";
import { type Block, type IrFunction, int, phisOf, successorsOf, type Value } from "../../ir/model.js";
import { i1, i32, intType, pointer, structType, type Type } from "../../ir/types.js";
import { callGraphOf, functionsOf, type Kernel } from "../common/kernel.js";
import { lowerThreads, type ThreadCode } from "../lanes/index.js";
import { threadFrameAlignment } from "../lanes/resumable-thread.js";
import { insertSites } from "../lanes/sites.js";
import type { Divergence } from "./analysis/divergence.js";
import type { Guard } from "./analysis/lock-step.js";
import type { Variant } from "./variant.js";

/** Where a lane goes on: before a guard's instruction, or after the phis of a block at which it was held. */
export type EntryPoint = Instruction | Block;

export interface Entry {
  /** It is never 0. */
  readonly number: number;
  /** The kernel's values that are live there. */
  readonly live: readonly Value[];
}

export interface Handover {
  readonly guards: readonly Guard[];
  readonly entries: ReadonlyMap<EntryPoint, Entry>;
  /** These three are offsets among the locals, in bytes for each lane. */
  readonly slots: ReadonlyMap<Value, number>;
  readonly entrySlot: number;
  readonly threadFrames: number;
  readonly continuation: ThreadCode;
}

/** The type in which a value lies in its slot. It fills whole bytes, so a vector of it is laid out as an array is. */
export function cellType(type: Type): Type {
  return type.kind === "int" ? intType(type.size * 8) : type;
}

/** Leaves the kernel's code as it is, and adds what the continuation needs to its locals. */
export function planHandover(
  kernel: Kernel,
  { lanes }: Variant,
  { flow, schedule }: Divergence,
  guards: readonly Guard[],
): Handover {
  invariant(lanes <= kernel.warpSize, "a vector that can be handed over holds at most one warp");
  const heldAt = ({ before }: Guard): Block[] => [
    ...schedule.waitingDuring(present(flow.blockOf(before), "a guard has a block")),
  ];
  const points = [...new Set<EntryPoint>([...guards.map(({ before }) => before), ...guards.flatMap(heldAt)])];

  const copy = cloneBlocks(flow.order);
  const fn = { ...kernel.entry, parameters: [], blocks: [...copy.blocks.values()] };
  const scalar = { ...kernel, entry: fn, callees: kernel.callees.map(cloneFunction) };
  insertSites(scalar);
  const copyOf = (point: EntryPoint): Instruction =>
    "kind" in point
      ? (copy.values.get(point) as Instruction)
      : firstAfterPhis(present(copy.blocks.get(point), "a block is copied"));
  const starts = splitBefore(fn, points.map(copyOf));
  const liveAt = liveValuesAt(fn, starts);

  const originals = new Map([...copy.values].map(([original, made]) => [made, original]));
  const originalOf = (value: Value): Value => present(originals.get(value), "a live value is one of the kernel's own");
  const allocate = (bytes: number, alignment: number): number => {
    const offset = roundUp(kernel.localBytes, alignment);
    kernel.localBytes = offset + bytes;
    return offset;
  };
  const entrySlot = allocate(i32.size, i32.size);
  const slots = new Map(
    [...new Set(liveAt.flat())].map((value) => [value, allocate(value.type.size, value.type.alignment)]),
  );

  const dispatch = new Builder({ instructions: [] });
  const [locals, lane] = [dispatch.call(intrinsics.locals, pointer), dispatch.call(intrinsics.lane, i32)];
  const cell = (builder: Builder, offset: number, { size }: Type): Value =>
    builder.offset(builder.offset(locals, offset * lanes), lane, size);
  keepInMemory(fn, new Set(slots.keys()), (builder, value) => cell(builder, slots.get(value)!, value.type));
  const cases = starts.map((start, index) => [index + 1, start] as const);
  dispatch.switch(dispatch.load(i32, cell(dispatch, entrySlot, i32)), starts[0]!, cases.slice(1));
  fn.blocks.unshift(dispatch.block);
  removeUnreachableBlocks(fn);

  scalar.callees = callGraphOf(scalar).reachableFrom(fn).slice(1);
  for (const each of functionsOf(scalar)) undoVectorForms(each);
  const continuation = lowerThreads(scalar, { countsInBlockFrame: true });
  return {
    guards,
    entries: new Map(
      points.map((point, index) => [point, { number: index + 1, live: liveAt[index]!.map(originalOf) }]),
    ),
    slots: new Map([...slots].map(([value, offset]) => [originalOf(value), offset])),
    entrySlot,
    threadFrames: allocate(continuation.frameBytes, threadFrameAlignment),
    continuation,
  };
}

function firstAfterPhis({ instructions }: Block): Instruction {
  return present(
    instructions.find(({ op }) => op !== "phi"),
    "a block has a terminator",
  );
}

/** Stores each of the values to its place where it is defined, and loads it wherever it is used. */
function keepInMemory(
  fn: IrFunction,
  values: ReadonlySet<Value>,
  placeOf: (builder: Builder, value: Value) => Value,
): void {
  const reload = (builder: Builder, value: Value): Value =>
    values.has(value)
      ? builder.cast("trunc", builder.load(cellType(value.type), placeOf(builder, value)), value.type)
      : value;
  for (const block of fn.blocks) {
    const old = block.instructions;
    const builder = new Builder({ instructions: phisOf(block) });
    const save = (value: Value): void => {
      if (values.has(value)) builder.store(builder.cast("zext", value, cellType(value.type)), placeOf(builder, value));
    };
    for (const phi of phisOf(block)) save(phi);
    for (const each of old.filter(({ op }) => op !== "phi")) {
      // A phi uses its operand at the end of the block that it comes from.
      for (const phi of isTerminator(each) ? successorsOf(block).flatMap(phisOf) : []) {
        mapOperands(phi, (operand, index) => (phi.blocks[index] === block ? reload(builder, operand) : operand));
      }
      mapOperands(each, (operand) => reload(builder, operand));
      save(builder.append(each));
    }
    block.instructions = builder.block.instructions;
  }
}

/** Replaces what only the vectoriser understands. */
function undoVectorForms(fn: IrFunction): void {
  rewrite(fn, (each, builder) => {
    if (calls(each, ["vectorLane"])) return builder.call(intrinsics.lane, i32);
    // Lanes that chose a version each for itself would come to different copies of one site.
    if (calls(each, ["allLanes"])) return int(i1, 0);
    if (calls(each, ["inFirstLane"])) return each.operands[0];
    if (calls(each, ["endBundle", "pause"])) return "drop";
    if (each.op !== "cmpxchg") return undefined;
    const pair = builder.append({ ...each, type: structType([each.type, i1]) });
    return builder.emit("extractvalue", each.type, [pair], { indices: [0] });
  });
}
