// SpSV and SpSM, the triangular solves.
//
// The analysis leaves in the program's buffer whatever the solves will need: the pattern by rows, if the matrix does
// not have that, and for cuSPARSE a copy of the values. hipSPARSE reads the matrix's own values at each solve.
import { roundUp } from "../../../base/numbers.js";
import type { NumberType } from "../../../libraries/numbers.js";
import type { Address, Plan } from "../../../libraries/plan.js";
import { counting, type DenseMatrix, indicesAt, type SparseMatrix } from "../../../libraries/sparse/operands.js";
import { planPatternByRows } from "../../../libraries/sparse/structure.js";
import { planReplaceDiagonal, planSolve, type Triangle } from "../../../libraries/sparse/triangular.js";
import { nonNull, out, pointer, type ValuesOf } from "../../bridge/c-types.js";
import { type ApiFunction, api, check } from "../../hip/define.js";
import { Handled, handleOf } from "../../hip/state/handles.js";
import type { HostThread } from "../../hip/state/thread.js";
import { checkSupported } from "../define.js";
import { dataType, scalarArgument } from "../numbers.js";
import { denseHandle, denseVectorHandle, type SparseDescriptor, sparseHandle } from "./descriptors.js";
import {
  algorithm,
  applied,
  bufferSize,
  checkPresent,
  checkProductShapes,
  handle,
  type Operation,
  operation,
  type SparseHandle,
  sparseEnum,
} from "./types.js";

class SolveDescriptor extends Handled {
  analysis: Triangle | undefined = undefined;
}

const descriptor = handleOf(SolveDescriptor);
const scalar = nonNull(pointer);
const ending = { compute: dataType, algorithm, descriptor };
const forVector = {
  handle,
  onA: operation,
  alpha: scalar,
  a: sparseHandle,
  b: denseVectorHandle,
  x: denseVectorHandle,
  ...ending,
};
const forMatrix = {
  handle,
  onA: operation,
  onB: operation,
  alpha: scalar,
  a: sparseHandle,
  b: denseHandle,
  x: denseHandle,
  ...ending,
};

interface Call extends ValuesOf<typeof ending> {
  readonly handle: SparseHandle;
  readonly onA: Operation;
  readonly onB?: Operation;
  readonly alpha: Address;
  readonly a: SparseDescriptor;
  readonly b: { readonly operand: DenseMatrix };
  readonly x: { readonly operand: DenseMatrix };
}

function checkTypes(compute: NumberType, ...operands: { readonly type: NumberType }[]): void {
  const isFloat = compute === compute.computed && compute.name !== "i32";
  checkSupported(
    isFloat && operands.every(({ type }) => type === compute),
    "A solve needs floats or doubles of one type",
  );
}

function matrixOf({ onA, a, compute }: Call): SparseMatrix {
  const matrix = applied(onA, a.operand);
  checkSupported(a.format !== "CSC", "A solve takes only CSR and COO");
  checkTypes(compute, matrix);
  check(matrix.rowCount === matrix.columnCount, "The matrix is not square");
  return matrix;
}

/** Lays the analysis out from `buffer` on. */
function layOut(call: Call, buffer: Address, { followsHip }: HostThread): Triangle & { readonly bytes: number } {
  const given = matrixOf(call);
  let bytes = 0;
  const take = (size: number): Address => {
    const start = buffer + bytes;
    bytes += roundUp(size, 16);
    return start;
  };
  const width = Math.max(given.count, given.rowCount) < 2 ** 31 ? 4 : 8;
  const indices = (count: number) => indicesAt(take(count * width), width);
  const values = followsHip ? given.values : take(given.count * given.type.bytes);
  const isByRows = given.compressed === "rows";
  const pattern = isByRows ? {} : { rows: indices(given.rowCount + 1), columns: indices(given.count) };
  const { FILL_MODE, DIAG_TYPE } = call.a.attributes;
  return {
    matrix: { ...given, ...pattern, values, compressed: "rows" },
    order: isByRows ? counting : indices(given.count),
    isUpper: (FILL_MODE === 1) === (call.onA === "NON_TRANSPOSE"),
    hasUnitDiagonal: DIAG_TYPE === 1,
    bytes: Math.max(16, bytes),
  };
}

function copyValues(plan: Plan, { matrix: { values, count, type } }: Triangle, from: Address): void {
  if (from !== values) plan.copy(values, from, count * type.bytes);
}

function analyse(call: Call & { readonly buffer: Address }, thread: HostThread): void {
  const [given, triangle] = [matrixOf(call), layOut(call, call.buffer, thread)];
  checkPresent(given);
  call.handle.run((plan) => {
    if (given.compressed !== "rows") planPatternByRows(plan, given, triangle.matrix, triangle.order);
    copyValues(plan, triangle, given.values);
  });
  call.descriptor.analysis = triangle;
}

function solve(call: Call, { followsHip }: HostThread): void {
  const {
    handle,
    compute,
    descriptor: { analysis },
  } = call;
  check(analysis, "The matrix has not been analysed");
  const [b, x] = [applied(call.onB ?? "NON_TRANSPOSE", call.b.operand), call.x.operand];
  const matrix = followsHip ? { ...analysis.matrix, values: matrixOf(call).values } : analysis.matrix;
  checkTypes(compute, matrix, b, x);
  checkProductShapes(matrix, x, b);
  checkPresent(matrix, b, x);
  handle.run((plan) =>
    planSolve(plan, { ...analysis, matrix }, scalarArgument(call.alpha, compute, handle.pointerMode), b, x),
  );
}

function solveFunctions(name: string, parameters: typeof forVector | typeof forMatrix): Record<string, ApiFunction> {
  const part = sparseEnum(`${name}_UPDATE_`, ["GENERAL", "DIAGONAL"]);
  return {
    [`${name}_createDescr`]: api({ result: out(descriptor) }, ({ result }) => result.set(new SolveDescriptor())),
    [`${name}_destroyDescr`]: api({ descriptor }, ({ descriptor }) => descriptor.close()),
    [`${name}_bufferSize`]: api({ ...parameters, result: bufferSize }, (call, thread) =>
      call.result.set(layOut(call, 0, thread).bytes),
    ),
    [`${name}_analysis`]: api({ ...parameters, buffer: nonNull(pointer) }, analyse),
    [`${name}_solve`]: api(parameters, solve),
    [`${name}_updateMatrix`]: api(
      { handle, descriptor, values: nonNull(pointer), part },
      ({ handle, descriptor: { analysis }, values, part }) => {
        check(analysis, "The matrix has not been analysed");
        handle.run((plan) => (part === "GENERAL" ? copyValues : planReplaceDiagonal)(plan, analysis, values));
      },
    ),
  };
}

export const solvingFunctions: Record<string, ApiFunction> = {
  ...solveFunctions("SpSV", forVector),
  ...solveFunctions("SpSM", forMatrix),
  hipsparseSpSM_solve: api({ ...forMatrix, buffer: pointer }, solve),
};
