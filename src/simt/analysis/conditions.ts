// Recognises the forms in which LLVM writes conditions.
import { isOp } from "../ir/instructions.js";
import type { Value } from "../ir/model.js";

/** Of a constant that is the same in all of its elements. */
function truthOf(value: Value): boolean | undefined {
  if (value.kind === "int") return value.value !== 0n;
  if (value.kind === "zero") return false;
  if (value.kind !== "aggregate") return undefined;
  const [first, ...others] = value.elements.map(truthOf);
  return others.every((each) => each === first) ? first : undefined;
}

/** The two sides of an `and` or an `or` of booleans. LLVM writes one as a select where a side may be poison. */
export function junctionOf(condition: Value): { op: "and" | "or"; operands: readonly Value[] } | undefined {
  if (isOp(condition, "and", "or")) return { op: condition.op, operands: condition.operands };
  if (!isOp(condition, "select")) return undefined;
  const [test, whenTrue, whenFalse] = condition.operands;
  if (truthOf(whenFalse) === false) return { op: "and", operands: [test, whenTrue] };
  return truthOf(whenTrue) ? { op: "or", operands: [test, whenFalse] } : undefined;
}
