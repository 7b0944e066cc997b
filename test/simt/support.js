// Runs the kernels of one source file on each of the CPU device's paths.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { openDevice } from "hipts";
import { needsCpu } from "../support/devices.js";

export function processorHas(feature) {
  return process.platform === "linux" && readFileSync("/proc/cpuinfo", "latin1").includes(` ${feature}`);
}

export const processorFuses = process.arch !== "x64" || processorHas("fma");

export function sequence(length, value) {
  return Array.from({ length }, (_, index) => value(index));
}

/**
 * `declare` gets `test(title, body)`. A body gets `run(name, config, outputLength, ...args)`, which launches a kernel
 * whose first parameter is its output of `int`s and resolves with those, and `expectPath(name, path, reason)`.
 */
export function onBothPaths(title, file, declare) {
  for (const laneByLane of [false, true]) {
    describe(`${title} [${laneByLane ? "lane by lane" : "as planned"}]`, needsCpu, () => {
      let device;
      let module;
      before(async () => {
        device = await openDevice("cpu", { laneByLane });
        module = await device.compileFile(new URL(file, import.meta.url));
      });
      after(() => device?.dispose());

      const run = async (name, config, outputLength, ...args) => {
        const out = device.alloc("i32", outputLength);
        module.kernel(name).launch({ grid: 1, ...config }, out, ...args);
        return [...(await out.read())];
      };
      const expectPath = (name, path, reason) => {
        const { info } = module.kernel(name);
        if (laneByLane) return assert.equal(info.path, "lanes");
        assert.equal(info.path, path, info.reason);
        if (reason) assert.match(info.reason, reason);
      };
      declare((name, body) => it(name, { timeout: 120_000 }, () => body({ run, expectPath, device, laneByLane })));
    });
  }
}
