// Reads what cuBLASLt's and hipBLASLt's descriptors say into a layer for src/libraries/blas, and checks it.
import { unsupported } from "../../../../base/errors.js";
import { Activation, type Layer } from "../../../../libraries/blas/layer.js";
import { columnMajor, isEmpty, type Matrix, typeOf } from "../../../../libraries/blas/matrix.js";
import { isKnownToBe, type NumberType, numberTypes, one, zero } from "../../../../libraries/numbers.js";
import type { ValueOf } from "../../../bridge/c-types.js";
import { check } from "../../../hip/define.js";
import { checkSupported } from "../../define.js";
import { scalarArgument } from "../../numbers.js";
import { type Operation, operations, scalarTypeOfProduct } from "../types.js";
import { type DescriptorKinds, scalings } from "./descriptors.js";

export type Layout = ValueOf<DescriptorKinds["layout"]["type"]>;
type Matmul = ValueOf<DescriptorKinds["matmul"]["type"]>;

const pointerArrayMode = 1;

/** A leading dimension of 0 repeats one column or row, which only some operands may do. */
export function matrixOf(address: number, layout: Layout, operation: Operation = "N", mayRepeat = false): Matrix {
  const [rows, columns, leading, count] = [layout("ROWS"), layout("COLS"), layout("LD"), layout("BATCH_COUNT")];
  const isByRows = layout("ORDER") === "ROW";
  if (layout("PLANE_OFFSET") !== 0) throw unsupported("Complex matrices in two planes are not supported");
  check(leading >= (isByRows ? columns : rows) || (mayRepeat && leading === 0), "A leading dimension is too small");
  check(count > 0, "A batch has no members");
  return operations[operation]({
    ...columnMajor(address, layout("TYPE"), rows, columns),
    ...(isByRows ? { rowStride: leading, columnStride: 1 } : { columnStride: leading }),
    ...{ count, batchStride: layout("STRIDED_BATCH_OFFSET"), isList: layout("BATCH_MODE") === pointerArrayMode },
  });
}

export function checkShape(matrix: Matrix, rows: number, columns: number, count: number): void {
  check(matrix.rows === rows && matrix.columns === columns, "The sizes of the matrices do not agree");
  check(matrix.count === count, "The matrices are batches of different sizes");
}

export interface Problem {
  readonly matmul: Matmul;
  readonly aLayout: Layout;
  readonly bLayout: Layout;
  readonly cLayout: Layout;
  readonly dLayout: Layout;
}

type Addresses = Readonly<Record<"a" | "b" | "c" | "d", number>>;
type Unscaled = Omit<Layer, "alpha" | "beta">;

/** Checks all that can be known without the pointers, so it also says whether there is an algorithm for a problem. */
export function layerOf(problem: Problem, followsHip: boolean, at: Addresses = { a: 0, b: 0, c: 0, d: 0 }): Unscaled {
  const { matmul, aLayout, bLayout, cLayout, dLayout } = problem;
  const [a, b] = [matrixOf(at.a, aLayout, matmul("TRANSA")), matrixOf(at.b, bLayout, matmul("TRANSB"))];
  const [c, d] = [matrixOf(at.c, cLayout, "N", true), matrixOf(at.d, dLayout)];
  checkShape(a, d.rows, b.rows, d.count);
  checkShape(b, a.columns, d.columns, d.count);
  checkShape(c, d.rows, d.columns, d.count);
  if (typeOf(d) === numberTypes.i8) throw unsupported("A product cannot be rounded to 8-bit integers");
  if (matmul("FILL_MODE") !== "FULL") throw unsupported("A product cannot be limited to one triangle");
  for (const key of Object.keys(scalings) as (keyof typeof scalings)[])
    if (matmul(key) !== 0) throw unsupported(`The attribute ${key} is not supported`);
  check(typeOf(a) === typeOf(b) && typeOf(c) === typeOf(d), "B must have A's type, and C must have D's");
  check(cLayout("ORDER") === dLayout("ORDER"), "C must have D's order");
  const scaleType = scalarTypeOfProduct(matmul("COMPUTE_TYPE"), typeOf(a), typeOf(b), typeOf(d));
  check(matmul("SCALE_TYPE") === scaleType, `The scale type must be ${scaleType.name}`);
  checkSupported(matmul("TRANSC") === "N", "C cannot be transposed");
  return { a, b, c, d, ...epilogueOf(problem, d, followsHip) };
}

function vectorFor({ count }: Matrix, address: number, type: NumberType, length: number, batchStride: number): Matrix {
  return { ...columnMajor(address, type, length, 1), count, batchStride };
}

const activations: Readonly<Record<string, Activation>> = {
  ...{ RELU: Activation.relu, DRELU: Activation.reluGradient, GELU: Activation.gelu, DGELU: Activation.geluGradient },
};
const gradients: Readonly<Record<string, "a" | "b" | "d">> = { BGRADA: "a", BGRADB: "b", BGRAD: "d" };

