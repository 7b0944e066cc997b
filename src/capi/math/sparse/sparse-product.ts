// SpGEMM, and its form that reuses a pattern.
//
// Both take several calls, most of which are made twice: with a null buffer to ask for its size, and then with one.
// Here one call counts the entries of each row, and leaves their offsets in its buffer. A later one computes them.
import type { Address } from "../../../libraries/plan.js";
import { type Indices, indicesAt, type SparseMatrix, scratch } from "../../../libraries/sparse/operands.js";
import { planProductOffsets, planSparseProduct, type Scaling } from "../../../libraries/sparse/products.js";
import { countBytes, planCopyIndices } from "../../../libraries/sparse/structure.js";
import {
  float,
  int64,
  nonNull,
  optional,
  out,
  pointer,
  type Reference,
  size,
  type ValuesOf,
} from "../../bridge/c-types.js";
import { type ApiFunction, api, check } from "../../hip/define.js";
import { Handled, handleOf } from "../../hip/state/handles.js";
import { checkSupported, StatusError } from "../define.js";
import { dataType } from "../numbers.js";
import { sparseHandle } from "./descriptors.js";
import {
  algorithm,
  bufferSize,
  checkPatternsPresent,
  checkPresent,
  checkProductShapes,
  handle,
  needsNoBuffer,
  operation,
  type SparseHandle,
} from "./types.js";

class ProductDescriptor extends Handled {
  estimated: { readonly handle: SparseHandle; readonly a: SparseMatrix; readonly b: SparseMatrix } | undefined =
    undefined;
  /** Those of the result's rows, in one of the program's buffers. */
  offsets: Indices | undefined = undefined;
}

const descriptor = handleOf(ProductDescriptor);
const start = { handle, onA: operation, onB: operation };
const inputs = { a: sparseHandle, b: sparseHandle };
const forPattern = { ...start, ...inputs, c: sparseHandle, algorithm, descriptor };
const forValues = {
  ...start,
  alpha: nonNull(pointer),
  ...inputs,
  beta: nonNull(pointer),
  c: sparseHandle,
  compute: dataType,
  algorithm,
  descriptor,
};
type Call = ValuesOf<typeof forPattern>;

function inputsOf({ onA, onB, a, b, c }: Call): [SparseMatrix, SparseMatrix] {
  checkSupported(onA === "NON_TRANSPOSE" && onB === "NON_TRANSPOSE", "SpGEMM cannot transpose");
  checkSupported(
    [a, b, c].every(({ format }) => format === "CSR"),
    "SpGEMM takes only CSR",
  );
  checkSupported(
    a.fields.type === c.fields.type && b.fields.type === c.fields.type,
    "The matrices have different types",
  );
  checkProductShapes(a.operand, b.operand, c.operand);
  checkPatternsPresent(a.operand, b.operand);
  return [a.operand, b.operand];
}

function scalingOf(call: ValuesOf<typeof forValues>): Scaling {
  const { type } = call.c.fields;
  checkSupported(
    [type, type.computed].includes(call.compute),
    `${type.name} cannot be computed in ${call.compute.name}`,
  );
  return call.handle.scaling(call, call.compute);
}

function estimate(call: Call & { bytes: Reference<number>; buffer: Address }): void {
  const [a, b] = inputsOf(call);
  if (call.buffer === 0) needsNoBuffer(call.bytes);
  else call.descriptor.estimated = { handle: call.handle, a, b };
}

function offsetsBytes({ a }: Call): number {
  return (a.fields.rows + 1) * countBytes;
}

/** Gives the result its number of entries. */
function count(call: Call, bytes: Reference<number>, buffer: Address): Promise<void> | undefined {
  const [a, b] = inputsOf(call);
  if (buffer === 0) return void bytes.set(offsetsBytes(call));
  if (bytes.get() < offsetsBytes(call)) throw new StatusError("INSUFFICIENT_RESOURCES", "The buffer is too small");
  const offsets = indicesAt(buffer, countBytes);
  return call.handle.runAndRead(
    int64,
    (plan) => {
      planProductOffsets(plan, a, b, offsets);
      return buffer + a.rowCount * countBytes;
    },
    (total) => {
      if (total >= 2 ** (8 * call.c.fields.majorBytes - 1) - 1) {
        throw new StatusError("INSUFFICIENT_RESOURCES", `The result's offsets are too narrow for ${total} entries`);
      }
      call.c.fields.count = total;
      call.descriptor.offsets = offsets;
    },
  );
}

function fill(call: Call, scaling?: Scaling): void {
  const [{ offsets }, c] = [call.descriptor, call.c.operand];
  check(offsets, "The product's entries have not been counted");
  if (scaling === undefined) checkPatternsPresent(c);
  else checkPresent(...inputsOf(call), c);
  call.handle.run((plan) => {
    planCopyIndices(plan, c.rowCount + 1, c.rows, offsets);
    planSparseProduct(plan, ...inputsOf(call), c, scaling);
  });
}

const buffer = { bytes: bufferSize, buffer: pointer };

export const sparseProductFunctions: Record<string, ApiFunction> = {
  SpGEMM_createDescr: api({ result: out(descriptor) }, ({ result }) => result.set(new ProductDescriptor())),
  SpGEMM_destroyDescr: api({ descriptor }, ({ descriptor }) => descriptor.close()),
  SpGEMM_workEstimation: api({ ...forValues, ...buffer }, estimate),
  SpGEMM_getNumProducts: api({ descriptor, result: out(int64) }, ({ descriptor: { estimated }, result }) => {
    check(estimated, "The product's work has not been estimated");
    const { handle, a, b } = estimated;
    return handle.runAndRead(
      int64,
      (plan) => {
        const offsets = scratch(plan, a.rowCount + 1, countBytes);
        planProductOffsets(plan, a, b, indicesAt(offsets, countBytes), true);
        return offsets + a.rowCount * countBytes;
      },
      (total) => result.set(total),
    );
  }),
  SpGEMM_estimateMemory: api({ ...forValues, fraction: float, ...buffer, nextBytes: optional(size) }, (call) => {
    inputsOf(call);
    if (call.buffer === 0) needsNoBuffer(call.bytes);
    call.nextBytes?.set(offsetsBytes(call));
  }),
  SpGEMM_compute: api({ ...forValues, ...buffer }, (call) => count(call, call.bytes, call.buffer)),
  SpGEMM_copy: api(forValues, (call) => fill(call, scalingOf(call))),

  SpGEMMreuse_workEstimation: api({ ...forPattern, ...buffer }, estimate),
  // Of its three buffers, a program keeps only the last.
  SpGEMMreuse_nnz: api(
    { ...forPattern, firstBytes: bufferSize, first: pointer, secondBytes: bufferSize, second: pointer, ...buffer },
    (call) => {
      if (call.buffer === 0) [call.firstBytes, call.secondBytes].forEach(needsNoBuffer);
      return count(call, call.bytes, call.buffer);
    },
  ),
  SpGEMMreuse_copy: api({ ...forPattern, ...buffer }, (call) =>
    call.buffer === 0 ? needsNoBuffer(call.bytes) : fill(call),
  ),
  SpGEMMreuse_compute: api(forValues, (call) => fill(call, scalingOf(call))),
};
