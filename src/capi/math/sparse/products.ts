// The generic API's routines on sparse vectors, and its products with dense operands.
import { type NumberType, numberTypes } from "../../../libraries/numbers.js";
import type { Address, Plan } from "../../../libraries/plan.js";
import type { DenseMatrix, SparseMatrix } from "../../../libraries/sparse/operands.js";
import {
  planAdd,
  planDot,
  planMultiply,
  planRotate,
  planSampledMultiply,
  type Scaling,
} from "../../../libraries/sparse/products.js";
import { placesIn, planMove } from "../../../libraries/sparse/structure.js";
import { type Fields, nonNull, pointer, type Reference, type ValuesOf } from "../../bridge/c-types.js";
import { type ApiFunction, api, check } from "../../hip/define.js";
import { HostThread } from "../../hip/state/thread.js";
import { checkSupported } from "../define.js";
import { dataType } from "../numbers.js";
import {
  type DenseVector,
  denseHandle,
  denseVectorHandle,
  type SparseVector,
  sparseHandle,
  sparseVectorHandle,
} from "./descriptors.js";
import {
  algorithm,
  applied,
  bufferSize,
  checkPresent,
  checkProductShapes,
  handle,
  needsNoBuffer,
  operation,
  type SparseHandle,
} from "./types.js";

const { f32, f64, i8 } = numberTypes;
const scalar = nonNull(pointer);

/** Narrow inputs are computed in 32 bits. A real matrix may also multiply complex numbers, and one of floats doubles. */
function checkTypes(a: NumberType, b: NumberType, c: NumberType, compute: NumberType): void {
  const inputsFit = a === b || (b === compute && (a === b.real || (a === f32 && b === f64)));
  const computeFits = b.computed === compute || (b === i8 && compute === f32);
  const resultFits = c === compute || (c === b && b.real !== i8);
  checkSupported(
    inputsFit && computeFits && resultFits,
    `${a.name} times ${b.name} in ${compute.name} cannot give ${c.name}`,
  );
}

function vectorsOf(x: SparseVector, y: DenseVector): [SparseMatrix, DenseMatrix] {
  checkSupported(x.fields.type === y.fields.type, "The vectors have different types");
  check(x.fields.length === y.fields.length, "The vectors have different lengths");
  checkPresent(x.operand, y.operand);
  return [x.operand, y.operand];
}

type Operand = SparseMatrix | DenseMatrix;

/**
 * A product, with the functions that size its buffer and prepare for it, which only check the arguments. `operandsOf`
 * gives the operands of each member of a batch.
 */
function stages<Own extends Fields, Operands extends [Operand, Operand, Operand]>(
  name: string,
  own: Own,
  write: (plan: Plan, ...operands: [...Operands, Scaling]) => void,
  operandsOf: (call: ValuesOf<Own>) => Operands[],
): Record<string, ApiFunction> {
  type Call = { handle: SparseHandle; alpha: Address; beta: Address; compute: NumberType; result: Reference<number> };
  const parameters: Fields = { handle, ...own, compute: dataType, algorithm };
  const stage = (last: Fields, finish: (call: Call, members: Operands[]) => void): ApiFunction =>
    api({ ...parameters, ...last }, (values) => {
      const [call, members] = [values as Call, operandsOf(values as ValuesOf<Own>)];
      for (const [a, b, c] of members) {
        checkTypes(a.type, b.type, c.type, call.compute);
        checkProductShapes(a, b, c);
      }
      finish(call, members);
    });
  return {
    [`${name}_bufferSize`]: stage({ result: bufferSize }, ({ result }) => needsNoBuffer(result)),
    [`${name}_preprocess`]: stage({ buffer: pointer }, () => {}),
    [name]: stage({ buffer: pointer }, (call, members) => {
      checkPresent(...members[0]!);
      const scaling = call.handle.scaling(call, call.compute);
      // All members need the same kernels, so only the first can find that those are not ready.
      for (const operands of members) call.handle.run((plan) => write(plan, ...operands, scaling));
    }),
  };
}

type Multiplied = [SparseMatrix, DenseMatrix, DenseMatrix];
type Sampled = [DenseMatrix, DenseMatrix, SparseMatrix];
type Batched = { readonly batch: { readonly count: number } };

