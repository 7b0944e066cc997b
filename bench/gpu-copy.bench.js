// Copies between a GPU and an ordinary typed array, beside the driver's own copy of pageable memory.
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { openDevice } from "hipts";
import { asking, endAll } from "./support/contender.js";
import { startPeers } from "./support/gpu-contenders.js";
import { interleave, median, millisecondsOf } from "./support/measure.js";
import { faster } from "./support/rows.js";

export { absent, hardware } from "./support/gpu-contenders.js";
export const title = "GPU copies of 256 MiB, median";

const bytes = 256 * 2 ** 20;

export async function* rows(wanted) {
  const peers = startPeers("C++", "CuPy");
  const device = await openDevice("gpu");
  const buffer = device.alloc("u32", bytes / 4);
  const source = new Uint32Array(bytes / 4).map((_, index) => index);
  const target = new Uint32Array(bytes / 4);
  const copies = {
    upload: () => buffer.write(source, { borrow: true }),
    download: () => buffer.read({ into: target }),
  };

  /** Copies both ways, and gives the gigabytes a second of one. */
  async function rateOf(direction, delays) {
    source[0]++;
    target.fill(0);
    const times = {};
    for (const [name, copy] of Object.entries(copies)) {
      const delay = monitorEventLoopDelay({ resolution: 1 });
      delay.enable();
      times[name] = await millisecondsOf(copy);
      delay.disable();
      if (name === direction) delays.push(delay.max / 1e6);
    }
    assert.ok(Buffer.from(source.buffer).equals(Buffer.from(target.buffer)));
    return bytes / times[direction] / 1e6;
  }

  try {
    for (const name of Object.keys(copies).filter(wanted)) {
      const delays = [];
      const contenders = { hipts: () => rateOf(name, delays), ...asking(peers, name, bytes) };
      const figures = await interleave(contenders, { summary: median });
      const note = `a 1 ms timer waited ${median(delays).toFixed(1)} ms at most`;
      yield { name, unit: "GB/s", figures, target: faster(2, "C++"), note };
    }
  } finally {
    await endAll(peers);
    await device.dispose();
  }
}
