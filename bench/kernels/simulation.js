// The workloads of simulation.hip. workloads.js says what a workload holds.
import { floats, line, random, sparseRows, square, sum } from "./inputs.js";

const lattice = {
  x: [0, 1, 0, -1, 0, 1, -1, -1, 1],
  y: [0, 0, 1, 0, -1, 1, 1, -1, -1],
  opposite: [0, 3, 4, 1, 2, 7, 8, 5, 6],
  weights: [16, 4, 4, 4, 4, 1, 1, 1, 1].map((weight) => weight / 36),
};

/** Round obstacles on a regular grid. */
function obstacles(width, height) {
  const isSolid = (_, i) => Math.hypot(((i % width) % 96) - 48, (Math.floor(i / width) % 96) - 48) < 16;
  return new Int32Array(width * height).map(isSolid);
}

function streamedAndCollided(width, height, omega, solid, populations, index) {
  const [direction, cell] = [Math.floor(index / (width * height)), index % (width * height)];
  const f = lattice.x.map((dx, q) => {
    const [x, y] = [(cell - dx + width) % width, (Math.floor(cell / width) - lattice.y[q] + height) % height];
    return populations[(q * height + y) * width + x];
  });
  if (solid[cell]) return f[lattice.opposite[direction]];
  const density = sum(0, 9, (q) => f[q]);
  const [ux, uy] = [lattice.x, lattice.y].map((steps) => sum(0, 9, (q) => steps[q] * f[q]) / density);
  const along = lattice.x[direction] * ux + lattice.y[direction] * uy;
  const shape = 1 + 3 * along + 4.5 * along ** 2 - 1.5 * (ux ** 2 + uy ** 2);
  return f[direction] + omega * (lattice.weights[direction] * density * shape - f[direction]);
}

function stencilAt(pitch, weights, field, index) {
  const strides = [1, pitch, pitch ** 2];
  const coordinates = strides.map((stride) => Math.floor(index / stride) % pitch);
  if (Math.min(...coordinates) < 4 || Math.max(...coordinates) >= pitch - 4) return 0;
  const ring = (k) => sum(0, 3, (axis) => field[index - k * strides[axis]] + field[index + k * strides[axis]]);
  return weights[0] * field[index] + sum(1, 5, (k) => weights[k] * ring(k));
}

/** Atoms near the points of a cubic lattice, and for each a list of those within `reach`. */
function atomsAndNeighbours(side, reach) {
  const n = side ** 3;
  const positions = floats(4 * n, 1, -0.1, 0.1).map(
    (jitter, i) => jitter + (Math.floor((i >> 2) / side ** (i % 4)) % side),
  );
  const [counts, neighbours] = [new Int32Array(n), new Int32Array(125 * n)];
  const offsets = Array.from({ length: 125 }, (_, i) =>
    sum(0, 3, (axis) => ((Math.floor(i / 5 ** axis) % 5) - 2) * side ** axis),
  );
  for (let i = 0; i < n; i++) {
    for (const offset of offsets) {
      const j = i + offset;
      if (j !== i && j >= 0 && j < n && squaredDistance(positions, i, j) < reach ** 2)
        neighbours[counts[i]++ * n + i] = j;
    }
  }
  return [positions, counts, neighbours.slice(0, n * counts.reduce((a, b) => Math.max(a, b)))];
}

function squaredDistance(positions, i, j) {
  const [dx, dy, dz] = [
    positions[4 * i] - positions[4 * j],
    positions[4 * i + 1] - positions[4 * j + 1],
    positions[4 * i + 2] - positions[4 * j + 2],
  ];
  return dx * dx + dy * dy + dz * dz;
}