/** In hipSPARSE an input may have one member, which then serves for all. In cuSPARSE that takes a stride of 0. */
function eachMember<Result>(
  a: Batched,
  b: Batched,
  { batch: { count } }: Batched,
  make: (index: number) => Result,
): Result[] {
  check(
    [a, b].every(({ batch }) => (batch.count === 1 && HostThread.current.followsHip) || batch.count === count),
    "The batches have different sizes",
  );
  return Array.from({ length: count }, (_, index) => make(index));
}

const dotParameters = {
  handle,
  operation,
  x: sparseVectorHandle,
  y: denseVectorHandle,
  result: nonNull(pointer),
  compute: dataType,
};

function dotOperands({ operation, x, y, compute }: ValuesOf<typeof dotParameters>): [SparseMatrix, DenseMatrix] {
  const [column, other] = vectorsOf(x, y);
  checkTypes(column.type, other.type, compute, compute);
  return [applied(operation === "CONJUGATE_TRANSPOSE" ? operation : "TRANSPOSE", column), other];
}

export const productFunctions: Record<string, ApiFunction> = {
  Gather: api({ handle, y: denseVectorHandle, x: sparseVectorHandle }, ({ handle, x, y }) => {
    const [{ count, type, values, rows }, dense] = vectorsOf(x, y);
    handle.run((plan) => planMove(plan, count, type.bytes, placesIn(values), placesIn(dense.values, rows)));
  }),
  Scatter: api({ handle, x: sparseVectorHandle, y: denseVectorHandle }, ({ handle, x, y }) => {
    const [{ count, type, values, rows }, dense] = vectorsOf(x, y);
    handle.run((plan) => planMove(plan, count, type.bytes, placesIn(dense.values, rows), placesIn(values)));
  }),
  Axpby: api({ handle, alpha: scalar, x: sparseVectorHandle, beta: scalar, y: denseVectorHandle }, (call) => {
    const { type } = call.x.fields;
    checkTypes(type, type, type, type.computed);
    call.handle.run((plan) => planAdd(plan, ...vectorsOf(call.x, call.y), call.handle.scaling(call, type.computed)));
  }),
  Rot: api({ handle, alpha: scalar, beta: scalar, x: sparseVectorHandle, y: denseVectorHandle }, (call) => {
    const { type } = call.x.fields;
    checkTypes(type, type, type, type.computed);
    const { alpha: cosine, beta: sine } = call.handle.scaling(call, type.computed);
    call.handle.run((plan) => planRotate(plan, ...vectorsOf(call.x, call.y), cosine, sine));
  }),
  SpVV_bufferSize: api({ ...dotParameters, bytes: bufferSize }, (call) => {
    dotOperands(call);
    needsNoBuffer(call.bytes);
  }),
  SpVV: api({ ...dotParameters, buffer: pointer }, (call) =>
    call.handle.runForResult(call.result, call.compute.bytes, (plan, result) =>
      planDot(plan, ...dotOperands(call), result, call.compute),
    ),
  ),

  ...stages(
    "SpMV",
    { operation, alpha: scalar, a: sparseHandle, x: denseVectorHandle, beta: scalar, y: denseVectorHandle },
    planMultiply,
    ({ operation, a, x, y }): Multiplied[] => [[applied(operation, a.operand), x.operand, y.operand]],
  ),
  ...stages(
    "SpMM",
    { onA: operation, onB: operation, alpha: scalar, a: sparseHandle, b: denseHandle, beta: scalar, c: denseHandle },
    planMultiply,
    ({ onA, onB, a, b, c }) =>
      eachMember(
        a,
        b,
        c,
        (index): Multiplied => [applied(onA, a.member(index)), applied(onB, b.member(index)), c.member(index)],
      ),
  ),
  ...stages(
    "SDDMM",
    { onA: operation, onB: operation, alpha: scalar, a: denseHandle, b: denseHandle, beta: scalar, c: sparseHandle },
    planSampledMultiply,
    ({ onA, onB, a, b, c }) => {
      checkSupported(c.format === "CSR" || HostThread.current.followsHip, "cuSPARSE's SDDMM takes only CSR");
      checkSupported(a.fields.type === b.fields.type, "The dense matrices have different types");
      return eachMember(
        a,
        b,
        c,
        (index): Sampled => [applied(onA, a.member(index)), applied(onB, b.member(index)), c.member(index)],
      );
    },
  ),
};
