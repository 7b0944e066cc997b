// BLAS's routines on several matrices, and the vendors' additions of that kind.
import { planCopy, planCopyToTemporary, planElementProduct, planSum } from "../../../libraries/blas/elementwise.js";
import { planGemm } from "../../../libraries/blas/gemm.js";
import { adjoint, Form, isEmpty, type Matrix, repeated, transposed, typeOf } from "../../../libraries/blas/matrix.js";
import { planTriangularInverse, planTriangularSolve } from "../../../libraries/blas/solve.js";
import { isKnownToBe, numberTypes, one, zero } from "../../../libraries/numbers.js";
import { check } from "../../hip/define.js";
import { checkSupported } from "../define.js";
import type { BlasArguments, Routine } from "./call.js";
import { scalarTypeOfProduct } from "./types.js";

const gemm: Routine = (call, { trans, transB, m, n, k, computeType }) => {
  const [a, b, c] = [call.matrix("A", m, k, trans), call.matrix("B", k, n, transB), call.matrix("C", m, n)];
  const type = scalarTypeOfProduct(computeType ?? call.typeOf("alpha"), typeOf(a), typeOf(b), typeOf(c));
  if (isEmpty(c)) return;
  const alpha = call.scalar("alpha", type);
  if (typeOf(c) === numberTypes.i32 && !call.followsHip && !isKnownToBe(alpha, 0)) {
    const isAligned = [call.number("ldA"), call.number("ldB")].every((each) => each % 4 === 0);
    checkSupported(isAligned, "For a product of integers, the leading dimensions of A and B must be multiples of 4");
  }
  planGemm(call.plan, { alpha, a, b, beta: call.scalar("beta", type), c, d: c });
};

/** The size of the square matrix A, which stands on the given side of one with m rows and n columns. */
function sizeOnSide({ side, m, n }: BlasArguments): number {
  check(side !== "BOTH", "The side must be the left or the right one");
  return side === "LEFT" ? m : n;
}

function inOrder({ side }: BlasArguments, square: Matrix, other: Matrix): { a: Matrix; b: Matrix } {
  return side === "LEFT" ? { a: square, b: other } : { a: other, b: square };
}

function mirroredProduct(form: Form): Routine {
  return (call, values) => {
    const a = call.triangle("A", sizeOnSide(values), form);
    const [b, c] = [call.matrix("B", values.m, values.n), call.matrix("C", values.m, values.n)];
    if (isEmpty(c)) return;
    planGemm(call.plan, { alpha: call.scalar("alpha"), ...inOrder(values, a, b), beta: call.scalar("beta"), c, d: c });
  };
}

/** C = alpha * A * turn(B) + beta * C, in one triangle, with A again if there is no B. `isTwoSided` adds the turned product. */
function rankUpdate(form: Form, isTwoSided: boolean): Routine {
  const [turn, turning] = form === Form.hermitian ? ([adjoint, "C"] as const) : ([transposed, "T"] as const);
  return (call, { trans: given, n, k }) => {
    const trans = given === "N" ? "N" : turning;
    check(given === trans || !call.followsHip || !call.typeOf("C").isComplex, `The operation must be N or ${turning}`);
    const [a, c] = [call.matrix("A", n, k, trans), call.triangle("C", n, form)];
    const b = turn(call.has("B") ? call.matrix("B", n, k, trans) : a);
    scalarTypeOfProduct(call.typeOf("alpha"), typeOf(a), typeOf(b), typeOf(c));
    if (isEmpty(c)) return;
    const alpha = call.scalar("alpha");
    planGemm(call.plan, { alpha, a, b, beta: call.scalar("beta"), c, d: c });
    const turned = turn(c);
    if (isTwoSided) planGemm(call.plan, { alpha, a, b, beta: one, c: turned, d: turned });
  };
}

const trmm: Routine = (call, values) => {
  const a = call.triangular("A", sizeOnSide(values));
  const [b, c] = [call.matrix("B", values.m, values.n), call.matrix("C", values.m, values.n)];
  if (isEmpty(c)) return;
  // The result may take B's place, and two lists can name the same matrices.
  const mayBeInPlace = b.address === c.address || b.isList;
  const other = mayBeInPlace && b.address !== 0 ? planCopyToTemporary(call.plan, b) : b;
  planGemm(call.plan, { alpha: call.scalar("alpha"), ...inOrder(values, a, other), beta: zero, c, d: c });
};

const trsm: Routine = (call, values) => {
  const [a, b] = [call.triangular("A", sizeOnSide(values)), call.matrix("B", values.m, values.n)];
  if (isEmpty(b)) return;
  if (values.side === "LEFT") planTriangularSolve(call.plan, call.scalar("alpha"), a, b);
  else planTriangularSolve(call.plan, call.scalar("alpha"), transposed(a), transposed(b));
};

const trtri: Routine = (call, { n }) => {
  const [a, inverse] = [call.triangular("A", n), call.matrix("C", n, n)];
  if (isEmpty(a)) return;
  // The inverse may take A's place.
  const copy = { ...planCopyToTemporary(call.plan, a), form: a.form, below: a.below, above: a.above };
  planTriangularInverse(call.plan, copy, inverse);
};

const geam: Routine = (call, { trans, transB, m, n }) => {
  const [a, b, c] = [call.matrix("A", m, n, trans), call.matrix("B", m, n, transB), call.matrix("C", m, n)];
  for (const [name, operation] of [
    ["A", trans],
    ["B", transB],
  ] as const) {
    const isAlike = operation === "N" && call.number(`ld${name}`) === c.columnStride;
    check(
      call.number(name) !== c.address || isAlike || isEmpty(c),
      `C takes the place of ${name}, and must have its layout`,
    );
  }
  if (!isEmpty(c)) planSum(call.plan, call.scalar("alpha"), a, call.scalar("beta"), b, c);
};

const dgmm: Routine = (call, values) => {
  const { side, m, n } = values;
  const x = call.vector("x", sizeOnSide(values));
  const factors = side === "LEFT" ? repeated(x, n) : transposed(repeated(x, m));
  planElementProduct(call.plan, call.matrix("A", m, n), factors, call.matrix("C", m, n));
};

const copyTriangle: Routine = (call, { n }) => {
  planCopy(call.plan, call.triangle("A", n, Form.banded), call.triangle("C", n, Form.banded));
};

const [symm, hemm] = [mirroredProduct(Form.symmetric), mirroredProduct(Form.hermitian)];
const [syrk, herk] = [rankUpdate(Form.symmetric, false), rankUpdate(Form.hermitian, false)];

export const level3: Readonly<Record<string, Routine>> = {
  ...{ gemm, gemmEx: gemm, GemmEx: gemm, symm, spmm: symm, hemm },
  ...{ syrk, syrkEx: syrk, syrkx: syrk, syr2k: rankUpdate(Form.symmetric, true) },
  ...{ herk, herkEx: herk, herkx: herk, her2k: rankUpdate(Form.hermitian, true) },
  ...{ trmm, trsm, trtri, geam, dgmm, tpttr: copyTriangle, trttp: copyTriangle },
};
