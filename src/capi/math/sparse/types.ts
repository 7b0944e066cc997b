// The handle and the enums of cuSPARSE and hipSPARSE, and what their handlers share.

import { reachable } from "../../../libraries/native-code.js";
import type { NumberType } from "../../../libraries/numbers.js";
import { type Address, Plan } from "../../../libraries/plan.js";
import { adjoint, type DenseMatrix, type SparseMatrix, transposed } from "../../../libraries/sparse/operands.js";
import type { Scaling } from "../../../libraries/sparse/products.js";
import { type CType, converted, int, int64, out, type Reference, size, type ValueOf } from "../../bridge/c-types.js";
import { enumeration } from "../../bridge/enumeration.js";
import { check } from "../../hip/define.js";
import { Handled, handleOf } from "../../hip/state/handles.js";
import type { Stream } from "../../hip/state/stream.js";
import { HostThread } from "../../hip/state/thread.js";
import { type PointerMode, scalarArgument } from "../numbers.js";
import { runPlan, runPlanAndWait } from "../run.js";

export class SparseHandle extends Handled {
  /** As the program named it, since the null stream's meaning depends on the calling thread. */
  streamHandle = 0;
  pointerMode: PointerMode = "HOST";

  get stream(): Stream {
    return HostThread.current.stream(this.streamHandle);
  }

  scaling({ alpha, beta }: Record<"alpha" | "beta", Address>, type: NumberType): Scaling {
    const [alphaValue, betaValue] = [alpha, beta].map((address) => scalarArgument(address, type, this.pointerMode));
    return { alpha: alphaValue!, beta: betaValue!, number: type.computed };
  }

  run(write: (plan: Plan) => void): void {
    const plan = new Plan();
    write(plan);
    runPlan(this.stream, plan);
  }

  /** `write` puts a result at the address that it is given. The pointer mode says whose memory `result` is. */
  runForResult(
    result: Address,
    bytes: number,
    write: (plan: Plan, result: Address) => void,
  ): Promise<void> | undefined {
    if (this.pointerMode === "DEVICE") return void this.run((plan) => write(plan, result));
    const plan = new Plan();
    const temporary = plan.temporary(bytes);
    write(plan, temporary);
    plan.copy(result, temporary, bytes);
    return runPlanAndWait(this.stream, plan);
  }

  /** Waits for the plan, and hands on the number that it leaves at the address which `write` returns. */
  runAndRead(type: CType<number>, write: (plan: Plan) => Address, use: (value: number) => void): Promise<void> {
    const [plan, { stream }] = [new Plan(), this];
    const address = write(plan);
    let value = 0;
    plan.onHost("read a count", (locate) => {
      value = type.read(reachable(stream.device.context, locate(address), type.size));
    });
    return Promise.resolve(runPlanAndWait(stream, plan)).then(() => use(value));
  }
}

export const handle = handleOf(SparseHandle);

export function sparseEnum<const Key extends string>(stem: string, keys: readonly Key[]): CType<Key> {
  return enumeration(`{CU,HIP}SPARSE_${stem}`, keys);
}

/** An enum whose keys stand for the values in a table. */
function meaning<Value>(stem: string, table: Readonly<Record<string, Value>>): CType<Value> {
  const keys = Object.keys(table);
  return converted(
    sparseEnum(stem, keys),
    (key) => table[key]!,
    (value) => keys.find((key) => table[key] === value)!,
  );
}

export const indexBase = meaning<number>("INDEX_BASE_", { ZERO: 0, ONE: 1 });
export const indexBytes = meaning<4 | 8>("INDEX_", { "32I": 4, "64I": 8 });
export const operation = sparseEnum("OPERATION_", ["NON_TRANSPOSE", "TRANSPOSE", "CONJUGATE_TRANSPOSE"]);
export type Operation = ValueOf<typeof operation>;

/** Every algorithm is the same one here. */
export const algorithm = int;

function notNegative(type: CType<number>): CType<number> {
  const checked = (value: number): number => {
    check(value >= 0, `A size cannot be ${value}`);
    return value;
  };
  return converted(type, checked, Number);
}

export const [count32, count64] = [notNegative(int), notNegative(int64)];

export function applied<Operand extends SparseMatrix | DenseMatrix>(operation: Operation, matrix: Operand): Operand {
  if (operation === "CONJUGATE_TRANSPOSE") return adjoint(matrix);
  return operation === "TRANSPOSE" ? transposed(matrix) : matrix;
}

/** These two are for a routine that is about to use the operands. Asking for the size of a buffer does not. */
export function checkPatternsPresent(...matrices: SparseMatrix[]): void {
  for (const matrix of matrices) {
    for (const list of ["rows", "columns"] as const) {
      const isNeeded = matrix[list].bytes > 0 && (matrix.count > 0 || matrix.compressed === list);
      check(!isNeeded || matrix[list].address !== 0, "A descriptor has a null pointer for its indices");
    }
  }
}

export function checkPresent(...operands: (SparseMatrix | DenseMatrix)[]): void {
  for (const operand of operands) {
    if ("count" in operand) checkPatternsPresent(operand);
    const count = "count" in operand ? operand.count : operand.rowCount * operand.columnCount;
    check(count === 0 || operand.values !== 0, "A descriptor has a null pointer for its values");
  }
}

export function checkProductShapes(a: SparseMatrix | DenseMatrix, b: typeof a, c: typeof a): void {
  const shapeOf = ({ rowCount, columnCount }: typeof a): string => `${rowCount} by ${columnCount}`;
  check(
    a.columnCount === b.rowCount && c.rowCount === a.rowCount && c.columnCount === b.columnCount,
    () => `The product of ${shapeOf(a)} and ${shapeOf(b)} is not ${shapeOf(c)}`,
  );
}

export const bufferSize = out(size);

/**
 * For a routine that takes its scratch memory from the device's pool. The size is not 0, because programs take a null
 * buffer, which allocating nothing would give them, to be a failure or a request for the size.
 */
export function needsNoBuffer(result: Reference<number>): void {
  result.set(16);
}
