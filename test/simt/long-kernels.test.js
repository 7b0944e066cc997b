// Long kernels are split into pieces, which are built side by side. Each kernel here is just long enough for that.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { openDevice } from "hipts";
import { input, longKernel, shapes, threads } from "../../bench/kernels/long-kernels.js";
import { needsCpu } from "../support/devices.js";

const cases = [
  { shape: "branches", lines: 150 },
  { shape: "branches", lines: 360, rounds: 2 },
  { shape: "arithmetic", lines: 900, rounds: 3 },
  { shape: "barriers", lines: 500, rounds: 2 },
  { shape: "loops", lines: 220 },
  { shape: "barriers", lines: 700, options: { laneByLane: true } },
  { shape: "branches", lines: 600, options: { check: true } },
];

describe("long kernels give the right results", needsCpu, () => {
  for (const { shape, lines, rounds, options } of cases) {
    const manner = [rounds && "in a loop", options?.laneByLane && "lane by lane", options?.check && "checked"];
    it([`${lines} lines of ${shape}`, ...manner.filter(Boolean)].join(", "), { timeout: 180_000 }, async (t) => {
      const { source, expected } = longKernel(shapes[shape], lines, rounds);
      const device = await openDevice("cpu", options);
      t.after(() => device.dispose());
      const kernel = (await device.compile(source)).kernel("lengthy");
      const out = device.alloc("u32", threads);
      kernel.launch({ grid: 1, block: threads }, await device.upload(Int32Array.from(input)), out);
      assert.deepEqual([...(await out.read())], expected);
      assert.equal(kernel.info.path, options ? "lanes" : "vector");
    });
  }
});
