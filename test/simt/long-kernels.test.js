// Long kernels are split into pieces, which are built side by side. Each kernel here is just long enough for that.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { openDevice } from "hipts";
import { parseModule } from "#internal/simt/ir/parse.js";
import { optimiserRuns } from "#internal/simt/prepare/optimiser.js";
import { input, longKernel, shapes, threads } from "../../bench/kernels/long-kernels.js";
import { needsCpu } from "../support/devices.js";

const cases = [
  { shape: "branches", lines: 150 },
  { shape: "branches", lines: 500, rounds: 2 },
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

  it("shares a module and its variables with an ordinary kernel", { timeout: 180_000 }, async (t) => {
    const { source, expected } = longKernel(shapes.arithmetic, 1400);
    const device = await openDevice("cpu");
    t.after(() => device.dispose());
    const module = await device.compile(`
      __device__ unsigned kept[64];
      ${source.replace("out[t] =", "kept[t] =")}
      __global__ void brief(unsigned* out) { out[threadIdx.x] = kept[threadIdx.x]; }`);
    const [config, out] = [{ grid: 1, block: threads }, device.alloc("u32", threads)];
    module.kernel("lengthy").launch(config, await device.upload(Int32Array.from(input)), out);
    module.kernel("brief").launch(config, out);
    assert.deepEqual([...(await out.read())], expected);
  });
});

it("only long kernels are optimised without the passes that take quadratic time", () => {
  const kernel = (name, length) =>
    `define ptx_kernel void @${name}(ptr %p) {\n${"  store i32 0, ptr %p\n".repeat(length)}  ret void\n}\n`;
  const runs = optimiserRuns(parseModule(kernel("brief", 5000) + kernel("lengthy", 20_000)));
  assert.deepEqual(
    runs.map(({ args, module }) => [...module.functions.keys(), args.join().includes("gvn")]),
    [
      ["lengthy", false],
      ["brief", true],
    ],
  );
});
