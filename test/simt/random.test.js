import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { needsProgram } from "../support/compilers.js";
import { needsCpu } from "../support/devices.js";
import { comparePaths } from "./differential.js";
import { sequence } from "./support.js";

const batches = [
  { title: "in warps of 32", warpSize: 32, first: 0, count: 8 },
  { title: "in warps of 64", warpSize: 64, first: 100, count: 4 },
  {
    title: "with clang 19",
    warpSize: 32,
    first: 200,
    count: 3,
    setting: ["HIPTS_CLANG", "clang-19"],
    ...needsProgram("clang-19"),
  },
  {
    title: "with AVX2 and no mask registers",
    warpSize: 32,
    first: 400,
    count: 6,
    setting: ["HIPTS_CPU_TARGET", "x86-64-v3"],
    skip: process.platform !== "linux" || !readFileSync("/proc/cpuinfo", "latin1").includes(" avx2"),
  },
  {
    title: "without AVX",
    warpSize: 32,
    first: 300,
    count: 2,
    setting: ["HIPTS_CPU_TARGET", "x86-64-v2"],
    skip: process.arch !== "x64",
  },
];

describe("random kernels give the same results as vectors and lane by lane", needsCpu, () => {
  for (const { title, warpSize, first, count, setting, skip } of batches) {
    it(title, { timeout: 180_000, skip }, async (t) => {
      if (setting) {
        const [name, before] = [setting[0], process.env[setting[0]] ?? ""];
        process.env[name] = setting[1];
        t.after(() => Object.assign(process.env, { [name]: before }));
      }
      const vectorised = await comparePaths(
        sequence(count, (index) => first + index),
        { warpSize },
      );
      assert.ok(vectorised > count / 2, `only ${vectorised} of ${count} kernels were vectorised`);
    });
  }
});
