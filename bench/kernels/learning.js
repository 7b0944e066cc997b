// The workloads of learning.hip. workloads.js says what a workload holds.
import { floats, line, memoised, random, square, sum } from "./inputs.js";

const maxOf = (values) => values.reduce((a, b) => Math.max(a, b));

function softmaxOf(values) {
  const highest = maxOf(values);
  const powers = Array.from(values, (value) => Math.exp(value - highest));
  const total = powers.reduce((a, b) => a + b);
  return powers.map((power) => power / total);
}

function meanAndScaleOf(row) {
  const mean = sum(0, row.length, (i) => row[i]) / row.length;
  return [mean, (sum(0, row.length, (i) => (row[i] - mean) ** 2) / row.length + 1e-5) ** -0.5];
}

/** Blocks of `words` words, each of which begins with a scale and is otherwise random bytes. */
function quantised(blocks, words, seed) {
  const all = random(Uint32Array, blocks * words, seed, 0, 2 ** 32);
  const asFloats = new Float32Array(all.buffer);
  floats(blocks, seed + 1, 0.01, 0.1).forEach((scale, block) => {
    asFloats[block * words] = scale;
  });
  return all;
}

/** The second word of each block is the sum of its values. */
function quantisedInputs(blocks) {
  const all = quantised(blocks, 10, 3);
  const [asFloats, bytes] = [new Float32Array(all.buffer), new Int8Array(all.buffer)];
  for (let block = 0; block < blocks; block++) asFloats[10 * block + 1] = sum(8, 40, (i) => bytes[40 * block + i]);
  return all;
}

function quantisedProduct(blocks, matrix, vector) {
  const [weightScales, inputScales] = [matrix, vector].map(({ buffer }) => new Float32Array(buffer));
  const [nibbles, bytes] = [new Uint8Array(matrix.buffer), new Int8Array(vector.buffer)];
  return (row) =>
    sum(0, blocks, (block) => {
      const own = row * blocks + block;
      const weight = (i) => ((nibbles[20 * own + 4 + (i % 16)] >> (i < 16 ? 0 : 4)) & 15) - 8;
      return weightScales[5 * own] * inputScales[10 * block] * sum(0, 32, (i) => weight(i) * bytes[40 * block + 8 + i]);
    });
}

function attended(length, q, k, v, index) {
  const [query, head] = [index - (index % 32), index - (index % (32 * length))];
  const scoreOf = (_, key) => sum(0, 32, (d) => q[query + d] * k[head + 32 * key + d]) / Math.sqrt(32);
  const weights = softmaxOf(new Float64Array(length).map(scoreOf));
  return sum(0, length, (key) => weights[key] * v[head + 32 * key + (index % 32)]);
}

function convolved(n, image, filter, x, y) {
  const at = (column, row) => (Math.min(column, row) >= 0 && Math.max(column, row) < n ? image[row * n + column] : 0);
  return sum(0, 49, (tap) => filter[tap] * at(x + (tap % 7) - 3, y + Math.floor(tap / 7) - 3));
}

function clustered(n, points, centres) {
  const [labels, totals] = [new Int32Array(n), new Float64Array(32 * 9)];
  for (let i = 0; i < n; i++) {
    for (let centre = 0, least = Infinity; centre < 32; centre++) {
      let distance = 0;
      for (let feature = 0; feature < 8; feature++) {
        const difference = points[feature * n + i] - centres[centre * 8 + feature];
        distance += difference * difference;
      }
      if (distance < least) [least, labels[i]] = [distance, centre];
    }
    for (let column = 0; column < 9; column++)
      totals[labels[i] * 9 + column] += column < 8 ? points[column * n + i] : 1;
  }
  return { labels, totals };
}

export const learning = {
  softmax: {
    ...line(1024 * 256),
    // Few values of a row are near its greatest, so that enough results are far above the tolerance.
    args: () => [2048, floats(1024 * 2048, 1, -10, 10), new Float32Array(1024 * 2048)],
    expected: (columns, input) => {
      const rowAt = memoised((row) => softmaxOf(input.subarray(row * columns, (row + 1) * columns)));
      return { 2: (i) => rowAt(Math.floor(i / columns))[i % columns] };
    },
    tolerance: 1e-7,
  },
  layernorm: {
    ...line(4096 * 32),
    args: () => [4096, 768, floats(4096 * 768, 1, -1, 3), floats(768, 2), floats(768, 3), new Float32Array(4096 * 768)],
    expected: (_, columns, input, weight, bias) => ({
      5: (i) => {
        const column = i % columns;
        const [mean, scale] = meanAndScaleOf(input.subarray(i - column, i - column + columns));
        return (input[i] - mean) * scale * weight[column] + bias[column];
      },
    }),
    tolerance: 1e-5,
  },
  qdot: {
    grid: [1024, 1],
    block: [32, 4],
    args: () => [128, quantised(4096 * 128, 5, 1), quantisedInputs(128), new Float32Array(4096)],
    expected: (blocks, matrix, vector) => ({ 3: quantisedProduct(blocks, matrix, vector) }),
    tolerance: 1e-3,
  },
  attention: {
    grid: [2, 16],
    block: [128, 1],
    args: () => [256, ...[1, 2, 3].map((seed) => floats(16 * 256 * 32, seed, -2, 2)), new Float32Array(16 * 256 * 32)],
    expected: (length, q, k, v) => ({ 4: (i) => attended(length, q, k, v, i) }),
    tolerance: 1e-5,
  },
  sgemm: {
    grid: [4, 4],
    block: [256, 1],
    args: () => [512, { float: 0.5 }, floats(512 ** 2, 1), floats(512 ** 2, 2), new Float32Array(512 ** 2)],
    expected: (n, alpha, a, b) => ({
      4: (i) => alpha.float * sum(0, n, (k) => a[i - (i % n) + k] * b[k * n + (i % n)]),
    }),
    tolerance: 1e-5,
  },
  conv: {
    ...square(1024),
    args: () => [1024, floats(1024 ** 2, 1), floats(49, 2, -1, 1), new Float32Array(1024 ** 2)],
    expected: (n, image, filter) => ({ 3: (i) => convolved(n, image, filter, i % n, Math.floor(i / n)) }),
    tolerance: 1e-5,
  },
  kmeans: {
    ...line(64 * 256),
    // Small whole numbers make every distance and total exact, in any order.
    args: () => [
      2 ** 17,
      ...[floats(8 * 2 ** 17, 1, 0, 64), floats(8 * 32, 2, 0, 64)].map((values) => values.map(Math.floor)),
      ...[new Int32Array(2 ** 17), new Float32Array(32 * 9)],
    ],
    expected: (n, points, centres) => {
      const { labels, totals } = clustered(n, points, centres);
      return { 3: (i) => labels[i], 4: (i) => totals[i] };
    },
  },
  compact: {
    ...line(2 ** 21),
    args: () => [{ float: 0.5 }, floats(2 ** 21, 1), new Float32Array(2 ** 21), new Int32Array(2 ** 13)],
    expected: (threshold, input) => {
      const keptBy = (block) => input.subarray(256 * block, 256 * block + 256).filter((x) => x > threshold.float);
      return { 2: (i) => keptBy(Math.floor(i / 256))[i % 256] ?? 0, 3: (block) => keptBy(block).length };
    },
  },
};
