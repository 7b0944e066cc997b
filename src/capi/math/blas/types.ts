// The handle and the enums that cuBLAS and hipBLAS have in common.
import { HipError } from "../../../base/errors.js";
import { adjoint, type Matrix, transposed } from "../../../libraries/blas/matrix.js";
import { BlasPlan, type BlasTarget, blasTargetOf } from "../../../libraries/blas/plan.js";
import { type NumberType, numberTypes } from "../../../libraries/numbers.js";
import { type CType, converted, derived, fit, readOnly } from "../../bridge/c-types.js";
import { enumeration } from "../../bridge/enumeration.js";
import { check } from "../../hip/define.js";
import { Handled, handleOf } from "../../hip/state/handles.js";
import type { Stream } from "../../hip/state/stream.js";
import { checkSupported, StatusError } from "../define.js";
import { dataType, type PointerMode } from "../numbers.js";

export class BlasHandle extends Handled {
  /** As the program named it, since the null stream's meaning depends on the calling thread. */
  stream = 0;
  pointerMode: PointerMode = "HOST";
  /** Settings that can be read back, but have no effect here. */
  readonly hints = new Map<string, number>();
}

export const handle = handleOf(BlasHandle, "hipErrorNotInitialized");

/** It is the same for all of a program's devices. */
let target: BlasTarget | undefined;

export function planFor({ device }: Stream): BlasPlan {
  target ??= blasTargetOf(device.context);
  return new BlasPlan(target);
}

/** hipBLAS has a status of its own for a number that is no member of an enum. */
export function checkedEnum<Value>(type: CType<Value>): CType<Value> {
  return derived(type, (fitted) => ({
    ...fitted,
    read(address: number): Value {
      try {
        return fitted.read(address);
      } catch (thrown) {
        const isInvalid = thrown instanceof HipError && thrown.code === "hipErrorInvalidValue";
        throw isInvalid ? new StatusError("INVALID_ENUM", thrown.message) : thrown;
      }
    },
  }));
}

function blasEnum<const Key extends string>(prefix: string, keys: readonly Key[]): CType<Key> {
  return checkedEnum(enumeration(`{CU,HIP}BLAS_${prefix}`, keys));
}

function checkOperation(key: Operation | "CONJG"): Operation {
  check(key !== "CONJG", "A matrix cannot be conjugated without being transposed");
  return key;
}

export const operation = converted(blasEnum("OP_", ["N", "T", "C", "CONJG"]), checkOperation, (key) => key);
export const fillMode = blasEnum("FILL_MODE_", ["LOWER", "UPPER", "FULL"]);
export const diagonal = blasEnum("DIAG_", ["NON_UNIT", "UNIT"]);
export const side = blasEnum("SIDE_", ["LEFT", "RIGHT", "BOTH"]);

export type Operation = "N" | "T" | "C";

export const operations: Readonly<Record<Operation, (matrix: Matrix) => Matrix>> = {
  N: (matrix) => matrix,
  T: transposed,
  C: adjoint,
};

function typesNamed(prefix: string, types: Readonly<Record<string, NumberType>>): CType<NumberType> {
  return converted(blasEnum(prefix, Object.keys(types)), (key) => types[key]!, readOnly);
}

const { f16, bf16, f32, f64, cf32, cf64, i8, i32 } = numberTypes;
const ownDataType = typesNamed("", {
  R_16F: f16,
  R_16B: bf16,
  R_32F: f32,
  R_64F: f64,
  C_32F: cf32,
  C_64F: cf64,
  R_8I: i8,
  R_32I: i32,
});

/** The faster and less exact kinds of each are permissions, which are not used. */
const computeTypes = typesNamed("COMPUTE_", {
  ...{ "16F": f16, "16F_PEDANTIC": f16, "32I": i32, "32I_PEDANTIC": i32 },
  ...{ "32F": f32, "32F_PEDANTIC": f32, "32F_FAST_16F": f32, "32F_FAST_16BF": f32, "32F_FAST_TF32": f32 },
  ...{ "32F_EMULATED_16BFX9": f32, "64F": f64, "64F_PEDANTIC": f64, "64F_EMULATED_FIXEDPOINT": f64 },
});

/** Any of the enums that name a type of number: the runtime's, hipBLAS's older one, or a compute type. */
export const anyDataType: CType<NumberType> = {
  ...dataType,
  fitted(declared) {
    if (declared.name.endsWith("ComputeType_t")) return fit(computeTypes, declared);
    return fit(declared.name === "hipblasDatatype_t" ? ownDataType : checkedEnum(dataType), declared);
  },
};

/** For each compute type, the types that A and B may have, and those that C may then have. */
const productTypes: Readonly<Record<string, Readonly<Record<string, readonly NumberType[]>>>> = {
  f16: { f16: [f16] },
  i32: { i8: [i32] },
  f32: { f16: [f16, f32], bf16: [bf16, f32], i8: [f32], f32: [f32], ci8: [cf32], cf32: [cf32] },
  f64: { f64: [f64], cf64: [cf64] },
};

/** Checks the types of a matrix product, and returns that of its scalars. */
export function scalarTypeOfProduct(compute: NumberType, a: NumberType, b: NumberType, c: NumberType): NumberType {
  const isKnown = a === b && productTypes[compute.real.name]?.[a.name]?.includes(c) === true;
  checkSupported(isKnown, `A product of ${a.name} and ${b.name} in ${compute.name} cannot give ${c.name}`);
  return c.isComplex ? c : compute;
}
