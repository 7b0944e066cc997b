// BLAS's routines on vectors. A negative length is no error here, and counts as zero.
import { unsupported } from "../../../base/errors.js";
import {
  planCopy,
  planFindRotation,
  planMultiple,
  planRotation,
  planSum,
  Rotation,
} from "../../../libraries/blas/elementwise.js";
import { conjugated, type Matrix, typeOf } from "../../../libraries/blas/matrix.js";
import { planReduction, type Reduction } from "../../../libraries/blas/reduce.js";
import { type NumberType, numberTypes, one } from "../../../libraries/numbers.js";
import { checkSupported } from "../define.js";
import type { BlasArguments, BlasCall, Routine } from "./call.js";

const { f16, bf16, f32, f64, cf32, cf64 } = numberTypes;
const vectorTypes = [f16, bf16, f32, f64, cf32, cf64];

/** x, and y if the routine has it, or else x again. Where the caller names the types, they are checked. */
function vectors(call: BlasCall, { length, executionType }: BlasArguments): readonly [x: Matrix, y: Matrix] {
  const x = call.vector("x", Math.max(0, length));
  const y = call.has("y") ? call.vector("y", x.rows) : x;
  const type = typeOf(x);
  checkSupported(vectorTypes.includes(type) && typeOf(y) === type, "The vectors must have one floating-point type");
  if (executionType !== undefined) checkFactor(call, executionType, x);
  return [x, y];
}

/** A scalar or a result must be computed with the vector's precision, and be real if that is. */
function checkAlike(type: NumberType, x: Matrix): NumberType {
  const { computed } = typeOf(x);
  const isAlike = vectorTypes.includes(type) && [computed, computed.real].includes(type.computed);
  checkSupported(isAlike, `A vector of ${typeOf(x).name} cannot be used with ${type.name}`);
  return type;
}

/** As `checkAlike`, for alpha and for the arithmetic, which in NVIDIA's library cannot have 16 bits. */
function checkFactor({ followsHip }: BlasCall, type: NumberType, x: Matrix): NumberType {
  checkSupported(followsHip || type === type.computed, `Nothing is computed in ${type.name}`);
  return checkAlike(type, x);
}

function dot(conjugates: boolean): Routine {
  return (call, values) => {
    const [x, y] = vectors(call, values);
    const type = call.typeOf("result");
    checkSupported(type === typeOf(x), "A dot product has the type of its vectors");
    planReduction(call.plan, "dot", conjugates ? conjugated(x) : x, y, call.results(call.number("result"), type));
  };
}

/** These take a vector whose increment is not positive as empty. */
function ofOneVector(reduction: Reduction): Routine {
  return (call, values) => {
    const [x] = vectors(call, values.incx > 0 ? values : { ...values, length: 0 });
    const { address, type } = values.index ?? { address: call.number("result"), type: call.typeOf("result") };
    checkSupported(call.has("index") || type === typeOf(x).real, "The result has the real type of the vector");
    planReduction(call.plan, reduction, x, x, call.results(address, type));
  };
}

const axpy: Routine = (call, values) => {
  const [x, y] = vectors(call, values);
  if (x.rows > 0) planSum(call.plan, call.scalar("alpha", checkFactor(call, call.typeOf("alpha"), x)), x, one, y, y);
};

const scal: Routine = (call, values) => {
  const [x] = vectors(call, values);
  if (x.rows > 0 && values.incx > 0)
    planMultiple(call.plan, call.scalar("alpha", checkFactor(call, call.typeOf("alpha"), x)), x, x);
};

const copy: Routine = (call, values) => planCopy(call.plan, ...vectors(call, values));

const swap: Routine = (call, values) => planRotation(call.plan, Rotation.swap, [], ...vectors(call, values));

const rot: Routine = (call, values) => {
  const [x, y] = vectors(call, values);
  const type = checkAlike(call.typeOf("sine"), x);
  if (x.rows > 0)
    planRotation(call.plan, Rotation.givens, [call.scalar("cosine", type.real), call.scalar("sine")], x, y);
};

function checkNoBatchOnHost(call: BlasCall): void {
  if (call.pointerMode === "HOST" && call.form.batching !== "")
    throw unsupported("A batch of rotations' parameters must be on the device, with that pointer mode");
}

const rotm: Routine = (call, values) => {
  const [x, y] = vectors(call, values);
  const type = checkAlike(call.typeOf("h"), x);
  checkSupported(!typeOf(x).isComplex, "A modified rotation is real");
  if (x.rows === 0) return;
  checkNoBatchOnHost(call);
  const onHost = () => [0, 1, 2, 3, 4].map((index) => call.scalar("h", type, index));
  planRotation(call.plan, Rotation.modifiedGivens, call.pointerMode === "HOST" ? onHost() : call.vector("h", 5), x, y);
};

/** The arguments are single numbers, and the pointer mode says where they are. */
function findRotation(call: BlasCall, kind: Rotation, types: Readonly<Record<string, NumberType>>): void {
  checkNoBatchOnHost(call);
  call.isOnHost = call.pointerMode === "HOST";
  const operands = Object.entries(types).map(([name, type]) => call.vector(name, name === "h" ? 5 : 1, type));
  for (const each of operands) checkAlike(typeOf(each), operands[0]!);
  planFindRotation(call.plan, kind, operands as [Matrix]);
}

const rotg: Routine = (call) => {
  const [b, s] = [call.typeOf("b"), call.typeOf("s")];
  checkSupported(b === s, "A rotation has the type of its vector");
  findRotation(call, Rotation.givens, { a: b, b, c: s.real, s });
};

const rotmg: Routine = (call) => {
  const types = Object.fromEntries(["d1", "d2", "x1", "y1", "h"].map((name) => [name, call.typeOf(name)]));
  checkSupported(!call.typeOf("d1").isComplex, "A modified rotation is real");
  findRotation(call, Rotation.modifiedGivens, types);
};

const plain = {
  ...{ axpy, scal, copy, swap, rot, rotm, rotg, rotmg, dot: dot(false), dotu: dot(false), dotc: dot(true) },
  ...{ nrm2: ofOneVector("norm"), asum: ofOneVector("sumOfSizes") },
  ...{ amax: ofOneVector("largest"), amin: ofOneVector("smallest") },
};

export const level1: Readonly<Record<string, Routine>> = {
  ...plain,
  ...Object.fromEntries(
    Object.entries(plain).map(([name, each]) => [`${name[0]!.toUpperCase()}${name.slice(1)}Ex`, each]),
  ),
  IamaxEx: plain.amax,
  IaminEx: plain.amin,
};
