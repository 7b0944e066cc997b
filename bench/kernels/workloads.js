// Each workload's launch and arguments, and its result in plain JavaScript.
//
// An argument is an integer, `{ float }`, or a typed array for a buffer. `expected` takes the arguments, and gives
// a function of an index for each argument that the kernel writes. `tolerance` is relative, to at least 1.
import { floats, line, random, sparseRows, square, sum } from "./inputs.js";

function normalCdf(d) {
  const k = 1 / (1 + 0.2316419 * Math.abs(d));
  const series = [1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.31938153].reduce((a, c) => (a + c) * k, 0);
  const tail = 0.39894228 * Math.exp(-0.5 * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

function optionPrice(sign, spot, strike, years) {
  const spread = 0.3 * Math.sqrt(years);
  const d = (Math.log(spot / strike) + 0.065 * years) / spread;
  return sign * (spot * normalCdf(sign * d) - strike * Math.exp(-0.02 * years) * normalCdf(sign * (d - spread)));
}

function escapeTime(cr, ci, limit) {
  let steps = 0;
  for (let [zr, zi] = [0, 0]; steps < limit && zr * zr + zi * zi < 4; steps++) {
    [zr, zi] = [zr * zr - zi * zi + cr, 2 * zr * zi + ci];
  }
  return steps;
}

function pullOn(bodies, body, axis) {
  return sum(0, bodies.length / 4, (other) => {
    const offset = (along) => bodies[4 * other + along] - bodies[4 * body + along];
    return (offset(axis) * bodies[4 * other + 3]) / (offset(0) ** 2 + offset(1) ** 2 + offset(2) ** 2 + 0.01) ** 1.5;
  });
}

function sparseMatrix(rows) {
  const [starts, columns] = sparseRows(rows);
  return [starts, columns, floats(columns.length, 3)];
}

function hashed(value, rounds) {
  let h = value;
  for (let round = 0; round < rounds; round++) {
    h = Math.imul(h ^ (h >>> 16), 0x85ebca6b) + round;
    h = Math.imul((h << 13) | (h >>> 19), 0xc2b2ae35);
  }
  return (h >>> 0) % 1000003;
}

function orbitEnd(speed, steps) {
  let [x, y, vx, vy] = [1, 0, 0, speed];
  for (let step = 0; step < steps; step++) {
    const pull = 0.01 / Math.hypot(x, y) ** 3;
    [vx, vy] = [vx - x * pull, vy - y * pull];
    [x, y] = [x + 0.01 * vx, y + 0.01 * vy];
  }
  return x + y;
}

function blurred(image, n, x, y) {
  const clamp = (value) => Math.min(Math.max(value, 0), n - 1);
  return Math.floor(sum(-2, 3, (dy) => sum(-2, 3, (dx) => image[clamp(y + dy) * n + clamp(x + dx)])) / 25);
}

const first = (side, area) => ({
  saxpy: {
    ...line(4 * area),
    args: () => [4 * area, { float: 1.5 }, floats(4 * area, 1), floats(4 * area, 2)],
    expected: (_, a, x, y) => ({ 3: (i) => a.float * x[i] + y[i] }),
    tolerance: 1e-6,
  },
  reduce: {
    ...line(4 * area),
    args: () => [4 * area, floats(4 * area, 1), new Float32Array((4 * area) / 256)],
    expected: (_, input) => ({ 2: (block) => sum(256 * block, 256 * block + 256, (i) => input[i]) }),
    tolerance: 1e-5,
  },
  matmul: {
    ...square(side / 2),
    args: () => [side / 2, floats(area / 4, 1), floats(area / 4, 2), new Float32Array(area / 4)],
    expected: (n, a, b) => ({ 3: (i) => sum(0, n, (k) => a[i - (i % n) + k] * b[k * n + (i % n)]) }),
    tolerance: 1e-5,
  },
  stencil: {
    ...square(2 * side),
    args: () => [2 * side, floats(4 * area, 1), new Float32Array(4 * area)],
    expected: (n, v) => {
      const isEdge = (i) => i < n || i >= n * n - n || i % n === 0 || i % n === n - 1;
      return { 2: (i) => (isEdge(i) ? 0 : 0.2 * (v[i] + v[i - 1] + v[i + 1] + v[i - n] + v[i + n])) };
    },
    tolerance: 1e-6,
  },
  mandel: {
    ...square(side),
    args: () => [side, 256, new Int32Array(area)],
    expected: (n, limit) => ({
      2: (i) => escapeTime(-2 + (3 * (i % n)) / n, -1.5 + (3 * Math.floor(i / n)) / n, limit),
    }),
    // At the edge of the set, rounding decides.
    mayDiffer: 0.005,
  },
  hist: {
    ...line(area / 16),
    args: () => [4 * area, random(Uint32Array, 4 * area, 1, 0, 256), new Uint32Array(256)],
    expected: (_, values) => {
      const bins = new Uint32Array(256);
      for (const value of values) bins[value]++;
      return { 2: (bin) => bins[bin] };
    },
  },
  bs: {
    ...line(area),
    args: () => [
      ...[area, floats(area, 1, 5, 30), floats(area, 2, 1, 100), floats(area, 3, 0.25, 10)],
      ...[new Float32Array(area), new Float32Array(area)],
    ],
    expected: (_, s, x, t) => ({
      4: (i) => optionPrice(1, s[i], x[i], t[i]),
      5: (i) => optionPrice(-1, s[i], x[i], t[i]),
    }),
    tolerance: 1e-4,
  },
  nbody: {
    ...line(4 * side),
    args: () => [4 * side, floats(16 * side, 1), new Float32Array(12 * side)],
    expected: (n, bodies) => ({ 2: (i) => pullOn(bodies, i % n, Math.floor(i / n)) }),
    tolerance: 1e-2,
  },
});

const more = (side, area) => ({
  scan: {
    ...line(2 * area),
    args: () => [random(Int32Array, 2 * area, 1, -1000, 1000), new Int32Array(2 * area)],
    expected: (input) => ({ 1: (i) => sum(i - (i % 256), i + 1, (j) => input[j]) }),
  },
  transpose: {
    grid: [side / 16, side / 16],
    block: [32, 8],
    args: () => [2 * side, floats(4 * area, 1), new Float32Array(4 * area)],
    expected: (n, input) => ({ 2: (i) => input[(i % n) * n + Math.floor(i / n)] }),
  },
  spmv: {
    ...line(area / 4),
    args: () => [area / 4, ...sparseMatrix(area / 4), floats(area / 4, 4), new Float32Array(area / 4)],
    expected: (_, starts, columns, values, x) => ({
      5: (row) => sum(starts[row], starts[row + 1], (j) => values[j] * x[columns[j]]),
    }),
    tolerance: 1e-5,
  },
  search: {
    ...line(area / 4),
    args: () => [
      100_000,
      Int32Array.from({ length: 100_000 }, (_, i) => 7 * i),
      random(Int32Array, area / 4, 1, 0, 700_000),
      new Int32Array(area / 4),
    ],
    expected: (_n, _sorted, keys) => ({ 3: (i) => Math.ceil(keys[i] / 7) }),
  },
  hash: {
    ...line(area),
    args: () => [32, random(Uint32Array, area, 1, 0, 2 ** 32), new Uint32Array(area)],
    expected: (rounds, input) => ({ 2: (i) => hashed(input[i], rounds) }),
  },
  orbit: {
    ...line(area / 16),
    args: () => [100, random(Float64Array, area / 16, 1, 0.8, 1.2), new Float64Array(area / 16)],
    expected: (steps, speeds) => ({ 2: (i) => orbitEnd(speeds[i], steps) }),
    tolerance: 1e-12,
  },
  blur: {
    ...square(side),
    args: () => [side, random(Uint8Array, area, 1, 0, 256), new Uint8Array(area)],
    expected: (n, image) => ({ 2: (i) => blurred(image, n, i % n, Math.floor(i / n)) }),
  },
  bitonic: {
    ...line(area / 2),
    args: () => [random(Uint32Array, area / 2, 1, 0, 2 ** 32), new Uint32Array(area / 2)],
    expected: (input) => ({ 1: (i) => input.slice(i - (i % 256), i - (i % 256) + 256).sort()[i % 256] }),
  },
});

/** By name, with sizes in proportion to `side` or its square. `file` is the source's name without its extension. */
export function workloadsOf(side) {
  return Object.fromEntries(
    Object.entries({ kernels: first, more }).flatMap(([file, group]) =>
      Object.entries(group(side, side * side)).map(([name, workload]) => [name, { ...workload, name, file }]),
    ),
  );
}

export const workloads = workloadsOf(1024);

export function sourceUrl(workload, extension) {
  return new URL(`${workload.file}.${extension}`, import.meta.url);
}

/** Throws unless a sample of each result is right. `read(argumentIndex)` gives a buffer after one launch. */
export async function checkResults({ name, expected, tolerance = 0, mayDiffer = 0 }, args, read) {
  for (const [argument, valueAt] of Object.entries(expected(...args))) {
    const result = await read(Number(argument));
    const sample = [0, result.length - 1, ...random(Int32Array, 2000, 9, 0, result.length)];
    const wrong = sample.filter((index) => {
      const right = valueAt(index);
      return !(Math.abs(result[index] - right) <= tolerance * Math.max(1, Math.abs(right)));
    });
    if (wrong.length <= mayDiffer * sample.length) continue;
    throw new Error(`${name} gave ${result[wrong[0]]} at index ${wrong[0]}, where ${valueAt(wrong[0])} is right`);
  }
}
