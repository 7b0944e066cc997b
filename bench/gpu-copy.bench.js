// Copies between a GPU and a typed array, beside the driver's own copies of pageable and of pinned memory.
import assert from "node:assert/strict";
import { openDevice } from "hipts";
import { asking, endAll } from "./support/contender.js";
import { startPeers } from "./support/gpu-contenders.js";
import { interleave, median } from "./support/measure.js";
import { faster, within } from "./support/rows.js";

export { absent, hardware } from "./support/gpu-contenders.js";
export const title = "GPU copies of 256 MiB: median of five rounds, after two to warm up";

const bytes = 256 * 2 ** 20;
const length = bytes / 4;

/** Gives the copy's result, its gigabytes a second, and the longest time in milliseconds that a 1 ms timer waited. */
async function timeCopy(copy) {
  const ticks = [performance.now()];
  const timer = setInterval(() => ticks.push(performance.now()), 1);
  const result = await copy();
  ticks.push(performance.now());
  clearInterval(timer);
  const stall = Math.max(...ticks.slice(1).map((tick, index) => tick - ticks[index]));
  return { result, rate: bytes / (ticks.at(-1) - ticks[0]) / 1e6, stall };
}

export async function* rows(wanted) {
  const peers = startPeers("C++", "CuPy");
  const device = await openDevice("gpu");
  const buffer = device.alloc("u32", length);
  const plain = { source: new Uint32Array(length), target: new Uint32Array(length) };
  const pinned = { source: device.allocHost("u32", length).array, target: device.allocHost("u32", length).array };
  for (let index = 0; index < length; index++) plain.source[index] = pinned.source[index] = index;

  /** Copies both ways, with options or with none, and checks what comes back. */
  async function copyBothWays({ source, target }, hasOptions) {
    for (let index = 0; index < length; index += 1024) source[index]++;
    const upload = await timeCopy(() => buffer.write(source, hasOptions ? { borrow: true } : undefined));
    const download = await timeCopy(() => buffer.read(hasOptions ? { into: target } : undefined));
    assert.ok(Buffer.from(source.buffer).equals(Buffer.from(download.result.buffer)));
    return { upload, download };
  }

  const table = [
    ["write, no options", "upload", plain, false, faster(1.5, "C++")],
    ["read, no options", "download", plain, false, faster(1.5, "C++")],
    ["write with borrow", "upload", plain, true, faster(2, "C++")],
    ["read with into", "download", plain, true, faster(2, "C++")],
    ["write with borrow, pinned array", "upload", pinned, true, within(1.1, "C++ pinned")],
    ["read with into, pinned array", "download", pinned, true, within(1.1, "C++ pinned")],
  ];
  try {
    for (const [name, direction, arrays, hasOptions, target] of table.filter(([name]) => wanted(name))) {
      const stalls = [];
      const contenders = {
        async hipts() {
          const { rate, stall } = (await copyBothWays(arrays, hasOptions))[direction];
          stalls.push(stall);
          return rate;
        },
        ...(arrays === plain && asking(peers, direction, bytes)),
        ...asking({ "C++ pinned": peers["C++"] }, `pinned-${direction}`, bytes),
      };
      const figures = await interleave(contenders, { summary: median, warmUps: 2 });
      const note = `a 1 ms timer waited ${median(stalls).toFixed(0)} ms`;
      yield { name, unit: "GB/s", figures, target, note };
    }
  } finally {
    await endAll(peers);
    await device.dispose();
  }
}
