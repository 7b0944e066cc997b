import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { comparePaths } from "./differential.js";
import { differencesFromRecording, readRecording } from "./recording.js";
import { processorFuses, processorHas, sequence } from "./support.js";

const withClang19 = { title: "with clang 19", setting: ["HIPTS_CLANG", "clang-19"], ...needsProgram("clang-19") };
const withAvx2 = {
  title: "with AVX2 and no mask registers",
  setting: ["HIPTS_CPU_TARGET", "x86-64-v3"],
  skip: !processorHas("avx2"),
};
const withoutAvx = { title: "without AVX", setting: ["HIPTS_CPU_TARGET", "x86-64-v2"], skip: process.arch !== "x64" };

// Warps of 32 on this processor are checked against the GPU below.
const batches = [
  { title: "in warps of 64", warpSize: 64, first: 100, count: 4 },
  { title: "in warps of 64", warpSize: 64, first: 100, count: 4, waiting: true },
  { ...withClang19, first: 200, count: 3 },
  { ...withClang19, first: 60, count: 3, waiting: true },
  { ...withAvx2, first: 400, count: 6 },
  { ...withAvx2, first: 86, count: 4, waiting: true },
  {
    ...withAvx2,
    title: "with AVX2, where indices are clamped, wrapped and divided",
    first: 1,
    count: 10,
    indexing: true,
  },
  { ...withoutAvx, first: 300, count: 2 },
];

describe("random kernels give the same results as vectors and lane by lane", needsCpu, () => {
  for (const { title, warpSize = 32, first, count, waiting, indexing, setting, skip } of batches) {
    it(waiting ? `${title}, where threads wait for each other` : title, { timeout: 180_000, skip }, async (t) => {
      if (setting) {
        const [name, before] = [setting[0], process.env[setting[0]] ?? ""];
        process.env[name] = setting[1];
        t.after(() => Object.assign(process.env, { [name]: before }));
      }
      const vectorised = await comparePaths(
        sequence(count, (index) => first + index),
        { warpSize, waiting, indexing },
      );
      assert.ok(vectorised > count / 2, `only ${vectorised} of ${count} kernels were vectorised`);
    });
  }
});

describe("random kernels give what they gave on an NVIDIA GPU", { ...needsCpu, concurrency: true }, () => {
  for (const laneByLane of [false, true]) {
    const skip = !processorFuses && "the GPU fused its multiply-adds";
    it(laneByLane ? "lane by lane" : "as planned", { timeout: 180_000, skip }, async () => {
      const kernels = readRecording(new URL("recorded.txt", import.meta.url));
      assert.equal(kernels.length, 24);
      assert.deepEqual(await differencesFromRecording(kernels, { laneByLane }), []);
    });
  }
});
