// Checks expressions whose value depends on the thread, such as warp functions, for every thread of a small grid.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { openDevice } from "hipts";
import { needsCpu, onEachDevice } from "../support/devices.js";

export const [block, blocks] = [128, 2];
const threads = block * blocks;

/** What each thread holds in `v`. */
export const heldBy = (t) => (t * t * 7 + 3) % 101;

export const range = (from, count) => Array.from({ length: count }, (_, index) => from + index);
export const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);

/** The threads of the aligned run of `size` that holds `t`. */
export const runAround = (t, size) => range(t - (t % size), size);

/** One bit for each member, set where the predicate holds. */
export const maskOf = (members, holds) =>
  members.reduce((mask, t, bit) => mask | (BigInt(holds(t)) << BigInt(bit)), 0n);

/**
 * `rows` maps the body of a C++ function over `t` (the rank in the grid), `lane` and `v` to a reference of `t` and the
 * warp size. A reference may give undefined, where any result will do. With `onlyCpu`, only the `variants` are run.
 */
export function testThreads(title, rows, { prelude = "", cooperative = false, variants = [], onlyCpu = false } = {}) {
  const statements = Object.keys(rows).map((code, row) => {
    const body = code.endsWith(";") ? code : `return ${code};`;
    return `out[${row * threads} + t] = [&]() -> long long { ${body} }(); __syncthreads();`;
  });
  const source = `${prelude}
    __global__ void threads(long long* out, int* scratch) {
      const int t = hipBlockIdx_x * ${block} + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
      [[maybe_unused]] const int lane = t % warpSize, v = (t * t * 7 + 3) % 101;
      ${statements.join("\n")}
    }`;

  async function check(device) {
    const out = device.alloc("i64", statements.length * threads);
    const kernel = (await device.compile(source)).kernel("threads");
    kernel.launch({ grid: blocks, block: [16, 4, 2], cooperative }, out, device.alloc("i32", 1024));
    const results = await out.read();
    const mismatches = Object.entries(rows).flatMap(([code, reference], row) => {
      for (const t of range(0, threads)) {
        const [actual, expected] = [results[row * threads + t], reference(t, device.properties.warpSize)];
        if (expected === undefined || actual === BigInt.asIntN(64, BigInt(expected))) continue;
        return `${code} is ${actual} in thread ${t}, not ${expected}`;
      }
      return [];
    });
    assert.deepEqual(mismatches, []);
  }

  if (!onlyCpu) onEachDevice(title, (test) => test("agree with their references", check));
  describe(`${title} on the CPU`, () => {
    for (const options of variants) {
      it(`agree with ${JSON.stringify(options)}`, needsCpu, async (t) => {
        const device = await openDevice("cpu", options);
        t.after(() => device.dispose());
        await check(device);
      });
    }
  });
}

export const otherWarps = [{ warpSize: 64 }, { laneByLane: true }];
