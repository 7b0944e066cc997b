// What the workloads are made of: seeded inputs, launch shapes, and sums for their expected results.

/** The same values in every process. */
export function random(Type, length, seed, low, high) {
  let state = seed;
  return new Type(length).map(() => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + (state / 2 ** 32) * (high - low);
  });
}

export const floats = (length, seed, low = 0, high = 1) => random(Float32Array, length, seed, low, high);

export function sum(start, end, term) {
  let total = 0;
  for (let index = start; index < end; index++) total += term(index);
  return total;
}

export const line = (threads) => ({ grid: [threads / 256, 1], block: [256, 1] });
export const square = (side) => ({ grid: [side / 16, side / 16], block: [16, 16] });

/** Where each row starts, and the columns of all rows. A row has from 1 to 15. */
export function sparseRows(rows) {
  const starts = random(Int32Array, rows + 1, 1, 1, 16).fill(0, 0, 1);
  for (let row = 1; row <= rows; row++) starts[row] += starts[row - 1];
  return [starts, random(Int32Array, starts[rows], 2, 0, rows)];
}

/** Calls `valueAt` once for each index. */
export function memoised(valueAt) {
  const known = new Map();
  return (index) => known.get(index) ?? known.set(index, valueAt(index)).get(index);
}
