// Lets a thread on the lane-by-lane path stop by returning, which costs a fraction of a switch between fibres.

import { roundUp } from "../../../base/numbers.js";
import { Builder } from "../../ir/builder.js";
import { replaceTerminator, rewrite } from "../../ir/edit.js";
import { reversePostorder } from "../../ir/flow.js";
import { type Alloca, type Instruction, instruction } from "../../ir/instructions.js";
import { type Block, type IrFunction, instructionsOf, int, type Value } from "../../ir/model.js";
import { i32, pointer, voidType } from "../../ir/types.js";
import { threadField } from "../common/abi.js";
import { makeResumable } from "../common/frame.js";
import type { Kernel } from "../common/kernel.js";

/** Of each thread's part of the frame. */
export const threadFrameAlignment = 64;

/** Whether a stopped thread needs its stack: it stops inside a call, or has a local that a frame cannot hold. */
export function needsFibre({ entry, callees }: Kernel, stops: ReadonlySet<Instruction>): boolean {
  const isFixed = (local: Alloca): boolean =>
    local.operands.length === 0 &&
    local.alignment <= threadFrameAlignment &&
    entry.blocks[0]!.instructions.includes(local);
  return (
    callees.flatMap(instructionsOf).some((each) => stops.has(each)) ||
    (stops.size > 0 && instructionsOf(entry).some((each) => each.op === "alloca" && !isFixed(each)))
  );
}

/** `stops` are calls whose last operand is the reason. Returns the size of a thread's frame. */
export function returnAtStops(fn: IrFunction, stops: ReadonlySet<Instruction>): number {
  if (stops.size === 0) return 0;
  const [thread, start] = [fn.parameters[0]!, fn.blocks[0]!];
  const dispatch = new Builder({ instructions: [] });
  const record = dispatch.loadInvariant(pointer, thread, threadField.frame);
  const pointField = dispatch.offset(thread, threadField.point);
  const returns: { from: Block; reason: Value; resumption: Block }[] = [];
  let localBytes = 0;
  rewrite(fn, (each, builder) => {
    if (each.op === "alloca") {
      const offset = roundUp(localBytes, each.alignment);
      localBytes = offset + each.allocated.size;
      return dispatch.offset(record, offset);
    }
    if (!stops.has(each)) return undefined;
    const resumption = builder.newBlock();
    builder.store(int(i32, returns.length + 1), pointField);
    builder.jump(resumption);
    returns.push({ from: builder.block, reason: each.operands.at(-1)!, resumption });
    builder.block = resumption;
    return "drop";
  });
  const cases = returns.map(({ resumption }, index) => [index + 1, resumption] as const);
  dispatch.switch(dispatch.load(i32, pointField), start, cases);
  fn.blocks = [dispatch.block, ...reversePostorder(start)];

  const bytes = makeResumable({
    fn,
    dispatch: dispatch.block,
    start,
    resumptions: new Set(returns.map(({ resumption }) => resumption)),
    blockwide: new Set(),
    record,
    firstByte: localBytes,
  });
  for (const { from, reason } of returns) replaceTerminator(from, instruction("ret", voidType, [reason]));
  return roundUp(bytes, threadFrameAlignment);
}
