// Conversions between formats, and sorting.
import type { NumberType } from "../../../libraries/numbers.js";
import type { Plan } from "../../../libraries/plan.js";
import {
  counting,
  type DenseMatrix,
  indicesAt,
  type SparseMatrix,
  transposed,
} from "../../../libraries/sparse/operands.js";
import {
  countBytes,
  planCopyByRows,
  planCopyIndices,
  planCountNonzeros,
  planExpand,
  planGroup,
  planSort,
  planToDense,
  planToSparse,
} from "../../../libraries/sparse/structure.js";
import { int, int64, nonNull, pointer, type ValuesOf } from "../../bridge/c-types.js";
import { type ApiFunction, api, check } from "../../hip/define.js";
import { checkSupported } from "../define.js";
import { dataType } from "../numbers.js";
import { type DenseDescriptor, denseHandle, type SparseDescriptor, sparseHandle } from "./descriptors.js";
import { type Arrays, describedBase, inEachType, matrixOf } from "./older-api.js";
import {
  algorithm,
  bufferSize,
  checkPresent,
  count32,
  handle,
  indexBase,
  needsNoBuffer,
  type SparseHandle,
  sparseEnum,
} from "./types.js";

function denseLike({ dense, sparse }: { dense: DenseDescriptor; sparse: SparseDescriptor }): DenseMatrix {
  const [{ rows, columns, type }, other] = [dense.fields, sparse.fields];
  checkSupported(type === other.type, "The matrices have different types");
  check(rows === other.rows && columns === other.columns, "The matrices have different shapes");
  return dense.operand;
}

const toDense = { handle, sparse: sparseHandle, dense: denseHandle, algorithm };
const toSparse = { handle, dense: denseHandle, sparse: sparseHandle, algorithm };

function sizeConversion(call: ValuesOf<typeof toDense> & { result: ReturnType<typeof bufferSize.read> }): void {
  denseLike(call);
  needsNoBuffer(call.result);
}

function convert(call: ValuesOf<typeof toDense>, write: typeof planToDense): void {
  const [sparse, dense] = [call.sparse.operand, denseLike(call)];
  checkPresent(sparse, dense);
  call.handle.run((plan) => write(plan, sparse, dense));
}

/** Gives the sparse matrix its number of entries, and its offsets if it has any. */
function analyseDense(call: ValuesOf<typeof toSparse>): Promise<void> {
  const [dense, sparse] = [denseLike(call), call.sparse.operand];
  checkPresent(dense);
  const [from, to] = sparse.compressed === "columns" ? [transposed(dense), transposed(sparse)] : [dense, sparse];
  const write = (plan: Plan): number => {
    const offsets = planCountNonzeros(plan, from);
    if (to.compressed !== undefined && to.rows.address !== 0) planCopyIndices(plan, to.rowCount + 1, to.rows, offsets);
    return offsets.address + to.rowCount * countBytes;
  };
  return call.handle.runAndRead(int64, write, (count) => {
    call.sparse.fields.count = count;
  });
}

const shape = { handle, rowCount: count32, columnCount: count32, count: count32 };
const transposing = {
  ...{
    ...shape,
    values: pointer,
    rows: pointer,
    columns: pointer,
    newValues: pointer,
    newOffsets: pointer,
    newRows: pointer,
  },
  ...{ type: dataType, action: sparseEnum("ACTION_", ["SYMBOLIC", "NUMERIC"]), base: indexBase, algorithm },
};

function transpose({
  handle,
  values,
  newValues,
  newOffsets,
  newRows,
  type,
  action,
  ...pattern
}: ValuesOf<typeof transposing>): void {
  const [from, to] = action === "NUMERIC" ? [{ values }, { values: newValues }] : [];
  const source = matrixOf({ ...pattern, ...from }, "rows", type);
  const result = matrixOf({ ...pattern, rows: newRows, columns: newOffsets, ...to }, "columns", type);
  if (newOffsets === 0) return;
  // With no entries, the source's offsets need not be there.
  const entries = source.count === 0 ? { ...source, compressed: undefined } : source;
  handle.run((plan) => planCopyByRows(plan, transposed(entries), transposed(result)));
}

type Sorting = Omit<Arrays, "base"> & { handle: SparseHandle; base?: number; carried: number };

/** COO has no base, so its indices may run one past its sizes. */
function sorter(compressed: SparseMatrix["compressed"], isByColumn: boolean): (call: Sorting) => void {
  return ({ handle, carried, base = 0, ...arrays }) => {
    const spare = compressed === undefined ? 1 : 0;
    const sizes = { rowCount: arrays.rowCount + spare, columnCount: arrays.columnCount + spare };
    const matrix = matrixOf({ ...arrays, ...sizes, base }, compressed);
    if (matrix.count === 0) return;
    handle.run((plan) =>
      planSort(plan, isByColumn ? transposed(matrix) : matrix, carried === 0 ? counting : indicesAt(carried, 4)),
    );
  };
}

