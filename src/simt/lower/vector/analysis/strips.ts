// Decides whether neighbouring blocks run as one strip: the first warp of each, then the second of each, and so on.
//
// A block of 16 by 16 touches a single cache line in each of many rows, which no processor foresees, and rows whose
// length is a power of two evict each other. A strip goes along each row instead.

import { accessedAddress } from "../../../analysis/memory.js";
import { type Instruction, isOp } from "../../../ir/instructions.js";
import { llvmIntrinsicOf } from "../../../ir/intrinsics.js";
import type { Value } from "../../../ir/model.js";
import type { Kernel } from "../../common/kernel.js";
import type { Variant } from "../variant.js";
import { allVaryingSources, decompose, laneStride, widestGroupBytes } from "./addresses.js";
import type { Divergence } from "./divergence.js";
import { isUniform } from "./shape.js";

/** For a kernel whose warps never suspend. */
export function runsInStrips({ placements }: Kernel, { block }: Variant, divergence: Divergence): boolean {
  if (!block || block[1] * block[2] === 1) return false;
  // The blocks of a strip have one shared memory between them.
  if ([...placements.values()].some(({ variable }) => variable.space === "shared")) return false;
  const { flow } = divergence;
  const accesses = flow.order.flatMap(({ instructions }) => instructions).filter(accessedAddress);
  const ofThreads = accesses.filter((each) => !isUniform(divergence.shapeOf(accessedAddress(each)!)));
  // In a loop, or across rows, a block's warps use the same lines, and are best kept together.
  return ofThreads.every((each) => !flow.loopOf(flow.blockOf(each)!) && followsRows(each, divergence));
}

function followsRows(access: Instruction, divergence: Divergence): boolean {
  const sum = decompose(accessedAddress(access)!, divergence);
  const staysClose = (value: Value): boolean =>
    isOp(value, "add", "sub", "and", "or", "phi", "select", "zext", "sext", "trunc", "freeze", "ashr", "lshr") ||
    (isOp(value, "mul", "shl") && value.operands[1].kind === "int") ||
    /^[su](min|max)$/.test(llvmIntrinsicOf(value) ?? "");
  const indices = sum.terms.map(({ value }) => value);
  return laneStride(sum, divergence) < widestGroupBytes && allVaryingSources(indices, divergence, staysClose);
}
