// Recognises the forms in which LLVM writes conditions.
import { isOp } from "../ir/instructions.js";
import type { Value } from "../ir/model.js";

/** The two sides of an `and` or an `or` of booleans. LLVM writes one as a select where a side may be poison. */
export function junctionOf(condition: Value): { op: "and" | "or"; operands: readonly Value[] } | undefined {
  if (isOp(condition, "and", "or")) return { op: condition.op, operands: condition.operands };
  if (!isOp(condition, "select")) return undefined;
  const [test, whenTrue, whenFalse] = condition.operands;
  if (whenFalse.kind === "int" && whenFalse.value === 0n) return { op: "and", operands: [test, whenTrue] };
  return whenTrue.kind === "int" && whenTrue.value !== 0n ? { op: "or", operands: [test, whenFalse] } : undefined;
}