function epilogueOf({ matmul, dLayout }: Problem, d: Matrix, followsHip: boolean): Omit<Unscaled, keyof Addresses> {
  const words = matmul("EPILOGUE").split("_");
  const activation = activations[words[0]!] ?? Activation.none;
  if (words[0] === "DEFAULT") return { activation };
  const { computed } = typeOf(d);
  checkSupported(computed === numberTypes.f32 || computed === numberTypes.f64, "An epilogue needs real floats");
  const [biasType = typeOf(d), savedType = typeOf(d)] = [matmul("BIAS_DATA_TYPE"), matmul("EPILOGUE_AUX_DATA_TYPE")];
  checkSupported(
    biasType.computed === computed && savedType.computed === computed,
    "An epilogue's type does not suit D",
  );

  const of = gradients[words.at(-1)!];
  const vector = vectorFor(
    d,
    matmul("BIAS_POINTER"),
    biasType,
    of === "b" ? d.columns : d.rows,
    matmul("BIAS_BATCH_STRIDE"),
  );
  const hasSaved = words.includes("AUX") || activation >= Activation.reluGradient;
  const isPointwise = !hasSaved && !words.includes("BIAS") && of === undefined;
  checkSupported(
    followsHip || isPointwise || dLayout("ORDER") === "COL",
    "This epilogue needs D in column-major order",
  );
  return {
    activation,
    bias: words.includes("BIAS") ? vector : undefined,
    biasGradient: of && { of, into: vector },
    saved: hasSaved ? savedMatrix(matmul, d, words[0]!.endsWith("RELU") ? undefined : savedType) : undefined,
  };
}

/** With no type, it has one bit for each element, and the descriptor's strides count bits. */
function savedMatrix(matmul: Matmul, d: Matrix, type: NumberType | undefined): Matrix {
  const [leading, batchStride] = [matmul("EPILOGUE_AUX_LD"), matmul("EPILOGUE_AUX_BATCH_STRIDE")];
  const [inOneElement, multiple] = type === undefined ? [8, 128] : [1, 1];
  const isAligned = leading % multiple === 0 && batchStride % multiple === 0;
  check(leading >= d.rows && isAligned, `The auxiliary matrix needs D's rows, and strides that ${multiple} divides`);
  const matrix = columnMajor(matmul("EPILOGUE_AUX_POINTER"), type ?? numberTypes.u8, d.rows, d.columns);
  return { ...matrix, columnStride: leading / inOneElement, count: d.count, batchStride: batchStride / inOneElement };
}

/** NVIDIA's library refuses some pointers that the epilogue has no use for. */
export function checkNoIdlePointers(matmul: Matmul, { activation, bias, biasGradient, saved }: Unscaled): void {
  check(bias || biasGradient || matmul("BIAS_POINTER") === 0, "There is a bias, but the epilogue has none");
  const isIdle = activation !== Activation.none && !saved && matmul("EPILOGUE_AUX_POINTER") !== 0;
  checkSupported(!isIdle, "There is an auxiliary matrix, but the epilogue has none");
}

/** Adds alpha and beta, which by the pointer mode are scalars or have an element for each row, and checks the pointers. */
export function scaledLayer(matmul: Matmul, layer: Unscaled, alphaAt: number, betaAt: number): Layer {
  const { a, b, c, d, bias, saved, biasGradient } = layer;
  const [mode, type] = [matmul("POINTER_MODE"), matmul("SCALE_TYPE")];
  const isScalar = mode === "HOST" || mode === "DEVICE";
  const vector = (address: number, batchStride: number): Matrix => vectorFor(d, address, type, d.rows, batchStride);
  const alphas = isScalar ? undefined : vector(alphaAt, matmul("ALPHA_VECTOR_BATCH_STRIDE"));
  const betas = mode === "DEVICE_VECTOR" ? vector(betaAt, 0) : undefined;
  const alpha = isScalar ? scalarArgument(alphaAt, type, mode) : one;
  const implied = betas ? one : mode === "ALPHA_DEVICE_VECTOR_BETA_ZERO" ? zero : undefined;
  const beta = implied ?? scalarArgument(betaAt, type, isScalar ? mode : "HOST");

  const inputs = [...(isKnownToBe(alpha, 0) ? [] : [a, b]), ...(isKnownToBe(beta, 0) || beta.address !== 0 ? [] : [c])];
  const needed = [...inputs, d, alphas, betas, bias, saved, biasGradient?.into];
  check(isEmpty(d) || needed.every((each) => each?.address !== 0 || isEmpty(each)), "A pointer is null");
  return { ...layer, alpha, beta, alphas, betas };
}
