// Finds out with scalars alone that every lane takes a branch the same way, as most warps do at `if (i < n)`.
import { junctionOf } from "../../../analysis/conditions.js";
import { isOp } from "../../../ir/instructions.js";
import { int, type Value } from "../../../ir/model.js";
import { i1, pointer } from "../../../ir/types.js";
import { type Affine, allOnes, isUniform, largest, offsetOf, refine, smallest, varying } from "../analysis/shape.js";
import { neverWraps } from "../analysis/transfer.js";
import { staysInRange } from "./addresses.js";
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

/** Whether, in each part, the distance between the two bases is one that no lane's offsets make up for. */
function differInAllLanes(warp: Warp, operands: readonly Value[]): Value {
  const { builder, lanes } = warp;
  const given = operands.map((operand) => warp.shapeOf(operand) as Affine);
  const parts = Math.max(...given.map((shape) => shape.parts));
  const [left, right] = given.map((shape) => refine(shape, parts)) as [Affine, Affine];
  const bases = operands.map((operand) => warp.basesOf(operand, parts));
  const answers = range(parts).map((part): Value => {
    const gaps = range(lanes / parts, (part * lanes) / parts).map(
      (lane) => offsetOf(left, lane) - offsetOf(right, lane),
    );
    const span = largest(gaps) - smallest(gaps);
    if (span >= allOnes(left.bits)) return int(i1, 0);
    const distance = builder.binary("sub", bases[1]![part]!, bases[0]![part]!);
    return builder.emit("freeze", i1, [builder.compare("ugt", warp.add(distance, -smallest(gaps)), span)]);
  });
  return answers.reduce((a, b) => builder.binary("and", a, b));
}

/** Compares, in each part, the values that come nearest to giving the other answer. */
function holdsAtBothEnds(warp: Warp, predicate: string, operands: readonly Value[], truth: boolean): Value | undefined {
  const { builder, lanes } = warp;
  const given = operands.map((operand) => warp.shapeOf(operand));
  if (operands[0]!.type === pointer || given.includes(varying)) return undefined;
  if (/eq|ne/.test(predicate)) return (predicate === "ne") === truth ? differInAllLanes(warp, operands) : undefined;
  const parts = Math.max(...(given as Affine[]).map((shape) => shape.parts));
  const shapes = (given as Affine[]).map((shape) => refine(shape, parts));
  const isSigned = predicate[0] === "s";
  const smallerSide = (predicate[1] === "l") === truth ? 0 : 1;
  const bases = operands.map((operand) => warp.basesOf(operand, parts));
  const answers = range(parts).map((part): Value => {
    const inRange: Value[] = [];
    const [left, right] = shapes.map((shape, side) => {
      const offsets = range(lanes / parts, (part * lanes) / parts).map((lane) => offsetOf(shape, lane));
      if (!neverWraps(shape, isSigned))
        inRange.push(staysInRange(warp, bases[side]![part]!, smallest(offsets), largest(offsets), isSigned));
      return warp.add(bases[side]![part]!, side === smallerSide ? largest(offsets) : smallest(offsets));
    });
    const answer = builder.compare(predicate, left!, right!);
    const all = inRange.reduce(
      (a, b) => builder.binary("and", a, b),
      truth ? answer : builder.binary("xor", answer, 1),
    );
    return builder.emit("freeze", i1, [all]);
  });
  return answers.reduce((a, b) => builder.binary("and", a, b));
}