/** The fourth component is the energy. */
function forceOn(n, cutoffSquared, positions, counts, neighbours, atom, component) {
  return sum(0, counts[atom], (k) => {
    const other = neighbours[k * n + atom];
    const r2 = squaredDistance(positions, atom, other);
    if (r2 >= cutoffSquared) return 0;
    if (component === 3) return 4 * (r2 ** -6 - r2 ** -3);
    return (positions[4 * atom + component] - positions[4 * other + component]) * (48 * r2 ** -7 - 24 * r2 ** -4);
  });
}

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const moved = (a, b, times) => [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
const unit = (a) => moved([0, 0, 0], a, 1 / Math.hypot(...a));

/** A centre and a radius each. */
function randomSpheres(count) {
  const [lows, ranges] = [
    [-5, -5, 8, 0.4],
    [10, 10, 6, 0.6],
  ];
  return floats(4 * count, 1).map((share, i) => lows[i % 4] + share * ranges[i % 4]);
}

function nearestHit(origin, direction, spheres) {
  let nearest;
  for (const sphere of spheres) {
    const offset = moved(sphere, origin, -1);
    const along = dot(offset, direction);
    const distance = along - Math.sqrt(along ** 2 - dot(offset, offset) + sphere[3] ** 2);
    if (distance > 0.01 && !(distance >= nearest?.distance)) nearest = { sphere, distance };
  }
  return nearest;
}

function brightnessOf(origin, direction, spheres, bounces) {
  if (bounces === 0) return 0;
  const hit = nearestHit(origin, direction, spheres);
  if (!hit) return 0.3 + 0.2 * direction[1];
  const [point, light] = [moved(origin, direction, hit.distance), [0.48, 0.6, -0.64]];
  const normal = unit(moved(point, hit.sphere, -1));
  const direct = nearestHit(point, light, spheres) ? 0 : Math.max(dot(normal, light), 0);
  return (
    direct + 0.5 * brightnessOf(point, moved(direction, normal, -2 * dot(direction, normal)), spheres, bounces - 1)
  );
}

function philox(start, seed) {
  const highHalf = (a, b) => Math.floor((a * (b >>> 16) + Math.floor((a * (b & 0xffff)) / 2 ** 16)) / 2 ** 16);
  let counter = start;
  for (let round = 0; round < 10; round++) {
    counter = [
      highHalf(0xcd9e8d57, counter[2]) ^ counter[1] ^ (seed + round * 0x9e3779b9),
      Math.imul(0xcd9e8d57, counter[2]),
      highHalf(0xd2511f53, counter[0]) ^ counter[3] ^ (round * 0xbb67ae85),
      Math.imul(0xd2511f53, counter[0]),
    ];
  }
  return counter;
}

function asianPayoff(steps, seed, drift, volatility, path) {
  let [price, total] = [100, 0];
  for (let step = 0; step < steps; step += 4) {
    const bits = philox([step, path, 0, 0], seed).map((word) => word >>> 8);
    for (let i = 0; i < 4; i++) {
      const radius = Math.sqrt(-2 * Math.log((bits[i & 2] + 1) / 2 ** 24));
      const normal = radius * (i % 2 ? Math.cos : Math.sin)((2 * Math.PI * bits[i | 1]) / 2 ** 24);
      price *= Math.exp(drift + volatility * normal);
      total += price;
    }
  }
  return Math.max(total / steps - 95, 0);
}

function coefficientAt(width, image, reciprocals, index) {
  const [u, v] = [index % 8, Math.floor(index / width) % 8];
  const basis = (k, i) => (k === 0 ? Math.SQRT1_2 : Math.cos((Math.PI * k * (2 * i + 1)) / 16)) / 2;
  const term = (x, y) => (image[index + (y - v) * width + x - u] - 128) * basis(u, x) * basis(v, y);
  return Math.round(sum(0, 8, (y) => sum(0, 8, (x) => term(x, y))) * reciprocals[8 * v + u]);
}

function nextFrontier(n, level, starts, edges, levels) {
  const next = new Uint8Array(n);
  for (let vertex = 0; vertex < n; vertex++) {
    if (levels[vertex] !== level) continue;
    for (let e = starts[vertex]; e < starts[vertex + 1]; e++) next[edges[e]] = levels[edges[e]] < 0;
  }
  return next;
}

function alignmentScore(read, reference) {
  let [previous, best] = [new Int32Array(65), 0];
  for (const base of read) {
    const row = new Int32Array(65);
    for (let j = 1; j <= 64; j++) {
      row[j] = Math.max(0, previous[j - 1] + (base === reference[j - 1] ? 2 : -1), previous[j] - 2, row[j - 1] - 2);
      best = Math.max(best, row[j]);
    }
    previous = row;
  }
  return best;
}

export const simulation = {
  lbm: {
    grid: [5, 200],
    block: [128, 2],
    args: () => [
      640,
      400,
      { float: 1.7 },
      obstacles(640, 400),
      floats(9 * 640 * 400, 1, 0.05, 0.15),
      new Float32Array(9 * 640 * 400),
    ],
    expected: (width, height, omega, solid, populations) => ({
      5: (i) => streamedAndCollided(width, height, omega.float, solid, populations, i),
    }),
    tolerance: 1e-6,
  },
  wave: {
    grid: [4, 16],
    block: [32, 8],
    args: () => [128, floats(5, 1, -1, 1), floats(136 ** 3, 2), new Float32Array(136 ** 3)],
    expected: (n, weights, field) => ({ 3: (i) => stencilAt(n + 8, weights, field, i) }),
    tolerance: 1e-5,
  },
  forces: {
    ...line(32 ** 3),
    args: () => [32 ** 3, { float: 4 }, ...atomsAndNeighbours(32, 2.3), new Float32Array(4 * 32 ** 3)],
    expected: (n, cutoff, ...lists) => ({ 5: (i) => forceOn(n, cutoff.float, ...lists.slice(0, 3), i >> 2, i % 4) }),
    tolerance: 1e-3,
    // At the cutoff, rounding decides.
    mayDiffer: 0.001,
  },
  raycast: {
    ...square(512),
    args: () => [512, 48, randomSpheres(48), new Float32Array(512 ** 2)],
    expected: (n, count, packed) => {
      const spheres = Array.from({ length: count }, (_, i) => packed.subarray(4 * i, 4 * i + 4));
      const directionOf = (i) => unit([((i % n) + 0.5) / n - 0.5, (Math.floor(i / n) + 0.5) / n - 0.5, 1]);
      return { 3: (i) => brightnessOf([0, 0, 0], directionOf(i), spheres, 3) };
    },
    // Each reflection magnifies the rounding errors, and at the edge of a sphere they decide.
    tolerance: 1e-2,
    mayDiffer: 0.01,
  },
  montecarlo: {
    ...line(2 ** 15),
    args: () => [32, 2024, { float: 0.001 }, { float: 0.05 }, new Float32Array(2 ** 15)],
    expected: (steps, seed, drift, volatility) => ({
      4: (path) => asianPayoff(steps, seed, drift.float, volatility.float, path),
    }),
    tolerance: 1e-3,
  },
  dct: {
    grid: [64, 32],
    block: [32, 4],
    args: () => [2048, random(Uint8Array, 2 ** 21, 1, 0, 256), floats(64, 2, 0.02, 0.2), new Int16Array(2 ** 21)],
    expected: (width, image, reciprocals) => ({ 3: (i) => coefficientAt(width, image, reciprocals, i) }),
    // Near a half, rounding decides.
    mayDiffer: 0.001,
  },
  bfs: {
    ...line(2 ** 18),
    // A quarter of the vertices are in the frontier, and half are unvisited.
    args: () => [
      2 ** 18,
      1,
      ...sparseRows(2 ** 18),
      random(Int32Array, 2 ** 18, 3, 0, 4).map((value) => Math.max(value - 2, -1)),
      new Uint8Array(2 ** 18),
    ],
    expected: (...args) => {
      const next = nextFrontier(...args);
      return { 5: (vertex) => next[vertex] };
    },
  },
  align: {
    ...line(4096),
    args: () => [4096, ...[1, 2].map((seed) => random(Uint8Array, 4096 * 64, seed, 0, 4)), new Int32Array(4096)],
    expected: (_, reads, references) => ({
      3: (pair) => alignmentScore(...[reads, references].map((all) => all.subarray(64 * pair, 64 * pair + 64))),
    }),
  },
};
