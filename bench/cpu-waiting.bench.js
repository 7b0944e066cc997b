// What the run-time checks of lock step gain where they pass, and cost where they fail, beside running lane by lane.
import assert from "node:assert/strict";
import { openDevice } from "hipts";
import { interleave, millisecondsOf } from "./support/measure.js";
import { faster, within } from "./support/rows.js";

export const title = "CPU kernels that wait, with a million threads: launch and wait, least time";

const [grid, block] = [4096, 256];
const kernels = [
  ["waits for earlier blocks", "lookBack", faster(10)],
  ["waits for its own warp", "oneLock", within(2)],
];

async function measurerOf(device, name) {
  const module = await device.compileFile(new URL("kernels/waiting.hip", import.meta.url));
  const [words, data] = [device.alloc("i32", (grid + 1) * block), device.alloc("i32", grid * block)];
  return async () => {
    words.fill(0);
    await device.synchronize();
    const milliseconds = await millisecondsOf(() => {
      module.kernel(name).launch({ grid, block }, words, data);
      return device.synchronize();
    });
    assert.equal((await words.read())[1], grid);
    return milliseconds;
  };
}

export async function* rows(wanted) {
  const devices = [await openDevice("cpu"), await openDevice("cpu", { laneByLane: true })];
  try {
    for (const [name, kernel, target] of kernels.filter(([name]) => wanted(name))) {
      const [hipts, lanes] = await Promise.all(devices.map((device) => measurerOf(device, kernel)));
      yield { name, unit: "ms", figures: await interleave({ hipts, "lane by lane": lanes }, { warmUps: 1 }), target };
    }
  } finally {
    await Promise.all(devices.map((device) => device.dispose()));
  }
}
