// The LU and QR routines for batches of small matrices. `info` is on the host, and `infos` are on the device.
import { unsupported } from "../../../base/errors.js";
import { planCopyToTemporary } from "../../../libraries/blas/elementwise.js";
import { isEmpty } from "../../../libraries/blas/matrix.js";
import {
  type LuFactors,
  planFindZeroPivots,
  planLeastSquares,
  planLu,
  planLuInverse,
  planLuSolve,
  planQr,
} from "../../../libraries/blas/solve.js";
import { numberTypes } from "../../../libraries/numbers.js";
import { check } from "../../hip/define.js";
import { checkSupported } from "../define.js";
import type { BlasCall, Routine } from "./call.js";
import { operations } from "./types.js";

function luFactors(call: BlasCall, size: number): LuFactors {
  return { factors: call.matrix("A", size, size), pivots: call.vector("pivots", size, numberTypes.i32) };
}

function statusesAt(address: number): number {
  check(address !== 0, "The pointer to the statuses is null");
  return address;
}

const getrf: Routine = (call, { n, infos }) => {
  const lu = luFactors(call, n);
  if (!isEmpty(lu.factors)) planLu(call.plan, lu, statusesAt(infos));
};

const getrs: Routine = (call, { trans, n, nrhs }) => {
  planLuSolve(call.plan, luFactors(call, n), call.matrix("B", n, nrhs), trans === "N" ? undefined : operations[trans]);
};

const getri: Routine = (call, { n, infos }) => {
  const [lu, inverse] = [luFactors(call, n), call.matrix("C", n, n)];
  if (isEmpty(inverse)) return;
  planFindZeroPivots(call.plan, lu.factors, statusesAt(infos));
  planLuInverse(call.plan, lu, inverse);
};

const matinv: Routine = (call, { n, infos }) => {
  const { plan, count } = call;
  const [a, inverse] = [call.matrix("A", n, n), call.matrix("C", n, n)];
  check(n <= 32, "This routine inverts matrices of up to 32 rows");
  if (isEmpty(a)) return;
  const pivots = plan.temporaryLike({ rows: n, columns: 1, count }, numberTypes.i32);
  const lu = { factors: planCopyToTemporary(plan, a), pivots };
  planLu(plan, lu, statusesAt(infos));
  planLuInverse(plan, lu, inverse);
};

const geqrf: Routine = (call, { m, n }) =>
  planQr(call.plan, call.matrix("A", m, n), call.vector("tau", Math.min(m, n)));

const gels: Routine = (call, { trans, m, n, nrhs, infos }) => {
  const [a, b] = [call.matrix("A", m, n), call.matrix("B", Math.max(m, n), nrhs)];
  const [isPlain, fault] = [
    trans === "N" && m >= n,
    "Least squares needs a matrix that is not transposed, and not wide",
  ];
  if (!isPlain && call.followsHip) throw unsupported(fault);
  checkSupported(isPlain, fault);
  if (isEmpty(a)) return;
  planLeastSquares(call.plan, a, b);
  if (infos !== 0) planFindZeroPivots(call.plan, a, infos);
};

export const factorRoutines: Readonly<Record<string, Routine>> = { getrf, getrs, getri, matinv, geqrf, gels };
