import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { needsCpu } from "../support/devices.js";
import { comparePaths } from "./differential.js";

describe("random kernels give the same results as vectors and lane by lane", needsCpu, () => {
  for (const [warpSize, first, count] of [
    [32, 0, 12],
    [64, 100, 6],
  ]) {
    it(`in warps of ${warpSize}`, { timeout: 180_000 }, async () => {
      const vectorised = await comparePaths(
        Array.from({ length: count }, (_, index) => first + index),
        warpSize,
      );
      assert.ok(vectorised >= 0.7 * count, `only ${vectorised} of ${count} kernels were vectorised`);
    });
  }
});
