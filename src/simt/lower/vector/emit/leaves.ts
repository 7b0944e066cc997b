// Generates calls of leaves: library functions that stay scalar, and that a warp calls once for each of its lanes.
//
// They are loops over bytes and bits, which gain nothing from vectors and are slow to compile as such. A leaf is in the
// namespace `__hipts::leaves`, never waits, and reaches nothing but what its arguments point to.

import type { Call } from "../../../ir/instructions.js";
import type { Value } from "../../../ir/model.js";
import { walkingLoopPrefix } from "../normalise/walking-loops.js";
import type { Warp } from "./warp.js";

export function emitLeafCall(warp: Warp, call: Call): Value[] {
  warp.noteSlow(call.callee?.startsWith(walkingLoopPrefix) ? "scalar loop" : "scalar call", call);
  const operands = call.operands.map((operand) => warp.compactOf(operand));
  const result = warp.forEachLane(operands, call.type, (scalars) =>
    warp.builder.append({ ...call, operands: scalars }),
  );
  return result ? [result] : [];
}