const sorting = { carried: pointer, buffer: pointer };
const sortSize = api({ ...shape, first: pointer, second: pointer, result: bufferSize }, ({ result }) =>
  needsNoBuffer(result),
);

function nonzeroCounter(type: NumberType): ApiFunction {
  const direction = sparseEnum("DIRECTION_", ["ROW", "COLUMN"]);
  const matrix = { rowCount: count32, columnCount: count32, base: describedBase, values: pointer, columnStride: int };
  return api({ handle, direction, ...matrix, each: pointer, total: nonNull(pointer) }, (call) => {
    const { handle, direction, rowCount, columnCount, values, columnStride, each, total } = call;
    check(columnStride >= rowCount, `The leading dimension is ${columnStride}, and must be at least ${rowCount}`);
    check(rowCount * columnCount === 0 || (values !== 0 && each !== 0), "A pointer is null");
    const stored = { rowCount, columnCount, rowStride: 1, columnStride, values, type, isConjugate: false };
    const dense = direction === "ROW" ? stored : transposed(stored);
    return handle.runForResult(total, int.size, (plan, result) => {
      const offsets = planCountNonzeros(plan, dense, each === 0 ? undefined : indicesAt(each, 4));
      planCopyIndices(plan, 1, indicesAt(result, 4), {
        ...offsets,
        address: offsets.address + dense.rowCount * countBytes,
      });
    });
  });
}

export const conversionFunctions: Record<string, ApiFunction> = {
  SparseToDense_bufferSize: api({ ...toDense, result: bufferSize }, sizeConversion),
  SparseToDense: api({ ...toDense, buffer: pointer }, (call) => convert(call, planToDense)),
  DenseToSparse_bufferSize: api({ ...toSparse, result: bufferSize }, sizeConversion),
  DenseToSparse_analysis: api({ ...toSparse, buffer: pointer }, analyseDense),
  DenseToSparse_convert: api({ ...toSparse, buffer: pointer }, (call) => convert(call, planToSparse)),
  ...inEachType((type) => ({ nnz: nonzeroCounter(type) })),

  Csr2cscEx2_bufferSize: api({ ...transposing, result: bufferSize }, ({ result }) => needsNoBuffer(result)),
  Csr2cscEx2: api({ ...transposing, buffer: pointer }, transpose),
  Xcoo2csr: api(
    { handle, rows: pointer, count: count32, rowCount: count32, offsets: pointer, base: indexBase },
    ({ handle, rows, count, rowCount, offsets, base }) => {
      check((rows !== 0 || count === 0) && (offsets !== 0 || rowCount === 0), "A pointer is null");
      if (offsets !== 0)
        handle.run((plan) => planGroup(plan, count, indicesAt(rows, 4, base), rowCount, indicesAt(offsets, 4, base)));
    },
  ),
  Xcsr2coo: api(
    { handle, offsets: pointer, count: count32, rowCount: count32, rows: pointer, base: indexBase },
    ({ handle, rows, count, rowCount, offsets, base }) => {
      if (count === 0) return;
      check(rows !== 0 && offsets !== 0, "A pointer is null");
      handle.run((plan) => planExpand(plan, rowCount, indicesAt(offsets, 4, base), indicesAt(rows, 4, base)));
    },
  ),

  CreateIdentityPermutation: api({ handle, count: count32, result: pointer }, ({ handle, count, result }) => {
    check(result !== 0 || count === 0, "A pointer is null");
    handle.run((plan) => planCopyIndices(plan, count, indicesAt(result, 4), counting));
  }),
  Xcoosort_bufferSizeExt: sortSize,
  Xcsrsort_bufferSizeExt: sortSize,
  Xcscsort_bufferSizeExt: sortSize,
  XcoosortByRow: api({ ...shape, rows: pointer, columns: pointer, ...sorting }, sorter(undefined, false)),
  XcoosortByColumn: api({ ...shape, rows: pointer, columns: pointer, ...sorting }, sorter(undefined, true)),
  Xcsrsort: api({ ...shape, base: describedBase, rows: pointer, columns: pointer, ...sorting }, sorter("rows", false)),
  Xcscsort: api(
    { ...shape, base: describedBase, columns: pointer, rows: pointer, ...sorting },
    sorter("columns", true),
  ),
};
