// Finds out with scalars alone that every lane takes a branch the same way, as most warps do at `if (i < n)`.
import { junctionOf } from "../../../analysis/conditions.js";
import { isOp } from "../../../ir/instructions.js";
import { int, type Value } from "../../../ir/model.js";
import { i1, pointer } from "../../../ir/types.js";
import { type Affine, isUniform, largest, offsetOf, refine, smallest, varying } from "../analysis/shape.js";
import { neverWraps } from "../analysis/transfer.js";
import { range, type Warp } from "./warp.js";

const deepestCondition = 4;

/** A scalar that is true only if `condition` is `truth` in every lane. Undefined where it could never tell. */
export function isSurely(warp: Warp, condition: Value, truth: boolean, depth = 0): Value | undefined {
  const { builder } = warp;
  if (isUniform(warp.shapeOf(condition))) {
    return builder.compare("eq", builder.emit("freeze", i1, [warp.scalarOf(condition)]), int(i1, Number(truth)));
  }
  if (isOp(condition, "icmp")) return holdsAtBothEnds(warp, condition.predicate, condition.operands, truth);
  if (isOp(condition, "xor") && condition.operands[1].kind === "int") {
    return isSurely(warp, condition.operands[0], truth === (condition.operands[1].value === 0n), depth);
  }
  const junction = depth < deepestCondition ? junctionOf(condition) : undefined;
  if (!junction) return undefined;
  const [first, second] = junction.operands.map((operand) => isSurely(warp, operand, truth, depth + 1));
  const needsBoth = (junction.op === "and") === truth;
  if (first && second) return builder.binary(needsBoth ? "and" : "or", first, second);
  return needsBoth ? undefined : (first ?? second);
}

/** Compares, in each part, the values that come nearest to giving the other answer. */
function holdsAtBothEnds(warp: Warp, predicate: string, operands: readonly Value[], truth: boolean): Value | undefined {
  const { builder, lanes } = warp;
  const given = operands.map((operand) => warp.shapeOf(operand));
  if (/eq|ne/.test(predicate) || operands[0]!.type === pointer || given.includes(varying)) return undefined;
  const parts = Math.max(...(given as Affine[]).map((shape) => shape.parts));
  const shapes = (given as Affine[]).map((shape) => refine(shape, parts));
  if (!shapes.every((shape) => neverWraps(shape, predicate[0] === "s"))) return undefined;
  const smallerSide = (predicate[1] === "l") === truth ? 0 : 1;
  const bases = operands.map((operand) => warp.basesOf(operand, parts));
  const answers = range(parts).map((part): Value => {
    const [left, right] = shapes.map((shape, side) => {
      const offsets = range(lanes / parts, (part * lanes) / parts).map((lane) => offsetOf(shape, lane));
      return warp.add(bases[side]![part]!, side === smallerSide ? largest(offsets) : smallest(offsets));
    });
    const answer = builder.emit("freeze", i1, [builder.compare(predicate, left!, right!)]);
    return truth ? answer : builder.binary("xor", answer, 1);
  });
  return answers.reduce((a, b) => builder.binary("and", a, b));
}
