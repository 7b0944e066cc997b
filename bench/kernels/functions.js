// The workloads of functions.hip. workloads.js says what a workload holds.
import { line, random, sum } from "./inputs.js";

const sumOf = (term, low, high) => ({
  ...line(2 ** 15),
  args: () => [64, random(Float64Array, 2 ** 15, 1, low, high), new Float64Array(2 ** 15)],
  expected: (count, starts) => ({ 2: (i) => sum(0, count, (k) => term(starts[i] + 0.37 * k)) }),
  tolerance: 1e-11,
});

export const functions = {
  sumOfPow: sumOf((x) => x ** (3 - 0.1 * x), 0.01, 20),
  sumOfAtan: sumOf(Math.atan, -20, 0),
  sumOfSin: sumOf(Math.sin, -100, 100),
};
